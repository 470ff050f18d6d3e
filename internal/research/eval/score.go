package eval

import (
	"cmp"
	"math"
	"slices"

	"github.com/etio/etio/graph"
)

const (
	calibrationBins = 10
	// calibrationFloor leaves out the many near-zero probabilities, which would flatter any method.
	calibrationFloor = 0.05
)

// Score compares one answer with the truth.
type Score struct {
	// DirectedF1 takes the reported DAG as it is. HalvedF1 counts an undecided edge half each way.
	DirectedF1, HalvedF1, SkeletonF1 float64
	// SHD counts insertions, deletions and reversals, one each.
	SHD float64
	// AUROC ranks all ordered pairs. It is nil if the truth has no edge.
	AUROC       *float64
	Calibration [calibrationBins]Bin
	// LagF1 is set for a series whose true lags are known.
	LagF1 *float64
	// Pair is set for two columns with an edge between them.
	Pair *PairScore
	// Order is set for a partly labelled case, in place of all the above.
	Order   *OrderScore
	Seconds float64
}

// Bin sums the ordered pairs whose probability lies in one tenth of the range.
type Bin struct{ Count, Probability, True float64 }

// PairScore is the outcome of forcing a direction on a pair.
type PairScore struct {
	// Correct is 1, 0, or ½ for an exact tie. Confidence is the chosen direction's share.
	Correct, Confidence float64
	Decided             bool
}

// Compare scores a found graph against a true one over the same variables in the same order.
func Compare(found, truth *graph.Graph) Score {
	if found.Summary != nil && truth.Summary != nil {
		return compareSeries(found, truth)
	}
	isTrue := map[[2]int]bool{}
	for _, edge := range truth.Edges {
		isTrue[[2]int{edge.From, edge.To}] = true
	}
	var directed, halved, adjacent float64
	for _, edge := range found.Edges {
		right, reversed := isTrue[[2]int{edge.From, edge.To}], isTrue[[2]int{edge.To, edge.From}]
		if right || reversed {
			adjacent++
		}
		if right {
			directed++
		}
		if !edge.Decided && (right || reversed) {
			halved += 0.5
		} else if right {
			halved++
		}
	}
	both := float64(len(found.Edges) + len(truth.Edges))
	f1 := func(hits float64) float64 {
		if both == 0 {
			return 1
		}
		return 2 * hits / both
	}
	s := Score{DirectedF1: f1(directed), HalvedF1: f1(halved), SkeletonF1: f1(adjacent), SHD: both - adjacent - directed}

	var claims []claim
	for from, row := range found.Probability {
		for to, p := range row {
			if from != to {
				claims = append(claims, claim{p, isTrue[[2]int{from, to}]})
			}
		}
	}
	s.AUROC, s.Calibration = auroc(claims), calibration(claims)
	if len(truth.Variables) == 2 && len(truth.Edges) == 1 {
		s.Pair = scorePair(found, truth.Edges[0])
	}
	return s
}

type claim struct {
	probability float64
	holds       bool
}

// auroc is the chance that a true edge outranks a false one, with ties counted half.
func auroc(claims []claim) *float64 {
	slices.SortFunc(claims, func(a, b claim) int { return cmp.Compare(a.probability, b.probability) })
	var positives, negatives, wins float64
	for start, end := 0, 0; start < len(claims); start = end {
		tiedPositives := 0.0
		for ; end < len(claims) && claims[end].probability == claims[start].probability; end++ {
			if claims[end].holds {
				tiedPositives++
			}
		}
		tiedNegatives := float64(end-start) - tiedPositives
		wins += tiedPositives * (negatives + tiedNegatives/2)
		positives, negatives = positives+tiedPositives, negatives+tiedNegatives
	}
	if positives == 0 || negatives == 0 {
		return nil
	}
	return new(wins / positives / negatives)
}

func calibration(claims []claim) (bins [calibrationBins]Bin) {
	for _, c := range claims {
		if c.probability <= calibrationFloor {
			continue
		}
		bin := &bins[min(calibrationBins-1, int(c.probability*calibrationBins))]
		bin.Count++
		bin.Probability += c.probability
		if c.holds {
			bin.True++
		}
	}
	return bins
}

func scorePair(found *graph.Graph, truth graph.Edge) *PairScore {
	right, wrong := found.Probability[truth.From][truth.To], found.Probability[truth.To][truth.From]
	s := &PairScore{Correct: float64(cmp.Compare(right, wrong)+1) / 2, Confidence: 0.5}
	if right+wrong > 0 {
		s.Confidence = math.Max(right, wrong) / (right + wrong)
	}
	s.Decided = len(found.Edges) == 1 && found.Edges[0].Decided
	return s
}
