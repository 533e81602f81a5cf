package fetch

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
)

// Handler returns a [Fetcher] that has h answer every URL. It speaks HTTP to h in
// memory, so it opens no socket and looks up no name.
func Handler(h http.Handler) Fetcher {
	dial := func(state *tls.ConnectionState) func(context.Context, string, string) (net.Conn, error) {
		server := &http.Server{ReadHeaderTimeout: defaultTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.TLS, r.RemoteAddr = state, "192.0.2.1:1234" // as in package httptest
			h.ServeHTTP(w, r)
		})}
		return func(context.Context, string, string) (net.Conn, error) {
			ours, theirs := net.Pipe()
			_ = server.Serve(&oneConnection{theirs}) // it returns once that is being served
			return ours, nil
		}
	}
	transport := &http.Transport{
		DialContext: dial(nil), DialTLSContext: dial(&tls.ConnectionState{HandshakeComplete: true}), DisableKeepAlives: true,
	}
	f, _ := NewHTTP(HTTPOptions{Client: &http.Client{Transport: transport}, AllowPrivate: true}) // these options are sound
	return f
}

// A oneConnection is a listener that accepts once.
type oneConnection struct{ conn net.Conn }

func (l *oneConnection) Accept() (conn net.Conn, err error) {
	if conn, l.conn = l.conn, nil; conn == nil {
		err = net.ErrClosed
	}
	return conn, err
}

func (*oneConnection) Close() error   { return nil }
func (*oneConnection) Addr() net.Addr { return new(net.TCPAddr) }
