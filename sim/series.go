package sim

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// timeColumn numbers the steps of a series.
const timeColumn = "t"

// seriesKnobs make the rows the steps of time series. The first must be on for the others to count.
var seriesKnobs = []knob{
	{"time", []parameter{
		count("lag", uniform(1, 3), 1, 100), share("instant", fixed(0.2)), share("turned", fixed(0.3)),
		amount("memory", uniform(0.2, 0.7), 0, 0.99), amount("gain", uniform(0.25, 0.6), 0, 10), share("curved", fixed(0)),
	}},
	{"drivers", []parameter{share("columns", uniform(0.5, 1)), count("count", fixed(1), 1, 100), amount("memory", uniform(0, 0.7), 0, 0.99), boostParameter}},
	{"walks", []parameter{share("columns", uniform(0.3, 1))}},
	{"trends", []parameter{share("columns", uniform(0.3, 1)), amount("size", logUniform(0.5, 4), 0, 1e6)}},
	{"seasons", []parameter{share("columns", uniform(0.3, 1)), count("period", logUniform(4, 52), 2, maxRows), amount("size", logUniform(0.5, 3), 0, 1e6)}},
}

// rowKeys are those of a prior that describe independent rows, and that series therefore cannot have.
var rowKeys = []string{
	"nodes", "mechanisms", "spreads", "outers", "types", "causes", "noise_scale", "noise_level", "strength", "bias", "standardise",
	"hidden", "confounders", "subpopulations", "drift", "weak_edges", "deterministic", "inner_noise", "experiments", "selection",
}

func (r *reader) checkSeries(fields []field) {
	if lookup(fields, "time") == nil {
		for _, k := range seriesKnobs {
			if n := lookup(fields, k.name); n != nil {
				r.fail(n, "%q needs \"time\"", k.name)
			}
		}
		return
	}
	for _, key := range rowKeys {
		if n := lookup(fields, key); n != nil {
			r.fail(n, "%q describes independent rows, and cannot go with \"time\"", key)
		}
	}
}

// A tie adds weight·curve(cause, lag steps back) to a series.
type tie struct {
	cause, lag int
	weight     float64
	curve      func(float64) float64 // nil for a line
}

// A process is a set of series in their order within a step.
type process struct {
	ties   [][]tie
	memory []float64
	shocks [][]float64
}

// burnIn is the number of steps that are run before the first row.
const burnIn = 200

// drawSeries simulates one case of a world that has a time.
func drawSeries(d *dice, w *world, time turned, size Size) (*Case, error) {
	p := drawProcess(d, w, time, size)
	driven := p.addDrivers(d.turn(w, "drivers"))
	values := p.run()
	order := d.Perm(size.Variables)
	if !w.shuffle {
		slices.Sort(order)
	}
	t := &table.Table{Columns: make([]table.Column, size.Variables), Design: table.Design{Time: &table.Column{Name: timeColumn, Values: make([]float64, size.Rows)}}}
	floats.Span(t.Design.Time.Values, 1, float64(size.Rows))
	for j, column := range order {
		t.Columns[column] = table.Column{Name: "x" + strconv.Itoa(column+1), Values: values[j][burnIn:]}
	}
	addCalendar(d, w, t)
	distort(d, w, t)
	if err := settleKinds(t); err != nil {
		return nil, err
	}
	return &Case{Table: t, Truth: p.truth(t.Names(), order, driven)}, nil
}

func drawProcess(d *dice, w *world, time turned, size Size) *process {
	p := &process{ties: make([][]tie, size.Variables)}
	for j, planned := range drawGraph(d, w, size.Variables) {
		kind, a := d.pick(w.recipe.noises)
		shocks := make([]float64, burnIn+size.Rows)
		noiseFamilies[kind].build(a)(d.Rand, shocks)
		floats.Scale(a.get("scale")*a.sign("flip"), shocks)
		p.memory, p.shocks = append(p.memory, time.get("memory")), append(p.shocks, shocks)
		for _, parent := range planned.parents {
			t, effect := tie{cause: parent, weight: d.eitherSign() * time.get("gain")}, j
			if !time.chance("instant") {
				t.lag = time.count("lag")
			}
			if t.lag > 0 && time.chance("turned") {
				t.cause, effect = j, parent
			}
			if time.chance("curved") {
				t.curve = drawBend(d, w)
			}
			p.ties[effect] = append(p.ties[effect], t)
		}
	}
	return p
}

// drawBend returns one of the prior's curves over −4 to 4, scaled to give a standard normal input variance 1.
func drawBend(d *dice, w *world) func(float64) float64 {
	place := func(x float64) float64 { return clamp(x/8+0.5, 0, 1) }
	kind, a := d.pick(w.recipe.curves)
	shape := curveFamilies[kind].build(a, func() float64 { return place(clamp(d.NormFloat64(), -1.5, 1.5)) })
	usual := normals(d.Rand, 200)
	for i, x := range usual {
		usual[i] = shape(place(x))
	}
	unit := standardising(usual)
	return func(x float64) float64 {
		return clamp(unit.scale*shape(place(x))+unit.shift, -parentLimit, parentLimit)
	}
}

// addDrivers adds hidden autoregressions to the shocks, and returns the series that each moves.
func (p *process) addDrivers(drivers turned) (driven [][]int) {
	if !drivers.on {
		return nil
	}
	for range drivers.count("count") {
		driver, memory := normals(drivers.Rand, len(p.shocks[0])), drivers.get("memory")
		for step := 1; step < len(driver); step++ {
			driver[step] = memory*driver[step-1] + math.Sqrt(1-memory*memory)*driver[step]
		}
		var moved []int
		for j, shocks := range p.shocks {
			if drivers.hits() {
				floats.AddScaled(shocks, drivers.get("strength"), driver)
				moved = append(moved, j)
			}
		}
		driven = append(driven, moved)
	}
	return driven
}

// run returns the series. While loops make them explode, it weakens all ties and runs again.
func (p *process) run() [][]float64 {
	const explosive, weaken = 10, 0.8
	gain := 1.0
	for {
		values, stable := make([][]float64, len(p.shocks)), true
		for j, shocks := range p.shocks {
			values[j] = slices.Clone(shocks)
		}
		for step := 1; step < len(values[0]); step++ {
			for j, own := range values {
				own[step] += p.memory[j]*own[step-1] + gain*p.pull(values, j, step)
			}
		}
		for j, own := range values {
			stable = stable && floats.Norm(own, 2) <= explosive*floats.Norm(p.shocks[j], 2)/(1-p.memory[j])
		}
		if stable || gain < 1e-6 {
			return values
		}
		gain *= weaken
	}
}

func (p *process) pull(values [][]float64, j, step int) float64 {
	sum := 0.0
	for _, t := range p.ties[j] {
		if t.lag > step {
			continue
		}
		x := values[t.cause][step-t.lag]
		if t.curve != nil && !math.IsNaN(x) {
			x = t.curve(x)
		}
		sum += t.weight * x
	}
	return sum
}

// addCalendar standardises the columns, adds some up into random walks, and lays trends and seasons over them.
func addCalendar(d *dice, w *world, t *table.Table) {
	walks, trends, seasons := d.turn(w, "walks"), d.turn(w, "trends"), d.turn(w, "seasons")
	period := 1
	if seasons.on {
		period = seasons.count("period")
	}
	add := func(values []float64, size float64, at func(step int) float64) {
		shape := make([]float64, len(values))
		for step := range shape {
			shape[step] = at(step)
		}
		standardising(shape).apply(shape)
		floats.AddScaled(values, size, shape)
	}
	for _, column := range t.Columns {
		standardising(column.Values).apply(column.Values)
		if walks.hits() {
			floats.AddConst(d.NormFloat64()/math.Sqrt(float64(t.Rows())), column.Values)
			floats.CumSum(column.Values, column.Values)
		}
		if trends.hits() {
			bend := drawBend(d, w)
			add(column.Values, d.eitherSign()*trends.get("size"), func(step int) float64 { return bend(4*float64(step)/float64(t.Rows()) - 2) })
		}
		if seasons.hits() {
			bend, phase := drawBend(d, w), d.IntN(period)
			add(column.Values, seasons.get("size"), func(step int) float64 { return bend(4*float64((step+phase)%period)/float64(period) - 2) })
		}
	}
}

// truth returns the graph with series j as column order[j].
func (p *process) truth(names []string, order []int, driven [][]int) *graph.Graph {
	g := &graph.Graph{Variables: names, Confounded: linalg.Square(len(names)), Summary: linalg.Square(len(names))}
	for j, ties := range p.ties {
		for _, t := range ties {
			addTie(g, order[t.cause], order[j], t.lag)
		}
	}
	for _, moved := range driven {
		for i, a := range moved {
			for _, b := range moved[:i] {
				g.Confounded[order[a]][order[b]], g.Confounded[order[b]][order[a]] = 1, 1
			}
		}
	}
	slices.SortFunc(g.Edges, func(a, b graph.Edge) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	slices.SortFunc(g.Lagged, func(a, b graph.LaggedEdge) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return g
}

// addTie records a true link of a series. A negative lag is one that is not known.
func addTie(g *graph.Graph, from, to, lag int) {
	g.Summary[from][to] = 1
	if lag == 0 {
		g.Edges = append(g.Edges, graph.Edge{From: from, To: to, Probability: 1, Decided: true})
	}
	if lag > 0 {
		g.Lagged = append(g.Lagged, graph.LaggedEdge{From: from, To: to, Lag: lag, Probability: 1})
	}
}
