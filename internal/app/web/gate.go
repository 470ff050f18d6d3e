package web

import (
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
)

// gate stands in front of every route. The token keeps out the machine's other users, the Host a site
// whose name was pointed at loopback, and the Origin any other page in the user's browser.
type gate struct {
	token string
	hosts []string
	next  http.Handler
}

func (g gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	if err := g.refusal(r); err != nil {
		writeFailure(w, http.StatusForbidden, err)
		return
	}
	g.next.ServeHTTP(w, r)
}

func (g gate) refusal(r *http.Request) error {
	isForeign := func(origin string) bool { return origin != "http://"+r.Host }
	switch {
	case !slices.Contains(g.hosts, r.Host):
		return errors.New("the workbench answers only at the address that it printed")
	case slices.ContainsFunc(r.Header.Values("Origin"), isForeign):
		return errors.New("the workbench answers only its own page")
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(g.token)) != 1:
		return errors.New("the token is missing or wrong; open the whole address that the workbench printed")
	}
	return nil
}
