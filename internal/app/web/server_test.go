package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/pages"
)

// client talks to a workbench as its page does.
type client struct {
	testing.TB
	server  *Server
	handler http.Handler
	session session
}

// chain is a table of x0 → x1 → …, whose straight lines and Gaussian noise show no direction.
func chain(columns, rows int) string {
	random := rand.New(rand.NewPCG(1, 2))
	cells := make([]string, columns)
	for c := range cells {
		cells[c] = fmt.Sprint("x", c)
	}
	lines := []string{strings.Join(cells, ",")}
	for range rows {
		value := random.NormFloat64()
		for c := range cells {
			cells[c] = fmt.Sprintf("%.5f", value)
			value = 0.8*value + 0.6*random.NormFloat64()
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n")
}

func newClient(t testing.TB, csv string) *client {
	options := Options{Path: "-", Work: Work{Kind: workKind, Format: workFormat}}
	server, err := Listen(t.Context(), &api.Client{Input: strings.NewReader(csv)}, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.listener.Close() })
	c := &client{TB: t, server: server, handler: server.handler()}
	c.decode(c.send(c.request("GET /api/session", nil)), &c.session)
	return c
}

func (c *client) request(route string, body io.Reader) *http.Request {
	method, path, _ := strings.Cut(strings.TrimSuffix(route, "{$}"), " ")
	path, more, _ := strings.Cut(path, "?")
	query := url.Values{"token": {c.server.token}, "table": {c.session.Table}}.Encode()
	address := fmt.Sprintf("http://%s%s?%s&%s", c.server.listener.Addr(), path, more, query)
	return httptest.NewRequestWithContext(c.Context(), method, address, body)
}

func (c *client) send(r *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	c.handler.ServeHTTP(response, r)
	return response
}

func (c *client) post(path string, work Work) *httptest.ResponseRecorder {
	body, err := json.Marshal(work)
	if err != nil {
		c.Fatal(err)
	}
	return c.send(c.request("POST "+path, bytes.NewReader(body)))
}

func (c *client) decode(response *httptest.ResponseRecorder, answer any) {
	c.Helper()
	if err := json.Unmarshal(response.Body.Bytes(), answer); err != nil || response.Code != http.StatusOK {
		c.Fatalf("status %d, %v: %s", response.Code, err, response.Body)
	}
}

func (c *client) graph(work Work) (answer graphAnswer) {
	c.Helper()
	c.decode(c.post("/api/graph", work), &answer)
	return answer
}

func (c *client) expectFailure(response *httptest.ResponseRecorder, status int, reason string) {
	c.Helper()
	if response.Code != status || !strings.Contains(response.Body.String(), reason) {
		c.Errorf("got %d %s, want %d and %q", response.Code, response.Body, status, reason)
	}
}

func TestEveryRouteStandsBehindTheGate(t *testing.T) {
	c := newClient(t, chain(2, 50))
	if address := c.server.listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("it listens on %v", address)
	}
	for route := range c.server.routes() {
		for _, spoilt := range []struct {
			reason string
			spoil  func(*http.Request)
		}{
			{"token is missing", func(r *http.Request) { r.URL.RawQuery = "table=" + c.session.Table }},
			{"token is missing", func(r *http.Request) { r.URL.RawQuery = "token=" + c.server.token[1:] }},
			{"the address that it printed", func(r *http.Request) { r.Host = "other.example" }},
			{"its own page", func(r *http.Request) { r.Header.Set("Origin", "http://other.example") }},
			{"its own page", func(r *http.Request) { r.Header.Set("Origin", "null") }},
		} {
			request := c.request(route, nil)
			spoilt.spoil(request)
			c.expectFailure(c.send(request), http.StatusForbidden, spoilt.reason)
		}
		own := c.request(route, nil)
		own.Header.Set("Origin", "http://"+own.Host)
		if status := c.send(own).Code; status == http.StatusForbidden || status == http.StatusNotFound {
			t.Errorf("%s gives its own page the status %d", route, status)
		}
	}
}

func TestAnAnswerSettlesTheLinksBeyondIt(t *testing.T) {
	c := newClient(t, chain(3, 1000))
	work := c.session.Work
	if before := c.graph(work); len(before.Links) != 2 || len(before.Questions) != 2 {
		t.Fatalf("a Gaussian chain gives %+v", before)
	}
	work.Knowledge.Required = []graph.Link{{From: "x0", To: "x1"}}
	after := c.graph(work)
	for _, link := range after.Links {
		if link.To != link.From+1 || !link.Decided || (link.Basis == pages.Required) != (link.From == 0) {
			t.Errorf("after x0 → x1: %+v", link)
		}
	}
	if len(after.Links) != 2 || len(after.Questions) != 0 {
		t.Errorf("after x0 → x1: %+v", after)
	}
}

func TestAFailedRequestSaysWhyAndLosesNothing(t *testing.T) {
	c := newClient(t, chain(3, 200))
	cyclic := c.session.Work
	cyclic.Knowledge.Required = []graph.Link{{From: "x0", To: "x1"}, {From: "x1", To: "x0"}}
	c.expectFailure(c.post("/api/graph", cyclic), http.StatusUnprocessableEntity, "cycle")
	c.expectFailure(c.send(c.request("POST /api/table?name=empty.csv", strings.NewReader(""))), http.StatusUnprocessableEntity, "empty.csv")
	huge := c.request("POST /api/table", strings.NewReader("a,b"))
	huge.ContentLength = maxUpload + 1
	c.expectFailure(c.send(huge), http.StatusRequestEntityTooLarge, "larger than 256 MB")
	if links := c.graph(c.session.Work).Links; len(links) != 2 {
		t.Errorf("the table now gives %+v", links)
	}
}

func TestTheNameOfAnUploadIsOnlyALabel(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("private.csv", []byte(chain(5, 50)), 0o600); err != nil {
		t.Fatal(err)
	}
	c := newClient(t, chain(3, 50))
	var opened session
	c.decode(c.send(c.request("POST /api/table?name=private.csv", strings.NewReader(chain(2, 50)))), &opened)
	c.expectFailure(c.post("/api/graph", c.session.Work), http.StatusConflict, "another table")
	c.session = opened
	if names := c.graph(opened.Work).Variables; len(names) != 2 {
		t.Errorf("the upload has the columns %v", names)
	}
	if files, err := os.ReadDir("."); err != nil || len(files) != 1 {
		t.Errorf("the folder holds %v, %v", files, err)
	}
}

func TestANewerRequestCancelsTheOneBefore(t *testing.T) {
	var own lane
	started, first := make(chan struct{}), make(chan error)
	go func() {
		first <- own.run(t.Context(), func(ctx context.Context) error {
			close(started)
			<-ctx.Done()
			return ctx.Err()
		})
	}()
	<-started
	second := own.run(t.Context(), func(ctx context.Context) error { return ctx.Err() })
	if err := <-first; !errors.Is(err, errSuperseded) || second != nil {
		t.Errorf("the first ended with %v, and the second with %v", err, second)
	}
}

// edited gives work that no other number gives, so that no cache can answer.
func (c *client) edited(number int) Work {
	work := c.session.Work
	work.Knowledge.Required = []graph.Link{{From: fmt.Sprint("x", number%2), To: "x2"}}
	work.Discovery.Threshold = 0.5 + float64(number)*1e-6
	return work
}

func TestMemoryStaysLevelOver500Edits(t *testing.T) {
	c := newClient(t, chain(3, 60))
	held := func(from, to int) int64 {
		for number := from; number < to; number++ {
			c.graph(c.edited(number))
		}
		runtime.GC()
		runtime.GC() // pools are emptied by the second
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc)
	}
	early := held(0, 20)
	if grown := held(20, 520) - early; grown > 100_000 {
		t.Errorf("500 edits left %d more bytes", grown)
	}
	runtime.KeepAlive(c)
}

func BenchmarkEdit(b *testing.B) {
	c := newClient(b, chain(20, 2000))
	for number := 0; b.Loop(); number++ {
		c.graph(c.edited(number))
	}
}
