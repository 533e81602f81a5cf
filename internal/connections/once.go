package connections

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
)

// ErrLost says that a request's stream was reset, or its connection closed, before an answer.
var ErrLost = errors.New("the connection was dropped before an answer")

// maxAttempts is how often one request may ask for a connection. Over HTTP/2 it asks twice.
const maxAttempts = 3

// Once returns a context whose request is sent at most once, and a function that
// ends it. Left alone, net/http sends a lost request again by itself: over HTTP/2
// without end, and each time on a new connection.
func Once(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	var attempts atomic.Int32
	var sent atomic.Bool
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) {
			if attempts.Add(1) > maxAttempts || sent.Load() {
				cancel(ErrLost)
			}
		},
		GotConn: func(got httptrace.GotConnInfo) {
			if sent.Swap(true) {
				cancel(ErrLost)
			}
			// HTTP/1 writes a request before it looks at the context.
			if secure, ok := got.Conn.(*tls.Conn); ctx.Err() != nil && (!ok || secure.ConnectionState().NegotiatedProtocol != "h2") {
				got.Conn.Close()
			}
		},
	}), func() { cancel(nil) }
}

type aloneKey struct{}

// Alone returns a context whose request gets a new connection to itself. It is
// for the second try of a lost request, which must not be lost with another.
func Alone(ctx context.Context) context.Context { return context.WithValue(ctx, aloneKey{}, true) }

// single returns a clone of t that uses each connection for one request.
func single(t *http.Transport) *http.Transport {
	t = t.Clone()
	t.DisableKeepAlives, t.TLSNextProto, t.Protocols = true, nil, new(http.Protocols)
	t.Protocols.SetHTTP1(true)
	if t.TLSClientConfig != nil {
		t.TLSClientConfig.NextProtos = nil
	}
	return t
}
