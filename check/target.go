package check

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/secret"
)

// A Target is a check's view of what is being scanned, and its only way to read
// it. Whatever the checks of one scan ask for is fetched once. A Target is safe
// for concurrent use, until the check's last step returns.
type Target struct {
	scan     *scan
	version  string // of the check; empty in a search that checks share
	optional bool
	required bool
	demanded bool
	// These count what it was the first to ask for, and are guarded by scan.mu.
	requests, files int
	most            int // if set, the requests that it may make, as it opens no list
	budget          int // if set, its requests count against that alone
}

// URL returns the origin, such as "https://example.com", or the path of the
// local file.
func (t *Target) URL() string { return t.scan.job.Target }

// Local reports whether the target is a local file, not a site.
func (t *Target) Local() bool { return t.scan.origin == "" }

// Limits returns the scan's limits, with the defaults filled in.
func (t *Target) Limits() Limits { return t.scan.limits }

// WithBudget returns a view of the same target that may make n requests of its own, beside
// [Limits.Requests]. It is for work that the caller has asked for by name, such as a browser's.
func (t *Target) WithBudget(n int) *Target {
	return &Target{scan: t.scan, version: t.version, optional: t.optional, required: t.required, budget: n}
}

// Redact keeps value out of the whole report. Credentials of well-known forms
// are redacted without it.
func (t *Target) Redact(value string) { t.scan.secrets.Add(value) }

// Has reports whether the version of the check that is running has a rule, so
// that a step can spare the work, and the requests, for one that it lacks.
func (t *Target) Has(rule Rule) bool { return t.version == "" || rule.in(t.version) }

// Optional reports whether nobody demands the check's subject; see [Outcome.Absent].
func (t *Target) Optional() bool { return t.optional }

// Required reports whether the caller asked for the check by name, or demands its subject.
func (t *Target) Required() bool { return t.required }

// Demanded is like [Target.Required], but false of a check that was only asked for by name.
func (t *Target) Demanded() bool { return t.demanded }

// Folder returns the folder that the site is served from, or nil.
func (t *Target) Folder() *fetch.Folder { return t.scan.folder }

// Probing reports whether the caller answers for the site, and lets checks do
// what a guest would not: POST a fixed, read-only message to an endpoint that the
// site names, give another agent's name, and follow links to other sites.
// Otherwise [Target.Fetch] refuses the first two.
func (t *Target) Probing() bool { return t.scan.job.Probe }

// Sample returns how many links of each list are to be opened; see [Meta.Lists].
func (t *Target) Sample() int { return t.scan.job.Sample }

// A Secret is a credential that was found in a site's text.
type Secret struct {
	// Value is for [Target.Redact].
	Value string
	// Kind names it in words, such as "bearer token".
	Kind string
}

// Secrets returns the credentials in the value of a field, known by their form
// or by the field's name, which may be empty. Placeholders, paths, cursors and
// UUIDs are not secrets.
func Secrets(field, value string) []Secret {
	var found []Secret
	for _, m := range secret.Find(value) {
		found = append(found, Secret{value[m.Start:m.End], m.Kind})
	}
	if kind, ok := secret.InField(field, value); ok && found == nil {
		return []Secret{{value, kind}}
	}
	return found
}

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
