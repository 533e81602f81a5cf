package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

// The revisions that a [Session] asks for.
const (
	// HandshakeRevision is the last that opens with initialize.
	HandshakeRevision = "2025-11-25"
	// StatelessRevision is the first that has no handshake and no session.
	StatelessRevision = "2026-07-28"
)

// A Session makes the read-only exchanges with one endpoint. It can send nothing
// else, and sends nothing unless the scan is probing and the endpoint is
// [Endpoint.Own]. It follows no redirect to another origin: that is the reply.
// Its replies together may be as large as one document.
// It is not safe for concurrent use.
type Session struct {
	target   *check.Target
	endpoint Endpoint
	// revision and id are what initialize gave.
	revision, id string
	calls        int
	received     int64 // bytes
}

// Session returns a session with e that has sent nothing yet. It speaks
// [StatelessRevision] until [Session.Initialize] succeeds.
func (e Endpoint) Session(target *check.Target) *Session {
	return &Session{target: target, endpoint: e}
}

// The members of each request's params. They are fixed, the client's version too, so that
// a recording can be replayed by any release.
const (
	client          = `{"name":"agentready","version":"1"}`
	handshakeParams = `"protocolVersion":"` + HandshakeRevision + `","capabilities":{},"clientInfo":` + client
	statelessParams = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + StatelessRevision +
		`","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":` + client + `}`
)

// Discover asks which revisions the server speaks. It opens nothing on the
// server, and checks share it if it is the first request of their sessions.
func (s *Session) Discover(ctx context.Context) (Reply, error) {
	return s.call(ctx, "server/discover")
}

// Initialize opens the handshake. Follow it with [Session.Initialized], and end
// with [Session.Close] whatever the reply.
func (s *Session) Initialize(ctx context.Context) (Reply, error) {
	reply, err := s.call(ctx, "initialize", handshakeParams)
	if err == nil {
		s.id = headerValue(reply.Header.Get("Mcp-Session-Id"))
		s.revision = headerValue(reply.Message.Get("result").Get("protocolVersion").Text())
	}
	return reply, err
}

// Initialized ends the handshake.
func (s *Session) Initialized(ctx context.Context) (Reply, error) {
	return s.post(ctx, s.header(), []byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
}

// Tools asks for one page of tools. The cursor of the first is nil; an empty one is a cursor like any other.
func (s *Session) Tools(ctx context.Context, cursor *string) (Reply, error) {
	if cursor == nil {
		return s.call(ctx, "tools/list")
	}
	quoted, _ := json.Marshal(cursor) // a string always encodes
	return s.call(ctx, "tools/list", `"cursor":`+string(quoted))
}

// Close ends the session on the server, if there is one. A server may refuse.
func (s *Session) Close(ctx context.Context) {
	if s.id != "" {
		_, _ = s.send(ctx, fetch.Request{Method: http.MethodDelete, Header: s.header()})
	}
	s.id = ""
}

// call sends a request whose params has the given members.
func (s *Session) call(ctx context.Context, method string, params ...string) (Reply, error) {
	header := s.header()
	if s.revision == "" && method != "initialize" {
		params = slices.Insert(params, 0, statelessParams)
		header.Set("Mcp-Protocol-Version", StatelessRevision)
		header.Set("Mcp-Method", method)
	}
	s.calls++
	const request = `{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`
	reply, err := s.post(ctx, header, fmt.Appendf(nil, request, s.calls, method, strings.Join(params, ",")))
	reply.ID = s.calls
	return reply, err
}

func (s *Session) header() http.Header {
	header := http.Header{}
	if s.id != "" {
		header.Set("Mcp-Session-Id", s.id)
	}
	if s.revision != "" {
		header.Set("Mcp-Protocol-Version", s.revision)
	}
	return header
}

func (s *Session) post(ctx context.Context, header http.Header, body []byte) (Reply, error) {
	limits := s.target.Limits()
	if end, ok := ctx.Deadline(); ok && s.id != "" { // leave time to end the session
		var cancel context.CancelFunc
		over := &fetch.LimitError{Limit: "ScanTimeout", Max: limits.ScanTimeout.String()}
		ctx, cancel = context.WithDeadlineCause(ctx, end.Add(-limits.ScanTimeout/10), over)
		defer cancel()
	}
	left := max(limits.DocumentBytes-s.received, 1)
	resp, err := s.send(ctx, fetch.Request{Method: http.MethodPost, Header: header, Body: body, MaxBytes: left, Enough: answered(ctx)})
	if err != nil {
		return Reply{}, err
	}
	size, label := int64(len(resp.Body)), mediaType(resp.Header)
	if s.received += size; resp.Partial && (label == jsonType || label == streamType && size >= left) {
		passed := &fetch.LimitError{Limit: "DocumentBytes", Max: prose.Bytes(limits.DocumentBytes) + " in one session"}
		return Reply{}, &fetch.Error{URL: resp.URL, Cause: fetch.CauseLimit, Err: passed}
	}
	return readReply(ctx, s.target, resp)
}

func (s *Session) send(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	if !s.endpoint.Own || s.endpoint.Obstacle != "" {
		return nil, s.endpoint.refuse("only an endpoint of the site's own may be sent a " + req.Method)
	}
	req.URL, req.Accept, req.Partial = s.endpoint.URL, jsonType+", "+streamType, true
	return s.target.Fetch(ctx, req)
}

// headerValue returns s if it can be sent back in a header, and otherwise "".
func headerValue(s string) string {
	if len(s) > 4<<10 || strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return ""
	}
	return s
}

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
			return mediaType(header) == streamType && firstEvent(start).data != nil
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
