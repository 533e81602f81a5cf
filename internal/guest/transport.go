package guest

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"time"
)

// A Transport sends each guest's requests through a clone of Base that ends with
// the guest. Connections to one site are of no use for the next, and an idle one
// holds a socket at both ends and two goroutines here.
type Transport struct {
	Base *http.Transport

	spare sync.Pool // of clones with no connections, which are costly to make
}

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	try := TryOf(req.Context())
	switch {
	case try != nil && try.lost:
		return t.single().RoundTrip(req)
	case try == nil || !try.guest.terms.OwnConnections:
		return t.Base.RoundTrip(req)
	}
	unlock := try.guest.lock()
	transport, first := t.lend(try.guest), try.connected == nil
	if first {
		try.connected = make(chan struct{})
	}
	unlock()
	// The first handshake goes alone, since it most often brings HTTP/2, and with it a
	// connection that serves every request. Left alone, net/http makes one for each.
	if first {
		release := sync.OnceFunc(func() { close(try.connected) })
		defer release()
		req = req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { release() }}))
	} else if req.URL.Scheme == "https" {
		select {
		case <-try.connected:
		case <-req.Context().Done():
		case <-time.After(min(time.Second, try.guest.terms.TimePerTry/15)):
		}
	}
	return transport.RoundTrip(req)
}

func (t *Transport) lend(g *Guest) *http.Transport {
	if g.lent[t] == nil {
		if g.lent[t], _ = t.spare.Get().(*http.Transport); g.lent[t] == nil {
			g.lent[t] = t.Base.Clone()
		}
	}
	return g.lent[t]
}

// single returns a transport that uses each connection for one request.
func (t *Transport) single() *http.Transport {
	clone := t.Base.Clone()
	clone.DisableKeepAlives, clone.TLSNextProto, clone.Protocols = true, nil, new(http.Protocols)
	clone.Protocols.SetHTTP1(true)
	if clone.TLSClientConfig != nil {
		clone.TLSClientConfig.NextProtos = nil
	}
	return clone
}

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
				_ = got.Conn.Close()
			}
		},
	}), func() { cancel(nil) }
}
