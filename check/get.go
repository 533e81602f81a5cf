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
