package check

import (
	"github.com/agentready/agentready/fetch"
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
