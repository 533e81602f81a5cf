package mcp

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
	"github.com/agentready/agentready/internal/lazy"
)

func (r *run) validateCards(ctx context.Context, target *check.Target, out *check.Outcome) error {
	var cards Cards
	for _, card := range r.listing.Cards {
		about := func(name string) string {
			return prose.Name(cmp.Or(card.Root.Get(name).Text(), card.Root.Get("serverInfo").Get(name).Text()))
		}
		cards.Cards = append(cards.Cards, Card{
			URL: card.Doc.URL, Name: about("name"), Version: about("version"), Listed: card.Listed, Installable: card.Installable,
		})
		judgeForm(ctx, out, card)
	}
	out.Record(cards)
	usable := slices.IndexFunc(r.listing.Endpoints, isUsable)
	if usable < 0 {
		r.judgeLackOfEndpoint(ctx, target, out)
		out.Stop()
		return ctx.Err()
	}
	for _, e := range r.listing.Endpoints {
		switch {
		case !isUsable(e):
			reportUnusable(out, ruleBadAddress, e)
		case e.Obstacle == "" && !weburl.IsHTTPS(e.URL) && !weburl.IsLocal(e.URL):
			out.Report(ruleInsecure.WithFix("Serve it at https%s, and give that.", strings.TrimPrefix(e.URL, "http")), e.At,
				"%s is plain HTTP, which hosted clients refuse", e.URL)
		}
	}
	r.adviseCurrentForm(target, out, r.listing.Endpoints[usable])
	return ctx.Err()
}

// isUsable reports whether some client could make an address of e.
func isUsable(e mcp.Endpoint) bool {
	return e.Obstacle != mcp.ObstacleBadURL && e.Obstacle != mcp.ObstacleBadTransport
}

func reportUnusable(out *check.Outcome, rule check.Rule, e mcp.Endpoint) {
	switch name := e.TransportAt.Text(); {
	case e.Obstacle == mcp.ObstacleBadURL && !strings.ContainsAny(e.URL, ": <>"):
		out.Report(rule.WithFix("Write %q.", "https://"+e.URL), e.At, "%q has no scheme", e.URL)
	case e.Obstacle == mcp.ObstacleBadURL:
		out.Report(rule.WithFix("Give the server's whole https address."), e.At, "%q is not an http or https URL", e.URL)
	case prose.Fold(name) == "webmcp":
		out.Report(rule.WithFix("WebMCP tools live in the page and need no card. Remove this, or give a server whose type is %q.", mcp.TransportStreamableHTTP),
			e.TransportAt, "no MCP client has the transport %q", name)
	default:
		out.Report(rule.WithFix("Write %q if that is what the server speaks, or else remove the address.", mcp.TransportStreamableHTTP),
			e.TransportAt, "no MCP client has the transport %q", name)
	}
}

// judgeLackOfEndpoint gives the one finding for cards without a usable address.
func (r *run) judgeLackOfEndpoint(ctx context.Context, target *check.Target, out *check.Outcome) {
	cards := r.listing.Cards
	installable := slices.IndexFunc(cards, func(c mcp.Card) bool { return c.Installable })
	guess := guessEndpoint(target, cards[0])
	switch {
	case installable >= 0:
		out.Report(ruleLocalOnly, cards[installable].Root, "the card names a program to install, and no endpoint")
		out.Conclude("the server must be installed")
	case len(r.listing.Endpoints) > 0:
		reportUnusable(out, ruleNoEndpoint, r.listing.Endpoints[0])
	case guess != "" && knock(ctx, target, mcp.Endpoint{URL: guess}).answers():
		out.Report(ruleEndpointUnnamed.WithFix("Add %s.", remotes(mcp.Endpoint{URL: guess})), cards[0].Root, "the card names no endpoint, though a server answers at %s", guess)
	case slices.ContainsFunc(cards, func(c mcp.Card) bool { return c.Root.Get("$schema").Text() == cardSchema }):
		out.Report(ruleEndpointUnnamed, cards[0].Root, "the card has no remotes, so only a client that knows the address can connect")
	default:
		out.Report(ruleNoEndpoint, cards[0].Root, "the card names no endpoint and nothing to install")
	}
}

// guessEndpoint returns where a client might look for the server of a card that
// does not say, or "".
func guessEndpoint(target *check.Target, card mcp.Card) string {
	if target.Local() {
		return ""
	}
	if endpoint, reserved := strings.CutSuffix(card.Doc.URL, "/server-card"); reserved {
		return endpoint
	}
	return target.URL() + "/mcp"
}

// adviseCurrentForm notes, once for the site, what a client that follows only the
// extension would miss.
func (r *run) adviseCurrentForm(target *check.Target, out *check.Outcome, e mcp.Endpoint) {
	cards := r.listing.Cards
	if !slices.ContainsFunc(cards, func(c mcp.Card) bool { return c.Root.Get("remotes").Len() > 0 }) {
		out.Report(ruleOldShape.WithFix("Add %s at the top of the card; the rest can stay.", remotes(e)), e.At,
			"the endpoint is not in remotes, where the Server Card extension puts it")
	}
	if !target.Local() && !slices.ContainsFunc(cards, func(c mcp.Card) bool { return c.Listed }) {
		out.Report(ruleUnlisted.WithFix(`Add an entry with an identifier, "type": %q and "url": %q to /.well-known/ai-catalog.json.`, mcp.CardType, e.At.Resource()),
			e.At.Root(), "no AI catalog lists the card, so it is found only by clients that try this path")
	}
}

// remotes returns the member that would declare e.
func remotes(e mcp.Endpoint) string {
	return fmt.Sprintf(`"remotes": [{"type": %q, "url": %q}]`, cmp.Or(e.Transport, mcp.TransportStreamableHTTP), prose.Name(e.URL))
}

const cardSchema = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"

var registrySchema = lazy.Regexp(`^https://static\.modelcontextprotocol\.io/schemas/\d{4}-\d\d-\d\d/server\.schema\.json$`)

var cardShape = sync.OnceValue(func() shape.Shape {
	name := regexp.MustCompile(`^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$`)
	return shape.Object(
		shape.Required("name", shape.Matching(`a reversed domain, a slash and a name, such as "com.example/orders"`, name.MatchString)),
		shape.Required("version", shape.String().NonEmpty()),
		shape.Required("description", shape.Matching("a text of 1 to 100 characters", func(s string) bool {
			return s != "" && utf8.RuneCountInString(s) <= 100
		})),
		shape.Optional("remotes", shape.List(shape.Object(
			shape.Required("type", shape.String()),
			shape.Required("url", shape.Matching("an absolute URL", func(s string) bool { return !strings.HasPrefix(s, "/") })),
		))),
	).Raising(ruleCardForm)
})

// judgeForm holds a card to the extension if it means to follow it. The registry's
// server.json and the earlier drafts have rules of their own, which stop no client.
func judgeForm(ctx context.Context, out *check.Outcome, card mcp.Card) {
	root := card.Root
	schema := root.Get("$schema")
	mixed := root.Has("packages", "serverInfo", "transport")
	if schema.Text() != cardSchema && (mixed || !root.Get("remotes").Exists() || registrySchema().MatchString(schema.Text())) {
		return
	}
	switch rule := ruleCardForm.WithFix(`Write "$schema": %q.`, cardSchema); {
	case !schema.Exists():
		out.Report(rule, root, "the card has no $schema")
	case schema.Text() != cardSchema:
		out.Report(rule.WithEdit(schema, strconv.Quote(cardSchema)), schema, "$schema is %q, which is not the extension's", schema.Scalar())
	}
	_ = cardShape().Check(ctx, out, root) // the step returns the end of ctx
	for _, e := range card.Endpoints {
		if at := e.TransportAt; e.Transport != mcp.TransportOther && at.Text() != string(e.Transport) && strings.HasPrefix(at.Pointer(), root.Pointer()+"/remotes/") {
			out.Report(ruleCardForm.WithFix("Write %q.", e.Transport).WithEdit(at, strconv.Quote(string(e.Transport))), at, "the extension has no type %q", at.Text())
		}
	}
	if doc := card.Doc; weburl.IsAbsolute(doc.URL) && !doc.Static && doc.Header.Get("Access-Control-Allow-Origin") == "" {
		out.Report(ruleCardForm.WithFix("Send Access-Control-Allow-Origin: * with it."), doc, "the card is served without CORS, so a client in a browser may be unable to read it")
	}
}
