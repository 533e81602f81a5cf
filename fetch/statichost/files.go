package statichost

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"syscall"
)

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
