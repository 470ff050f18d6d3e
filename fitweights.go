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

func (c *contents) networkWeights() ([]byte, error) {
	if c.Weights != nil {
		return c.Weights, nil
	}
	return builtinWeights(condfip.Architecture)
}

func (c *contents) networkLoader() func() (*condfip.Network, error) {
	return sync.OnceValues(func() (*condfip.Network, error) {
		content, err := c.networkWeights()
		if err != nil {
			return nil, err
		}
		return condfip.Load(content)
	})
}

func (c *contents) lawWeights() ([]byte, error) {
	if c.LawWeights != nil {
		return c.LawWeights, nil
	}
	return builtinWeights(law.Architecture)
}

func (c *contents) lawLoader() func() (*law.Network, error) {
	return sync.OnceValues(func() (*law.Network, error) {
		content, err := c.lawWeights()
		if err != nil {
			return nil, err
		}
		return law.Load(content)
	})
}
