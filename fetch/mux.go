package fetch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
)

// A Mux is a [Fetcher] that reads some URLs from local files. The zero Mux
// serves nothing, which makes a scan offline. Mount everything before the first
// Fetch.
type Mux struct {
	// Fallback answers the URLs that no mount covers. If it is nil they are
	// unreachable, with [CauseOffline].
	Fallback Fetcher

	mounts []mount
}

type mount struct {
	prefix string // with no slash at the end
	fsys   fs.FS
	name   string
}

// Mount serves the URLs at and under prefix from name in fsys, which is a file
// or a folder; "." is all of fsys. The longest prefix wins. A query is ignored
// unless prefix has one.
func (m *Mux) Mount(prefix string, fsys fs.FS, name string) error {
	u, err := weburl.Parse(prefix)
	if err != nil {
		return fmt.Errorf("fetch: cannot mount %q: %w", prefix, err)
	}
	if _, err := fs.Stat(fsys, name); err != nil {
		return fmt.Errorf("fetch: cannot mount %q: %w", prefix, err)
	}
	m.mounts = append(m.mounts, mount{strings.TrimSuffix(u.String(), "/"), fsys, name})
	return nil
}

// Fetch implements [Fetcher].
func (m *Mux) Fetch(ctx context.Context, req Request) (*Response, error) {
	return Follow(ctx, Func(m.route), req)
}

func (m *Mux) route(ctx context.Context, req Request) (*Response, error) {
	u, err := weburl.Parse(req.URL)
	if err != nil {
		return nil, &Error{URL: req.URL, Cause: CauseBadRequest, Err: err}
	}
	var best mount
	var below string
	for _, candidate := range m.mounts {
		rest, ok := strings.CutPrefix(u.String(), candidate.prefix)
		if ok && (rest == "" || rest[0] == '/' || rest[0] == '?') && len(candidate.prefix) >= len(best.prefix) {
			best, below = candidate, rest
		}
	}
	switch {
	case best.fsys != nil:
		return best.fetch(ctx, req, below)
	case m.Fallback != nil:
		return m.Fallback.Fetch(ctx, req)
	}
	return nil, &Error{URL: req.URL, Cause: CauseOffline, Err: errors.New("the scan is offline")}
}

func (m mount) fetch(ctx context.Context, req Request, below string) (*Response, error) {
	below, _, _ = strings.Cut(below, "?")
	below, err := url.PathUnescape(below)
	if err != nil || strings.Contains(below+"/", "/../") {
		return nil, &Error{URL: req.URL, Cause: CauseOutside, Err: errOutside}
	}
	local := req
	local.URL = (&url.URL{Scheme: "https", Host: "mount", Path: "/" + m.name + below}).String()
	resp, err := folder{m.fsys}.Fetch(ctx, local)
	if err != nil {
		return nil, failure(ctx, req.URL, err)
	}
	resp.URL = req.URL
	return resp, nil
}
