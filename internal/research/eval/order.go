package eval

import (
	"cmp"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/labelled"
	"github.com/etio/etio/table"
)

// Tally is a sum over some items, and their number.
type Tally struct{ Sum, Count float64 }

func (t *Tally) add(value float64) { t.Sum, t.Count = t.Sum+value, t.Count+1 }

func (t *Tally) addIf(holds bool) {
	if holds {
		t.Sum++
	}
	t.Count++
}

// addMean counts another tally as one item, or not at all if it is empty.
func (t *Tally) addMean(other Tally) {
	if other.Count > 0 {
		t.add(other.Sum / other.Count)
	}
}

func (t Tally) mean() *float64 {
	if t.Count == 0 {
		return nil
	}
	return new(t.Sum / t.Count)
}

// OrderScore compares one answer with a partial order.
type OrderScore struct {
	IndependentRows bool
	Links           int
	// These five are over the reported links whose order is labelled. DecidedRight is over all of
	// them too, and counts those that are both.
	Right, RightBinaryEffect, Decided, DecidedRight, Confidence Tally
	// Idle is over the reported links that can be tested, and Hidden over the pairs with no association.
	Idle, Hidden Tally
}

func compareOrder(found *graph.Graph, c *labelled.Case) *OrderScore {
	s := &OrderScore{IndependentRows: c.Rows == "independent", Links: len(found.Edges)}
	for _, edge := range found.Edges {
		if !c.Before(edge.From, edge.To) && !c.Before(edge.To, edge.From) {
			continue
		}
		effect, right, wrong := edge.To, edge.Probability, edge.Reverse
		if c.Before(edge.To, edge.From) {
			effect, right, wrong = edge.From, wrong, right
		}
		correct := float64(cmp.Compare(right, wrong)+1) / 2
		s.Right.add(correct)
		if c.Table.Columns[effect].Kind == table.Binary {
			s.RightBinaryEffect.add(correct)
		}
		s.Decided.addIf(edge.Decided)
		s.DecidedRight.addIf(edge.Decided && effect == edge.To)
		s.Confidence.add(max(right, wrong) / (right + wrong))
	}
	s.Idle, s.Hidden = idleLinks(found, c.Table), hiddenOnUnrelated(found, c.Table)
	return s
}

// OrderSummary averages the scores of partly labelled cases. Each table weighs the same in the scores
// of directions; IdleLinks pools all links, and HiddenOnUnrelated all pairs. A score is nil if no table
// has anything that it counts. docs/discovery.md defines them.
type OrderSummary struct {
	Name              string   `json:"name"`
	Cases             int      `json:"cases"`
	Right             *float64 `json:"right"`
	RightIndependent  *float64 `json:"right_independent_rows"`
	RightBinaryEffect *float64 `json:"right_binary_effect"`
	Decided           *float64 `json:"decided"`
	DecidedRight      *float64 `json:"decided_right"`
	Confidence        *float64 `json:"confidence"`
	Links             float64  `json:"links"` // a case
	IdleLinks         *float64 `json:"idle_links"`
	HiddenOnUnrelated *float64 `json:"hidden_on_unrelated"`
	Seconds           float64  `json:"seconds"` // a case
}

// SummariseOrders averages a set's scores, all of which have an Order.
func SummariseOrders(name string, scores []Score) OrderSummary {
	var right, independent, binary, decided, decidedRight, confidence, idle, hidden Tally
	var links, seconds float64
	for _, score := range scores {
		s := score.Order
		right.addMean(s.Right)
		if s.IndependentRows {
			independent.addMean(s.Right)
		}
		binary.addMean(s.RightBinaryEffect)
		decided.addMean(s.Decided)
		decidedRight.addMean(s.DecidedRight)
		confidence.addMean(s.Confidence)
		idle = Tally{idle.Sum + s.Idle.Sum, idle.Count + s.Idle.Count}
		hidden = Tally{hidden.Sum + s.Hidden.Sum, hidden.Count + s.Hidden.Count}
		links, seconds = links+float64(s.Links), seconds+score.Seconds
	}
	cases := float64(max(1, len(scores)))
	return OrderSummary{
		Name: name, Cases: len(scores),
		Right: right.mean(), RightIndependent: independent.mean(), RightBinaryEffect: binary.mean(),
		Decided: decided.mean(), DecidedRight: Tally{decidedRight.Sum, decided.Sum}.mean(), Confidence: confidence.mean(),
		Links: links / cases, IdleLinks: idle.mean(), HiddenOnUnrelated: hidden.mean(), Seconds: seconds / cases,
	}
}
