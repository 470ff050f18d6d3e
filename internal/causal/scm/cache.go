package scm

import (
	"context"
	"sync"
)

// cache holds at most limit mechanisms, and drops the one that was used longest ago. A fit depends
// on its key alone, so a mechanism that is fitted again is the same.
type cache struct {
	limit int

	mutex   sync.Mutex
	entries map[string]*entry
	clock   int
}

type entry struct {
	done      chan struct{}
	mechanism *Mechanism // nil if the fit failed
	used      int
}

// get returns the key's mechanism. One caller fits it while the others wait, each no longer than its
// own context allows. A failure is not kept, as it may be one caller's cancellation.
func (c *cache) get(ctx context.Context, key string, fit func() (*Mechanism, error)) (*Mechanism, error) {
	for ctx.Err() == nil {
		e, fresh := c.enter(key)
		if fresh {
			return c.fill(key, e, fit)
		}
		select {
		case <-e.done:
			if e.mechanism != nil {
				return e.mechanism, nil
			}
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// enter returns the key's entry, and whether it is new and for the caller to fill.
func (c *cache) enter(key string) (e *entry, fresh bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clock++
	e, known := c.entries[key]
	if !known {
		e = &entry{done: make(chan struct{})}
		c.entries[key] = e
	}
	e.used = c.clock
	if len(c.entries) > c.limit {
		oldest := key
		for other, e := range c.entries {
			if e.used < c.entries[oldest].used {
				oldest = other
			}
		}
		delete(c.entries, oldest)
	}
	return e, !known
}

func (c *cache) fill(key string, e *entry, fit func() (*Mechanism, error)) (_ *Mechanism, err error) {
	defer func() { // after a panic too
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if e.mechanism == nil && c.entries[key] == e {
			delete(c.entries, key)
		}
		close(e.done)
	}()
	e.mechanism, err = fit()
	return e.mechanism, err
}
