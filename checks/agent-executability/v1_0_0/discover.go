package executability

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
)

// manifestPath is where advice puts a manifest. The matrix fixes no place.
const manifestPath = "/.well-known/uaix-agent-access.json"

const (
	maxHops   = 3
	maxLinked = 12

	fixedLimit = "fixed in this check"
)

// manifestGuesses returns the places where sites have been seen to publish one.
func manifestGuesses(ctx context.Context) []check.Resource {
	plausible := func(doc *check.Document) bool {
		root, _ := doc.JSON(ctx)
		return slices.ContainsFunc(slices.Collect(root.Names()), func(name string) bool {
			return containsAny(prose.Fold(name), "routes", "pages", "endpoints", "manifest", "inventory")
		})
	}
	var guesses []check.Resource
	for _, path := range [...]string{
		"/ai-manifest.json", "/agent-compatibility.json", manifestPath,
		"/.well-known/ai-agent.json", "/.well-known/ai-ready.json", "/.well-known/ai-ready-manifest.json",
		"/.well-known/ai-ready-route-inventory.json", "/.well-known/route-inventory.json",
	} {
		guesses = append(guesses, check.Resource{URL: path, Plausible: plausible})
	}
	return guesses
}

// readManifests reads those that are in place, and then those that have moved.
func (g *gatherer) readManifests(ctx context.Context) {
	var links []manifestLink
	var moved []check.Resource
	var refusal error
	take := func(doc *check.Document, err error) {
		if err == nil {
			links = append(links, g.takeManifest(ctx, doc)...)
		} else if err = g.noteUnread(err); g.isRefusal(ctx, err) {
			refusal = cmp.Or(refusal, err)
		} else {
			g.manifestUnread = cmp.Or(g.manifestUnread, err)
		}
	}
	for _, r := range manifestGuesses(ctx) {
		r.AllowRedirect = g.guard.inPlace(r.URL)
		if doc, err := g.target.Get(ctx, r); err != nil && fetch.CauseOf(err) == fetch.CauseRedirect {
			moved = append(moved, r)
		} else {
			take(doc, err)
		}
	}
	g.follow(ctx, links)

	links = nil
	guard := g.guard
	for _, r := range moved {
		r.AllowRedirect = guard.redirectsOf(r.URL)
		g.target.Prefetch(ctx, r)
	}
	for _, r := range moved {
		take(g.get(ctx, guard, r))
	}
	g.follow(ctx, links)

	// Once the site has shown where its manifest is, a refused guess hides nothing.
	if len(g.manifests) == 0 {
		g.manifestUnread = cmp.Or(g.manifestUnread, refusal)
	}
}

// follow reads linked manifests one at a time, as each may declare that the next
// is a route.
func (g *gatherer) follow(ctx context.Context, links []manifestLink) {
	for range maxHops {
		var next []manifestLink
		for _, link := range links {
			if link.openAPI {
				g.apiLinks = append(g.apiLinks, link.mention)
				continue
			}
			doc, err := g.getLinked(ctx, link.mention, func(url string) check.Resource { return check.Resource{URL: url} })
			g.manifestUnread = cmp.Or(g.manifestUnread, err)
			if doc != nil && looksLikeJSON(doc) {
				next = append(next, g.takeManifest(ctx, doc)...)
			}
		}
		links = next
	}
}

// getLinked reads a document that a manifest names. It returns neither a
// document nor an error for one that is absent, unsafe to request or already read.
func (g *gatherer) getLinked(ctx context.Context, link mention, resource func(url string) check.Resource) (*check.Document, error) {
	url, objection := g.admit(link.text)
	switch {
	case objection != "":
		g.unused = append(g.unused, mention{link.text + " was not read, as it " + objection, link.at})
		return nil, nil
	case g.asked[url]:
		return nil, nil
	case len(g.asked) == maxLinked:
		return nil, g.noteUnread(overLimit(url, fixedLimit, prose.Count(maxLinked, "linked document")))
	}
	g.asked[url] = true
	doc, err := g.get(ctx, g.guard, resource(url))
	if errors.Is(err, check.ErrAbsent) {
		g.unused = append(g.unused, mention{"the linked document is not there: " + err.Error(), link.at})
	}
	return doc, g.noteUnread(err)
}

// looksLikeJSON tells a broken manifest from a link to a file of another kind.
func looksLikeJSON(doc *check.Document) bool {
	return strings.HasSuffix(doc.URL, ".json") || strings.HasSuffix(doc.MediaType(), "json") ||
		bytes.HasPrefix(bytes.TrimSpace(doc.Text()), []byte("{"))
}

// takeManifest reads doc, unless it is a copy of one already read, and returns its links.
func (g *gatherer) takeManifest(ctx context.Context, doc *check.Document) []manifestLink {
	if slices.ContainsFunc(g.bodies, func(body []byte) bool { return bytes.Equal(body, doc.Body) }) {
		return nil
	}
	g.bodies = append(g.bodies, doc.Body)
	root, err := doc.JSON(ctx)
	if malformed, ok := errors.AsType[*tree.SyntaxError](err); ok {
		g.malformed = append(g.malformed, malformed)
		return nil
	} else if err != nil {
		g.manifestUnread = cmp.Or(g.manifestUnread, g.noteUnread(err))
		return nil
	}
	g.manifests = append(g.manifests, root)
	known := len(g.records)
	reader := manifestReader{declarations: &g.declarations, guidance: &g.guidance, site: g.site, fields: fieldsByKey()}
	reader.value(ctx, root, scope{})
	g.guard = g.guard.with(g.records[known:])
	if g.overflowed() && !g.guard.blind {
		g.guard.blind = true
		g.manifestUnread = cmp.Or(g.manifestUnread, g.noteUnread(overLimit(doc.URL, fixedLimit, prose.Count(maxEntries, "route"))))
	}
	return reader.links
}
