package check

import (
	"context"
	"net/http"
	"strings"

	"github.com/agentready/agentready/evidence"
)

// visitBytes is the most that a visit reads, which is enough to compare a page
// with the one that a made-up path gets.
const visitBytes = 1 << 20

// Visit learns whether a URL that the site lists leads anywhere. Its errors are
// those of [Target.Get], but any kind of body will do, unless it is the one that
// a made-up path in [Target.Base] gets. Only the start of a large body is read,
// and the scan keeps none of it: the document has a URL, a status and a media type.
//
// With r.HTML the page is kept after all, and is the one that Get gives for a
// Partial resource.
func (t *Target) Visit(ctx context.Context, r Resource) (*Document, error) {
	// Some sites answer every .md path with an error page in Markdown.
	beside := Resource{URL: t.Base(), Partial: true}
	if strings.HasSuffix(r.URL, ".md") {
		beside.URL += ".md"
	}
	var other *Document
	if asked, err := t.resolve(r.URL); err == nil && t.Owns(ctx, asked) {
		other, _ = t.MadeUp(ctx, beside) // without it, the status alone decides
	}
	r.Partial = true
	req, keep := t.request(r), keepBody
	if !r.HTML {
		req.MaxBytes, req.Enough, keep = min(visitBytes, t.scan.limits.DocumentBytes), enoughToKnowItIsThere, keepNothing
		if other != nil && other.Status/100 == 2 {
			req.Enough, keep = enoughOfADownload, keepOutline
		}
	}
	resp, err := t.fetch(ctx, req, keep)
	if err == nil {
		err = t.judgeStatus(ctx, beside, resp)
	}
	if err != nil {
		return nil, err
	}
	doc := t.scan.document(resp)
	if other != nil && doc.answersLike(other, r.URL) {
		return nil, &AbsentError{URL: doc.URL, Status: doc.Status, Reason: evidence.LookupCatchAll}
	}
	return doc, nil
}

// enoughToKnowItIsThere reads a small body to its end, which keeps the connection.
func enoughToKnowItIsThere(header http.Header, start []byte) bool {
	return len(start) >= downloadStart || enoughOfADownload(header, start)
}
