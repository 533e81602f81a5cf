package check

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/secret"
	"github.com/agentready/agentready/internal/xslices"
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
	found := xslices.Map(secret.Find(value), func(m secret.Match) Secret { return Secret{value[m.Start:m.End], m.Kind} })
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

// A Resource says which document a check wants.
type Resource struct {
	// URL is absolute, or a path on the target's origin. For a reference found
	// in a document, pass the result of [Document.Resolve].
	URL string
	// Accept is the Accept header. Checks share a fetch only if it is the same,
	// so leave it empty unless the answer depends on it.
	Accept string
	// HTML says that a web page is what is wanted, not a sign of absence.
	HTML bool
	// Large applies [Limits.LargeDocumentBytes], not [Limits.DocumentBytes].
	Large bool
	// Partial settles for the start of a body that passes the limit, and reads
	// little of one that is not labelled as text; see [Document.Partial].
	Partial bool
	// Transient keeps nothing of the answer in the scan, so that any number of
	// documents can be read. Each such call makes a request.
	Transient bool
	// Plausible, if set, says whether a body could be the wanted document. If
	// not, a made-up sibling path is requested too, and the same answer there
	// means that the site answers every path alike and the document is absent.
	Plausible func(*Document) bool
	// AllowRedirect, if set, is asked before each hop; false is an error.
	AllowRedirect func(url string) bool
}

// Get returns a document, and tells the two ways of not getting one apart:
//
//   - The site does not publish it: the error is an [*AbsentError], and
//     matches [ErrAbsent]. That is for the check to judge. A 403 counts, if the
//     home page answers and a made-up sibling is refused in the same way.
//   - It could not be read: the error is a [*fetch.Error]. A step that cannot
//     do without it should return that error.
func (t *Target) Get(ctx context.Context, r Resource) (*Document, error) {
	doc, err := t.answer(ctx, r, t.request(r))
	if err == nil {
		err = t.judgeStatus(ctx, r, doc)
	}
	if err != nil {
		return nil, err
	}
	if !r.HTML && doc.IsHTML() {
		return nil, &AbsentError{URL: doc.URL, Status: doc.Status, Reason: evidence.LookupWebPage}
	}
	if r.Plausible != nil && !r.Plausible(doc) {
		if err := t.judgeLikeness(ctx, r, doc); err != nil {
			return nil, err
		}
	}
	return doc, nil
}

// Fetch is the level beneath [Target.Get], for a check that needs HEAD, a
// probe, the redirect itself, or the body of an error. It returns the response whatever
// its status. The URL is read as [Resource.URL] is.
func (t *Target) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	return t.follow(ctx, req, t.hop)
}

func (t *Target) follow(ctx context.Context, req fetch.Request, hop fetch.Func) (*fetch.Response, error) {
	req, err := t.admit(req)
	if err != nil {
		return nil, err
	}
	return fetch.Follow(ctx, hop, req)
}

// answer returns what r gets, whatever its status.
func (t *Target) answer(ctx context.Context, r Resource, req fetch.Request) (*Document, error) {
	hop, document := t.hop, t.scan.document
	if r.Transient {
		hop, document = t.pass, t.scan.passing
	}
	resp, err := t.follow(ctx, req, hop)
	if err != nil {
		return nil, err
	}
	return document(resp), nil
}

// Prefetch starts fetching resources at once and does not wait for them, so
// that a series of calls to [Target.Get] costs one round trip.
func (t *Target) Prefetch(_ context.Context, resources ...Resource) {
	for _, r := range resources {
		t.scan.work.Go(func() {
			_ = protect(func() error { // Get gives the error, or the panic, to whoever asks
				_, err := t.Fetch(t.scan.ctx, t.request(r))
				return err
			})
		})
	}
}

func (t *Target) request(r Resource) fetch.Request {
	req := fetch.Request{URL: r.URL, Accept: r.Accept, AllowRedirect: r.AllowRedirect}
	if r.Large {
		req.MaxBytes = t.scan.limits.LargeDocumentBytes
	}
	if r.Partial {
		req.Partial, req.Enough = true, enoughOfADownload
	}
	return req
}

// downloadStart is how much is read of a body that is not wanted whole.
const downloadStart = 64 << 10

func enoughOfADownload(header http.Header, start []byte) bool {
	label := strings.ToLower(header.Get("Content-Type"))
	return strings.HasPrefix(label, "text/event-stream") ||
		len(start) >= downloadStart && label != "" && !strings.HasPrefix(label, "text/") && !strings.Contains(label, "xml") && !strings.Contains(label, "json")
}

// Visit learns whether a link leads anywhere. Its errors are those of [Target.Get],
// but any kind of body will do, unless it is the one that a made-up path in
// [Target.Base] gets. Without r.HTML it reads only the start of what is no web page.
func (t *Target) Visit(ctx context.Context, r Resource) (*Document, error) {
	beside := Resource{URL: t.Base(), Partial: true}
	if strings.HasSuffix(r.URL, ".md") { // some sites answer every such path with an error page in Markdown
		beside.URL += ".md"
	}
	r.Partial, r.Transient = true, r.Transient || !r.HTML
	req := t.request(r)
	if !r.HTML {
		req.Enough = enoughToKnowItIsThere
	}
	doc, err := t.answer(ctx, r, req)
	if err == nil {
		err = t.judgeStatus(ctx, beside, doc)
	}
	if err != nil {
		return nil, err
	}
	if t.Owns(ctx, doc.URL) {
		if other, err := t.MadeUp(ctx, beside); err == nil && doc.answersLike(other, r.URL) { // without it, the status alone decides
			return nil, &AbsentError{URL: doc.URL, Status: doc.Status, Reason: evidence.LookupCatchAll, Answer: doc}
		}
	}
	return doc, nil
}

// enoughToKnowItIsThere reads a small body to its end, which keeps the connection.
func enoughToKnowItIsThere(header http.Header, start []byte) bool {
	return len(start) >= downloadStart && !strings.Contains(header.Get("Content-Type"), "html") || enoughOfADownload(header, start)
}
