package sim

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/table"
)

var experimentKnob = knob{"experiments", []parameter{
	count("conditions", uniform(1, 8), 1, 10000),
	count("targets", fixed(1), 1, maxVariables),
	amount("observational", uniform(0.1, 0.6), 0, 0.99),
	share("known", fixed(1)),
	share("hard", fixed(0.5)),
	share("blocking", fixed(0)),
	amount("shift", uniform(0.5, 3), 0, 1000),
	amount("width", uniform(0.1, 1), 0, 1000),
	share("off_target", fixed(0)),
	amount("batch", fixed(0), 0, 1000),
}}

const minConditionRows = 8

// experiment divides the rows into conditions, of which the first is left alone. Nil means that
// there is none.
type experiment struct {
	args
	starts  []int // condition c has the rows from starts[c] up to starts[c+1]
	actions map[int][]action
	known   bool
	batch   float64
}

type manner int

const (
	soft     manner = iota // shifts and rescales the variable, which still follows its parents
	hard                   // cuts it off from them
	blocking               // stops it acting on its children, whatever its measured amount does
)

type action struct {
	condition int
	manner    manner
	intended  bool
}

func drawExperiment(d *dice, w *world, plan []planned, rows int) *experiment {
	t := d.turn(w, "experiments")
	if !t.on {
		return nil
	}
	untouched := int(t.get("observational") * float64(rows))
	conditions := max(1, min(t.count("conditions"), (rows-untouched)/minConditionRows))
	e := &experiment{args: t.args, starts: []int{0}, actions: map[int][]action{}, known: t.chance("known"), batch: t.get("batch")}
	for c := range conditions + 1 {
		e.starts = append(e.starts, untouched+(rows-untouched)*c/conditions)
	}
	visible := visibleNodes(plan)
	hardShare, blockingShare, offTarget := t.get("hard"), t.get("blocking"), t.get("off_target")
	for c := 1; c <= conditions; c++ {
		order, targets := d.Perm(len(visible)), min(t.count("targets"), len(visible))
		for _, v := range order[:targets] {
			how := manner(weighted(d.Rand, []float64{max(0, 1-hardShare-blockingShare), hardShare, blockingShare}))
			e.actions[visible[v]] = append(e.actions[visible[v]], action{c, how, true})
		}
		if targets < len(visible) && d.Float64() < offTarget {
			stray := visible[order[targets]]
			e.actions[stray] = append(e.actions[stray], action{c, soft, false})
		}
	}
	return e
}

func visibleNodes(plan []planned) []int {
	var visible []int
	for j := range plan {
		if !plan[j].hidden {
			visible = append(visible, j)
		}
	}
	return visible
}

func (e *experiment) rowsOf(condition int, values []float64) []float64 {
	return values[e.starts[condition]:e.starts[condition+1]]
}

// change applies what the experiment does to node j's values.
func (e *experiment) change(r *run, j int) {
	if e == nil {
		return
	}
	values := r.values[j]
	if r.nodes[j].discrete != nil {
		for _, act := range e.actions[j] {
			e.changeLevels(values, act)
		}
		return
	}
	centre, deviation := moments(values)
	for _, act := range e.actions[j] {
		rows, shift := e.rowsOf(act.condition, values), e.get("shift")*e.eitherSign()*deviation
		switch act.manner {
		case soft:
			gain := e.between(0.5, 1.5)
			affine{gain, centre*(1-gain) + shift}.apply(rows)
		case hard:
			gaussianNoise(e.Rand, rows)
			affine{e.get("width") * deviation, centre + shift}.apply(rows)
		case blocking:
			floats.AddConst(shift*e.Float64(), rows)
		}
	}
	for c := 1; e.batch > 0 && c < len(e.starts)-1; c++ {
		floats.AddConst(e.batch*deviation*e.NormFloat64(), e.rowsOf(c, values))
	}
}

// changeLevels sets a discrete variable to one level, or to a random one of two: in all rows if
// the action is hard, else in some.
func (e *experiment) changeLevels(values []float64, act action) {
	chosen, reach := [2]float64{values[e.IntN(len(values))], values[e.IntN(len(values))]}, 1.0
	if act.manner != hard {
		chosen[1], reach = chosen[0], e.between(0.3, 0.8)
	}
	rows := e.rowsOf(act.condition, values)
	for i := range rows {
		if e.Float64() < reach {
			rows[i] = chosen[e.IntN(2)]
		}
	}
}

// block makes node j's children see it as low and nearly still wherever it is blocked.
func (e *experiment) block(r *run, j int) {
	if e == nil {
		return
	}
	for _, act := range e.actions[j] {
		if act.manner == blocking {
			r.signals[j] = slices.Clone(r.signals[j])
			centre, deviation := moments(r.signals[j])
			rows, leak := e.rowsOf(act.condition, r.signals[j]), e.between(0, 0.3)
			here, _ := moments(rows)
			affine{leak, centre - e.get("shift")*deviation - leak*here}.apply(rows)
		}
	}
}

// label records the conditions and, if they are known, their targets.
func (e *experiment) label(t *table.Table, nodes []int) {
	if e == nil {
		return
	}
	t.Condition = make([]int, t.Rows())
	for c := range len(e.starts) - 1 {
		if e.starts[c] == e.starts[c+1] {
			continue
		}
		for i := e.starts[c]; i < e.starts[c+1]; i++ {
			t.Condition[i] = len(t.Conditions)
		}
		t.Conditions = append(t.Conditions, "c"+strconv.Itoa(c))
	}
	for c, j := range nodes {
		for _, act := range e.actions[j] {
			if !e.known || !act.intended {
				continue
			}
			if t.Columns[c].Intervened == nil {
				t.Columns[c].Intervened = make([]bool, t.Rows())
			}
			for i := e.starts[act.condition]; i < e.starts[act.condition+1]; i++ {
				t.Columns[c].Intervened[i] = true
			}
		}
	}
}
