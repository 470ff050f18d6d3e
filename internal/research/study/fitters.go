package study

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/research/shard"
	"github.com/etio/etio/table"
)

// fitters are the ways of fitting that an experiment compares.
type fitters struct {
	Mechanisms []string `yaml:"mechanisms"`
	// Weights is a file to use in place of the shipped Cond-FiP.
	Weights string `yaml:"weights"`
}

// resolve checks the keys and fills in their defaults.
func (f *fitters) resolve(file experiment) error {
	if len(f.Mechanisms) == 0 {
		f.Mechanisms = etio.MechanismNames()
	}
	node := strictyaml.Find(file.root, "mechanisms")
	for i, name := range f.Mechanisms {
		if !slices.Contains(etio.MechanismNames(), name) {
			return strictyaml.Errorf(node, "%w", suggest.Unknown("mechanisms", name, etio.MechanismNames()))
		}
		if slices.Contains(f.Mechanisms[:i], name) {
			return strictyaml.Errorf(node, "%s is listed twice", name)
		}
	}
	if f.Weights == "" {
		return nil
	}
	if !filepath.IsAbs(f.Weights) {
		f.Weights = filepath.Join(file.folder, f.Weights)
	}
	content, err := os.ReadFile(f.Weights)
	if err == nil {
		_, err = condfip.Load(content)
	}
	if err != nil {
		return strictyaml.Errorf(strictyaml.Find(file.root, "weights"), "%w", err)
	}
	return nil
}

func (f fitters) identity() string {
	if f.Weights == "" {
		return fmt.Sprint(f.Mechanisms)
	}
	return fmt.Sprint(f.Mechanisms, shard.DigestFiles(f.Weights))
}

func (f fitters) fit(ctx context.Context, mechanisms string, t *table.Table, g *graph.Graph) (*etio.Model, error) {
	model, err := etio.Fit(ctx, t, etio.FitOptions{Graph: g, Mechanisms: mechanisms, Weights: f.Weights})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", mechanisms, err)
	}
	return model, nil
}
