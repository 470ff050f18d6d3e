package web

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
)

var errSuperseded = errors.New("a newer request took this one's place")

// lane runs one request at a time, which bounds the memory in use. A newer one cancels those before it.
type lane struct {
	guard   sync.Mutex
	cancel  context.CancelCauseFunc
	running sync.Mutex
}

func (l *lane) run(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	l.guard.Lock()
	if l.cancel != nil {
		l.cancel(errSuperseded)
	}
	l.cancel = cancel
	l.guard.Unlock()

	l.running.Lock()
	defer l.running.Unlock()
	err := ctx.Err()
	if err == nil {
		err = work(ctx)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// latest remembers one value, and what it was made from.
type latest[Value any] struct {
	guard sync.Mutex
	key   string
	value *Value
}

// get returns the value for some inputs. Callers that meet may each make it, rather than wait on work
// that may be cancelled.
func (l *latest[Value]) get(inputs []any, build func() (*Value, error)) (*Value, error) {
	key, err := json.Marshal(inputs)
	if err != nil {
		return nil, err
	}
	l.guard.Lock()
	if l.key != string(key) {
		l.key, l.value = "", nil
	}
	value := l.value
	l.guard.Unlock()
	if value != nil {
		return value, nil
	}
	value, err = build()
	if err != nil {
		return nil, err
	}
	l.guard.Lock()
	defer l.guard.Unlock()
	l.key, l.value = string(key), value
	return value, nil
}
