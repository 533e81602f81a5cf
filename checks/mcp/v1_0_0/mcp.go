// Package mcp is the mcp check. It finds the site's Model Context Protocol cards, at every
// path in use and through AI catalogs, and asks whether a client could connect. The
// endpoint is taken from a card of any shape; departures from the Server Card extension are
// notes. It reads 8 catalogs and 5 linked cards, and tries 5 endpoints.
//
// Without probing it sends each endpoint one GET. A 404 or a web page only warns, since
// some frameworks answer so on a route for POST. A private address is never requested.
//
// A scan that probes opens the handshake of both eras, lists the tools, and ends the
// session. Its bodies are fixed, go only to an endpoint that the site itself names, and
// follow no redirect to another origin. No tool is called. The old SSE transport is known
// by its first event alone. A list of over 50 pages or 4 MiB gets no verdict.
//
// Tools are judged as the TypeScript clients do, which reject a whole list for one bad
// tool; the Go client is more lenient. What makes Claude Code drop a tool, or VS Code fail a
// request, warns. Only the first fault of a schema is reported.
package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/internal/xslices"
)

// ID is the check's id.
const ID = "mcp"

const (
	stepDiscover  = "discover-cards"
	stepCards     = "validate-cards"
	stepEndpoints = "reach-endpoints"
	stepTools     = "validate-tools"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.1.0", Title: "MCP server",
		Summary:  "The site's MCP cards name a server that answers, and whose tools real clients accept.",
		Spec:     "Model Context Protocol, revisions 2024-11-05 to 2026-07-28, and its Server Card extension, https://modelcontextprotocol.io",
		Category: "Actions", Maturity: "Emerging",
		Paths: mcp.Paths(), Files: []string{"server-card.json", "mcp.json", "ai-catalog.json", "ard.json"},
		// A file called server.json is known only by its content, as most are something else.
		Rules: rules, Recognize: mcp.Recognize,
	}, func() []check.Step {
		r := &run{}
		return []check.Step{
			{ID: stepDiscover, Title: "Find the server cards", Weight: 0.1, Run: r.discover},
			{ID: stepCards, Title: "Validate the cards", Weight: 0.2, Run: r.validateCards},
			{ID: stepEndpoints, Title: "Reach the endpoints", Weight: 0.4, Run: r.reachEndpoints},
			{ID: stepTools, Title: "Validate the tools", Weight: 0.3, Run: r.validateTools},
		}
	})
}

// A run is the state that the steps share.
type run struct {
	listing *mcp.Listing
	visits  []*visit
}

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	l := mcp.Find(ctx, target)
	r.listing = l
	out.Record(Discovery{Cards: wellknown.Results(l.CardAttempts), Catalogs: wellknown.Results(l.CatalogAttempts)})
	cardPromised, cardUnread := judgeCardAttempts(out, l.CardAttempts)
	catalogPromised, catalogUnread := judgeCatalogAttempts(out, l.CatalogAttempts)
	for _, url := range l.Loops {
		out.Report(ruleCatalogLoop, url, "the entry leads back to the catalog %s", url.Text())
	}
	if l.Truncated {
		out.Report(search.Unverified, nil, "the site lists more cards or catalogs than are read")
	}
	l.Cards = slices.DeleteFunc(l.Cards, func(card mcp.Card) bool {
		if card.Root.Kind() != tree.Object {
			out.Report(search.Malformed.WithFix("Write one object, between { and }."), card.Root, "the card is a JSON %s, not an object", card.Root.Kind())
			cardPromised = true
		}
		return card.Root.Kind() != tree.Object
	})
	switch promised, unread := cardPromised || catalogPromised || len(l.Loops) > 0, cmp.Or(cardUnread, catalogUnread); {
	case len(l.Cards) > 0:
		return nil
	case promised || unread != nil || !target.Local():
		return search.Miss(out, l.CardAttempts, promised, unread)
	}
	out.Conclude("the catalog lists no MCP server")
	out.NotApplicable()
	out.Stop()
	return nil
}

func judgeCardAttempts(out *check.Outcome, attempts []wellknown.Attempt) (promised bool, unread error) {
	isEndpoint := func(a wellknown.Attempt) bool { return errors.Is(a.Err, mcp.ErrEndpoint) }
	endpoints := xslices.Filter(attempts, isEndpoint)
	for _, a := range endpoints {
		rule := ruleEndpointListed.WithFix("Serve the card at %s/server-card, and list that.", strings.TrimSuffix(a.URL, "/"))
		out.Report(rule, a.From, "%s is listed as a card, but %v", a.URL, a.Err)
	}
	_, linked, unread := search.Report(out, slices.DeleteFunc(slices.Clone(attempts), isEndpoint))
	return len(endpoints) > 0 || linked, unread
}

// judgeCatalogAttempts gives only notes, as a catalog may list no server at all,
// unless one that does is malformed.
func judgeCatalogAttempts(out *check.Outcome, attempts []wellknown.Attempt) (promised bool, unread error) {
	for _, a := range attempts {
		notes := search
		notes.Subject, notes.BrokenLink, notes.Unreachable = "AI catalog", search.Unverified, search.Unverified
		if _, malformed := errors.AsType[*tree.SyntaxError](a.Err); malformed && bytes.Contains(a.Doc.Text(), []byte("mcp-server")) {
			promised = true
		} else {
			notes.Malformed = search.Unverified
		}
		_, _, err := notes.Report(out, []wellknown.Attempt{a})
		unread = cmp.Or(unread, err)
	}
	return promised, unread
}

// Discovery is the evidence of the step discover-cards.
type Discovery struct {
	// Cards and Catalogs tell of each place that was tried.
	Cards    []wellknown.Result `json:"cards"`
	Catalogs []wellknown.Result `json:"catalogs"`
}

// Kind returns "mcp/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Cards is the evidence of the step validate-cards.
type Cards struct {
	Cards []Card `json:"cards"`
}

// A Card is what one card says of its server.
type Card struct {
	URL     string `json:"url"`
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
	// Listed is set when a catalog lists it, and Installable when it names a
	// package or a command.
	Listed      bool `json:"listed"`
	Installable bool `json:"installable,omitempty"`
}

// Kind returns "mcp/cards".
func (Cards) Kind() string { return ID + "/cards" }

// Endpoints is the evidence of the step reach-endpoints.
type Endpoints struct {
	Endpoints []Endpoint `json:"endpoints"`
}

// An Endpoint is what came of trying one address.
type Endpoint struct {
	URL string `json:"url"`
	// Transport is the one that was seen, or else the one that the card gives.
	Transport mcp.Transport `json:"transport,omitempty"`
	State     State         `json:"state"`
	// Detail says what the state rests on.
	Detail string `json:"detail"`
	// Server and Revisions are what a probe was told.
	Server    string   `json:"server,omitempty"`
	Revisions []string `json:"revisions,omitempty"`
}

// A State is what is known of an endpoint.
type State string

// The states.
const (
	StateConnected  State = "connected"  // a probe completed a handshake
	StateLive       State = "live"       // it answers as an MCP server does
	StateSignIn     State = "sign_in"    // it asks for credentials or payment
	StateBroken     State = "broken"     // a server is there, but its handshake fails
	StateSuspect    State = "suspect"    // a GET finds nothing, or a web page
	StateDead       State = "dead"       // no MCP server is there
	StatePrivate    State = "private"    // its address is not public
	StateUnverified State = "unverified" // could not look
)

// Kind returns "mcp/endpoints".
func (Endpoints) Kind() string { return ID + "/endpoints" }

// Tables implements [evidence.Tabular].
func (e Endpoints) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Endpoints", Rows: "endpoints", Columns: []evidence.Column{
		{Heading: "Endpoint", Member: "url"},
		{Heading: "Transport", Member: "transport"},
		{Heading: "State", Member: "state", Marks: map[string]evidence.Mark{
			string(StateConnected): {Text: "connected", Status: evidence.StatusPass},
			string(StateLive):      {Text: "live", Status: evidence.StatusPass},
			string(StateSignIn):    {Text: "needs sign-in", Status: evidence.StatusPass},
			string(StateBroken):    {Text: "broken", Status: evidence.StatusFail},
			string(StateSuspect):   {Text: "suspect", Status: evidence.StatusWarn},
			string(StateDead):      {Text: "dead", Status: evidence.StatusFail},
			string(StatePrivate):   {Text: "private", Status: evidence.StatusWarn},
		}},
		{Heading: "Because", Member: "detail"},
		{Heading: "Revisions", Member: "revisions"},
	}}}
}

// maxTools is the most tools in evidence.
const maxTools = 200

// Tools is the evidence of the step validate-tools.
type Tools struct {
	// ToolCount counts the tools that were listed, and Tools holds the first 200.
	ToolCount int    `json:"tool_count"`
	Tools     []Tool `json:"tools,omitempty"`
}

// A Tool is one that a live server lists.
type Tool struct {
	Endpoint string `json:"endpoint"`
	Name     string `json:"name"`
	// Description is the start of the tool's own.
	Description string `json:"description,omitempty"`
	// Status is pass if all clients accept it, warn if some do, and otherwise fail.
	Status evidence.Status `json:"status"`
}

// Kind returns "mcp/tools".
func (Tools) Kind() string { return ID + "/tools" }

// Tables implements [evidence.Tabular].
func (t Tools) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Tools", Rows: "tools", Columns: []evidence.Column{
		{Heading: "Tool", Member: "name"},
		{Heading: "Clients", Member: "status", Marks: map[string]evidence.Mark{
			string(evidence.StatusPass): {Text: "accept it", Status: evidence.StatusPass},
			string(evidence.StatusWarn): {Text: "some refuse it", Status: evidence.StatusWarn},
			string(evidence.StatusFail): {Text: "reject it", Status: evidence.StatusFail},
		}},
		{Heading: "Description", Member: "description"},
	}}}
}
