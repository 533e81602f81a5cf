// Package connections gives each scan a pool of connections that ends with it.
//
// Connections to one site are of no use for the next, and an idle one holds a
// socket at both ends and two goroutines here.
package connections

import (
	"context"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"
)

type key struct{}

// A scope holds the transports that have been lent to it.
type scope struct {
	mu    sync.Mutex
	loans []loan
	first map[string]chan struct{} // by TLS host; closed once its first request has a connection or has failed
}

type loan struct {
	from      *Scoped
	transport *http.Transport
}

// Open returns a context whose requests share connections with no others, and a
// function that closes those connections.
func Open(ctx context.Context) (_ context.Context, closeAll func()) {
	s := new(scope)
	return context.WithValue(ctx, key{}, s), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, l := range s.loans {
			l.transport.CloseIdleConnections()
			l.from.spare.Put(l.transport)
		}
		s.loans = nil
	}
}

// Scoped sends a request through a clone of Transport that the request's context
// has to itself, or through Transport itself if the context has no scope.
type Scoped struct {
	Transport *http.Transport

	spare sync.Pool // of clones with no connections, which are costly to make
}

// RoundTrip implements http.RoundTripper.
func (t *Scoped) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Context().Value(aloneKey{}) != nil {
		return single(t.Transport).RoundTrip(req)
	}
	s, ok := req.Context().Value(key{}).(*scope)
	if !ok {
		return t.Transport.RoundTrip(req)
	}
	if req.URL.Scheme == "https" {
		connected, first := s.firstTo(req.URL.Host)
		if first {
			release := sync.OnceFunc(func() { close(connected) })
			defer release()
			trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { release() }}
			req = req.WithContext(httptrace.WithClientTrace(req.Context(), trace))
		} else {
			await(req.Context(), connected)
		}
	}
	return s.borrow(t).RoundTrip(req)
}

// patience returns how long a request waits for the first handshake with its host.
func patience(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(time.Second, time.Until(deadline)/15)
	}
	return time.Second
}

// await lets the first handshake finish, since it most often brings HTTP/2, and
// with it a connection that serves every request. Left alone, net/http makes one
// for each request that is waiting, and then drops all but one.
func await(ctx context.Context, connected <-chan struct{}) {
	select {
	case <-connected:
		return
	default:
	}
	select {
	case <-connected:
	case <-ctx.Done():
	case <-time.After(patience(ctx)):
	}
}

func (s *scope) firstTo(host string) (connected chan struct{}, first bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if connected = s.first[host]; connected != nil {
		return connected, false
	}
	if s.first == nil {
		s.first = map[string]chan struct{}{}
	}
	s.first[host] = make(chan struct{})
	return s.first[host], true
}

func (s *scope) borrow(from *Scoped) *http.Transport {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.loans {
		if l.from == from {
			return l.transport
		}
	}
	transport, ok := from.spare.Get().(*http.Transport)
	if !ok {
		transport = from.Transport.Clone()
	}
	s.loans = append(s.loans, loan{from, transport})
	return transport
}
