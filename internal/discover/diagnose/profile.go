package diagnose

import (
	"math"

	"github.com/etio/etio/table"
)

// profile is a column and its summary.
type profile struct {
	*table.Column
	observed        int
	low, high       float64
	lowRow, highRow int
	// majority counts the commonest value, if that fills over three quarters of the observed cells.
	// Otherwise it may be 0.
	majority int
	aside    bool // discovery does not use it
	shadowed bool // it all but repeats another column, which stands for it in the search for dependencies
}

func newProfile(column *table.Column) *profile {
	p := &profile{Column: column, low: math.Inf(1), high: math.Inf(-1)}
	candidate, lead := 0.0, 0 // Boyer and Moore's vote
	for row, value := range column.Values {
		if math.IsNaN(value) {
			continue
		}
		p.observed++
		if value < p.low {
			p.low, p.lowRow = value, row
		}
		if value > p.high {
			p.high, p.highRow = value, row
		}
		switch {
		case lead == 0:
			candidate, lead = value, 1
		case value == candidate:
			lead++
		default:
			lead--
		}
	}
	if 2*lead > p.observed { // true of any nearly constant column
		for _, value := range column.Values {
			if value == candidate {
				p.majority++
			}
		}
	}
	return p
}

// isConstant allows for the last bits, in which 0.1 + 0.2 and 0.3 differ.
func (p *profile) isConstant() bool {
	return p.observed == 0 || p.high-p.low <= 0x1p-51*max(math.Abs(p.low), math.Abs(p.high))
}

func (p *profile) isNearlyConstant() bool {
	return !p.isConstant() && p.majority > 0 && p.observed-p.majority <= max(2, p.observed/50)
}

// isNumeric reports whether a straight line through the column's values means anything.
func (p *profile) isNumeric() bool {
	return p.Kind != table.Categorical || len(p.Levels) <= 2
}

// scaled maps the column's range onto [-1, 1], so that sums of squares neither overflow nor cancel.
func (p *profile) scaled(row int) float64 {
	return (p.Values[row] - (p.low/2 + p.high/2)) / p.halfRange()
}

func (p *profile) halfRange() float64 { return p.high/2 - p.low/2 }

// scatter returns up to count different rows, of which any first few are spread over the whole table.
func scatter(rows, count int) []int {
	stride := max(1, int(float64(rows)/math.Phi))
	for gcd(stride, rows) != 1 {
		stride++
	}
	scattered := make([]int, min(rows, count))
	for i := 1; i < len(scattered); i++ {
		scattered[i] = (scattered[i-1] + stride) % rows
	}
	return scattered
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
