package check

import (
	"context"
	"net/http"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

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
	resp, err := t.Fetch(ctx, t.request(r))
	if err == nil {
		err = t.judgeStatus(ctx, r, resp)
	}
	if err != nil {
		return nil, err
	}
	doc := t.scan.document(resp)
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
	return t.fetch(ctx, req, keepBody)
}

func (t *Target) fetch(ctx context.Context, req fetch.Request, keep keeping) (*fetch.Response, error) {
	req, err := t.admit(req)
	if err != nil {
		return nil, err
	}
	return fetch.Follow(ctx, fetch.Func(func(ctx context.Context, hop fetch.Request) (*fetch.Response, error) {
		return t.hop(ctx, hop, keep)
	}), req)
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
