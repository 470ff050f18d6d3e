package etio_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

func TestASavedModelKeepsTheDesignAndHidesIdentifiers(t *testing.T) {
	row := -1
	data := tableOfCSV(t, simulatedCSV("patient_id,ward,x,y", 300, func(rng *rand.Rand) string {
		row++
		return fmt.Sprintf("secret%d,w%d,%s", row/2, row%15, cells(rng.NormFloat64(), rng.NormFloat64()))
	}), table.Options{Cluster: "ward"})
	file := savedBytes(t, succeeded(etio.Fit(t.Context(), data, etio.FitOptions{Graph: dagOf("x -> y")})))
	loaded := succeeded(etio.Load(bytes.NewReader(file))).Table()
	if !reflect.DeepEqual(loaded.Design, data.Design) {
		t.Errorf("the design came back as %+v", loaded.Design)
	}
	if bytes.Contains(file, []byte("secret")) || !reflect.DeepEqual(loaded.Aside[0].Values, data.Aside[0].Values) || data.Aside[0].Levels[0] != "secret0" {
		t.Error("the file holds the identifiers or has lost which rows share one, or saving changed the table")
	}
}

func TestTheTablesChecksRunWithASuppliedGraph(t *testing.T) {
	m := modelOf(t, simulatedCSV("cat,dog,fish,cost,euros,one", 200, func(rng *rand.Rand) string {
		var pets [3]float64
		pets[rng.IntN(3)] = 1
		cost := 5*pets[1] + rng.NormFloat64()
		return cells(pets[0], pets[1], pets[2], cost, 0.9*cost, 1)
	}), "cat -> cost; dog -> cost; fish -> cost; cost -> euros; one")
	for _, code := range []string{"determined-column", "copied-column", "constant-column"} {
		if warningText(m.Warnings(), code) == "" {
			t.Errorf("no %s among %v", code, m.Warnings())
		}
	}
}
