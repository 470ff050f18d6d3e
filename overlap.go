package etio

import (
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
)

// Overlap says how well the table covers the combinations of cause and covariates that a contrast needs.
type Overlap struct {
	// EffectiveSampleSize is the number of evenly weighted rows that would be as precise.
	EffectiveSampleSize float64 `json:"effective_sample_size"`
	// Unsupported is the share of the rows asked about that have next to no chance of one side of the contrast.
	Unsupported float64 `json:"unsupported"`
	// Arms describes the two sides. It is empty for a numeric cause.
	Arms []Arm `json:"arms"`
}

// Arm describes the rows that have one value of the cause.
type Arm struct {
	Value               Value   `json:"value"`
	Rows                int     `json:"row_count"`
	EffectiveSampleSize float64 `json:"effective_sample_size"`
	// Histogram counts the rows by their propensity, the chance of the contrast's To rather than its From,
	// in equal bins from 0 to 1.
	Histogram []int `json:"histogram"`
}

// Balance is how far a covariate differs between the two sides of a contrast, in standard deviations, before
// and after weighting. For a numeric cause it is the correlation with the cause.
type Balance struct {
	Variable string `json:"variable"`
	// Level is the label that differed most, if the covariate is categorical.
	Level  string  `json:"level,omitempty"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

func overlapOf(cause *scm.Variable, support estimate.Support) *Overlap {
	if support.EffectiveRows == 0 && support.Poor == "" {
		return nil // the strategy weighs no rows
	}
	overlap := &Overlap{support.EffectiveRows, support.Unsupported, []Arm{}}
	for _, arm := range support.Arms {
		overlap.Arms = append(overlap.Arms, Arm{valueOf(cause, arm.Value), arm.Rows, arm.EffectiveRows, arm.Histogram})
	}
	return overlap
}

func balanceOf(found []estimate.Balance) []Balance {
	var balance []Balance
	for _, b := range found {
		balance = append(balance, Balance{b.Covariate, b.Level, b.Before, b.After})
	}
	return balance
}
