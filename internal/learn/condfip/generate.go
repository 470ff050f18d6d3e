package condfip

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// Generate finds the fixed point of z ← T(z) + noise, starting from the noise, with noise[i][row] that
// of variable i. The variables in do are held at their values. An acyclic graph gets there exactly, in
// as many steps as its longest path has nodes.
func Generate(ctx context.Context, mechanisms []*Mechanism, parents [][]int, noise [][]float64, do map[int]float64) ([][]float64, error) {
	if err := checkModel(mechanisms, parents, noise, do); err != nil {
		return nil, err
	}
	z := make([][]float64, len(noise))
	for i := range z {
		z[i] = slices.Clone(noise[i])
		if value, held := do[i]; held {
			z[i] = slices.Repeat([]float64{value}, len(noise[i]))
		}
	}
	// T(z)_i can change only if a parent of i has, so the others are not worked out again.
	var moved []bool
	for range len(z) + 1 {
		next, moving := slices.Clone(z), make([]bool, len(z))
		for i, mechanism := range mechanisms {
			if _, held := do[i]; held || moved != nil && !slices.Contains(linalg.Pick(moved, parents[i]), true) {
				continue
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			next[i], moving[i] = make([]float64, len(noise[i])), true
			mechanism.Predict(linalg.Pick(z, parents[i]), next[i], nil)
			floats.Add(next[i], noise[i])
		}
		if !slices.Contains(moving, true) {
			return z, nil
		}
		z, moved = next, moving
	}
	return nil, errors.New("the iteration does not settle, because the graph has a cycle")
}

func checkModel(mechanisms []*Mechanism, parents [][]int, noise [][]float64, do map[int]float64) error {
	if err := checkParents(parents, len(mechanisms)); err != nil {
		return err
	}
	if len(noise) != len(mechanisms) {
		return fmt.Errorf("there are %d variables and %d columns of noise", len(mechanisms), len(noise))
	}
	for i, mechanism := range mechanisms {
		if len(noise[i]) != len(noise[0]) || !finite(noise[i]...) {
			return fmt.Errorf("the noise of variable %d must be %d finite numbers", i+1, len(noise[0]))
		}
		if len(parents[i]) != len(mechanism.start.weights) {
			return fmt.Errorf("variable %d has %d parents, and was embedded with %d", i+1, len(parents[i]), len(mechanism.start.weights))
		}
	}
	for i, value := range do {
		if i < 0 || i >= len(mechanisms) || !finite(value) {
			return fmt.Errorf("variable %d cannot be set to %v", i+1, value)
		}
	}
	return nil
}
