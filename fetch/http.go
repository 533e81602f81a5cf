package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/secret"
	"github.com/agentready/agentready/internal/version"
	"github.com/agentready/agentready/internal/xslices"
)

// HTTPOptions configures [NewHTTP]. The zero value is safe to point at any site.
type HTTPOptions struct {
	// Client lends its transport and timeout. Its cookie jar and redirect
	// policy are never used, and it is not modified.
	//
	// An [*http.Transport] is cloned, and stays guarded at dial time. Where
	// that cannot be (a request goes through a proxy, or the transport is of
	// another type or has its own TLS dialer) the host is resolved and judged
	// before each request instead, which DNS rebinding can outwit.
	Client *http.Client
	// Wrap adds middleware, such as tracing, around the guarded transport.
	// Unlike middleware inside Client, it leaves the guard whole.
	Wrap func(http.RoundTripper) http.RoundTripper
	// UserAgent replaces the default, which names agentready and its version.
	UserAgent string
	// Allow permits addresses that are not public. An entry is a host name,
	// a host and port, an origin, an IP address or a CIDR range.
	Allow []string
	// AllowPrivate permits every address.
	AllowPrivate bool
	// Header opens a protected site, such as a preview. It is sent to HeaderOrigin
	// alone, and its secrets are blanked in every answer that repeats them.
	Header       http.Header
	HeaderOrigin string
	// Resolver looks up the hosts that the guard judges. The default is the system's.
	Resolver Resolver
}

// HTTP is a [Fetcher] for the open internet. It refuses addresses that are not
// public, sends no credentials but [HTTPOptions.Header], bounds each body,
// and tries again after a dropped connection, or a 429 or 503 whose pause fits the time left.
type HTTP struct {
	transport http.RoundTripper
	own       *http.Transport // nil when the caller's transport could not be cloned
	guard     *guard
	userAgent string
	timeout   time.Duration

	credentials credentials
}

const (
	defaultTimeout = 15 * time.Second
	maxHeaderBytes = 256 << 10
)

// NewHTTP returns an HTTP fetcher. It fails only on a malformed Allow or Header.
func NewHTTP(opts HTTPOptions) (*HTTP, error) {
	g, err := newGuard(opts)
	if err != nil {
		return nil, err
	}
	h := &HTTP{guard: g, userAgent: opts.UserAgent}
	if h.credentials, err = newCredentials(opts.HeaderOrigin, opts.Header); err != nil {
		return nil, err
	}
	if h.userAgent == "" {
		h.userAgent = "agentready/" + version.Short() + " (+https://" + version.Module + ")"
	}
	if opts.Client == nil {
		h.transport = &http.Transport{
			ForceAttemptHTTP2: true, MaxIdleConns: 64, MaxIdleConnsPerHost: 32, WriteBufferSize: 1 << 10,
			TLSClientConfig: &tls.Config{CipherSuites: cipherSuites()},
		}
	} else if h.transport, h.timeout = opts.Client.Transport, opts.Client.Timeout; h.transport == nil {
		h.transport = http.DefaultTransport
	}
	if t, ok := h.transport.(*http.Transport); ok && t.DialTLSContext == nil && t.DialTLS == nil { //nolint:staticcheck // a deprecated dialer would bypass the guard too
		h.own = guarded(t, g)
		h.transport = &guest.Transport{Base: h.own}
	}
	if opts.Wrap != nil {
		h.transport = opts.Wrap(h.transport)
	}
	return h, nil
}

// cipherSuites adds to Go's own those with RSA key exchange, which browsers and
// agents still accept from a server that has no other.
func cipherSuites() []uint16 {
	own := xslices.Map(tls.CipherSuites(), func(suite *tls.CipherSuite) uint16 { return suite.ID })
	return append(own, tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA)
}

func guarded(original *http.Transport, g *guard) *http.Transport {
	t := original.Clone()
	dial := t.DialContext
	switch old := t.Dial; { //nolint:staticcheck // callers may still set it
	case dial != nil:
	case old != nil:
		dial = func(_ context.Context, network, address string) (net.Conn, error) { return old(network, address) }
	default:
		dial = new(net.Dialer).DialContext
	}
	// A dialer turns HTTP/2 off, though the original may already offer it to servers.
	t.ForceAttemptHTTP2 = t.ForceAttemptHTTP2 || t.TLSClientConfig != nil && slices.Contains(t.TLSClientConfig.NextProtos, "h2")
	t.DialContext = awaitFiles(g.wrap(dial))
	if t.OnProxyConnectResponse == nil {
		t.OnProxyConnectResponse = judgeTunnel
	}
	t.TLSHandshakeTimeout = cmp.Or(t.TLSHandshakeTimeout, dialTimeout)
	t.IdleConnTimeout = cmp.Or(t.IdleConnTimeout, defaultTimeout)
	t.MaxResponseHeaderBytes = cmp.Or(t.MaxResponseHeaderBytes, maxHeaderBytes)
	return t
}

// CloseIdleConnections closes the connections that direct calls to Fetch left
// for reuse. A scan closes its own. Neither touches a lent transport that could
// not be cloned.
func (h *HTTP) CloseIdleConnections() {
	if h.own != nil {
		h.own.CloseIdleConnections()
	}
}

// Fetch implements [Fetcher]. If ctx has no deadline and the client no timeout,
// it allows 15 seconds.
func (h *HTTP) Fetch(ctx context.Context, req Request) (*Response, error) {
	if _, bounded := ctx.Deadline(); !bounded || h.timeout > 0 {
		timeout := cmp.Or(h.timeout, defaultTimeout)
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, &LimitError{Limit: "RequestTimeout", Max: timeout.String()})
		defer cancel()
	}
	return Follow(ctx, Func(h.try), req)
}

// exchange sends req once.
func (h *HTTP) exchange(ctx context.Context, req Request) (*Response, error) {
	reading, cutOff := guest.Once(ctx)
	defer cutOff()
	out, err := h.prepare(reading, req)
	if err != nil {
		return nil, failure(ctx, req.URL, err)
	}
	in, err := h.transport.RoundTrip(out)
	if err != nil {
		return nil, failure(reading, req.URL, err)
	}
	if in.Body == nil {
		in.Body = http.NoBody
	}
	defer in.Body.Close()
	if in.StatusCode == http.StatusProxyAuthRequired && out.Context().Value(toProxy{}) != nil {
		return nil, failure(ctx, req.URL, proxyFault(out.Context(), "answered "+in.Status))
	}
	if req.Partial && isEventStream(in.Header) {
		defer time.AfterFunc(streamPatience(req), cutOff).Stop()
	}
	resp := &Response{URL: out.URL.String(), Status: in.StatusCode, Header: in.Header}
	if resp.Body, resp.Partial, err = readResponse(ctx, in, req); err != nil {
		return nil, failure(ctx, req.URL, err)
	}
	h.credentials.conceal(resp)
	return resp, nil
}

func (h *HTTP) prepare(ctx context.Context, req Request) (*http.Request, error) {
	if err := req.Validate(); err != nil {
		return nil, &Error{Cause: CauseBadRequest, Err: err}
	}
	u, err := weburl.Parse(req.URL)
	if err != nil {
		return nil, &Error{Cause: CauseBadRequest, Err: err}
	}
	u.User = nil
	out := h.outgoing(ctx, req, u)
	var proxy *url.URL
	if h.own != nil && h.own.Proxy != nil {
		if proxy, err = h.own.Proxy(out); err != nil {
			return nil, err
		}
	}
	if proxy != nil {
		out = out.WithContext(context.WithValue(ctx, toProxy{}, proxy.Host))
	}
	if (h.own == nil || proxy != nil) && !h.guard.trusts(u.Hostname(), portOf(u)) {
		if _, err := h.guard.resolve(ctx, u.Hostname()); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (h *HTTP) outgoing(ctx context.Context, req Request, u *url.URL) *http.Request {
	header := http.Header{"User-Agent": {h.userAgent}, "Accept": {cmp.Or(req.Accept, "*/*")}, "Accept-Encoding": {"gzip"}}
	out := (&http.Request{Method: cmp.Or(req.Method, http.MethodGet), URL: u, Host: u.Host, Header: header}).WithContext(ctx)
	if req.UserAgent != "" {
		out.Header.Set("User-Agent", req.UserAgent+" "+h.userAgent)
	}
	if len(req.Body) > 0 {
		out.Header.Set("Content-Type", "application/json")
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(req.Body)), nil }
		out.Body, out.ContentLength = io.NopCloser(bytes.NewReader(req.Body)), int64(len(req.Body))
	}
	if len(h.credentials.header) > 0 && weburl.Origin(req.URL) == h.credentials.origin {
		maps.Copy(out.Header, h.credentials.header.Clone())
	}
	for name, values := range req.Header {
		out.Header[http.CanonicalHeaderKey(name)] = values
	}
	return out
}

// try makes one exchange, and tells the guest that sent it what came of that.
func (h *HTTP) try(ctx context.Context, req Request) (*Response, error) {
	try := guest.TryOf(ctx)
	if try == nil {
		return h.visit(ctx, req)
	}
	resp, err := h.exchange(ctx, req)
	passed, _ := errors.AsType[*LimitError](err)
	switch cause := CauseOf(err); {
	case err == nil:
		try.Answered(resp.Status, resp.Header)
	case cause == CauseDropped, cause == CauseTruncated:
		try.Lost()
	case passed != nil && passed.Limit == "RequestTimeout", cause == CauseDNS && !Transient(err):
		try.Unreached(errors.Unwrap(err))
	}
	return resp, err
}

// visit makes a request that is no scan's, as a guest of its own. Ctx has a deadline.
func (h *HTTP) visit(ctx context.Context, req Request) (resp *Response, err error) {
	deadline, _ := ctx.Deadline()
	left := time.Until(deadline) + time.Millisecond // so that ctx ends first, with its own cause, unless the machine is busy
	terms := guest.Terms{Time: left, TimePerTry: left, Over: context.DeadlineExceeded, Late: context.DeadlineExceeded, Bytes: math.MaxInt64}
	g := (*guest.Commons)(nil).Admit(ctx, terms)
	defer g.Close()
	if _, unsent := g.Send(weburl.Origin(req.URL), func() bool { return true }, func(try *guest.Try) { resp, err = h.try(try, req) }); unsent != nil {
		return nil, failure(ctx, req.URL, unsent)
	}
	return resp, err
}

// credentials are the header fields that one origin is sent.
type credentials struct {
	origin  string
	header  http.Header
	secrets []string
}

func newCredentials(origin string, header http.Header) (credentials, error) {
	c := credentials{origin: weburl.Origin(origin), header: http.Header{}}
	if len(header) > 0 && c.origin == "" {
		return c, fmt.Errorf("fetch: Header needs HeaderOrigin, such as https://example.com, not %q", secret.Redact(origin))
	}
	for name, values := range header {
		switch name = http.CanonicalHeaderKey(name); {
		case !wellFormed(name, values):
			return c, errors.New("fetch: the name or value of a header field is malformed")
		case slices.Contains([]string{"Host", "User-Agent", "Accept", "Accept-Encoding", "Content-Length", "Connection"}, name):
			return c, fmt.Errorf("fetch: the header field %s is the scan's own", name)
		}
		c.header[name] = append(c.header[name], values...)
		for _, value := range values {
			c.secrets = append(c.secrets, secret.InHeader(name, value)...)
		}
	}
	return c, nil
}

func wellFormed(name string, values []string) bool {
	return httpguts.ValidHeaderFieldName(name) && !slices.ContainsFunc(values, func(v string) bool { return !httpguts.ValidHeaderFieldValue(v) })
}

// conceal overwrites the secrets that an answer repeats, so that no report or
// recording can hold them. Every other byte keeps its place.
func (c credentials) conceal(resp *Response) {
	for _, value := range c.secrets {
		blank := strings.Repeat("x", len(value))
		if bytes.Contains(resp.Body, []byte(value)) { // ReplaceAll copies a body even if it finds nothing
			resp.Body = bytes.ReplaceAll(resp.Body, []byte(value), []byte(blank))
		}
		for _, fields := range resp.Header {
			for i := range fields {
				fields[i] = strings.ReplaceAll(fields[i], value, blank)
			}
		}
	}
}
