package estimate_test

import (
	"math"
	"testing"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/estimate/estimatetest"
)

var (
	ask     = estimatetest.Ask
	each    = estimatetest.Each
	flip    = estimatetest.Flip
	labels  = estimatetest.Labels
	normals = estimatetest.Normals
	number  = estimatetest.Number

	zeroToOne = estimate.Step{From: 0, To: 1}
)

func answer(t *testing.T, q estimate.Question) *estimate.Answer {
	t.Helper()
	a, err := estimate.Effect(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// wantNear asks for an estimate within three standard errors of the truth, and for those to be small
// enough to rule out the wrong answer.
func wantNear(t *testing.T, got estimate.Interval, truth, mostSE float64) {
	t.Helper()
	if !(math.Abs(got.Estimate-truth) <= 3*got.SE && got.SE <= mostSE) {
		t.Errorf("got %.4g ± %.3g, want %.4g ± at most %.3g", got.Estimate, got.SE, truth, mostSE)
	}
}

func wantClose(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.9g, want %.9g", name, got, want)
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func covers(interval estimate.Interval, truth float64) bool {
	return interval.Low <= truth && truth <= interval.High
}
