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
	if err == nil {
		_, err = fs.Stat(fsys, name)
	}
	if err != nil {
		return fmt.Errorf("fetch: cannot mount %q: %w", prefix, err)
	}
	m.mounts = append(m.mounts, mount{strings.TrimSuffix(u.String(), "/"), fsys, name})
	return nil
}

// Fetch implements [Fetcher].
func (m *Mux) Fetch(ctx context.Context, req Request) (*Response, error) {
	return Follow(ctx, Func(m.route), req)
}

// Folder implements [FolderServer]. Its File gives a name in the file system of the URL's mount.
func (m *Mux) Folder(site string) *Folder {
	at, _ := m.find(site)
	if at == nil {
		if server, ok := m.Fallback.(FolderServer); ok {
			return server.Folder(site)
		}
		return nil
	}
	files, err := fs.Sub(at.fsys, at.name)
	if info, statErr := fs.Stat(at.fsys, at.name); err != nil || statErr != nil || !info.IsDir() {
		return nil
	}
	return &Folder{Host: NoHost, Files: files, File: m.file}
}

func (m *Mux) file(address string) (string, bool) {
	at, local := m.find(address)
	if local == "" {
		return "", false
	}
	return folder{at.fsys}.file(local)
}

// find returns the mount that covers address, or nil, and the URL that address has
// in that mount's file system. That is empty if it leads outside.
func (m *Mux) find(address string) (best *mount, local string) {
	u, err := weburl.Parse(address)
	if err != nil {
		return nil, ""
	}
	var below string
	for i, candidate := range m.mounts {
		rest, ok := strings.CutPrefix(u.String(), candidate.prefix)
		if ok && (rest == "" || rest[0] == '/' || rest[0] == '?') && (best == nil || len(candidate.prefix) >= len(best.prefix)) {
			best, below = &m.mounts[i], rest
		}
	}
	below, _, _ = strings.Cut(below, "?")
	if below, err = url.PathUnescape(below); best == nil || err != nil || strings.Contains(below+"/", "/../") {
		return best, ""
	}
	return best, (&url.URL{Scheme: "https", Host: "mount", Path: "/" + best.name + below}).String()
}

func (m *Mux) route(ctx context.Context, req Request) (*Response, error) {
	if _, err := weburl.Parse(req.URL); err != nil {
		return nil, &Error{URL: req.URL, Cause: CauseBadRequest, Err: err}
	}
	asked := req.URL
	at, local := m.find(asked)
	switch {
	case at == nil && m.Fallback != nil:
		return m.Fallback.Fetch(ctx, req)
	case at == nil:
		return nil, &Error{URL: asked, Cause: CauseOffline, Err: errors.New("the scan is offline")}
	case local == "":
		return nil, &Error{URL: asked, Cause: CauseOutside, Err: errOutside}
	}
	req.URL = local
	resp, err := folder{at.fsys}.Fetch(ctx, req)
	if err != nil {
		return nil, failure(ctx, asked, err)
	}
	resp.URL = asked
	return resp, nil
}
