package etio

import (
	"fmt"
	"sync"

	"github.com/etio/etio/internal/learn/condfip"
)

// mechanismWeights returns the Cond-FiP weights of that name, or nil for no name.
func mechanismWeights(name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	content, err := openWeights(name)
	if err != nil {
		return nil, err
	}
	if _, err := condfip.Load(content); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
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
