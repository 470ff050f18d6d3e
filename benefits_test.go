package etio_test

import (
	"math"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

func TestGroupsAndRowsShowWhoBenefits(t *testing.T) {
	data, options := cohort(t), unitStep("treated", "gain")
	options.Adjust, options.By, options.RowEffects = []string{"site"}, "age", true
	byAge := succeeded(etio.EstimateEffect(t.Context(), data, options))
	// The effect is 1 + age, and these are the means of a normal's quarters.
	for i, age := range []float64{-1.271, -0.325, 0.325, 1.271} {
		expectNear(t, byAge.Groups[i].Name, byAge.Groups[i].Estimate, 1+age, 0.35)
	}
	if *byAge.HeterogeneityP > 1e-6 || byAge.Heterogeneity.P > 1e-6 || byAge.Groups[0].Rows != 500 {
		t.Errorf("groups %+v with p = %g, and the check %+v", byAge.Groups, *byAge.HeterogeneityP, byAge.Heterogeneity)
	}
	var squares float64
	for row, age := range valuesIn(data, "age") {
		miss := byAge.RowEffects[row].Estimate - 1 - age
		squares += miss * miss
	}
	expectNear(t, "error of the rows' effects", math.Sqrt(squares/float64(data.Rows())), 0, 0.2)

	options.Adjust, options.By, options.RowEffects = []string{"age"}, "site", false
	bySite := succeeded(etio.EstimateEffect(t.Context(), data, options))
	if len(bySite.Groups) != 2 || *bySite.HeterogeneityP < 0.01 {
		t.Errorf("sites that do not differ: %+v with p = %g", bySite.Groups, *bySite.HeterogeneityP)
	}
}

func TestGroupsMustComeBeforeTheCause(t *testing.T) {
	m, options := modelOf(t, mediatedCSV(200), mediatedEdges), unitStep("x", "y")
	for _, by := range []string{"m", "x", "y"} {
		options.By = by
		_, err := m.Effect(t.Context(), options)
		if err == nil || !strings.Contains(err.Error(), "before the cause") {
			t.Errorf("by %s: %v", by, err)
		}
	}
}

func TestSensitivityIsTheRobustnessValueOfLeastSquares(t *testing.T) {
	options := unitStep("x", "y")
	options.Adjust, options.Estimator = []string{"b"}, "linear"
	found := succeeded(etio.EstimateEffect(t.Context(), tableOfCSV(t, backDoorCSV(), table.Options{}), options))
	// Cinelli and Hazlett (2020), equation 9, with f = t/√df.
	f := found.Contrasts[0].Estimate / found.Contrasts[0].SE / math.Sqrt(997)
	expectNear(t, "robustness value", found.Sensitivity.RobustnessValue, (math.Sqrt(f*f*f*f+4*f*f)-f*f)/2, 0.02)
	if found.Sensitivity.Benchmarks[0].Variable != "b" {
		t.Errorf("the benchmarks are %+v", found.Sensitivity.Benchmarks)
	}
}
