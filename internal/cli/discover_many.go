package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/base/atomicfile"
	"github.com/etio/etio/internal/research/shard"
	"github.com/etio/etio/table"
)

// renderedGraph is one table's answer in the chosen format.
type renderedGraph struct {
	Text     string
	Warnings []table.Warning
}

// discoverMany writes a file per table to the folder that -o names, or prints their answers in turn.
func (f *discoverFlags) discoverMany(cmd *cobra.Command, paths []string) error {
	folder := f.output.path
	formats := f.output
	formats.path = ""
	format, err := formats.chosenFormat()
	if err != nil {
		return err
	}
	if slices.Contains(paths, "-") {
		return wrongCall(errors.New("standard input cannot be one of several tables"))
	}
	if folder == "" && format != "text" && format != "json" {
		return wrongCall(fmt.Errorf("several %s graphs need a file each; name a folder with -o", format))
	}
	files, err := answerFiles(paths, format)
	if err != nil {
		return err
	}

	key := fmt.Sprintf("%s %s %+v %s", format, f.method.key(), f.input, shard.DigestFiles(f.input.knowledgePath))
	jobs := make([]shard.Job[renderedGraph], len(paths))
	for i, path := range paths {
		jobs[i] = shard.Job[renderedGraph]{Name: path, Key: key + shard.DigestFiles(path), Run: func(context.Context) (renderedGraph, error) {
			answer, err := newClient(cmd).Discover(cmd.Context(), f.request(path, format))
			if err != nil {
				return renderedGraph{}, err
			}
			var text strings.Builder
			err = writeDiscovery(&text, format, answer)
			return renderedGraph{text.String(), answer.Warnings}, err
		}}
	}
	results := ""
	if folder != "" {
		results = filepath.Join(folder, ".results")
	}
	outcomes, err := runBatch(cmd, &f.shard, results, "-o FOLDER", jobs)
	if err != nil {
		return err
	}

	for i, outcome := range outcomes {
		if outcome.Pending || outcome.Err != nil {
			continue
		}
		if outcome.Ran {
			for _, warning := range outcome.Result.Warnings {
				fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s: %s\n", outcome.Name, warning.Message)
			}
		}
		switch {
		case folder != "":
			err = writeIfChanged(filepath.Join(folder, files[i]), outcome.Result.Text)
		case format == "text":
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "== %s\n%s\n", outcome.Name, outcome.Result.Text)
		default:
			_, err = fmt.Fprint(cmd.OutOrStdout(), outcome.Result.Text)
		}
		if err != nil {
			return err
		}
	}
	return reportBatch(cmd, "tables", outcomes)
}

// answerFiles names each table's answer after what tells its path from the others'.
func answerFiles(paths []string, format string) ([]string, error) {
	parts := make([][]string, len(paths))
	shared := 0
	for i, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		parts[i] = strings.Split(filepath.ToSlash(absolute), "/")
		if i == 0 {
			shared = len(parts[0]) - 1
		}
		shared = min(shared, len(parts[i])-1)
		for !slices.Equal(parts[i][:shared], parts[0][:shared]) {
			shared--
		}
	}
	if format == "text" {
		format = "txt"
	}
	files, owners := make([]string, len(paths)), map[string]string{}
	for i, path := range paths {
		// The table's own extension stays, so that an answer never takes a table's name.
		files[i] = strings.ReplaceAll(strings.Join(parts[i][shared:], "_"), ":", "") + "." + format
		if owner, taken := owners[files[i]]; taken {
			return nil, wrongCall(fmt.Errorf("the answers of %s and %s would both be named %s", owner, path, files[i]))
		}
		owners[files[i]] = path
	}
	return files, nil
}

func writeIfChanged(path, text string) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return nil
	}
	return atomicfile.WriteBytes(path, []byte(text))
}
