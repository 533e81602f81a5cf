package statichost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"syscall"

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
	doubt    error // why the folder cannot tell
}

func (a answer) given() bool { return a.status != 0 || a.doubt != nil }

// mayAnswer is the doubt about a path that something, such as "a function", may answer.
func mayAnswer(what string) error {
	return errors.New("the folder cannot tell, as " + what + " may answer")
}

// unreadAt is the doubt about a path that a rule which is not followed might answer.
func unreadAt(at place) error {
	return fmt.Errorf("it has no file, and %w (%s)", fetch.ErrUnreadRule, at)
}

// Fetch implements [fetch.Fetcher]. A URL outside the site, even at the end of a
// redirect, fails with [fetch.CauseOffline].
func (s *Site) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	return fetch.Follow(ctx, fetch.Func(s.serve), req)
}

// Folder implements [fetch.FolderServer]. Its File puts [Options.BuildPath] before the name that [Site.File] gives.
func (s *Site) Folder(site string) *fetch.Folder {
	if _, err := s.parse(fetch.Request{URL: site}); err != nil {
		return nil
	}
	return &fetch.Folder{Host: cmp.Or(string(s.host), fetch.NoHost), Files: s.build.fsys, File: func(address string) (string, bool) {
		if name, ok := s.File(address); ok {
			return s.build.place(name).file, true
		}
		return "", false
	}}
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

var errNotRead = mayAnswer("code")

func (s *Site) serve(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	q, err := s.parse(req)
	if err != nil {
		return nil, err
	}
	a := answer{doubt: errNotRead}
	if req.Method == "" || req.Method == http.MethodGet || req.Method == http.MethodHead {
		a = s.route(ctx, q)
	}
	resp := &fetch.Response{Header: http.Header{}, Static: true}
	switch {
	case ctx.Err() != nil:
		return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseTimeout, Err: context.Cause(ctx)}
	case a.doubt != nil:
		return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseDynamic, Err: a.doubt}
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
	if failed, ok := errors.AsType[*fetch.Error](err); ok {
		return nil, &fetch.Error{URL: asked, Cause: failed.Cause, Err: failed.Err}
	}
	return resp, err
}

// statted spares a second look at a file, which would be a third of a request's cost.
type statted struct {
	fs.FS
	file file
}

func (s statted) Stat(string) (fs.FileInfo, error) { return s.file.info, s.file.err }

// A file is published, even if looking at it gave an error.
type file struct {
	name string
	info fs.FileInfo
	err  error
}

// exact answers with the file that has just this path.
func (s *Site) exact(p string) answer {
	name := strings.TrimPrefix(path.Clean("/"+p), "/")
	if name == "" || strings.HasSuffix(p, "/") || !fs.ValidPath(name) || s.hides(name) {
		return answer{}
	}
	info, err := fs.Stat(s.build.fsys, name)
	if errors.Is(err, fs.ErrNotExist) && s.folded != nil {
		if own := s.folded()[strings.ToLower(name)]; own != "" && own != name {
			return s.exact(own)
		}
	}
	switch {
	case err == nil && info.IsDir(), errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid),
		errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG), errors.Is(err, syscall.EINVAL):
		return answer{}
	}
	return answer{status: http.StatusOK, file: file{name, info, err}}
}

// first answers with the first of the paths that is a file.
func (s *Site) first(paths ...string) answer {
	for _, p := range paths {
		if a := s.exact(p); a.given() {
			return a
		}
	}
	return answer{}
}

// findAny finds a file under any spelling of its path, and never redirects.
func (s *Site) findAny(p string) answer {
	bare := strings.TrimSuffix(p, "/")
	if bare != p {
		return s.first(p+"index.html", bare, bare+".html")
	}
	return s.first(p, p+"/index.html", p+".html")
}

// findPretty serves a.html at /a and d/index.html at /d/, and redirects /d.
func (s *Site) findPretty(p string, status int) answer {
	if strings.HasSuffix(p, "/") {
		return s.exact(p + "index.html")
	}
	if a := s.first(p, p+".html"); a.given() {
		return a
	}
	return s.movedIf(p+"/index.html", p+"/", status)
}

// findTolerant is findPretty that also redirects /a/ to /a.
func (s *Site) findTolerant(p string, status int) answer {
	a := s.findPretty(p, status)
	if bare, slashed := strings.CutSuffix(p, "/"); slashed && bare != "" && !a.given() {
		return s.movedIf(bare+".html", bare, status)
	}
	return a
}

// movedIf redirects to a path if there is such a file.
func (s *Site) movedIf(file, to string, status int) answer {
	if !s.exact(file).given() {
		return answer{}
	}
	return s.moved(to, status)
}

func (s *Site) moved(to string, status int) answer {
	return answer{status: status, location: escape(s.base + "/" + strings.TrimLeft(to, "/"))}
}

func (s *Site) errorPage(string) answer {
	return answer{status: http.StatusNotFound, file: s.exact("/404.html").file}
}

func escape(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// unescape leaves text alone if it is not percent-encoded.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
