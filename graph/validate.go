package graph

import (
	"fmt"
	"slices"
)

// Validate returns an error unless g is a DAG over distinct names whose probabilities lie in
// [0, 1]. Methods that return no error assume as much.
func (g *Graph) Validate() error {
	if err := g.validateParts(); err != nil {
		return err
	}
	_, err := g.Order()
	return err
}

// validateParts is Validate without the search for a cycle.
func (g *Graph) validateParts() error {
	d := len(g.Variables)
	named := make(map[string]bool, d)
	for i, name := range g.Variables {
		if name == "" {
			return fmt.Errorf("variable %d has no name", i+1)
		}
		if named[name] {
			return fmt.Errorf("two variables are named %q", name)
		}
		named[name] = true
	}
	linked := make(map[[2]int]bool, len(g.Edges))
	for _, edge := range g.Edges {
		if min(edge.From, edge.To) < 0 || max(edge.From, edge.To) >= d {
			return fmt.Errorf("an edge joins variables %d and %d of a graph that has %d", edge.From, edge.To, d)
		}
		ends := []int{edge.From, edge.To}
		switch {
		case edge.From == edge.To:
			return g.cycle(ends...)
		case linked[[2]int{edge.To, edge.From}]:
			return g.cycle(edge.From, edge.To, edge.From)
		case linked[[2]int(ends)]:
			return fmt.Errorf("the edge %s is given twice", g.spell(ends))
		case !isProbability(edge.Probability) || !isProbability(edge.Reverse):
			return fmt.Errorf("the edge %s has a probability outside 0 to 1", g.spell(ends))
		case edge.Doubt.check() != nil:
			return fmt.Errorf("the edge %s: %w", g.spell(ends), edge.Doubt.check())
		}
		linked[[2]int(ends)] = true
	}
	if err := g.validateLatents(); err != nil {
		return err
	}
	if err := g.validatePairs(); err != nil {
		return err
	}
	if err := g.validateLagged(); err != nil {
		return err
	}
	if !isProbability(g.Threshold) {
		return fmt.Errorf("the threshold is %v, not a number from 0 to 1", g.Threshold)
	}
	if err := validateMatrix("probability", g.Probability, d); err != nil {
		return err
	}
	return validateMatrix("confounded", g.Confounded, d)
}

func (d Doubt) check() error {
	if d != NoDoubt && d != Circle && d != MayBeConfounded {
		return fmt.Errorf("doubt is %.40q, not %q or %q", d, Circle, MayBeConfounded)
	}
	return nil
}

func (g *Graph) validateLatents() error {
	for _, latent := range g.Latent {
		distinct := slices.Compact(slices.Sorted(slices.Values(latent.Effects)))
		switch {
		case len(distinct) < len(latent.Effects), slices.ContainsFunc(distinct, func(v int) bool { return v < 0 || v >= len(g.Variables) }):
			return fmt.Errorf("the effects of the latent variable %q are not distinct variables of the graph", latent.Name)
		case latent.Name == "" && len(distinct) != 2:
			return fmt.Errorf("a latent variable without a name has %d effects, not two", len(distinct))
		}
	}
	return nil
}

func isProbability(p float64) bool { return p >= 0 && p <= 1 }

func validateMatrix(what string, matrix [][]float64, d int) error {
	if matrix == nil {
		return nil
	}
	if len(matrix) != d {
		return fmt.Errorf("the %s matrix has %d rows for %d variables", what, len(matrix), d)
	}
	for i, row := range matrix {
		if len(row) != d {
			return fmt.Errorf("row %d of the %s matrix has %d entries for %d variables", i+1, what, len(row), d)
		}
		if slices.ContainsFunc(row, func(p float64) bool { return !isProbability(p) }) {
			return fmt.Errorf("row %d of the %s matrix has an entry outside 0 to 1", i+1, what)
		}
	}
	return nil
}
