package browsertest

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/report/reporttest"
)

// expectLinks holds the graph, the list and the matrix to one number of links.
func (b browser) expectLinks(want int) {
	b.Helper()
	for _, selector := range []string{"#picture .edge:not(.dimmed)", "#links tbody tr", "#matrix .cell.marked"} {
		b.expectCount(selector, want)
	}
}

// drawEverything shows each pair in both charts, so that a bad coordinate reaches the page or the log.
func (b browser) drawEverything(columns int) {
	b.Helper()
	b.press("#cause", kb.Home)
	for range columns {
		b.press("#outcome", kb.Home)
		for range columns {
			b.press("#matrix-chart svg", kb.Enter)
			b.expect(`/NaN|undefined|Infinity/.test(one("main").innerHTML)`, "false")
			b.press("#matrix-chart svg", kb.ArrowRight)
			b.press("#outcome", kb.ArrowDown)
		}
		b.press("#matrix-chart svg", kb.ArrowDown)
		for range columns {
			b.typeKeys(kb.ArrowLeft)
		}
		b.press("#cause", kb.ArrowDown)
	}
}

func TestTheGraphTheListAndTheMatrixMarkTheSameLinks(t *testing.T) {
	b, data := newBrowser(t, "file:"), reporttest.Table()
	_, html := reporttest.Build(t, data, reporttest.Graph(data), 100)
	b.open(html, 1200)
	b.expectLinks(4)
	b.expectText("h1", reporttest.ScriptName)
	b.press("#threshold", kb.End)
	b.expectLinks(0)
	b.press("#threshold", kb.Home)
	b.expectLinks(5)
	b.activate("#picture [aria-label=Columns]", "=1+1")
	b.expectLinks(2)

	b.activate("#links tbody", `"y"`)
	b.expectText("#detail-title", `"y" & 'z' → =1+1`)
	b.expect(`((box) => box.bottom > 0 && box.top < innerHeight)(document.activeElement.getBoundingClientRect())`, "true")
	b.expect("window.ran", "undefined")
}

func TestWhatIfGivesADifferenceWithItsInterval(t *testing.T) {
	b, data := newBrowser(t, "file:"), reporttest.Table()
	_, html := reporttest.Build(t, data, reporttest.Graph(data), 100)
	b.open(html, 1200)
	b.expectCount("#histograms svg", len(data.Columns))
	b.press("#cause", kb.Home)
	b.choose("#outcome", `"y"`)
	b.expectText("#what-if-answer", `changes the mean of "y" & 'z' by +`)
	b.expectText("#what-if-answer", "95% interval")
	b.choose("#outcome", "kind")
	b.expectCount("#level option", 3)
	b.choose("#outcome", "constant")
	b.expectText("#what-if-answer", "No effect: the supplied graph has no path")
	for _, pair := range [][2]string{{"left", "right"}, {"right", "left"}} {
		b.choose("#cause", pair[0])
		b.choose("#outcome", pair[1])
		b.expectText("#what-if-answer", "only if "+pair[0]+" does lead to "+pair[1])
	}
	b.drawEverything(len(data.Columns))
}

func TestTheReportOnAPhoneAndInPrint(t *testing.T) {
	b, data := newBrowser(t, "file:"), reporttest.Table()
	_, html := reporttest.Build(t, data, nil, 100)
	b.open(html, 390)
	b.expectFitForAPhone()
	b.press("#cause", kb.End)
	b.press("#outcome", kb.Home)
	b.expectText("#what-if-answer", "does not rule an effect out")

	b.do(chromedp.EmulateViewport(720, 1000))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	b.check(err)
	b.expect(overflows, "false")
	b.expect(`all(".scroll").some((box) => box.scrollHeight > box.clientHeight + 1)`, "false")
	b.expect(`one("nav").checkVisibility()`, "false")

	_, html = reporttest.Build(t, data, &graph.Graph{}, 0)
	b.open(html, 1200)
	b.expectText("#check", "The data contradicts this graph")
	b.expectCount(".dot", 0)
}

func TestTheReportLeadsWithItsQuestionAndKeepsItsFlags(t *testing.T) {
	b, s := newBrowser(t, "file:"), example()
	b.open(run(t, "report", s.path, "--cause", s.cause, "--outcome", s.outcome, "--forbid", "*->water", "--exclude", "mildew"), 1200)
	b.expectText("main section", "The effect of water on yield")
	b.expectTheCommandToAgree(b.text("#answer code"), b.text(".estimate"))
	b.expectText("#what-if code", "--exclude mildew")
	b.photograph("report")

	model := filepath.Join(t.TempDir(), "model.etio")
	run(t, "fit", s.path, "--seed", "7", "--threshold", "0.8", "-o", model)
	b.open(run(t, "report", model), 1200)
	b.expectText("footer", "seed 7")
	b.expectText("#threshold-value", "80%")
	b.expectText(".lead", b.count("#links tbody tr")+" direct links")
}
