package check

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
func (t *Target) Paths() (paths []string) {
	names := slices.Clone(t.scan.job.Paths)
	for i := range t.scan.metas {
		names = append(names, t.scan.metas[i].Paths...)
	}
	for _, name := range names {
		paths = append(paths, t.Upwards(name)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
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

// Owns reports whether an absolute URL is on the target's registrable domain, or on
// the one that its home page has moved to. A local file owns no URL.
func (t *Target) Owns(ctx context.Context, url string) bool {
	if t.Local() {
		return false
	}
	if hostOf(url) == hostOf(t.scan.origin) || weburl.Site(url) == weburl.Site(t.scan.origin) {
		return true
	}
	home, err := t.Fetch(ctx, t.request(Resource{URL: t.Home(), Partial: true}))
	return err == nil && weburl.Site(url) == weburl.Site(home.URL)
}

// findBase runs before any check does.
func (t *Target) findBase() {
	s, path := t.scan, t.scan.job.Path
	if path == "" || path == "/" {
		return
	}
	resp, err := t.Fetch(s.ctx, t.request(Resource{URL: t.Home(), Partial: true}))
	if err == nil && resp.Status/100 == 2 {
		path = movedPath(s.origin, path, resp.URL)
	}
	s.base = cmp.Or(folderOf(path), "/")
}
