package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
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

// challengeBytes is the size above which a success is taken for real content.
const challengeBytes = 64 << 10

// Challenger names who put a bot challenge in place of the resource, such as
// "Cloudflare", or returns "". [Target.Get] asks it of every answer.
func Challenger(resp *fetch.Response) string {
	switch {
	case strings.EqualFold(resp.Header.Get("Cf-Mitigated"), "challenge"):
		return "Cloudflare"
	case strings.EqualFold(resp.Header.Get("X-Vercel-Mitigated"), "challenge"), strings.EqualFold(resp.Header.Get("X-Vercel-Mitigated"), "deny"):
		return "Vercel"
	case resp.Header.Get("X-Amzn-Waf-Action") != "":
		return "AWS WAF"
	case resp.Status == http.StatusNotFound, resp.Status == http.StatusGone,
		!bytes.HasPrefix(bytes.TrimSpace(resp.Body), []byte("<")):
		return ""
	}
	head := resp.Body[:min(len(resp.Body), 16<<10)]
	if resp.Status/100 != 2 {
		head = bytes.ToLower(head)
		return cmp.Or(firstSign(head, pageSigns, strings.ToLower), firstSign(head, refusalSigns, strings.ToLower))
	}
	// Ordinary pages load these vendors' scripts too, and may write about them.
	vendor := firstSign(head, pageSigns, func(mark string) string { return mark })
	if vendor == "" || len(resp.Body) > challengeBytes || bytes.Contains(head, []byte("<article")) || bytes.Contains(head, []byte("<code")) {
		return ""
	}
	return vendor
}

type sign struct{ mark, vendor string }

// pageSigns are the marks of a challenge page itself, as its vendor spells them.
var pageSigns = []sign{
	{"<title>Just a moment...</title>", "Cloudflare"},
	{"window._cf_chl_opt", "Cloudflare"},
	{"Incapsula incident ID", "Imperva"},
	{"/.well-known/sgcaptcha/", "SiteGround"},
	{`id="anubis_challenge"`, "Anubis"},
}

// refusalSigns count only on an answer that is no success.
var refusalSigns = []sign{
	{"errors&#46;edgesuite&#46;net", "Akamai"},
	{"errors.edgesuite.net", "Akamai"},
	{"captcha-delivery.com", "DataDome"},
	{"px-captcha", "HUMAN"},
	{"ddos-guard", "DDoS-Guard"},
	{"verify you are human", "the site"},
	{"checking your browser", "the site"},
}

func firstSign(head []byte, signs []sign, spell func(string) string) string {
	for _, s := range signs {
		// A search is far quicker from a letter that pages seldom have.
		mark := []byte(spell(s.mark))
		if bytes.Contains(head, mark[max(bytes.IndexAny(mark, "JI_k"), 0):]) && bytes.Contains(head, mark) {
			return s.vendor
		}
	}
	return ""
}
