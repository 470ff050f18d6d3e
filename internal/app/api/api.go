// Package api takes a request, as a user states it, and gives the answer that every front end shows.
// An answer's JSON, warnings included, is what `--format json` prints.
package api

import (
	"encoding/json"
	"io"

	"github.com/etio/etio/table"
)

// Client is the front end that asks. The zero value has no input and shows no progress.
type Client struct {
	// Spell rewrites the settings that a warning names, as package setting describes. Nil leaves them.
	Spell func(message string) string
	// Input is what the path "-" reads.
	Input io.Reader
	// Progress hears of the stages of long work, perhaps from several goroutines at once.
	Progress func(stage string, done, total int)
}

// RequestError is a mistake in the request itself, as opposed to in the files that it names.
type RequestError struct{ Err error }

func (e *RequestError) Error() string { return e.Err.Error() }
func (e *RequestError) Unwrap() error { return e.Err }

// Envelope is what every answer holds.
type Envelope struct {
	Format   int             `json:"format"`
	Warnings []table.Warning `json:"warnings"`
}

// Envelope gives empty lists in place of nil ones, so that no reader meets a null.
func (c *Client) Envelope(warnings []table.Warning) Envelope {
	listed := make([]table.Warning, len(warnings))
	for i, warning := range warnings {
		warning.Columns = append([]string{}, warning.Columns...)
		warning.Message = c.spell(warning.Message)
		listed[i] = warning
	}
	return Envelope{Format: 1, Warnings: listed}
}

func (c *Client) spell(message string) string {
	if c.Spell == nil {
		return message
	}
	return c.Spell(message)
}

// WriteJSON writes an answer.
func WriteJSON[Answer any](w io.Writer, answer Answer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(answer)
}
