//go:build etio_lean

package table_test

import "testing"

const damagedOrLean = "etio_lean"

func typedSeeds(testing.TB) [][]byte { return nil }
