package shard

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/etio/etio/internal/base/atomicfile"
)

// Job is a piece of work whose result survives a round trip through JSON.
type Job[Result any] struct {
	Name string
	// Key stands for all that the result depends on. A stored result counts only under the same
	// name and key. See [DigestFiles].
	Key string
	Run func(ctx context.Context) (Result, error)
}

// Outcome is what is known of a job.
type Outcome[Result any] struct {
	Name   string
	Result Result
	// Err is why the job failed, in this process or another.
	Err error
	// Pending means that the job is another shard's, which has not done it yet.
	Pending bool
	// Ran means that this call did the job, and did not find it done.
	Ran bool
}

// Options say which jobs to do, and where their results are kept.
type Options struct {
	Shard Shard
	// Folder keeps a file per job, and is made if need be. Without one nothing is kept.
	Folder string
	// Progress, if set, hears of each of the shard's jobs when it is over.
	Progress func(name string, done, total int)
}

// record is a job's file.
type record[Result any] struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	Error  string `json:"error,omitempty"`
	Result Result `json:"result,omitzero"`
}

// Run does, one by one, the shard's jobs that have no result yet, failed ones included, and returns the
// outcomes of all jobs in order. One job's failure does not stop the rest; only a cancelled context or a
// folder that cannot be written does. The shard that ends last finds none pending, and so can merge.
func Run[Result any](ctx context.Context, jobs []Job[Result], options Options) ([]Outcome[Result], error) {
	if options.Folder != "" {
		if err := os.MkdirAll(options.Folder, 0o777); err != nil {
			return nil, err
		}
	} else if !options.Shard.Whole() {
		return nil, errors.New("shards need a folder in which to gather their results")
	}
	var mine []int
	for index := range jobs {
		if options.Shard.Holds(index) {
			mine = append(mine, index)
		}
	}
	outcomes := make([]Outcome[Result], len(jobs))
	for turn, index := range mine {
		err := ctx.Err()
		if err == nil {
			outcomes[index], err = jobs[index].finish(ctx, options.Folder)
		}
		if err != nil {
			return nil, err
		}
		if options.Progress != nil {
			options.Progress(jobs[index].Name, turn+1, len(mine))
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for index, job := range jobs {
		if !options.Shard.Holds(index) {
			outcomes[index] = job.stored(options.Folder)
		}
	}
	return outcomes, nil
}

// Pending counts the outcomes that other shards still owe.
func Pending[Result any](outcomes []Outcome[Result]) int {
	count := 0
	for _, outcome := range outcomes {
		if outcome.Pending {
			count++
		}
	}
	return count
}

func (j Job[Result]) finish(ctx context.Context, folder string) (Outcome[Result], error) {
	outcome := j.stored(folder)
	if !outcome.Pending && outcome.Err == nil {
		return outcome, nil
	}
	outcome = Outcome[Result]{Name: j.Name, Ran: true}
	outcome.Result, outcome.Err = j.Run(ctx)
	if outcome.Err != nil && ctx.Err() != nil || folder == "" {
		return outcome, ctx.Err()
	}
	var content []byte
	if outcome.Err == nil {
		content, outcome.Err = json.Marshal(record[Result]{Format: 1, Name: j.Name, Result: outcome.Result})
	}
	if outcome.Err != nil {
		content, _ = json.Marshal(record[Result]{Format: 1, Name: j.Name, Error: outcome.Err.Error()}) // text alone cannot fail
	}
	return outcome, atomicfile.WriteBytes(j.path(folder), append(content, '\n'))
}

// stored takes a missing, damaged or newer file alike for work still to do.
func (j Job[Result]) stored(folder string) Outcome[Result] {
	pending := Outcome[Result]{Name: j.Name, Pending: true}
	if folder == "" {
		return pending
	}
	var found record[Result]
	content, err := os.ReadFile(j.path(folder))
	if err != nil || json.Unmarshal(content, &found) != nil || found.Format != 1 {
		return pending
	}
	if found.Error != "" {
		return Outcome[Result]{Name: j.Name, Err: errors.New(found.Error)}
	}
	return Outcome[Result]{Name: j.Name, Result: found.Result}
}

func (j Job[Result]) path(folder string) string {
	return filepath.Join(folder, FileName(j.Name, j.Key)+".json")
}

// FileName returns a name, safe on every system, that shows name and differs for each name and key.
func FileName(name, key string) string {
	const longest = 80
	shown := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return '-'
		}
		return r
	}, name)
	shown = strings.Trim(shown[max(0, len(shown)-longest):], "-")
	digest := sha256.Sum256([]byte(name + "\x00" + key))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", shown, digest[:6]), "-")
}

// DigestFiles returns a key that changes with the files' content. A file that cannot be read counts
// as empty: reporting it is the job's business.
func DigestFiles(paths ...string) string {
	digest := sha256.New()
	for _, path := range paths {
		var size int64
		if file, err := os.Open(path); err == nil {
			size, _ = io.Copy(digest, file)
			file.Close()
		}
		fmt.Fprintln(digest, size)
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
