package graph

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
)

// attributes are what a file says about one node or edge, by lower-case key. They may be shared, so are not changed.
type attributes map[string]string

// under returns a with the others laid over it.
func (a attributes) under(others attributes) attributes {
	if len(a) == 0 {
		return others
	}
	if len(others) == 0 {
		return a
	}
	both := maps.Clone(a)
	maps.Copy(both, others)
	return both
}

// probability returns the value of a key, or NaN if it has none.
func (a attributes) probability(key string) (float64, error) {
	text := strings.TrimSpace(a[key])
	if text == "" || text == "NA" {
		return math.NaN(), nil
	}
	number, percent := strings.CutSuffix(text, "%")
	p, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(number), ",", ".", 1), 64)
	if percent {
		p /= 100
	}
	if err != nil || !isProbability(p) {
		return 0, fmt.Errorf("%s is %q, not a number from 0 to 1", key, text)
	}
	return p, nil
}

// truth returns the value of a key, or otherwise if it has none.
func (a attributes) truth(key string, otherwise bool) (bool, error) {
	if strings.TrimSpace(a[key]) == "" {
		return otherwise, nil
	}
	return parseTruth(key, a[key])
}

func parseTruth(key, text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "t", "yes", "y", "1":
		return true, nil
	case "false", "f", "no", "n", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s is %q, not true or false", key, text)
}

// isLatent reads DoWhy's observed="no", and the same said as latent or unobserved.
func (a attributes) isLatent() (bool, error) {
	observed, observedErr := a.truth("observed", true)
	latent, latentErr := a.truth("latent", false)
	unobserved, unobservedErr := a.truth("unobserved", false)
	return !observed || latent || unobserved, cmp.Or(observedErr, latentErr, unobservedErr)
}

// edge returns an edge with the probability, reverse, decided and doubt that the attributes give it,
// and whether they give a probability.
func (a attributes) edge(drawn ends) (edge Edge, weighed bool, err error) {
	edge.Doubt = Doubt(a["doubt"])
	if drawn.circle {
		edge.Doubt = Circle
	}
	var errs [4]error
	edge.Decided, errs[0] = a.truth("decided", drawn.leftHead != drawn.rightHead)
	edge.Probability, errs[1] = a.probability("probability")
	edge.Reverse, errs[2] = a.probability("reverse")
	errs[3] = edge.Doubt.check()
	weighed = !math.IsNaN(edge.Probability)
	if !weighed {
		edge.Probability = 1
	}
	switch {
	case !edge.Decided && drawn != bidirected && (!weighed || math.IsNaN(edge.Reverse)):
		edge.Probability /= 2 // a lone figure on an undecided edge is for both directions together
		edge.Reverse = edge.Probability
	case math.IsNaN(edge.Reverse):
		edge.Reverse = 0
	}
	return edge, weighed, cmp.Or(errs[:]...)
}
