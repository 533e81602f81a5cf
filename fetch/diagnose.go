package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"

	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/plain"
)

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
