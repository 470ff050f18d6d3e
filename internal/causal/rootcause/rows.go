package rootcause

import (
	"cmp"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
)

// Account divides one outcome's distance from the usual among the noises of some variables.
type Account struct {
	scm.Attribution
	Observed float64
}

// BlameUnseen hands each variable's contribution to those of its parents whose value the table never
// had, in equal parts, and so on upward. The model cannot know how a mechanism answers such a value, so
// what looks like the child's own noise is likelier its answer.
func (a *Account) BlameUnseen(parents [][]int, isUnseen func(variable int) bool) {
	for i, variable := range slices.Backward(a.Variables) {
		unseen := slices.DeleteFunc(slices.Clone(parents[variable]), func(parent int) bool { return !isUnseen(parent) })
		for _, parent := range unseen {
			heir := &a.Contributions[slices.Index(a.Variables, parent)]
			heir.Value += a.Contributions[i].Value / float64(len(unseen))
			heir.Error = math.Hypot(heir.Error, a.Contributions[i].Error/float64(len(unseen)))
		}
		if len(unseen) > 0 {
			a.Contributions[i] = scm.Estimate{}
		}
	}
}

// Sum returns the mean account of several rows over the same variables. Each row's contributions are
// signed as if it lay on the side of the usual where the mean lies, so that high and low rows do not cancel.
func Sum(accounts []Account) Account {
	rows := float64(len(accounts))
	sum := Account{Attribution: scm.Attribution{Variables: accounts[0].Variables, Contributions: make([]scm.Estimate, len(accounts[0].Variables))}}
	for _, a := range accounts {
		sum.Observed, sum.Usual = sum.Observed+a.Observed/rows, sum.Usual+a.Usual/rows
	}
	for _, a := range accounts {
		weight := math.Copysign(1, a.Observed-a.Usual) * math.Copysign(1, sum.Observed-sum.Usual) / rows
		for i, contribution := range a.Contributions {
			sum.Contributions[i].Value += weight * contribution.Value
			sum.Contributions[i].Error += contribution.Error / rows // the rows share their random orders, so errors add
		}
	}
	return sum
}

// Cause is etio.Cause, which describes it.
type Cause struct {
	Variable            string
	Share, Contribution float64
	Rank                int
	Tied                bool
}

// Rank orders the contributions. names has those of the account's variables, and deviation is the
// outcome's. Two are tied if their shares differ by less than the sampling error of the Shapley values,
// or by too little to survive another sample of rows.
func (a *Account) Rank(names []string, deviation float64) []Cause {
	const leastDifference = 0.03
	var total float64
	for _, contribution := range a.Contributions {
		total += contribution.Value
	}
	causes, margins := make([]Cause, len(names)), map[string]float64{}
	for i, name := range names {
		contribution := a.Contributions[i]
		causes[i] = Cause{Variable: name, Contribution: contribution.Value}
		if math.Abs(total) > 1e-9*deviation && contribution.Value != 0 {
			causes[i].Share, margins[name] = contribution.Value/total, contribution.Error/math.Abs(total)
		}
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Variable, b.Variable))
	})
	leader := 0
	for i := range causes {
		first := &causes[leader]
		margin := max(leastDifference, 2*math.Hypot(margins[first.Variable], margins[causes[i].Variable]))
		if i > 0 && first.Share-causes[i].Share <= margin {
			first.Tied, causes[i].Tied = true, true
		} else {
			leader = i
		}
		causes[i].Rank = leader + 1
	}
	return causes
}
