// Package fetchtest provides a fake site for tests.
package fetchtest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/warc"
)

// A Reply is what the fake answers.
type Reply struct {
	// Status defaults to 200.
	Status      int
	ContentType string
	Header      http.Header
	Body        string
	// Err, if set, is returned in place of a response.
	Err error
	// Answer, if set, is called for each request, and its reply stands in place
	// of this one. It must be safe for concurrent use.
	Answer func(fetch.Request) Reply
}

// When returns a reply that is other if the request's header field holds text,
// and r if not. The field may be Accept, User-Agent or one of [fetch.Request.Header].
func (r Reply) When(field, text string, other Reply) Reply {
	return Reply{Answer: func(req fetch.Request) Reply {
		header := http.Header{"Accept": {req.Accept}, "User-Agent": {req.UserAgent}}
		for name, values := range req.Header {
			header[http.CanonicalHeaderKey(name)] = values
		}
		if value := header.Get(field); value != "" && strings.Contains(value, text) {
			return other
		}
		return r
	}}
}

// JSON returns a reply of type application/json. A string or []byte is the body
// as it stands; any other value is encoded, and JSON panics if it cannot be.
func JSON(v any) Reply {
	switch v := v.(type) {
	case string:
		return Reply{ContentType: "application/json", Body: v}
	case []byte:
		return JSON(string(v))
	}
	body, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		panic(fmt.Sprintf("fetchtest.JSON: %v", err))
	}
	return JSON(body)
}

// Text returns a reply of type text/plain.
func Text(body string) Reply { return Reply{ContentType: "text/plain; charset=utf-8", Body: body} }

// HTML returns a reply of type text/html.
func HTML(body string) Reply { return Reply{ContentType: "text/html; charset=utf-8", Body: body} }

// Redirect returns a permanent redirect.
func Redirect(to string) Reply {
	return Reply{Status: http.StatusMovedPermanently, Header: http.Header{"Location": {to}}}
}

// Routes maps what is asked for to its reply. A key is a whole URL, a path on
// any host (with or without a query), or "*" for all the rest; the most exact
// key wins. A key may start with a method, as "POST /mcp" does, and then beats
// the same key without one. What no key covers is 404.
type Routes map[string]Reply

// A Site is a [fetch.Fetcher] that answers from memory and records what it is
// asked. It is safe for concurrent use.
type Site struct {
	routes Routes

	mu       sync.Mutex
	requests []fetch.Request
}

// New returns a site that answers with routes, which must not change during a scan.
func New(routes Routes) *Site { return &Site{routes: routes} }

// Fetch implements [fetch.Fetcher].
func (s *Site) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	return fetch.Follow(ctx, fetch.Func(s.answer), req)
}

// Requests returns the requests so far, in order of arrival, one for each hop.
func (s *Site) Requests() []fetch.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Site) answer(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	s.requests = append(s.requests, req)
	s.mu.Unlock()

	reply := s.lookup(cmp.Or(req.Method, http.MethodGet), req.URL)
	for reply.Answer != nil {
		reply = reply.Answer(req)
	}
	if reply.Err != nil {
		return nil, reply.Err
	}
	resp := &fetch.Response{URL: req.URL, Status: cmp.Or(reply.Status, http.StatusOK), Header: http.Header{}}
	for name, values := range reply.Header {
		resp.Header[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
	if reply.ContentType != "" {
		resp.Header.Set("Content-Type", reply.ContentType)
	}
	if req.Method != http.MethodHead {
		resp.Body = []byte(reply.Body)
	}
	return resp, nil
}

func (s *Site) lookup(method, target string) Reply {
	keys := []string{target}
	if u, err := url.Parse(target); err == nil {
		keys = append(keys, u.RequestURI(), u.Path)
	}
	for _, key := range append(keys, "*") {
		for _, key := range [...]string{method + " " + key, key} {
			if reply, ok := s.routes[key]; ok {
				return reply
			}
		}
	}
	return Reply{Status: http.StatusNotFound, ContentType: "text/plain", Body: "not found"}
}

// Replay returns a fetcher that answers as a site did in a recording, such as
// "agentready scan --record" writes. An empty site means the only one in the
// file. It ends the test if the file cannot be read or lacks the site.
func Replay(t testing.TB, file, site string) *warc.Replay {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	recording, err := warc.NewReader(t.Context(), bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	sites := slices.Collect(recording.Sites())
	if site == "" && len(sites) == 1 {
		site = sites[0]
	}
	if !recording.Has(site) {
		t.Fatalf("%s has finished scans of %q; name one of them, not %q", file, sites, site)
	}
	replay, err := recording.Replay(t.Context(), site)
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return replay
}
