package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

// ErrAbsent matches every [*AbsentError].
var ErrAbsent = errors.New("not published")

// An AbsentError says that a site answered, and does not publish the document.
type AbsentError struct {
	// URL is where the answer came from, after any redirects.
	URL    string
	Status int
	// Reason is one of the three ways to be absent.
	Reason evidence.Lookup
}

// Error says what came in place of the document.
func (e *AbsentError) Error() string {
	switch {
	case e.Reason == evidence.LookupWebPage:
		return e.URL + " is a web page"
	case e.Reason == evidence.LookupCatchAll:
		return e.URL + " gets the same answer as a made-up path"
	case !weburl.IsAbsolute(e.URL):
		return e.URL + " does not exist"
	}
	return fmt.Sprintf("%s answers %d", e.URL, e.Status)
}

// Is reports whether target is [ErrAbsent].
func (e *AbsentError) Is(target error) bool { return target == ErrAbsent }

// LookupOf names the result of a call to [Target.Get] that returned err, for
// use in evidence.
func LookupOf(err error) evidence.Lookup {
	if absent, ok := errors.AsType[*AbsentError](err); ok {
		return absent.Reason
	}
	if err != nil {
		return evidence.LookupUnreadable
	}
	return evidence.LookupFound
}

// judgeStatus returns nil if resp carries a document.
func judgeStatus(resp *fetch.Response) error {
	if vendor := challenger(resp); vendor != "" {
		return &fetch.Error{URL: resp.URL, Cause: fetch.CauseChallenge, Err: fmt.Errorf("%s answered with a bot challenge (status %d)", vendor, resp.Status)}
	}
	switch {
	case resp.Status/100 == 2:
		return nil
	case resp.Status == http.StatusNotFound, resp.Status == http.StatusGone:
		return &AbsentError{URL: resp.URL, Status: resp.Status, Reason: evidence.LookupNotFound}
	}
	answer := strings.TrimSpace(fmt.Sprintf("%d %s", resp.Status, http.StatusText(resp.Status)))
	return &fetch.Error{URL: resp.URL, Cause: fetch.CauseStatus, Err: errors.New("the server answered " + answer)}
}

// madeUp is fixed, so that the same site gives the same report.
const madeUp = "agentready-no-such-file"

func (t *Target) isCatchAll(ctx context.Context, r Resource, doc *Document) bool {
	asked, err := t.resolve(r.URL)
	if err != nil || !weburl.IsAbsolute(doc.URL) {
		return false
	}
	u, err := url.Parse(asked)
	if err != nil {
		return false
	}
	name := path.Base(u.Path)
	sibling := madeUp + path.Ext(name)
	r.URL = u.ResolveReference(&url.URL{Path: sibling}).String()
	resp, err := t.Fetch(ctx, t.request(r))
	if err != nil || resp.Status != doc.Status {
		return false
	}
	return bytes.Equal(resp.Body, doc.Body) || outline(bytes.ReplaceAll(resp.Body, []byte(sibling), []byte(name))) == outline(doc.Body)
}

// outline drops what differs between two answers of one handler: every word
// that holds a digit, as request ids and times do.
func outline(body []byte) string {
	var b strings.Builder
	for word := range bytes.FieldsFuncSeq(body, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }) {
		if !bytes.ContainsAny(word, "0123456789") {
			b.Write(word)
			b.WriteByte(' ')
		}
	}
	return b.String()
}
