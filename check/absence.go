package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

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
	// Answer is what [Target.Visit] got, if a made-up path gets it too.
	Answer *Document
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
	case e.Status/100 == 4 && e.Status != http.StatusNotFound && e.Status != http.StatusGone:
		return fmt.Sprintf("%s answers %d, as a made-up path does", e.URL, e.Status)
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

// judgeStatus returns nil if doc carries a document. A refusal is compared with
// that of a made-up path beside r.
func (t *Target) judgeStatus(ctx context.Context, r Resource, doc *Document) error {
	err := doc.statusError()
	if t.mayMeanMissing(doc.Status) && fetch.CauseOf(err) == fetch.CauseStatus && t.refusesWhatIsMissing(ctx, r, doc) {
		return &AbsentError{URL: doc.URL, Status: doc.Status, Reason: evidence.LookupNotFound}
	}
	return err
}

// mayMeanMissing reports whether some sites give a status to every path that they
// do not know. Those that deny by default have no verdict on what is demanded of
// them, but they do not lose theirs over what is optional.
func (t *Target) mayMeanMissing(status int) bool {
	switch status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusMethodNotAllowed, http.StatusNotAcceptable:
		return t.Optional()
	}
	return status == http.StatusForbidden
}

// statusError returns nil if d is an answer that carries a document.
func (d *Document) statusError() error {
	d.judge.Do(func() {
		d.status = statusError(&fetch.Response{URL: d.URL, Status: d.Status, Header: d.Header, Body: d.Body})
	})
	return d.status
}

func statusError(resp *fetch.Response) error {
	if vendor := Challenger(resp); vendor != "" {
		return &fetch.Error{URL: resp.URL, Cause: fetch.CauseChallenge, Status: resp.Status, Err: fmt.Errorf("%s answered with a bot challenge (status %d)", vendor, resp.Status)}
	}
	switch {
	case resp.Status/100 == 2:
		return nil
	case resp.Status == http.StatusNotFound, resp.Status == http.StatusGone:
		return &AbsentError{URL: resp.URL, Status: resp.Status, Reason: evidence.LookupNotFound}
	}
	for _, slip := range tlsSlips {
		if resp.Status == http.StatusBadRequest && bytes.Contains(resp.Body, []byte(slip.mark)) {
			return &fetch.Error{URL: resp.URL, Cause: fetch.CauseTLS, Err: errors.New(slip.words), Advice: slip.advice}
		}
	}
	answer := strings.TrimSpace(fmt.Sprintf("%d %s", resp.Status, http.StatusText(resp.Status)))
	return &fetch.Error{URL: resp.URL, Cause: fetch.CauseStatus, Status: resp.Status, Err: errors.New("the server answered " + answer)}
}

// tlsSlips are what nginx, Apache and Go say with status 400 when the fault lies in TLS.
var tlsSlips = []struct{ mark, words, advice string }{
	{"No required SSL certificate", "the server demands a client certificate", "Do not demand one for what agents should read: they have none."},
	{"plain HTTP request was sent to HTTPS", speaksTLS, useHTTPS},
	{"speaking plain HTTP to an SSL", speaksTLS, useHTTPS},
	{"sent an HTTP request to an HTTPS server", speaksTLS, useHTTPS},
}

const speaksTLS, useHTTPS = "the server speaks only TLS on this port", "Use https:// in this URL."
