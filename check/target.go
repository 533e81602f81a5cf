package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// A Target is a check's view of what is being scanned, and its only way to read
// it. Whatever the checks of one scan ask for is fetched once. A Target is safe
// for concurrent use, until the check's last step returns.
type Target struct {
	scan       *scan
	check      int
	prefetches sync.WaitGroup

	mu    sync.Mutex
	asked map[exchangeKey]bool
	files int
}

// URL returns the origin, such as "https://example.com", or the path of the
// local file.
func (t *Target) URL() string { return t.scan.target }

// Local reports whether the target is a local file, not a site.
func (t *Target) Local() bool { return !weburl.IsAbsolute(t.scan.target) }

// Limits returns the scan's limits, with the defaults filled in.
func (t *Target) Limits() Limits { return t.scan.limits }

// Redact keeps value out of the whole report. Credentials of well-known forms
// are redacted without it.
func (t *Target) Redact(value string) { t.scan.secrets.Add(value) }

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
//     matches [ErrAbsent]. That is for the check to judge.
//   - It could not be read: the error is a [*fetch.Error]. A step that cannot
//     do without it should return that error.
func (t *Target) Get(ctx context.Context, r Resource) (*Document, error) {
	resp, err := t.Fetch(ctx, t.request(r))
	if err != nil {
		return nil, err
	}
	if err := judgeStatus(resp); err != nil {
		return nil, err
	}
	doc := t.scan.document(resp)
	switch {
	case !r.HTML && doc.IsHTML():
		return nil, &AbsentError{URL: doc.URL, Status: doc.Status, Reason: evidence.LookupWebPage}
	case r.Plausible != nil && !r.Plausible(doc) && t.isCatchAll(ctx, r, doc):
		return nil, &AbsentError{URL: doc.URL, Status: doc.Status, Reason: evidence.LookupCatchAll}
	}
	return doc, nil
}

// Prefetch starts fetching resources at once and does not wait for them, so
// that a series of calls to [Target.Get] costs one round trip.
func (t *Target) Prefetch(ctx context.Context, resources ...Resource) {
	for _, r := range resources {
		if req, fresh, err := t.admit(ctx, t.request(r)); err == nil && fresh {
			t.prefetches.Go(func() {
				// Get reports the error, or the panic, to whoever asks.
				_ = protect(func() error {
					_, err := t.follow(t.scan.ctx, req)
					return err
				})
			})
		}
	}
}

// Fetch is the level beneath [Target.Get], for a check that needs HEAD, the
// redirect itself, or the body of an error. It returns the response whatever
// its status. The URL is read as [Resource.URL] is.
func (t *Target) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	req, _, err := t.admit(ctx, req)
	if err != nil {
		return nil, err
	}
	return t.follow(ctx, req)
}

// follow makes an admitted request, and counts each further hop as a request too.
func (t *Target) follow(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	return fetch.Follow(ctx, fetch.Func(func(ctx context.Context, hop fetch.Request) (*fetch.Response, error) {
		if hop.URL != req.URL {
			if _, err := t.count(ctx, exchangeKey{hop.Method, hop.URL, hop.Accept}, false); err != nil {
				return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseOf(err), Err: err}
			}
		}
		return t.scan.Fetch(ctx, hop)
	}), req)
}

func (t *Target) request(r Resource) fetch.Request {
	req := fetch.Request{URL: r.URL, Accept: r.Accept, AllowRedirect: r.AllowRedirect}
	if r.Large {
		req.MaxBytes = t.scan.limits.LargeDocumentBytes
	}
	return req
}

// admit completes req, and counts it against the limits or refuses it. Fresh
// means that this check has not asked for it before.
func (t *Target) admit(ctx context.Context, req fetch.Request) (_ fetch.Request, fresh bool, _ error) {
	limits := &t.scan.limits
	refuse := func(cause fetch.Cause, err error) (fetch.Request, bool, error) {
		return req, false, &fetch.Error{URL: plain.Name(req.URL), Cause: cause, Err: err}
	}
	req.Method = cmp.Or(req.Method, http.MethodGet)
	req.MaxBytes = min(cmp.Or(req.MaxBytes, limits.DocumentBytes), max(limits.DocumentBytes, limits.LargeDocumentBytes))
	req.MaxRedirects = min(cmp.Or(req.MaxRedirects, limits.Redirects), limits.Redirects)
	if req.Method != http.MethodGet && req.Method != http.MethodHead {
		return refuse(fetch.CauseBadRequest, fmt.Errorf("the method is %s, not GET or HEAD", req.Method))
	}
	file := t.Local() && !weburl.IsAbsolute(req.URL)
	if !file {
		u, err := t.resolve(req.URL)
		if err != nil {
			return refuse(fetch.CauseBadRequest, err)
		}
		if req.URL = u; t.holdsSecret(u) {
			return refuse(fetch.CauseSecret, errors.New("the URL holds a credential, so it was not requested"))
		}
	}
	fresh, err := t.count(ctx, exchangeKey{req.Method, req.URL, req.Accept}, file)
	if err != nil {
		return refuse(fetch.CauseOf(err), err)
	}
	return req, fresh, nil
}

// holdsSecret reports whether u has credentials, or a secret in its query.
func (t *Target) holdsSecret(u string) bool {
	if !strings.ContainsAny(u, "?@") {
		return false
	}
	_, query, _ := strings.Cut(u, "?")
	return t.scan.secrets.Learn(u) || t.scan.secrets.Redact(query) != query
}

func (t *Target) resolve(ref string) (string, error) {
	if weburl.IsPlainPath(ref) && t.scan.origin != "" {
		return t.scan.origin + ref, nil
	}
	u, err := weburl.Resolve(t.scan.origin, ref)
	if err != nil {
		return "", err
	}
	if u.User != nil && !secret.Contains(u.String()) {
		u.User = nil
	}
	return u.String(), nil
}

// count charges for a request the first time this check makes it, whether or
// not another check got there first.
func (t *Target) count(ctx context.Context, key exchangeKey, file bool) (fresh bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.asked[key]:
		return false, nil
	case !file:
		if err := t.scan.quota.take(ctx, t.check); err != nil {
			return false, err
		}
	case t.files >= t.scan.limits.Files:
		return false, &fetch.LimitError{Limit: "Files", Max: plain.Count(t.files, "file")}
	default:
		t.files++
	}
	if t.asked == nil {
		t.asked = map[exchangeKey]bool{}
	}
	t.asked[key] = true
	return true, nil
}
