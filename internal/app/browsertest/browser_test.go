// Package browsertest tries the pages in Chromium. It is a module of its own, so that those who import
// Etio do not inherit a browser driver.
package browsertest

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

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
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
