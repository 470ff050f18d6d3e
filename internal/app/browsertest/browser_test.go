// Package browsertest tries the pages in Chromium. It is a module of its own, so that those who import
// Etio do not inherit a browser driver.
package browsertest

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "write pictures of the pages to this folder")

const (
	patience = time.Minute
	// overflows and smallestText are what a narrow screen must not suffer from.
	overflows    = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
	smallestText = `Math.min(...all("svg.graph text").map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))`
	// helpers are in scope of every expression.
	helpers = `const one = (selector) => document.querySelector(selector), all = (selector) => [...document.querySelectorAll(selector)];`
)

// browser is a headless tab that fails its test on a script error, a blocked resource, or a request to anything but its page.
type browser struct {
	*testing.T
	ctx       context.Context
	downloads string
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("no Chromium on PATH, so the page is not tested in a browser")
	return ""
}

// newBrowser allows requests for the addresses that begin with home.
func newBrowser(t *testing.T, home string) browser {
	program := findChromium(t)
	ctx, cancelTimer := context.WithTimeout(context.WithoutCancel(t.Context()), 5*patience)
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
			if address := event.Request.URL; !strings.HasPrefix(address, home) && !strings.HasPrefix(address, "data:") {
				faults = append(faults, "request for "+address)
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprintf("exception %+v", event.ExceptionDetails.Exception))
		case *log.EventEntryAdded:
			// The page shows the reason of a refused request, and tests look for it there.
			if !strings.Contains(event.Entry.Text, "status of 422") {
				faults = append(faults, event.Entry.Text)
			}
		}
	})
	b := browser{t, ctx, t.TempDir()}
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
	b.check(err)
	_, err = chromedp.Call(ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: b.downloads})
	b.check(err)
	return b
}

func (b browser) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, steps...))
}

func (b browser) visit(address string, width int64) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate(address))
}

func (b browser) open(html string, width int64) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "report.html")
	b.check(os.WriteFile(path, []byte(html), 0o600))
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	b.visit(address.String(), width)
}

func (b browser) evaluate(expression string) string {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("{"+helpers+"String("+expression+")}"))
	b.check(err)
	return got
}

// await ends the test unless something comes true in good time.
func (b browser) await(isTrue func() bool, complaint func() string) {
	b.Helper()
	for deadline := time.Now().Add(patience); !isTrue(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.photograph("failure-" + b.Name())
			b.Fatal(complaint())
		}
	}
}

func (b browser) expect(expression, want string) {
	b.Helper()
	b.await(func() bool { return b.evaluate(expression) == want },
		func() string { return fmt.Sprintf("%s is %q, want %q", expression, b.evaluate(expression), want) })
}

func (b browser) count(selector string) string {
	return b.evaluate(fmt.Sprintf("all(%q).length", selector))
}

func (b browser) expectCount(selector string, want any) {
	b.Helper()
	b.expect(fmt.Sprintf("all(%q).length", selector), fmt.Sprint(want))
}

func (b browser) text(selector string) string {
	return b.evaluate(fmt.Sprintf("one(%q)?.textContent", selector))
}

func (b browser) expectText(selector, part string) {
	b.Helper()
	b.await(func() bool { return strings.Contains(b.text(selector), part) },
		func() string { return fmt.Sprintf("%s says %q, want %q in it", selector, b.text(selector), part) })
}

// press gives the focus to an element, and types.
func (b browser) press(selector string, keys ...string) {
	b.Helper()
	b.expect(fmt.Sprintf("(one(%q)?.focus(), document.activeElement.matches(%[1]q))", selector), "true")
	b.typeKeys(keys...)
}

func (b browser) typeKeys(keys ...string) {
	b.Helper()
	for _, key := range keys {
		b.do(chromedp.KeyEvent(key))
	}
}

// activate presses Enter on the button whose words begin so.
func (b browser) activate(within, words string) {
	b.Helper()
	buttons := fmt.Sprintf("all(%q)", within+" :is(button, [role=button])")
	b.expect(fmt.Sprintf("((button) => (button?.focus(), !!button))(%s.find((button) => button.textContent.startsWith(%q)))", buttons, words), "true")
	b.typeKeys("\r")
}

// choose picks the option of a list whose words begin so.
func (b browser) choose(list, words string) {
	b.Helper()
	b.expect(fmt.Sprintf(`((option) => option && (option.selected = true, option.parentElement.dispatchEvent(new Event("change"))))
		(all(%q).find((option) => option.textContent.startsWith(%q)))`, list+" option", words), "true")
}

// downloaded waits for a file that the page has handed over, and returns its path.
func (b browser) downloaded(name string) string {
	b.Helper()
	path := filepath.Join(b.downloads, name)
	b.await(func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	}, func() string { return name + " was not downloaded" })
	return path
}

func (b browser) photograph(name string) {
	if *screenshots == "" {
		return
	}
	time.Sleep(2 * time.Second) // until highlights have faded
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	b.check(err)
	b.check(os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600))
}

func (b browser) expectFitForAPhone() {
	b.Helper()
	b.expect(overflows, "false")
	b.expect(smallestText+" >= 10", "true")
}
