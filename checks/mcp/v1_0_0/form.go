package mcp

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
)

const cardSchema = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"

var registrySchema = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^https://static\.modelcontextprotocol\.io/schemas/\d{4}-\d\d-\d\d/server\.schema\.json$`)
})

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
	mixed := root.Get("packages").Exists() || root.Get("serverInfo").Exists() || root.Get("transport").Exists()
	if schema.Text() != cardSchema && (mixed || !root.Get("remotes").Exists() || registrySchema().MatchString(schema.Text())) {
		return
	}
	switch rule := ruleCardForm.WithFix(`Write "$schema": %q.`, cardSchema); {
	case !schema.Exists():
		out.Report(rule, root, "the card has no $schema")
	case schema.Text() != cardSchema:
		out.Report(rule.WithEdit(schema, strconv.Quote(cardSchema)), schema, "$schema is %q, which is not the extension's", schema.Scalar())
	}
	for defect := range cardShape().Defects(ctx, root) {
		defect.Report(out)
	}
	for _, e := range card.Endpoints {
		if at := e.TransportAt; e.Transport != mcp.TransportOther && at.Text() != string(e.Transport) && strings.HasPrefix(at.Pointer(), root.Pointer()+"/remotes/") {
			out.Report(ruleCardForm.WithFix("Write %q.", e.Transport).WithEdit(at, strconv.Quote(string(e.Transport))), at, "the extension has no type %q", at.Text())
		}
	}
	if doc := card.Doc; weburl.IsAbsolute(doc.URL) && !doc.Static && doc.Header.Get("Access-Control-Allow-Origin") == "" {
		out.Report(ruleCardForm.WithFix("Send Access-Control-Allow-Origin: * with it."), doc, "the card is served without CORS, so a client in a browser may be unable to read it")
	}
}
