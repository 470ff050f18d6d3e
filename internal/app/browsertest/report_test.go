package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/report/reporttest"
)

// drawEverything shows each pair in both charts, so that a bad coordinate reaches the log.
func (b browser) drawEverything() {
	b.Helper()
	b.expect(`columns.flatMap((_, i) => columns.map((_, j) => {
		showPair(i, j);
		[byId("cause").selectedIndex, byId("outcome").selectedIndex] = [i, j];
		showWhatIf();
		return /NaN|undefined|Infinity/.test(document.querySelector("main").innerHTML) ? i + ">" + j + " " : "";
	})).join("")`, "")
}

func TestPageInABrowser(t *testing.T) {
	b, data := newBrowser(t), reporttest.Table()
	_, html := reporttest.Build(t, data, reporttest.Graph(data), 100)
	b.open(html, 1200)
	const shownEdges = "#picture .edge:not([display=none])"
	b.expectCount(shownEdges, 4)
	b.expectCount("#histograms svg", len(data.Columns))
	b.expect(`document.querySelector("h1").textContent`, reporttest.ScriptName)

	// By keyboard: the slider, then Tab to the edges and arrows among them.
	b.press("threshold", kb.End)
	b.expectCount(shownEdges, 0)
	b.press("threshold", kb.Home)
	b.expectCount(shownEdges, 5)
	b.expectCount("#links tbody tr:not([hidden])", 5)
	b.press("threshold", kb.Tab, kb.ArrowRight)
	b.expectText("detail-title", `"y" & 'z' → =1+1`)
	b.expectCount("#detail-chart .line", 1)
	b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.expectCount("#picture .dimmed", 2)

	b.do(chromedp.Click(chromedp.CSS(`#picture [data-edge="3"] text`)))
	b.expectText("detail-odds", "The direction is undecided.")
	b.expectCount("#detail-chart .dot", 100)

	b.press("cause", kb.Home)
	b.press("outcome", kb.Home, kb.ArrowDown)
	b.expectText("what-if-answer", `The mean of "y" & 'z' would be 0.`)
	b.expectCount("#what-if-chart .band", 1)
	b.press("outcome", kb.End)
	b.expectText("what-if-answer", "No effect: the supplied graph has no path")

	b.do(chromedp.Focus(chromedp.CSS("#matrix-chart svg")), chromedp.KeyEvent(kb.ArrowRight+kb.Enter))
	b.expectText("matrix-readout", "=1+1: 20%")
	b.expectText("detail-note", "not a link of the fitted model")
	b.drawEverything()
	b.expect("window.ran", "undefined")

	const overflows = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
	_, html = reporttest.Build(t, data, nil, 100)
	b.open(html, 360)
	b.expect(overflows, "false")
	b.press("cause", kb.End)
	b.press("outcome", kb.Home)
	b.expectText("what-if-answer", "does not rule an effect out")
	b.drawEverything()

	b.do(chromedp.EmulateViewport(720, 1000))
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}); err != nil {
		t.Fatal(err)
	}
	b.expect(overflows, "false")
	b.expect(`[...document.querySelectorAll(".scroll")].some(box => box.scrollHeight > box.clientHeight + 1)`, "false")
	b.expect(`document.querySelector("nav").checkVisibility()`, "false")

	_, html = reporttest.Build(t, data, &graph.Graph{}, 0)
	b.open(html, 1200)
	b.expectText("check", "The data contradicts this graph")
	b.expectCount(".dot", 0)
}
