package cli

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/atomicfile"
	"github.com/etio/etio/internal/base/setting"
	"github.com/etio/etio/table"
)

// outputFlags is -o and --format.
type outputFlags struct {
	path, format string
	offered      []string
}

// formatByExtension holds the extensions that differ from their format's name.
var formatByExtension = map[string]string{"txt": "text", "gv": "dot"}

// register adds the flags. The first format is the default.
func (o *outputFlags) register(cmd *cobra.Command, formats ...string) {
	o.offered = formats
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to this `file`, not to standard output")
	cmd.Flags().StringVar(&o.format, "format", "",
		fmt.Sprintf("%s (default: by the file's extension, or %s)", strings.Join(formats, ", "), formats[0]))
}

// chosenFormat settles the format. Call it before the work, so that a wrong one fails at once.
func (o *outputFlags) chosenFormat() (string, error) {
	choices := strings.Join(o.offered, ", ")
	if o.format != "" {
		if !slices.Contains(o.offered, o.format) {
			return "", wrongCall(fmt.Errorf("unknown format %q; choose from %s", o.format, choices))
		}
		return o.format, nil
	}
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(o.path), "."))
	if format == "" {
		return o.offered[0], nil
	}
	if named, ok := formatByExtension[format]; ok {
		format = named
	}
	if !slices.Contains(o.offered, format) {
		return "", wrongCall(fmt.Errorf("the extension of %s names no format; give --format, one of %s", o.path, choices))
	}
	return format, nil
}

// write sends what fill writes to standard output, or to the file, whole or not at all.
func (o *outputFlags) write(cmd *cobra.Command, fill func(io.Writer) error) error {
	if o.path != "" && o.path != "-" {
		return atomicfile.Write(o.path, fill)
	}
	buffered := bufio.NewWriterSize(cmd.OutOrStdout(), 1<<16)
	if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// writeAnswer writes an answer of the api package as JSON, or else as text or CSV by the given function.
func writeAnswer[Answer any](cmd *cobra.Command, o *outputFlags, format string, answer Answer, other func(io.Writer) error) error {
	return o.write(cmd, func(w io.Writer) error {
		if format == "json" {
			return api.WriteJSON(w, answer)
		}
		return other(w)
	})
}

func printWarnings(cmd *cobra.Command, warnings []table.Warning) {
	if languageOf(cmd) != "" {
		// A package reads them in the answer. A page is none that it can read, so they stand in its place.
		if slices.Equal(flagValues(cmd, []string{"format"}), []string{"html"}) {
			_ = api.WriteJSON(cmd.OutOrStdout(), newClient(cmd).Envelope(warnings)) // like the lines below, they cannot fail the command
		}
		return
	}
	for _, warning := range warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s\n", setting.AsFlags(warning.Message))
	}
}
