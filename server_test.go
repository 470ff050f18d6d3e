package etio_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/etio/etio"
)

// These are what a server needs of the library.

func everyQuestion(m *etio.Model) map[string]func(context.Context) error {
	adjusted := unitStep("x", "y")
	adjusted.Adjust = []string{"z"}
	failure := func(_ any, err error) error { return err }
	return map[string]func(context.Context) error{
		"discover": func(ctx context.Context) error { return failure(etio.Discover(ctx, m.Table(), etio.DiscoverOptions{})) },
		"fit": func(ctx context.Context) error {
			return failure(etio.Fit(ctx, m.Table(), etio.FitOptions{Graph: m.Graph()}))
		},
		"check": func(ctx context.Context) error {
			return failure(etio.Check(ctx, m.Table(), m.Graph(), etio.CheckOptions{}))
		},
		"effect":   func(ctx context.Context) error { return failure(m.Effect(ctx, unitStep("x", "y"))) },
		"model":    func(ctx context.Context) error { return failure(m.Effect(ctx, throughModel(unitStep("x", "y")))) },
		"adjusted": func(ctx context.Context) error { return failure(etio.EstimateEffect(ctx, m.Table(), adjusted)) },
		"sample":   func(ctx context.Context) error { return failure(m.Sample(ctx, etio.SampleOptions{})) },
		"explain": func(ctx context.Context) error {
			return failure(m.Explain(ctx, etio.ExplainOptions{Outcome: etio.Outcome{Column: "y"}}))
		},
	}
}

func TestConcurrentQuestionsShareAModelThatACancelledOneLeavesWhole(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var all sync.WaitGroup
	for name, ask := range everyQuestion(modelOf(t, mediatedCSV(100), mediatedEdges)) {
		all.Go(func() {
			if err := ask(cancelled); !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled: %v", name, err)
			}
			if err := ask(t.Context()); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
	all.Wait()
}
