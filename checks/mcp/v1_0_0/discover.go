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
)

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
	switch unread := cmp.Or(cardUnread, catalogUnread); {
	case len(l.Cards) > 0:
		return nil
	case cardPromised || catalogPromised || len(l.Loops) > 0:
		out.Incomplete(unread)
	case unread != nil:
		return unread
	case target.Local():
		out.Conclude("the catalog lists no MCP server")
	default:
		out.Absent()
		out.Report(search.Absent, evidence.Location{Resource: target.URL() + cardPath}, "no MCP server card is published or listed")
	}
	out.NotApplicable()
	out.Stop()
	return nil
}

func judgeCardAttempts(out *check.Outcome, attempts []wellknown.Attempt) (promised bool, unread error) {
	var usual []wellknown.Attempt
	for _, a := range attempts {
		if !errors.Is(a.Err, mcp.ErrEndpoint) {
			usual = append(usual, a)
			continue
		}
		promised = true
		card := strings.TrimSuffix(a.URL, "/") + "/server-card"
		out.Report(ruleEndpointListed.WithFix("Serve the card at %s, and list that.", card), a.From, "%s is listed as a card, but %v", a.URL, a.Err)
	}
	_, linked, unread := search.Report(out, usual)
	return promised || linked, unread
}

// judgeCatalogAttempts gives only notes, as a catalog may list no server at all,
// unless one that does is malformed.
func judgeCatalogAttempts(out *check.Outcome, attempts []wellknown.Attempt) (promised bool, unread error) {
	for _, a := range attempts {
		rules := search
		rules.Subject, rules.BrokenLink, rules.Unreachable = "AI catalog", search.Unverified, search.Unverified
		if _, malformed := errors.AsType[*tree.SyntaxError](a.Err); malformed && bytes.Contains(a.Doc.Text(), []byte("mcp-server")) {
			promised = true
		} else {
			rules.Malformed = search.Unverified
		}
		_, _, err := rules.Report(out, []wellknown.Attempt{a})
		unread = cmp.Or(unread, err)
	}
	return promised, unread
}
