package check

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

// Base returns the folder that the site lies under, with a slash at each end:
// "/" for a site at the root of its host, or such as "/project/".
func (t *Target) Base() string { return t.scan.base }

// Home returns the URL that the scan was asked for, which stands for the site's
// home page. It is in [Target.Base], unless it redirects there.
func (t *Target) Home() string { return t.scan.origin + cmp.Or(t.scan.job.Path, "/") }

// maxFolders is the most folders above a base, the root aside, that are searched.
const maxFolders = 3

// Upwards returns the paths at which a file such as "llms.txt" is sought: in
// [Target.Base] first, then in the folders above it, and last at the root. A
// name that starts with a slash is sought only there.
func (t *Target) Upwards(name string) []string {
	if strings.HasPrefix(name, "/") {
		return []string{name}
	}
	var paths []string
	for folder := t.scan.base; folder != "/" && len(paths) < maxFolders; folder = folderOf(folder[:len(folder)-1]) {
		paths = append(paths, folder+name)
	}
	return append(paths, "/"+name)
}

// Paths returns the [Meta.Paths] of all the checks in the scan and in its suite,
// each as a path from the root, sorted.
func (t *Target) Paths() []string {
	paths := t.declared()
	for _, name := range t.scan.job.Paths {
		paths = append(paths, t.Upwards(name)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (t *Target) declared() (paths []string) {
	for _, meta := range t.scan.metas {
		for _, name := range meta.Paths {
			paths = append(paths, t.Upwards(name)...)
		}
	}
	return paths
}

func folderOf(path string) string { return path[:strings.LastIndexByte(path, '/')+1] }

// movedPath returns the path that a typed one stands for, when it led to final.
// The paths of another host say nothing of this one's, and a server that drops
// the last slash does not thereby make a folder a page.
func movedPath(origin, typed, final string) string {
	u, err := weburl.Parse(final)
	if err != nil {
		return typed
	}
	name := func(host string) string { return strings.TrimPrefix(host, "www.") }
	if moved := u.EscapedPath(); moved+"/" != typed && (name(u.Host) == name(hostOf(origin)) || strings.HasPrefix(moved, typed)) {
		return moved
	}
	return typed
}

// isOwn reports whether a URL is on the target's site, or on the one that its home
// page has moved to.
func (t *Target) isOwn(ctx context.Context, url string) bool {
	if hostOf(url) == hostOf(t.scan.origin) || weburl.Site(url) == weburl.Site(t.scan.origin) {
		return true
	}
	home, err := t.Fetch(ctx, t.request(Resource{URL: t.Home(), Partial: true}))
	return err == nil && weburl.Site(url) == weburl.Site(home.URL)
}

// begin finds the base, and sets aside a request for each path that is declared.
// It runs before any check does.
func (t *Target) begin() {
	s := t.scan
	if s.origin == "" {
		s.quota.begin(nil)
		return
	}
	if path := cmp.Or(s.job.Path, "/"); path != "/" {
		resp, err := t.Fetch(s.ctx, t.request(Resource{URL: t.Home(), Partial: true}))
		if err == nil && resp.Status/100 == 2 {
			path = movedPath(s.origin, path, resp.URL)
		}
		s.base = cmp.Or(folderOf(path), "/")
	}
	paths := append(t.declared(), cmp.Or(s.job.Path, "/"))
	slices.Sort(paths)
	var common []*entry
	for _, path := range slices.Compact(paths) {
		common = append(common, s.entry(keyOf(fetch.Request{Method: http.MethodGet, URL: s.origin + path}, keepBody)))
	}
	s.quota.begin(common)
}
