package study

import (
	"context"
	"fmt"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/research/shard"
	"github.com/etio/etio/table"
)

// methodRun scores a method of etio discover on one test.
type methodRun struct {
	method string
	test   test
	tables int
	seed   uint64
}

func (p *plan) addMethod(method string, t test) *methodRun {
	return share(p, shard.FileName(method, t.set.key), &methodRun{method, t, p.scale.MethodTables, p.options.Seed})
}

func (m *methodRun) label() string { return m.method + " on " + m.test.name }

func (m *methodRun) key() string { return fmt.Sprint(m.tables) }

func (m *methodRun) run(ctx context.Context, _ func(string)) (map[string]score, error) {
	result, err := evaluate(ctx, m.find, m.test.set, m.tables)
	return map[string]score{m.test.set.key: result}, err
}

func (m *methodRun) find(ctx context.Context, t *table.Table) (*graph.Graph, error) {
	found, err := etio.Discover(ctx, t, etio.DiscoverOptions{Method: m.method, Seed: m.seed})
	if err != nil {
		return nil, err
	}
	return found.Graph, nil
}
