package design

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// mostTerms bounds the covariates' columns in difference-in-differences, which fits them anew in every cell.
const mostTerms = 200

func (p *panel) setTerms() error {
	for _, covariate := range p.Covariates {
		values := p.values(covariate)
		if covariate.Kind != table.Categorical {
			p.terms = append(p.terms, filledTerms(values)...)
			continue
		}
		labels := newFactor(values)
		needed := len(p.terms) + labels.count - 1
		if needed > mostTerms {
			return &fault.LimitError{Unit: "adjusted labels", Limit: mostTerms, Needed: float64(needed), Message: fmt.Sprintf(
				"with the %d labels of %q there are more than the %d that difference-in-differences can adjust for", labels.count, covariate.Name, mostTerms)}
		}
		p.terms = append(p.terms, labels.indicators()...)
	}
	return nil
}

// comparison holds a cell's changes in the outcome: first the adopters', then the controls'.
type comparison struct {
	changes        []change
	adopters       int
	weight, growth []float64
	// terms spans the covariates, and is orthonormal among the controls.
	terms basis
	// extrapolates is true if a covariate varies among the adopters in a way that it does not among the controls.
	extrapolates bool
}

// newComparison takes each covariate at the base period. Unless the question is linear it takes its
// change as well, so that what moves with it is not put down to the policy.
func (p *panel) newComparison(adopters, controls []change) *comparison {
	c := &comparison{changes: slices.Concat(adopters, controls), adopters: len(adopters)}
	each := func(value func(change) float64) []float64 {
		values := make([]float64, len(c.changes))
		for i, pair := range c.changes {
			values[i] = value(pair)
		}
		return values
	}
	c.weight = each(func(pair change) float64 { return p.weight[pair.to] })
	c.growth = each(func(pair change) float64 { return p.outcome[pair.to] - p.outcome[pair.from] })
	c.terms.weight = slices.Clone(c.weight)
	clear(c.terms.weight[:c.adopters])
	c.terms.add(each(func(change) float64 { return 1 }), 0)
	add := func(term []float64) {
		size := variation(term, c.weight)
		if !c.terms.add(term, size) && weightedDot(c.weight, term, term) > 1e4*collinear*size {
			c.extrapolates = true
		}
	}
	for _, term := range p.terms {
		add(each(func(pair change) float64 { return term[pair.from] }))
		if !p.Linear {
			add(each(func(pair change) float64 { return term[pair.to] }))
		}
	}
	return c
}

// compare adds a cell to the tally, and returns false if it has too few controls.
//
// The estimate is doubly robust (Sant'Anna and Zhao 2020): with r the residuals of the controls'
// regression of the change on the covariates, it is the adopters' mean r less the controls' mean r
// weighted by their odds of being adopters. Each unit's influence includes that on the two fits.
func (p *panel) compare(at cell, t *tally) bool {
	// The odds are left out where a cohort is too small to learn them from.
	const adoptersPerTerm = 5
	adopters, controls := p.adopters[at], p.notYetTreated(at)
	if len(controls) == 0 {
		return false
	}
	c := p.newComparison(adopters, controls)
	rank := len(c.terms.columns)
	if len(p.terms) > 0 && len(controls) < rank+2 {
		return false
	}
	residual := c.growth
	c.terms.remove(residual)
	var odds *propensity
	if rank > 1 && (p.Linear || len(adopters) >= adoptersPerTerm*rank) {
		odds = c.fitPropensity()
	}

	// balanced weighs the controls up to the adopters' total.
	total, balanced := floats.Sum(c.weight[:c.adopters]), slices.Clone(c.terms.weight)
	if odds != nil {
		for i := c.adopters; i < len(balanced); i++ {
			balanced[i] *= odds.chance[i] / (1 - odds.chance[i])
		}
	}
	floats.Scale(total/floats.Sum(balanced), balanced)
	shift := linalg.Dot(balanced, residual) / total
	// leaning is how far the regression leans on each control to make up the imbalance that is left.
	leaning := make([]float64, len(residual))
	for _, term := range c.terms.columns[1:] {
		linalg.AddScaled(leaning, term, linalg.Dot(c.weight[:c.adopters], term)-linalg.Dot(balanced, term))
	}
	floats.Mul(leaning, c.terms.weight)
	// throughOdds is each unit's influence on the controls' mean by way of the fitted odds.
	throughOdds := make([]float64, len(residual))
	if odds != nil {
		throughOdds = c.influenceThrough(odds, balanced, residual, shift)
	}

	for i, pair := range adopters {
		t.sum += c.weight[i] * (residual[i] - shift)
		own := &t.clusters[p.clusters.label[pair.to]]
		own.treatedWeight += c.weight[i]
		own.treated += c.weight[i]*(residual[i]-shift) - throughOdds[i]
		p.compared[pair.to] = at.event() >= 0
	}
	if c.extrapolates && at.event() >= 0 {
		p.extrapolated += len(adopters)
	}
	controlWeight := floats.Sum(c.terms.weight)
	for k, pair := range controls {
		p.clusterWeight[p.clusters.label[pair.to]] += c.weight[c.adopters+k] / controlWeight
	}
	freedom := float64(len(controls)-1) / float64(len(controls)-rank)
	for k, pair := range controls {
		i, cluster := c.adopters+k, p.clusters.label[pair.to]
		own, leverage := &t.clusters[cluster], p.clusterWeight[cluster]
		influence := balanced[i]*(residual[i]-shift) + leaning[i]*residual[i] + throughOdds[i]
		own.control += influence
		if leverage > alone {
			own.loneWeight += balanced[i] + leaning[i]
			continue
		}
		own.controlWeight += balanced[i] + leaning[i]
		own.correctedControl += influence * math.Sqrt(freedom/(1-leverage))
	}
	for _, pair := range controls {
		p.clusterWeight[p.clusters.label[pair.to]] = 0
	}
	return true
}

// propensity is a logistic regression of being an adopter on the comparison's terms.
type propensity struct {
	chance []float64
	// curvature is the Cholesky factor of the information matrix.
	curvature *linalg.Matrix
}

// fitPropensity runs Newton's method. It returns nil if the covariates nearly tell adopters from controls.
func (c *comparison) fitPropensity() *propensity {
	const mostSteps, converged, mostChance = 25, 1e-16, 0.995
	terms, total := c.terms.columns, floats.Sum(c.weight)
	adopted := floats.Sum(c.weight[:c.adopters])
	logOdds := slices.Repeat([]float64{math.Log(adopted / (total - adopted))}, len(c.weight))
	fit := &propensity{chance: make([]float64, len(logOdds)), curvature: linalg.New(len(terms), len(terms))}
	surprise, information := make([]float64, len(logOdds)), make([]float64, len(logOdds))
	for range mostSteps {
		for i, x := range logOdds {
			chance := 1 / (1 + math.Exp(-x))
			fit.chance[i], surprise[i], information[i] = chance, c.weight[i]*(c.isAdopter(i)-chance), c.weight[i]*chance*(1-chance)
		}
		gradient := make([]float64, len(terms))
		for j, term := range terms {
			gradient[j] = linalg.Dot(surprise, term)
			for k := j; k < len(terms); k++ {
				fit.curvature.Row(j)[k] = weightedDot(information, term, terms[k])
			}
		}
		if _, ok := fit.curvature.Cholesky(); !ok {
			return nil
		}
		step := fit.curvature.Solve(gradient)
		if linalg.Dot(step, gradient) < converged*total {
			if floats.Max(fit.chance[c.adopters:]) > mostChance {
				return nil
			}
			return fit
		}
		for j, term := range terms {
			linalg.AddScaled(logOdds, term, step[j])
		}
	}
	return nil
}

func (c *comparison) isAdopter(i int) float64 {
	if i < c.adopters {
		return 1
	}
	return 0
}

// influenceThrough returns w·(adopter − chance)·xᵀH⁻¹m for each unit, where H is the information and m
// the derivative of the controls' weighted sum by the logistic coefficients.
func (c *comparison) influenceThrough(odds *propensity, balanced, residual []float64, shift float64) []float64 {
	derivative := make([]float64, len(c.terms.columns))
	for j, term := range c.terms.columns {
		derivative[j] = weightedDot(balanced, residual, term) - shift*linalg.Dot(balanced, term)
	}
	influence := make([]float64, len(residual))
	for j, coefficient := range odds.curvature.Solve(derivative) {
		linalg.AddScaled(influence, c.terms.columns[j], coefficient)
	}
	for i := range influence {
		influence[i] *= c.weight[i] * (c.isAdopter(i) - odds.chance[i])
	}
	return influence
}
