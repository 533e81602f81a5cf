package mcp

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

// An Endpoint is an address at which a card says that a server listens.
type Endpoint struct {
	// URL is resolved and spelt as by [weburl.Parse], unless the card's text cannot be.
	URL string
	// At is the address in the card.
	At tree.Node
	// Transport is what the card says, and TransportAt where.
	Transport   Transport
	TransportAt tree.Node
	// Obstacle says why the address is not to be requested. It is empty if it may be.
	Obstacle Obstacle
	// Own is set when a document on the scanned site names it. No other is sent a POST.
	Own bool
	// Keyed is set when the card asks for a header or key that a person supplies.
	Keyed bool
}

// An Obstacle is a reason, plain from the card, not to request an address.
type Obstacle string

// The obstacles.
const (
	ObstacleBadURL       Obstacle = "bad_url"       // not an http or https URL
	ObstacleBadTransport Obstacle = "bad_transport" // its transport is [TransportOther]
	ObstaclePrivate      Obstacle = "private"       // a loopback or private address, named by a site that has neither
	ObstacleTemplate     Obstacle = "template"      // it has {variables} that a person fills in
	ObstacleRelative     Obstacle = "relative"      // a path in a local file, so its host is unknown
)

// resolve makes e.URL absolute, and sets its obstacle.
func (e *Endpoint) resolve(target *check.Target, doc *check.Document) {
	text := e.URL
	resolved, err := doc.Resolve(text)
	switch {
	case e.Transport == TransportOther:
		e.Obstacle = ObstacleBadTransport
	case strings.ContainsAny(text, "{}"):
		e.Obstacle = ObstacleTemplate
	case err != nil || strings.ContainsAny(text, " <>") || lacksScheme(text):
		e.Obstacle = ObstacleBadURL
	case !weburl.IsAbsolute(resolved):
		e.Obstacle = ObstacleRelative
	default:
		if e.URL = resolved; isPrivate(target, resolved) {
			e.Obstacle = ObstaclePrivate
		}
	}
}

// lacksScheme reports whether a relative reference starts with a host's name.
func lacksScheme(ref string) bool {
	first, _, _ := strings.Cut(ref, "/")
	return strings.Contains(strings.Trim(first, "."), ".")
}

// knockBytes is enough of an answer to tell what gave it.
const knockBytes = 64 << 10

// Knock sends e a GET, which is all that a scan may without probing, and reads
// an event stream only as far as its first event. Checks share the request.
func (e Endpoint) Knock(ctx context.Context, target *check.Target) (Reply, error) {
	if e.Obstacle != "" {
		return Reply{}, e.refuse("its address is not one to request: " + string(e.Obstacle))
	}
	// Some servers answer a request for a stream with one that stays silent.
	accept := jsonType
	if e.Transport == TransportSSE {
		accept = streamType
	}
	resp, err := target.Fetch(ctx, fetch.Request{
		URL: e.URL, Accept: accept, MaxBytes: knockBytes, Partial: true,
		Enough: func(header http.Header, start []byte) bool {
			_, whole := firstEvent(start)
			return whole && mediaType(header) == streamType
		},
	})
	if err != nil {
		return Reply{}, err
	}
	return readReply(ctx, target, resp)
}

func (e Endpoint) refuse(reason string) error {
	return &fetch.Error{URL: e.URL, Cause: fetch.CauseBadRequest, Err: errors.New(reason)}
}
