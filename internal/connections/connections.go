// Package connections gives each scan a pool of connections that ends with it.
//
// Connections to one site are of no use for the next, and an idle one holds a
// socket at both ends and two goroutines here.
package connections

import (
	"context"
	"net/http"
	"sync"
)

type key struct{}

// A scope holds the transports that have been lent to it.
type scope struct {
	mu    sync.Mutex
	loans []loan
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
	if s, ok := req.Context().Value(key{}).(*scope); ok {
		return s.borrow(t).RoundTrip(req)
	}
	return t.Transport.RoundTrip(req)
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
