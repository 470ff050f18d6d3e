// Package web serves the workbench: a page on which an expert and the data build a graph together.
//
// The page holds the [Work] and sends it with every request. The server holds one table and the latest
// results from it, and takes its answers from package api, as the command line does.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/setting"
)

// Options say how the workbench starts.
type Options struct {
	// Port is that on the loopback interface. Zero takes a free one.
	Port int
	// Path names the table, or is "-" for the client's input. With "" the page asks for one.
	Path string
	Work Work
	// Discover gives the files of weights. The work holds its other settings.
	Discover etio.DiscoverOptions
	Version  string
}

// Server is a workbench that is listening.
type Server struct {
	options  Options
	client   *api.Client
	listener net.Listener
	token    string
	bench    atomic.Pointer[bench]
}

// Listen reads the table, if there is one, and takes the port. The client gives only its input.
func Listen(ctx context.Context, client *api.Client, options Options) (*Server, error) {
	s := &Server{options: options, client: &api.Client{Spell: setting.AsFlags}, token: rand.Text()}
	if options.Path != "" {
		source, err := fileAt(options.Path, client.Input)
		if err != nil {
			return nil, err
		}
		if err := s.open(ctx, source); err != nil {
			return nil, err
		}
	}
	var err error
	s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another `port`, or leave it out", err)
	}
	return s, nil
}

// Address is that of the page, with its token.
func (s *Server) Address() string {
	return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), s.token)
}

// Serve answers until the context ends, which is no error.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           s.handler(),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	stop := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stop()
	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, route := range s.routes() {
		mux.Handle(pattern, route)
	}
	host := s.listener.Addr().String()
	_, port, _ := net.SplitHostPort(host)
	hosts := []string{host, "localhost:" + port}
	if port == "80" {
		hosts = append(hosts, "127.0.0.1", "localhost") // browsers leave the default port out
	}
	return gate{s.token, hosts, mux}
}

// open makes a file the workbench's table, if it can be read. If not, the table before it stays.
func (s *Server) open(ctx context.Context, source file) error {
	opened := &bench{id: rand.Text(), file: source, client: s.client, discover: s.options.Discover, version: s.options.Version, start: s.options.Work}
	if s.bench.Load() != nil {
		// The flags were about the first table's columns.
		opened.start = Work{Kind: workKind, Format: workFormat, Discovery: s.options.Work.Discovery}
	}
	opened.start.Table = source.name()
	if _, err := opened.source(ctx, opened.start); err != nil {
		return err
	}
	s.bench.Store(opened)
	return nil
}
