package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"

	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/plain"
)

// A Cause says why a resource could not be read. Later releases may add causes.
type Cause string

// The causes.
const (
	CauseDNS        Cause = "dns"         // the host name did not resolve
	CauseRefused    Cause = "refused"     // nothing accepted the connection
	CauseTLS        Cause = "tls"         // the certificate or handshake is bad
	CauseTimeout    Cause = "timeout"     // no whole answer in time
	CauseDropped    Cause = "dropped"     // the connection closed before an answer
	CauseTruncated  Cause = "truncated"   // the body ended early or did not decompress
	CauseRedirect   Cause = "redirect"    // a loop, a downgrade to http, or a bad Location
	CauseBlocked    Cause = "blocked"     // the address is not public
	CauseOutside    Cause = "outside"     // the path leaves the folder that may be read
	CauseOffline    Cause = "offline"     // the fetcher does not serve this URL
	CauseBadRequest Cause = "bad_request" // not GET or HEAD, or not a usable URL
	CauseSecret     Cause = "secret"      // the URL holds a credential, so it was not sent
	CauseLimit      Cause = "limit"       // a size or count limit; see [LimitError]
	CauseStatus     Cause = "status"      // an answer such as 401, 403, 429 or 5xx
	CauseChallenge  Cause = "challenge"   // a bot challenge stood in for the resource
	CauseSignIn     Cause = "sign_in"     // a page that asks for a sign-in stood in for it
	CauseInternal   Cause = "internal"    // a fault in a check or fetcher, not in the site
	CauseLocal      Cause = "local"       // a limit of the machine that scans, not a fault of the site
	CauseDynamic    Cause = "dynamic"     // in a build folder, code or a proxy may answer it
	CauseUnrecorded Cause = "unrecorded"  // a recording has no answer to it
	CauseOther      Cause = "other"
)

// Advice says what a site's owner, or the person scanning, can do about c.
func (c Cause) Advice() string {
	return cmp.Or(advice[c], "Check that the resource can be read from where the scan runs, then scan again.")
}

var advice = map[Cause]string{
	CauseDNS:        "Check the spelling of the host name, and that it has a public DNS record.",
	CauseRefused:    "Check that the server is running and listens on this port.",
	CauseTLS:        "Serve a current certificate for this host name, with its whole chain. If the server has no TLS, scan its http:// origin.",
	CauseTimeout:    "Make the server answer sooner, or give the scan more time.",
	CauseDropped:    "Check the server and any proxy or firewall before it, then scan again.",
	CauseTruncated:  "Check that Content-Length and Content-Encoding match the body that is sent.",
	CauseRedirect:   "Serve the file here, or redirect once to an https URL that serves it.",
	CauseBlocked:    "Publish the resource at a public address. If the address is your own, permit it: --allow-private, or Allow in fetch.HTTPOptions.",
	CauseOutside:    "Keep the file inside the folder that is read, or read a wider folder (validate --root).",
	CauseOffline:    "Scan with the network on, or supply a local copy (--map URL=FILE).",
	CauseBadRequest: "Use a relative, http or https URL.",
	CauseSecret:     "Revoke the credential, and publish the resource at a URL that needs none.",
	CauseLimit:      "Make the document smaller or simpler, or raise that limit in check.Limits.",
	CauseStatus:     "Let clients without credentials read this URL, and answer 404 for files that do not exist. If the fault is passing, scan again.",
	CauseChallenge:  "Exempt this path from the bot challenge: agents cannot solve it either.",
	CauseSignIn:     "Let visitors read what is public without signing in. To scan a protected preview, send its credentials with --header.",
	CauseInternal:   "Report this to the check's maintainers.",
	CauseLocal:      "This is no fault of the site. Raise that limit of the scanning machine, or scan fewer sites at once.",
	CauseDynamic:    "Scan the deployed site, or a preview of it, to see what answers.",
	CauseUnrecorded: "Record the site again, with the checks and settings that you replay.",
}

// An Error says that a resource could not be read, and why.
type Error struct {
	URL   string
	Cause Cause
	// Status is the HTTP status, for [CauseStatus] and [CauseChallenge].
	Status int
	// Err gives the detail.
	Err error
	// Advice, if set, is more apt than that of the cause; see [AdviceOn].
	Advice string
}

// Error names the URL and the detail.
func (e *Error) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("could not read %s: %s", e.URL, e.Cause)
	}
	return fmt.Sprintf("could not read %s: %v", e.URL, e.Err)
}

// Unwrap returns the detail.
func (e *Error) Unwrap() error { return e.Err }

// CauseOf returns the cause of an error that is or wraps an [*Error] or a
// [*LimitError], or that came from package net or net/http.
func CauseOf(err error) Cause {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Cause
	}
	cause, _ := diagnose(err)
	return cause
}

// AdviceOn says what a site's owner, or the person scanning, can do about err.
func AdviceOn(err error) string {
	switch e, _ := errors.AsType[*Error](err); {
	case e == nil:
	case e.Advice != "":
		return e.Advice
	case e.Cause == CauseStatus && e.Status >= http.StatusInternalServerError:
		return "The server failed, or is overloaded. Look in its error log, and scan again once it answers."
	case e.Cause == CauseStatus && e.Status == http.StatusTooManyRequests:
		return "Scan again later, or more slowly (--per-host 1). If agents meet this limit too, raise it."
	case e.Cause == CauseStatus && e.Status == http.StatusUnauthorized:
		return "Let clients without credentials read this URL. To scan a protected preview, send its credentials with --header."
	}
	return CauseOf(err).Advice()
}

// Rejected reports whether the server turned down the request itself, with 400, 405
// or 406. At a path that was only guessed, that hides no document.
func Rejected(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Cause == CauseStatus &&
		slices.Contains([]int{http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusNotAcceptable}, e.Status)
}

// Transient reports whether err may be gone at the next scan: a 429, a 5xx, a
// timeout, a lost connection, a DNS lookup that got no answer, or a limit of this
// machine. A gap in a recording counts too, as it says nothing of the site.
func Transient(err error) bool {
	if e, ok := errors.AsType[*Error](err); ok && e.Cause == CauseStatus {
		return e.Status == http.StatusTooManyRequests || e.Status == http.StatusRequestTimeout || e.Status >= 500
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound
	}
	return slices.Contains([]Cause{CauseTimeout, CauseDropped, CauseTruncated, CauseLocal, CauseUnrecorded}, CauseOf(err))
}

// Dead reports whether err shows that no client can reach the host: there is none,
// it refuses connections, or its certificate is bad. A lookup that gets no answer
// may be this machine's fault, and shows nothing.
func Dead(err error) bool {
	return !Transient(err) && slices.Contains([]Cause{CauseDNS, CauseRefused, CauseTLS}, CauseOf(err))
}

// Unseen reports whether err says only that the resource lies beyond what is
// being read: the scan is offline, or a build folder's code may answer. That
// calls for a note at most.
func Unseen(err error) bool {
	cause := CauseOf(err)
	return cause == CauseOffline || cause == CauseDynamic
}

// A LimitError says that a limit was passed.
type LimitError struct {
	// Limit is the name of its field in check.Limits, or "MaxBytes" for a
	// [Request] that set its own size.
	Limit string
	// Max is its value as people write it, such as "4 MiB" or "200 levels".
	Max string
}

// Error names the limit and its value.
func (e *LimitError) Error() string {
	return fmt.Sprintf("passed the limit of %s (%s)", e.Max, e.Limit)
}

// Timeout reports whether the limit is one of time.
func (e *LimitError) Timeout() bool { return e.Limit == "RequestTimeout" || e.Limit == "ScanTimeout" }

// failure returns err as an *Error about target.
func failure(ctx context.Context, target string, err error) *Error {
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return &Error{URL: target, Cause: e.Cause, Status: e.Status, Err: e.Err, Advice: e.Advice}
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	cause, words := diagnose(err)
	if words != "" {
		err = &described{words, err}
	}
	return &Error{URL: target, Cause: cause, Err: err, Advice: tlsAdvice(words)}
}

// tlsAdvice returns advice for a handshake that failed although the server's certificate is not at fault.
func tlsAdvice(words string) string {
	switch reason, failed := strings.CutPrefix(words, handshakeFailed); {
	case !failed:
		return ""
	case reason == "certificate required", reason == "bad certificate":
		return "Do not demand a client certificate for what agents should read: they have none."
	}
	return "Offer TLS 1.2 or 1.3 with current ciphers for this host name, and demand no client certificate."
}

const handshakeFailed = "the TLS handshake failed: "

// described gives an error plain words. They replace the network's own, which
// hold ports and resolver addresses that differ from run to run.
type described struct {
	words string
	err   error
}

func (d *described) Error() string { return d.words }
func (d *described) Unwrap() error { return d.err }

// diagnose returns the cause of err, and words for it if its own will not do.
func diagnose(err error) (Cause, string) {
	if err == nil {
		return CauseOther, ""
	}
	if limit, ok := errors.AsType[*LimitError](err); ok {
		if limit.Timeout() {
			return CauseTimeout, "timed out: " + limit.Error()
		}
		return CauseLimit, ""
	}
	text := err.Error()
	switch {
	case outOfFiles(err):
		return CauseLocal, "the scanning machine reached its limit of open files (ulimit -n)"
	case errors.Is(err, syscall.ENOBUFS), errors.Is(err, syscall.ENOMEM):
		return CauseLocal, "the scanning machine has no memory for another connection"
	case strings.Contains(text, "server response headers exceeded"):
		return CauseLimit, "its header is larger than the limit of " + plain.Bytes(maxHeaderBytes)
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return CauseDNS, "DNS has no address for " + dns.Name
		}
		return CauseDNS, "the DNS lookup of " + dns.Name + " failed"
	}
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		reason, _, _ := strings.Cut(strings.TrimPrefix(bad.Err.Error(), "x509: "), ": current time")
		return CauseTLS, "the TLS certificate was not accepted: " + reason
	}
	netErr, isNet := errors.AsType[net.Error](err)
	_, badRecord := errors.AsType[tls.RecordHeaderError](err)
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case isNet && netErr.Timeout():
		return CauseTimeout, "timed out"
	case badRecord, errors.Is(err, http.ErrSchemeMismatch):
		return CauseTLS, "the server does not speak TLS on this port"
	case strings.Contains(text, "tls: "):
		return CauseTLS, handshakeFailed + text[strings.Index(text, "tls: ")+len("tls: "):]
	case errors.Is(err, syscall.ECONNREFUSED):
		return CauseRefused, "the connection was refused"
	case op != nil && op.Op == "dial":
		return CauseRefused, "no connection could be made"
	case op != nil, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, guest.ErrLost), isStreamLost(text):
		return CauseDropped, guest.ErrLost.Error()
	}
	return CauseOther, ""
}

// isStreamLost recognises errors whose types net/http does not export.
func isStreamLost(text string) bool {
	return strings.Contains(text, "server closed idle connection") || strings.Contains(text, "GOAWAY") ||
		strings.Contains(text, "stream error") || strings.Contains(text, "client connection lost")
}
