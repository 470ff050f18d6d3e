package discover

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/table"
)

func TestATableTooWideIsRefusedBeforeAnyWork(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1e9))
	values := make([]float64, 25)
	for row := range values {
		values[row] = float64(row) / 3
	}
	wide := &table.Table{}
	for i := range 20_000 {
		wide.Columns = append(wide.Columns, table.Column{Name: fmt.Sprint("x", i), Kind: table.Continuous, Values: values})
	}
	// Any slow work would heed the context, and so fail with its error.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Find(ctx, wide, Options{Method: MethodNames()[len(networkMethods)]})
	if _, ok := errors.AsType[*fault.LimitError](err); !ok {
		t.Errorf("got %v", err)
	}
}
