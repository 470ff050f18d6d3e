package web

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/pages"
	"github.com/etio/etio/internal/base/setting"
)

// The most bytes of a table that is uploaded, and of the work in any other request.
const maxUpload, maxWork = 256 << 20, 4 << 20

//go:embed page.html
var pageTemplate string

var errOtherTable = errors.New("another table has been opened since; save this work, and reload the page")

func (s *Server) routes() map[string]http.Handler {
	return map[string]http.Handler{
		"GET /{$}":          http.HandlerFunc(servePage),
		"GET /api/session":  inLane(s.session),
		"POST /api/table":   inLane(s.upload),
		"POST /api/work":    inLane(reopen),
		"POST /api/columns": onWork(s, (*bench).columns),
		"POST /api/graph":   onWork(s, (*bench).graph),
		"POST /api/effect":  onWork(s, (*bench).effect),
		"POST /api/what-if": onWork(s, (*bench).whatIf),
		"POST /api/check":   onWork(s, (*bench).check),
		"POST /api/calls":   onWork(s, (*bench).calls),
		"POST /api/export":  inLane(s.export),
	}
}

func servePage(w http.ResponseWriter, _ *http.Request) {
	assets := pages.Workbench()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", assets.Policy+"; connect-src 'self'; frame-ancestors 'none'")
	_ = template.Must(template.New("page").Parse(pageTemplate)).Execute(w, assets) // fails only if the browser has gone
}

// inLane makes a route with a lane of its own, which answers in JSON.
func inLane[Answer any](answer func(context.Context, *http.Request) (Answer, error)) http.Handler {
	var own lane
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body []byte
		err := own.run(r.Context(), func(ctx context.Context) error {
			found, err := answer(ctx, r)
			if err != nil {
				return err
			}
			body, err = json.Marshal(found)
			return err
		})
		switch {
		case err == nil:
			writeJSON(w, http.StatusOK, body)
		case errors.As(err, new(tooLargeError)):
			writeFailure(w, http.StatusRequestEntityTooLarge, err)
		case errors.Is(err, errSuperseded), errors.Is(err, errOtherTable):
			writeFailure(w, http.StatusConflict, err)
		default:
			writeFailure(w, http.StatusUnprocessableEntity, err)
		}
	})
}

// onWork makes a route that answers for the work in the request.
func onWork[Answer any](s *Server, answer func(*bench, context.Context, Work) (Answer, error)) http.Handler {
	return inLane(func(ctx context.Context, r *http.Request) (Answer, error) {
		current, work, err := s.workOf(ctx, r)
		if err != nil {
			return *new(Answer), err
		}
		return answer(current, ctx, work)
	})
}

func (s *Server) workOf(ctx context.Context, r *http.Request) (*bench, Work, error) {
	current := s.bench.Load()
	if current == nil || current.id != r.URL.Query().Get("table") {
		return nil, Work{}, errOtherTable
	}
	work, err := reopen(ctx, r)
	return current, work, err
}

func reopen(_ context.Context, r *http.Request) (Work, error) {
	content, err := readAtMost(r.Body, r.ContentLength, tooLargeError{"the work", maxWork, "it cannot have been saved by the workbench"})
	if err != nil {
		return Work{}, err
	}
	return ParseWork(content)
}

// session is what a page starts from. Table identifies the open table, and is "" without one.
type session struct {
	Table       string   `json:"table"`
	Work        Work     `json:"work"`
	UploadLimit int      `json:"upload_limit"`
	Methods     []string `json:"methods"`
}

func (s *Server) session(context.Context, *http.Request) (session, error) {
	current := s.bench.Load()
	if current == nil {
		return session{"", s.options.Work, maxUpload, etio.MethodNames()}, nil
	}
	return session{current.id, current.start, maxUpload, etio.MethodNames()}, nil
}

// upload opens the table in the request. Its name is only a label.
func (s *Server) upload(ctx context.Context, r *http.Request) (session, error) {
	content, err := readAtMost(r.Body, r.ContentLength, tableTooLarge)
	if err != nil {
		return session{}, err
	}
	if err := s.open(ctx, uploaded(r.URL.Query().Get("name"), content)); err != nil {
		return session{}, err
	}
	return s.session(ctx, r)
}

func (s *Server) export(ctx context.Context, r *http.Request) (download, error) {
	current, work, err := s.workOf(ctx, r)
	if err != nil {
		return download{}, err
	}
	return current.export(ctx, work, r.URL.Query().Get("format"))
}

type tooLargeError struct {
	what   string
	limit  int64
	advice string
}

var tableTooLarge = tooLargeError{"the table", maxUpload, "start the workbench with the file's name, which has no such limit"}

func (e tooLargeError) Error() string {
	return fmt.Sprintf("%s is larger than %d MB; %s", e.what, e.limit>>20, e.advice)
}

// readAtMost reads a stream up to the refusal's limit. Its size, if it is not known, is -1.
func readAtMost(r io.Reader, size int64, refusal tooLargeError) ([]byte, error) {
	if size > refusal.limit {
		return nil, refusal
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead+1))
	read, err := content.ReadFrom(io.LimitReader(r, refusal.limit+1))
	if read > refusal.limit {
		return nil, refusal
	}
	return content.Bytes(), err
}

func writeFailure(w http.ResponseWriter, status int, err error) {
	body, _ := json.Marshal(map[string]string{"error": setting.AsFlags(err.Error())}) // strings always encode
	writeJSON(w, status, body)
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // fails only if the browser has gone
}
