package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/etio/etio/graph"
)

// browser is a headless tab that fails its test on any request, script error or blocked resource.
type browser struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	var program string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			program = path
			break
		}
	}
	if program == "" {
		t.Skip("no Chromium on PATH, so the page is not tested in a browser")
	}
	ctx, cancelTimer := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	ctx, cancelProcess := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-sync", true))...)
	ctx, cancelTab := chromedp.NewContext(ctx)

	var mutex sync.Mutex
	var faults []string
	err := chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if address := event.Request.URL; !strings.HasSuffix(address, "/report.html") && address != "data:," {
				faults = append(faults, "request for "+address)
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprintf("exception %+v", event.ExceptionDetails.Exception))
		case *log.EventEntryAdded:
			faults = append(faults, event.Entry.Text)
		}
	})
	t.Cleanup(func() {
		cancelTab()
		cancelProcess()
		cancelTimer()
		mutex.Lock()
		defer mutex.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b browser) open(html string, width int64) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(html), 0o600); err != nil {
		b.Fatal(err)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	b.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate(address.String()))
}

func (b browser) evaluate(expression string) string {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.Fatal(err)
	}
	return got
}

func (b browser) expect(expression, want string) {
	b.Helper()
	if got := b.evaluate(expression); got != want {
		b.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (b browser) expectCount(selector string, want int) {
	b.Helper()
	b.expect(fmt.Sprintf("document.querySelectorAll(%q).length", selector), fmt.Sprint(want))
}

func (b browser) expectText(id, part string) {
	b.Helper()
	if got := b.evaluate(fmt.Sprintf("byId(%q).textContent", id)); !strings.Contains(got, part) {
		b.Errorf("#%s says %q, want %q in it", id, got, part)
	}
}

func (b browser) press(id string, keys ...string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.ID(id)), chromedp.KeyEvent(strings.Join(keys, "")))
}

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
	b, data := newBrowser(t), testTable()
	_, html := build(t, data, testGraph(data), 100)
	b.open(html, 1200)
	const shownEdges = "#picture .edge:not([display=none])"
	b.expectCount(shownEdges, 4)
	b.expectCount("#histograms svg", len(data.Columns))
	b.expect(`document.querySelector("h1").textContent`, scriptName)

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
	_, html = build(t, data, nil, 100)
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

	_, html = build(t, data, &graph.Graph{}, 0)
	b.open(html, 1200)
	b.expectText("check", "The data contradicts this graph")
	b.expectCount(".dot", 0)
}
