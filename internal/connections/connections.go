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

// A scope holds a clone of each transport that has been used in it.
type scope struct {
	mu     sync.Mutex
	clones [][2]*http.Transport
}

// Open returns a context whose requests share connections with no others, and a
// function that closes those connections.
func Open(ctx context.Context) (_ context.Context, closeAll func()) {
	s := new(scope)
	return context.WithValue(ctx, key{}, s), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, pair := range s.clones {
			pair[1].CloseIdleConnections()
		}
	}
}

// Scoped sends a request through the clone of Transport that belongs to the
// request's context, or through Transport itself if there is none.
type Scoped struct{ Transport *http.Transport }

// RoundTrip implements http.RoundTripper.
func (t Scoped) RoundTrip(req *http.Request) (*http.Response, error) {
	if s, ok := req.Context().Value(key{}).(*scope); ok {
		return s.clone(t.Transport).RoundTrip(req)
	}
	return t.Transport.RoundTrip(req)
}

func (s *scope) clone(original *http.Transport) *http.Transport {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, pair := range s.clones {
		if pair[0] == original {
			return pair[1]
		}
	}
	s.clones = append(s.clones, [2]*http.Transport{original, original.Clone()})
	return s.clones[len(s.clones)-1][1]
}
