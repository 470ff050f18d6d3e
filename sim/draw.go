package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/etio/etio/table"
)

// Size is the shape of a table. A zero is drawn from the prior's own range.
type Size struct{ Variables, Rows int }

var errOverflow = errors.New(`the simulated values overflow; use fewer variables, smaller coefficients or "standardise: as-generated"`)

// Draw simulates one case. The same seed and size give the same case.
//
// Given a number of variables, a mix draws from those of its members whose range holds that
// number, if there are any.
func (p *Prior) Draw(seed uint64, size Size) (*Case, error) {
	d := newDice(seed)
	w, err := p.pickWorld(d, size.Variables)
	if err != nil {
		return nil, err
	}
	if size.Variables == 0 {
		size.Variables = d.with(w.settings).count("variables")
	}
	if size.Rows == 0 {
		size.Rows = d.with(w.settings).count("rows")
	}
	if err := size.check(2); err != nil {
		return nil, err
	}

	if time := d.turn(w, "time"); time.on {
		return drawSeries(d, w, time, size)
	}

	selection, generated := d.turn(w, "selection"), size.Rows
	if selection.on {
		generated = int(math.Ceil(float64(size.Rows) / selection.get("kept")))
	}
	plan := drawPlan(d, w, size.Variables)
	if int64(generated)*int64(len(plan)) > maxCells {
		return nil, fmt.Errorf("with its hidden nodes and unselected rows the table has more than %d cells", maxCells)
	}
	design := drawExperiment(d, w, plan, generated)
	r := build(d, w, plan, generated, design)
	r.columns = visibleNodes(plan)
	if w.shuffle {
		d.Shuffle(len(r.columns), func(a, b int) { r.columns[a], r.columns[b] = r.columns[b], r.columns[a] })
	}
	c, err := r.record(nil)
	if err != nil {
		return nil, err
	}
	design.label(c.Table, r.columns)
	if selection.on {
		selectRows(selection.args, c.Table, size.Rows)
	}
	if distorted := distort(d, w, c.Table); distorted || selection.on || design != nil {
		c.Noise, c.model = nil, nil
	}
	if err := settleKinds(c.Table); err != nil {
		return nil, err
	}
	return c, nil
}

func (s Size) check(leastRows int) error {
	switch {
	case s.Variables < 1 || s.Variables > maxVariables:
		return fmt.Errorf("cannot simulate %d variables: the range is 1 to %d", s.Variables, maxVariables)
	case s.Rows < leastRows || s.Rows > maxRows:
		return fmt.Errorf("cannot simulate %d rows: the range is %d to %d", s.Rows, leastRows, maxRows)
	case int64(s.Rows)*int64(s.Variables) > maxCells:
		return fmt.Errorf("cannot simulate %d rows of %d variables: the limit is %d cells", s.Rows, s.Variables, maxCells)
	}
	return nil
}

func (p *Prior) pickWorld(d *dice, variables int) (*world, error) {
	// From the most fitting members to those that can at least be stretched.
	for _, fits := range []func(w *world, own *span) bool{
		func(_ *world, own *span) bool { return variables == 0 || own.contains(float64(variables)) },
		func(_ *world, own *span) bool { return !own.isFixed() },
		func(w *world, _ *span) bool { return w.named == nil },
	} {
		weights := make([]float64, len(p.worlds))
		for i, w := range p.worlds {
			if fits(w, w.settings["variables"].span) {
				weights[i] = w.weight
			}
		}
		if slices.ContainsFunc(weights, func(weight float64) bool { return weight > 0 }) {
			return p.worlds[weighted(d.Rand, weights)], nil
		}
	}
	if len(p.worlds) == 0 {
		return nil, errors.New("the prior is empty; get one from Load or Parse")
	}
	return nil, fmt.Errorf("the prior spells out a graph of %d variables, so it cannot give %d", len(p.worlds[0].named), variables)
}

// record turns a run into a case, undistorted.
func (r *run) record(do map[int]float64) (*Case, error) {
	columns, err := r.readColumns(do)
	if err != nil {
		return nil, err
	}
	c := &Case{Table: &table.Table{Columns: make([]table.Column, len(columns))}, model: r.model, seed: r.seed, do: do}
	if len(r.columns) == len(r.nodes) {
		c.Noise = make([][]float64, len(columns))
	}
	for i, j := range r.columns {
		n, column := r.nodes[j], &c.Table.Columns[i]
		column.Name, column.Values = n.name, columns[i]
		if n.name == "" {
			column.Name = "x" + strconv.Itoa(i+1)
		}
		if n.discrete != nil {
			if column.Kind = table.Count; n.discrete.unordered {
				column.Kind, column.Levels = table.Categorical, levelNames(n.discrete.levels)
			}
		}
		if c.Noise != nil && n.isAdditive() {
			c.Noise[i] = r.noises[j]
			affine{scale: r.noiseUnit(n)}.apply(c.Noise[i])
		}
	}
	c.Truth = projection(r.model, c.Table.Names())
	return c, nil
}
