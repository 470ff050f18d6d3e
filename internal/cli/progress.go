package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	quietStart   = time.Second // work that ends sooner shows nothing
	lineInterval = 15 * time.Second
)

// progress shows long work on standard error: a bar on a terminal, an occasional line elsewhere.
// It is safe for concurrent use.
type progress struct {
	out      io.Writer
	terminal bool
	interval time.Duration // between lines
	started  time.Time

	mutex    sync.Mutex
	lastLine time.Time
	bars     *mpb.Progress
	bar      *mpb.Bar

	labelMutex sync.Mutex // apart from mutex, since the bar's goroutine reads the label
	label      string
}

func newProgress(cmd *cobra.Command) *progress {
	out := cmd.ErrOrStderr()
	file, isFile := out.(*os.File)
	now, interval := time.Now(), lineInterval
	if languageOf(cmd) != "" {
		interval = quietStart // a package shows each line in the place of the last
	}
	return &progress{out: out, interval: interval, terminal: isFile && term.IsTerminal(int(file.Fd())), started: now, lastLine: now}
}

// update reports that done of total units of the labelled work are finished.
func (p *progress) update(label string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case time.Since(p.started) < quietStart:
	case p.terminal:
		p.draw(label, done, total)
	case time.Since(p.lastLine) >= p.interval:
		p.lastLine = time.Now()
		fmt.Fprintf(p.out, "%s: %d of %d\n", label, done, total)
	}
}

func (p *progress) draw(label string, done, total int) {
	p.labelMutex.Lock()
	p.label = label
	p.labelMutex.Unlock()
	if p.bar == nil {
		p.bars = mpb.New(mpb.WithOutput(p.out), mpb.WithWidth(30))
		p.bar = p.bars.AddBar(0,
			mpb.PrependDecorators(decor.Any(p.currentLabel)),
			mpb.AppendDecorators(decor.CountersNoUnit("%d/%d "), decor.Elapsed(decor.ET_STYLE_GO)))
	}
	p.bar.SetTotal(int64(total), false)
	p.bar.SetCurrent(int64(done))
}

func (p *progress) currentLabel(decor.Statistics) string {
	p.labelMutex.Lock()
	defer p.labelMutex.Unlock()
	return p.label
}

// finish removes the bar. Call it before printing anything else.
func (p *progress) finish() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		p.bar.Abort(true)
		p.bars.Wait()
		p.bar = nil
	}
}
