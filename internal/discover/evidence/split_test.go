package evidence

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAColumnIsSplitOnlyByAGapThatNothingRecordedExplains(t *testing.T) {
	s, nodes := sampleOf(t, 600, 6, func(row []float64, random *rand.Rand) {
		row[0] = float64(random.IntN(2))
		row[1] = 40*row[0] + random.NormFloat64()
		row[2] = 40*float64(random.IntN(3)) + random.NormFloat64()
		row[3] = math.Exp(random.NormFloat64())
		if row[4] = random.NormFloat64(); random.Float64() < 0.05 {
			row[4] = -999
		}
		if row[5] = random.NormFloat64(); random.Float64() < 0.005 {
			row[5] = 999
		}
	})
	var split []int
	for column, node := range nodes {
		if s.isSplit(s.columns[node]) {
			split = append(split, column)
		}
	}
	if want := []int{2, 4}; !slices.Equal(split, want) {
		t.Errorf("split columns %v, want %v", split, want)
	}
}
