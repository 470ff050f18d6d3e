package etio

import (
	"fmt"
	"sync"

	"github.com/etio/etio/internal/causal/law"
	"github.com/etio/etio/internal/learn/condfip"
)

// useWeights puts the named weights, if any, in the place of the built-in ones of their architecture.
func (c *contents) useWeights(name string) error {
	if name == "" {
		return nil
	}
	content, err := openWeights(name)
	if err != nil {
		return err
	}
	if _, err := law.Load(content); err == nil {
		c.LawWeights = content
		return nil
	}
	if _, err := condfip.Load(content); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.Weights = content
	return nil
}

// ownOrBuiltin returns a model's own weights or, if it has none, the architecture's built-in ones.
func ownOrBuiltin(own []byte, architecture string) ([]byte, error) {
	if own != nil {
		return own, nil
	}
	return builtinWeights(architecture)
}

// loadOnce returns a function that loads those weights when it is first called.
func loadOnce[Network any](own []byte, architecture string, load func([]byte) (*Network, error)) func() (*Network, error) {
	return sync.OnceValues(func() (*Network, error) {
		content, err := ownOrBuiltin(own, architecture)
		if err != nil {
			return nil, err
		}
		return load(content)
	})
}
