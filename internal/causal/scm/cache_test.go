package scm

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"testing"
)

func TestAnswersDoNotDependOnWhatTheCacheDrops(t *testing.T) {
	data := mediatedTable()
	roomy, tight := fitterOf(data, true), fitterOf(data, true)
	tight.fitted.limit = 1
	q := question(t, roomy, mediated, 0, 2, Step{0, 1})
	want := succeeded(roomy.Respond(t.Context(), mediated, q))
	for range 2 {
		got := succeeded(tight.Respond(t.Context(), mediated, q))
		if !reflect.DeepEqual(got, want) || len(tight.fitted.entries) != 1 {
			t.Errorf("got %v with %d mechanisms kept, want %v with 1", got, len(tight.fitted.entries), want)
		}
	}
}

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	c, fits := cache{limit: 2, entries: map[string]*entry{}}, ""
	for _, key := range []string{"a", "b", "a", "c", "a", "b"} {
		succeeded(c.get(t.Context(), key, func() (*Mechanism, error) {
			fits += key
			return &Mechanism{}, nil
		}))
	}
	if fits != "abcb" {
		t.Errorf("fitted %s, want abcb", fits)
	}
}

func TestOneCallersEndDoesNotFailOrHoldAnother(t *testing.T) {
	c, want := cache{limit: 2, entries: map[string]*entry{}}, &Mechanism{}
	started, fail := make(chan struct{}), make(chan struct{})
	var callers sync.WaitGroup
	callers.Go(func() {
		_, _ = c.get(t.Context(), "key", func() (*Mechanism, error) {
			close(started)
			<-fail
			return nil, context.Canceled
		})
	})
	<-started
	callers.Go(func() {
		got, err := c.get(t.Context(), "key", func() (*Mechanism, error) { return want, nil })
		if got != want || err != nil {
			t.Errorf("the caller that waited got %v, %v", got, err)
		}
	})
	impatient, giveUp := context.WithCancel(t.Context())
	go giveUp()
	if _, err := c.get(impatient, "key", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("the caller that gave up got %v", err)
	}
	close(fail)
	callers.Wait()
}

func TestACancelledFitIsNotKept(t *testing.T) {
	f := fitterOf(mediatedTable(), false)
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := f.System(ended, mediated, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("with an ended context: %v", err)
	}
	expectNear(t, "score afterwards", succeeded(f.Mechanism(t.Context(), 1, []int{0})).Score, 0.8, 0.03)
}
