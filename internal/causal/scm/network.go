package scm

import (
	"context"
	"errors"

	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
)

// embed shows the network a variable and its parents, over rows in an order that depends on their
// values alone.
func (f *Fitter) embed(x [][]float64, y []float64) (condfip.Embedding, error) {
	const mostRows = 512
	network, err := f.options.Network()
	if err != nil {
		return condfip.Embedding{}, err
	}
	rows := regress.Subsample(x, y, mostRows)
	for len(rows) < 2 {
		rows = append(rows, rows[0])
	}
	standardized := func(values []float64) []float64 {
		return regress.Standardize(values).ApplyAll(linalg.Pick(values, rows))
	}
	parents := make([][]float64, len(x))
	for k := range x {
		parents[k] = standardized(x[k])
	}
	return network.EmbedNode(parents, standardized(y))
}

// Embed returns a variable's row of the dataset embedding. Its own levels enter as their codes, and
// parents that act by shifts alone have no part in it.
func (f *Fitter) Embed(variable int, parents []int) ([]float32, error) {
	m := &Mechanism{Parents: parents}
	frame, values := f.examples(m, variable)
	embedding, err := f.embed(m.setting(frame, len(values)).x, mapped(values, m.variable.analysed))
	return embedding.Node, err
}

func (f *Fitter) decoder(embedding condfip.Embedding) (*condfip.Mechanism, error) {
	network, err := f.options.Network()
	if err != nil {
		return nil, err
	}
	return network.Mechanism(embedding)
}

// regress fits a numeric variable by the fitter's method. It returns the embedding if the network has a part.
func (f *Fitter) regress(ctx context.Context, x [][]float64, y []float64, options regress.Options) (*regress.Regression, *condfip.Embedding, error) {
	// Beyond these the network, which reads a few hundred rows, adds nothing but cost.
	const mostInputs, mostRows = 64, 20000
	method := f.options.Method
	options.VaryingNoise = method == Auto || method == Kernel
	if method == Kernel || method == Auto && (len(x) == 0 || len(x) > mostInputs || len(y) > mostRows) {
		r, err := regress.Fit(ctx, x, y, options)
		return r, nil, err
	}
	var (
		embedding condfip.Embedding
		decoder   *condfip.Mechanism
		err       error
	)
	options.Network = func() regress.Network {
		embedding, err = f.embed(x, y)
		if err == nil {
			decoder, err = f.decoder(embedding)
		}
		if err != nil || decoder.Features() == 0 {
			return nil
		}
		return decoder
	}
	switch method {
	case PlainNetwork:
		options.Network()
		if err != nil {
			return nil, nil, err
		}
		return regress.Unsolved(x, y, decoder, options.Labels), &embedding, nil
	case Network:
		options.Family = regress.Learned
	}
	r, stopped := regress.Fit(ctx, x, y, options)
	switch {
	case stopped != nil:
		return nil, nil, stopped
	case err != nil:
		return nil, nil, err
	case r.Weight(regress.Learned) > 0:
		return r, &embedding, nil
	case method == Network:
		return nil, nil, errors.New("these Cond-FiP weights have no last layer to solve; use `mechanisms=condfip-plain`, or auto for effects")
	}
	return r, nil, nil
}

// restoreRegression gives a stored regression its network back, and reports whether it is whole.
func (f *Fitter) restoreRegression(n *Numeric, inputs int) bool {
	if n.Embedding == nil {
		return n.Regression.Restore(inputs, nil)
	}
	decoder, err := f.decoder(*n.Embedding)
	return err == nil && len(n.Embedding.Parents) == inputs && n.Regression.Restore(inputs, decoder)
}
