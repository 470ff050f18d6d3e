package call

import (
	"slices"
	"strconv"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/table"
)

// Of returns a command on a model's source. Knowledge that is not [FitsFlags] must be in the source's file.
func Of(command string, source api.ModelSource) Call {
	c := ofSource(command, source.Source)
	c.addText("graph", source.GraphPath)
	c.addDiscovery(source.Discover)
	c.addText("mechanisms", source.Mechanisms)
	return c
}

// Effect returns the call of `effect`.
func Effect(request api.EffectRequest) Call {
	c, options := Of("effect", request.ModelSource), request.Options
	c.addText("cause", options.Cause)
	c.addText("outcome", request.Outcome)
	if request.From != nil && request.To != nil {
		c.addText("from", *request.From)
		c.addText("to", *request.To)
	}
	c.addEach("where", request.Where)
	c.addSwitch("outcome_last", options.OutcomeLast)
	c.addList("adjust", options.Adjust)
	c.addSwitch("adjust_all", options.AdjustAll)
	c.addList("instrument", options.Instrument)
	c.addSwitch("randomized", options.Randomized)
	c.addText("on", options.On)
	c.addText("estimator", options.Estimator)
	c.addText("by", options.By)
	addNumber(&c, "horizon", options.Horizon)
	return c
}

// Check returns the call of `check`.
func Check(request api.CheckRequest) Call {
	c := ofSource("check", request.Source)
	c.addText("graph", request.GraphPath)
	addNumber(&c, "seed", request.Seed)
	return c
}

// Sample returns the call of `sample`.
func Sample(request api.SampleRequest) Call {
	c := Of("sample", request.ModelSource)
	addNumber(&c, "count", request.Count)
	c.addEach("do", request.Do)
	return c
}

// FitsFlags reports whether `forbid` and `require` can say all of the knowledge.
func FitsFlags(k graph.Knowledge) bool {
	return len(k.Tiers) == 0 && !slices.Contains(linkTexts(slices.Concat(k.Forbidden, k.Required)), "")
}

// linkTexts gives "" for a link that no text stands for.
func linkTexts(links []graph.Link) []string {
	texts := make([]string, len(links))
	for i, link := range links {
		for _, text := range []string{`"` + link.From + `"->"` + link.To + `"`, link.From + "->" + link.To} {
			read, err := graph.ParseLink(text)
			if err == nil && read == link {
				texts[i] = text
			}
		}
	}
	return texts
}

func ofSource(command string, source api.Source) Call {
	c := Call{Command: command, Table: source.Path}
	c.addDialect(source.Reading)
	c.addColumns(source.Reading)
	c.addText("knowledge", source.KnowledgePath)
	c.addEach("forbid", linkTexts(source.Knowledge.Forbidden))
	c.addEach("require", linkTexts(source.Knowledge.Required))
	return c
}

func (c *Call) addDialect(o table.Options) {
	c.addText("sheet", o.Sheet)
	switch o.Separator {
	case 0:
	case '\t':
		c.addText("separator", "tab")
	default:
		c.addText("separator", string(o.Separator))
	}
	c.addText("decimal", map[rune]string{'.': "point", ',': "comma"}[o.Decimal])
	c.addText("header", map[table.Header]string{table.HeaderPresent: "yes", table.HeaderAbsent: "no"}[o.Header])
	addNumber(c, "skip", o.Skip)
	addNumber(c, "skip_footer", o.SkipFooter)
	c.addEach("missing", o.Missing)
	c.addEach("not_missing", o.NotMissing)
	c.addText("encoding", o.Encoding)
}

func (c *Call) addColumns(o table.Options) {
	c.addList("columns", o.Columns)
	c.addList("exclude", o.Exclude)
	c.addList("keep", o.Keep)
	c.addList("log", o.Log)
	addByColumn(c, "type", o.Types, func(kind table.Kind) (string, string) { return kind.String(), strconv.Quote(kind.String()) })
	addByColumn(c, "levels", o.Levels, func(labels []string) (string, string) { return commaList(labels), pythonList(labels) })
	c.addText("intervened", o.Intervened)
	c.addText("condition", o.Condition)
	c.addText("cluster", o.Cluster)
	c.addText("unit", o.Unit)
	c.addText("time", o.Time)
	c.addText("row_weights", o.RowWeights)
	c.addText("frequency", o.Frequency)
}

func (c *Call) addDiscovery(o etio.DiscoverOptions) {
	const defaultThreshold = 0.5
	c.addText("method", o.Method)
	c.addText("weights", o.Weights)
	c.addText("effort", o.Effort)
	c.addSwitch("use_names", o.UseNames)
	c.addText("name_weights", o.NameWeights)
	addNumber(c, "lags", o.Lags)
	if o.Threshold != defaultThreshold {
		addNumber(c, "threshold", o.Threshold)
	}
	addNumber(c, "seed", o.Seed)
}
