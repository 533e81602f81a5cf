package statichost

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

// maxPath bounds the work of matching, as every host does.
const maxPath = 4096

// A request is what rules can ask about.
type request struct {
	url    *url.URL
	path   string // decoded, below the base
	accept string
}

// An answer is a file, a redirect, a bare status, or what is in doubt. The zero
// answer is none of them.
type answer struct {
	status   int
	file     file
	location string
	doubt    string // what may answer, such as "a function"
}

func (a answer) given() bool { return a.status != 0 || a.doubt != "" }

// Fetch implements [fetch.Fetcher]. A URL outside the site, even at the end of a
// redirect, fails with [fetch.CauseOffline].
func (s *Site) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	return fetch.Follow(ctx, fetch.Func(s.serve), req)
}

// File returns the name, in the build folder, of the file that is served at a URL.
// It is false for a redirect, an error page, and what code may answer.
func (s *Site) File(address string) (name string, ok bool) {
	q, err := s.parse(fetch.Request{URL: address})
	if err != nil {
		return "", false
	}
	if a := s.route(context.Background(), q); a.status == http.StatusOK {
		return a.file.name, true
	}
	return "", false
}

func (s *Site) parse(req fetch.Request) (request, error) {
	u, err := weburl.Parse(req.URL)
	if err != nil {
		return request{}, &fetch.Error{URL: req.URL, Cause: fetch.CauseBadRequest, Err: err}
	}
	below, ok := s.below(u.Path)
	switch {
	case !ok || u.Scheme+"://"+u.Host != s.origin:
		return request{}, &fetch.Error{URL: req.URL, Cause: fetch.CauseOffline, Err: errors.New("it is not part of the build folder's site")}
	case strings.Contains(below+"/", "/../"):
		return request{}, &fetch.Error{URL: req.URL, Cause: fetch.CauseOutside, Err: errors.New("it lies outside the folder that may be read")}
	}
	return request{u, below, cmp.Or(req.Accept, "*/*")}, nil
}

// below returns the part of a path that follows the base.
func (s *Site) below(path string) (string, bool) {
	rest, ok := strings.CutPrefix(path, s.base)
	return rest, ok && (rest == "" || rest[0] == '/')
}

func (s *Site) serve(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	q, err := s.parse(req)
	if err != nil {
		return nil, err
	}
	a := answer{doubt: "code"}
	if req.Method == "" || req.Method == http.MethodGet || req.Method == http.MethodHead {
		a = s.route(ctx, q)
	}
	resp := &fetch.Response{Header: http.Header{}, Static: true}
	switch {
	case ctx.Err() != nil:
		return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseTimeout, Err: context.Cause(ctx)}
	case a.doubt != "":
		return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseDynamic, Err: errors.New("the folder cannot tell, as " + a.doubt + " may answer")}
	case a.location != "":
		resp.Header.Set("Location", withQuery(a.location, q.url.RawQuery))
	case a.file.name != "":
		if resp, err = s.open(ctx, a.file, req); err != nil {
			return nil, err
		}
		if resp.Status != http.StatusOK { // it is gone
			a.status = resp.Status
		}
	}
	s.addHeaders(ctx, q, resp.Header)
	resp.URL, resp.Status = req.URL, a.status
	return resp, nil
}

// withQuery passes a request's query on to a location that has none.
func withQuery(location, query string) string {
	location, _, _ = strings.Cut(location, "#")
	if query == "" || strings.Contains(location, "?") {
		return location
	}
	return location + "?" + query
}

func (s *Site) open(ctx context.Context, f file, req fetch.Request) (*fetch.Response, error) {
	asked := req.URL
	req.URL = f.name
	resp, err := fetch.FS(statted{s.build.fsys, f}).Fetch(ctx, req)
	if err != nil {
		if failed, ok := errors.AsType[*fetch.Error](err); ok {
			return nil, &fetch.Error{URL: asked, Cause: failed.Cause, Err: failed.Err}
		}
		return nil, err
	}
	if label := mediaTypes[strings.ToLower(path.Ext(f.name))]; label != "" {
		resp.Header.Set("Content-Type", label)
	}
	return resp, nil
}

// statted spares a second look at a file, which would be a third of a request's cost.
type statted struct {
	fs.FS
	file file
}

func (s statted) Stat(string) (fs.FileInfo, error) { return s.file.info, s.file.err }

// mediaTypes holds what the hosts know beyond [fetch.FS].
var mediaTypes = map[string]string{
	".atom": "application/atom+xml", ".css": "text/css", ".csv": "text/csv", ".gif": "image/gif", ".jpeg": "image/jpeg",
	".jpg": "image/jpeg", ".js": "text/javascript", ".jsonld": "application/ld+json", ".markdown": "text/markdown",
	".mjs": "text/javascript", ".pdf": "application/pdf", ".png": "image/png", ".rss": "application/rss+xml",
	".svg": "image/svg+xml", ".webp": "image/webp", ".xhtml": "application/xhtml+xml", ".zip": "application/zip",
}
