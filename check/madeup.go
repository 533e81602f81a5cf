package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
)

// madeUp is fixed, so that the same site gives the same report.
const madeUp = "agentready-no-such-file"

// MadeUp returns the answer, whatever its status, to a path that no site has. It
// is in the same folder as r, with the same extension, and is asked for as r is.
// A challenge, a 429 or a 5xx shows nothing, and is an error.
func (t *Target) MadeUp(ctx context.Context, r Resource) (*Document, error) {
	asked, err := t.resolve(r.URL)
	if err != nil {
		return nil, &fetch.Error{URL: plain.Name(r.URL), Cause: fetch.CauseBadRequest, Err: err}
	}
	asked, _, _ = strings.Cut(asked, "?")
	r.URL = folderOf(asked) + madeUp + path.Ext(asked)
	resp, err := t.Fetch(ctx, t.request(r))
	if err != nil {
		return nil, err
	}
	doc := t.scan.document(resp)
	if err, failed := errors.AsType[*fetch.Error](doc.statusError()); failed && (fetch.Transient(err) || err.Cause == fetch.CauseChallenge) {
		return nil, err
	}
	return doc, nil
}

// judgeLikeness returns an [*AbsentError] if a made-up sibling of r gets the same
// answer as r did, and another error if that could not be learnt.
func (t *Target) judgeLikeness(ctx context.Context, r Resource, doc *Document) error {
	if !weburl.IsAbsolute(doc.URL) {
		return nil
	}
	other, err := t.MadeUp(ctx, r)
	passed, _ := errors.AsType[*fetch.LimitError](err)
	switch {
	case err == nil && doc.answersLike(other, r.URL):
		return &AbsentError{URL: doc.URL, Status: doc.Status, Reason: evidence.LookupCatchAll}
	case err != nil && (fetch.Transient(err) || fetch.CauseOf(err) == fetch.CauseChallenge || passed != nil && passed.Limit == "Requests"):
		return fmt.Errorf("cannot tell whether %s is what any path gets: %w", doc.URL, err)
	}
	return nil
}

// answersLike reports whether d, which was asked for at a URL, and the answer to
// a made-up path come from one handler, which may repeat the path that it is given.
func (d *Document) answersLike(other *Document, asked string) bool {
	if d.Status != other.Status || d.Partial || other.Partial || len(d.Body) > 2*len(other.Body)+4<<10 {
		return false
	}
	own := outline(d.Body)
	if unnamed, _ := Parse(other, "check.outline", func() (uint64, error) { return outline(other.Body), nil }); own == unnamed {
		return true
	}
	u, err := url.Parse(asked)
	if err != nil || !bytes.Contains(other.Body, []byte(madeUp)) {
		return false
	}
	made := madeUp + path.Ext(other.URL)
	_, madePath, _ := strings.Cut(other.URL, hostOf(other.URL))
	named := strings.NewReplacer(madePath, u.Path, made, path.Base(u.Path)).Replace(string(other.Body))
	return own == outline([]byte(named))
}

// outline hashes a body less what differs between two answers of one handler:
// every word that holds a digit, as request ids and times do.
func outline(body []byte) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	sum, word, numbered := uint64(offset), uint64(0), false
	for i := 0; i <= len(body); i++ {
		var c byte
		if i < len(body) {
			c = body[i]
		}
		switch {
		case '0' <= c && c <= '9':
			numbered = true
		case c == '-' || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z':
			word = (word ^ uint64(c)) * prime
		default:
			if word != 0 && !numbered {
				sum = (sum ^ word) * prime
			}
			word, numbered = 0, false
		}
	}
	return sum
}

// refusesWhatIsMissing reports whether a refusal is this site's way to say 404, as
// a 403 is for a storage bucket that may not be listed.
func (t *Target) refusesWhatIsMissing(ctx context.Context, r Resource, doc *Document) bool {
	if !t.Owns(ctx, doc.URL) {
		return false
	}
	home, err := t.Fetch(ctx, t.request(Resource{URL: t.Home(), Partial: true}))
	if err != nil || t.scan.document(home).statusError() != nil {
		return false
	}
	other, err := t.MadeUp(ctx, r)
	if err != nil {
		return false
	}
	if code := errorCode(doc.Body); code != "" {
		return other.Status == doc.Status && code == errorCode(other.Body)
	}
	return doc.MediaType() == other.MediaType() && doc.answersLike(other, r.URL)
}

// errorCode returns what names a refusal whose page also holds ids of any form.
func errorCode(body []byte) string {
	for _, marks := range [...][2]string{{"<Code>", "<"}, {"<li>Code: ", "<"}, {"<title>", "<"}, {"<TITLE>", "<"}} {
		if _, rest, found := bytes.Cut(body, []byte(marks[0])); found {
			code, _, _ := bytes.Cut(rest, []byte(marks[1]))
			return string(code)
		}
	}
	return ""
}
