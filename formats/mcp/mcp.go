// Package mcp finds the Model Context Protocol servers that a site declares, and
// makes the read-only exchanges with them. It judges nothing.
//
// [Find] reads the cards at every path in use, and those that the site's AI
// catalogs list. On a site that has none it costs six requests, besides the home
// page and robots.txt, and the checks of a scan share them.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
)

// The media types by which a catalog's entry says what it is.
const (
	CardType    = "application/mcp-server-card+json"
	CatalogType = "application/ai-catalog+json"
)

// Paths returns the well-known paths that [Find] asks for.
func Paths() []string { return slices.Concat(catalogSearch.Paths, cardSearch.Paths) }

// A Listing is all that a site says of its MCP servers.
type Listing struct {
	// CardAttempts and CatalogAttempts tell of each place that was tried.
	CardAttempts, CatalogAttempts []wellknown.Attempt
	Cards                         []Card
	// Endpoints pools those of all the cards, one for each URL.
	Endpoints []Endpoint
	// Loops holds the url of each entry by which a catalog lists itself.
	Loops []tree.Node
	// Truncated is set when more is listed than was read.
	Truncated bool
}

// ErrEndpoint is the error of an attempt at a link that leads to a server's
// endpoint, and not to its card.
var ErrEndpoint = errors.New("it answers as an MCP endpoint does, not with a card")

// maxEntries is the most entries for cards and catalogs that are read.
const maxEntries = 50

// Find returns what the target declares. A local file is read as a card or a
// catalog. What could not be read is told in the attempts.
func Find(ctx context.Context, target *check.Target) *Listing {
	f := finder{target: target}
	search := cardSearch
	if !target.Local() {
		search.Links = func(ctx context.Context, target *check.Target) []wellknown.Link {
			f.readCatalogs(ctx, catalogSearch.Find(ctx, target), nil)
			return f.admit(&f.CardAttempts, f.listed...)
		}
		f.readCards(ctx, search.Find(ctx, target), true)
	} else if file := search.Find(ctx, target); isCatalog(file[0].Root) {
		f.readCatalogs(ctx, file, nil)
		f.readCards(ctx, search.Follow(ctx, target, f.admit(&f.CardAttempts, f.listed...)...), true)
	} else {
		f.readCards(ctx, file, false)
	}
	further := slices.DeleteFunc(f.further, func(l wellknown.Link) bool {
		return slices.ContainsFunc(slices.Concat(f.CardAttempts, f.CatalogAttempts), func(a wellknown.Attempt) bool { return a.URL == l.URL })
	})
	f.readCards(ctx, search.Follow(ctx, target, f.admit(&f.CardAttempts, further...)...), false)
	return &f.Listing
}

type finder struct {
	Listing
	target *check.Target
	// listed holds the catalogs' links to cards, and further those that cards lead to.
	listed, further []wellknown.Link
	entries         int
}

var cardSearch = wellknown.Search{
	Paths:   []string{"/.well-known/mcp/server-card.json", "/.well-known/mcp.json", "/.well-known/mcp/server.json", "/.well-known/mcp"},
	Partial: true, Is: isPlainlyCard, Foreign: "JSON that does not describe a server",
	IsForeign: func(_ string, root tree.Node) bool {
		return root.Kind() == tree.Object && root.Len() > 0 && !isCard(root)
	},
}

// link returns the link that a reference in doc makes. Its URL is empty if the reference is.
func link(doc *check.Document, ref string, at evidence.Location) wellknown.Link {
	ref = strings.TrimSpace(ref)
	if url, err := doc.Resolve(ref); err == nil && ref != "" {
		ref = url
	}
	return wellknown.Link{URL: ref, From: at}
}

// isPrivate reports whether url is a loopback or private address, and the target
// is not. Such a URL was meant for its author's machine, whatever this one allows.
func isPrivate(target *check.Target, url string) bool {
	return weburl.IsLocal(url) && !weburl.IsLocal(target.URL())
}

// admit returns the links that may be requested, and adds the rest to refused.
func (f *finder) admit(refused *[]wellknown.Attempt, links ...wellknown.Link) (admitted []wellknown.Link) {
	for _, l := range links {
		switch {
		case l.URL == "":
			*refused = append(*refused, wellknown.Attempt{Link: l, Err: &fetch.Error{URL: l.From.Resource, Cause: fetch.CauseBadRequest, Err: errors.New("the entry has neither url nor data")}})
		case isPrivate(f.target, l.URL):
			*refused = append(*refused, wellknown.Attempt{Link: l, Err: &fetch.Error{URL: l.URL, Cause: fetch.CauseBlocked, Err: errors.New("the address is not public")}})
		case !slices.ContainsFunc(admitted, func(other wellknown.Link) bool { return other.URL == l.URL }):
			admitted = append(admitted, l)
		}
	}
	f.Truncated = f.Truncated || len(admitted) > wellknown.MaxLinks
	return admitted
}

// readCards reads what the attempts found. Listed says that their links are a catalog's.
func (f *finder) readCards(ctx context.Context, attempts []wellknown.Attempt, listed bool) {
	for _, a := range attempts {
		switch a = f.negotiate(ctx, a); {
		case a.Found():
			f.readCard(ctx, a, a.Root, listed && a.Linked())
		case a.Linked() && (fetch.Rejected(a.Err) || a.Doc != nil && a.Doc.MediaType() == streamType):
			a.Foreign, a.Err = "", ErrEndpoint
			f.further = append(f.further, wellknown.Link{URL: strings.TrimSuffix(a.URL, "/") + "/server-card"})
		case a.Linked() && f.codeMayAnswer(ctx, a):
			a.Err = &fetch.Error{URL: a.URL, Cause: fetch.CauseDynamic, Err: errors.New("the folder has no such file, but code may answer")}
		}
		f.CardAttempts = append(f.CardAttempts, a)
	}
}

// negotiate asks by its media type for a linked card, where the answer to any was something else.
func (f *finder) negotiate(ctx context.Context, a wellknown.Attempt) wellknown.Attempt {
	answered := a.Doc != nil || errors.Is(a.Err, check.ErrAbsent) || fetch.Rejected(a.Err)
	if !a.Linked() || !answered || a.Found() && isPlainlyCard(a.Root) || !weburl.IsAbsolute(a.URL) {
		return a
	}
	search := cardSearch
	search.Accept = CardType
	if typed := search.Follow(ctx, f.target, a.Link)[0]; typed.Found() && isPlainlyCard(typed.Root) {
		typed.Path = a.Path
		return typed
	}
	return a
}

// codeMayAnswer reports whether a is missing from a folder, and is named like a route.
func (f *finder) codeMayAnswer(ctx context.Context, a wellknown.Attempt) bool {
	if a.Lookup() != evidence.LookupNotFound || path.Ext(a.URL) != "" || !weburl.IsAbsolute(a.URL) {
		return false
	}
	resp, err := f.target.Fetch(ctx, fetch.Request{URL: a.URL, Partial: true})
	return err == nil && resp.Static
}

// readCard reads the card at root, which may be inline in a's document.
func (f *finder) readCard(ctx context.Context, a wellknown.Attempt, root tree.Node, listed bool) {
	card := Card{Doc: a.Doc, Root: root, Listed: listed}
	card.read()
	own := a.Path != "" || !weburl.IsAbsolute(a.Doc.URL) || f.target.Owns(ctx, a.Doc.URL)
	for i := range card.Endpoints {
		e := &card.Endpoints[i]
		e.Own = own
		e.resolve(f.target, a.Doc)
		f.pool(*e)
	}
	f.Cards = append(f.Cards, card)
	for _, ref := range card.links {
		f.further = append(f.further, link(a.Doc, ref.Text(), ref.Locate()))
	}
}

// pool adds e to the endpoints, or adds what it knows to an earlier one of its URL.
func (f *finder) pool(e Endpoint) {
	i := slices.IndexFunc(f.Endpoints, func(earlier Endpoint) bool { return earlier.URL == e.URL })
	if i < 0 {
		f.Endpoints = append(f.Endpoints, e)
		return
	}
	kept := &f.Endpoints[i]
	if kept.Transport == TransportOther || kept.Transport == TransportSSE && e.Transport == TransportStreamableHTTP {
		*kept, e = e, *kept
	}
	kept.Own, kept.Keyed = kept.Own || e.Own, kept.Keyed || e.Keyed
}

// maxCatalogs is the most catalogs that are read.
const maxCatalogs = 8

var catalogSearch = wellknown.Search{
	Paths: []string{"/.well-known/ai-catalog.json", "/.well-known/ard.json"}, Links: catalogLinks, Partial: true, Is: isCatalog,
	Foreign: "JSON without a list of entries", IsForeign: func(_ string, root tree.Node) bool { return root.Exists() },
}

func isCatalog(root tree.Node) bool { return root.Get("entries").Kind() == tree.Array }

// catalogLinks returns those of the home page and robots.txt. Other checks speak
// of the faults of those two.
func catalogLinks(ctx context.Context, target *check.Target) []wellknown.Link {
	target.Prefetch(ctx, robots.Resource())
	links := page.Linked("ai-catalog", "ard")(ctx, target)
	if file, err := robots.Get(ctx, target); err == nil {
		for _, line := range file.Others {
			if line.Name == "agentmap" {
				links = append(links, link(file.Doc, line.Value, file.Doc.At(line.ValueOffset)))
			}
		}
	}
	return slices.DeleteFunc(links, func(l wellknown.Link) bool { return isPrivate(target, l.URL) })
}

// readCatalogs gathers the cards that the attempts list. Through holds the URLs
// of the catalogs that led to them.
func (f *finder) readCatalogs(ctx context.Context, attempts []wellknown.Attempt, through []string) {
	for _, a := range attempts {
		if a.Doc != nil && slices.ContainsFunc(f.CatalogAttempts, func(b wellknown.Attempt) bool { return b.Doc == a.Doc }) {
			continue
		}
		f.CatalogAttempts = append(f.CatalogAttempts, a)
		if a.Found() {
			f.readCatalog(ctx, a, a.Root, append(slices.Clip(through), a.URL, a.Doc.URL))
		}
	}
}

// readCatalog reads the catalog at root, which may be inline in a's document.
func (f *finder) readCatalog(ctx context.Context, a wellknown.Attempt, root tree.Node, through []string) {
	for _, entry := range root.Get("entries").Items() {
		kind, url, data := entryType(entry), entry.Get("url"), entry.Get("data")
		if kind == "" {
			continue
		}
		if f.entries++; f.entries > maxEntries {
			f.Truncated = true
			return
		}
		switch to := link(a.Doc, url.Text(), url.Locate()); {
		case kind == CardType && data.IsSet():
			f.readCard(ctx, a, data, true)
		case data.IsSet():
			f.readCatalog(ctx, a, data, through)
		case slices.Contains(through, to.URL):
			f.Loops = append(f.Loops, url)
		case kind == CardType:
			f.listed = append(f.listed, to)
		case len(f.CatalogAttempts) >= maxCatalogs:
			f.Truncated = true
		default:
			f.readCatalogs(ctx, catalogSearch.Follow(ctx, f.target, f.admit(&f.CatalogAttempts, to)...), through)
		}
	}
}

// entryType returns CardType or CatalogType, or "" for an entry of anything else.
func entryType(entry tree.Node) string {
	label, _, _ := strings.Cut(cmp.Or(entry.Get("type").Text(), entry.Get("mediaType").Text()), ";")
	switch strings.ToLower(strings.TrimSpace(label)) {
	case CardType, "application/mcp-server+json":
		return CardType
	case CatalogType:
		return CatalogType
	}
	return ""
}
