package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
)

// maxLinks is the most links and entries that are followed.
const maxLinks = 16

// Find returns what the target declares. A local file is read as a card or a
// catalog. What could not be read is told in [Listing.Sources].
func Find(ctx context.Context, target *check.Target) *Listing {
	f := finder{target: target, read: map[string]bool{}}
	if target.Local() {
		f.open(ctx, Source{URL: target.URL()}, trail{own: true})
		return &f.Listing
	}
	for _, path := range Paths() {
		target.Prefetch(ctx, resource(ctx, path))
	}
	target.Prefetch(ctx, robots.Resource())
	f.linkedCatalogs(ctx)
	for _, path := range Paths() {
		f.open(ctx, Source{URL: target.URL() + path, Catalog: slices.Contains(catalogPaths(), path)}, trail{own: true})
	}
	return &f.Listing
}

type finder struct {
	Listing
	target *check.Target
	// read holds the URLs that need no second look.
	read  map[string]bool
	links int
}

// A trail is the way by which a document was reached.
type trail struct {
	// through holds the URLs of the documents that led to it.
	through []string
	own     bool
	listed  bool
}

// linkedCatalogs reads those that the home page and robots.txt name. Other checks
// speak of the faults of those two.
func (f *finder) linkedCatalogs(ctx context.Context) {
	if home, err := f.target.Get(ctx, check.Resource{URL: f.target.Home(), HTML: true, Partial: true}); err == nil {
		refs, _ := page.Related(ctx, home, "ai-catalog", "ard") // the requests that follow report an ended ctx
		for _, ref := range refs {
			f.follow(ctx, home, ref.URL, Source{Link: ref.At, Catalog: true}, trail{own: true})
		}
	}
	if file, err := robots.Get(ctx, f.target); err == nil {
		for _, line := range file.Others {
			if line.Name == "agentmap" {
				f.follow(ctx, file.Doc, line.Value, Source{Link: file.Doc.At(line.ValueOffset), Catalog: true}, trail{own: true})
			}
		}
	}
}

// spend reports whether one more link may be followed.
func (f *finder) spend() bool {
	f.links++
	f.Truncated = f.links > maxLinks
	return !f.Truncated
}

// follow reads the document that a reference in from names.
func (f *finder) follow(ctx context.Context, from *check.Document, ref string, s Source, t trail) {
	ref = strings.TrimSpace(ref)
	url, err := from.Resolve(ref)
	s.URL = url
	switch {
	case !f.spend():
		return
	case err != nil || ref == "":
		s.URL, s.Result = ref, BadLink
	case slices.Contains(t.through, url):
		s.Result = Loop
	case weburl.IsLocal(url) && !weburl.IsLocal(f.target.URL()):
		s.Result, s.Err = Unreadable, &fetch.Error{URL: url, Cause: fetch.CauseBlocked, Err: errors.New("the address is not public")}
	default:
		t.own = t.own && weburl.Site(url) == weburl.Site(from.URL) || weburl.Site(url) == weburl.Site(f.target.URL())
		f.open(ctx, s, t)
		return
	}
	f.Sources = append(f.Sources, s)
}

// open reads one document, and whatever it leads to.
func (f *finder) open(ctx context.Context, s Source, t trail) {
	if f.read[s.URL] {
		return
	}
	f.get(ctx, &s)
	// A path that was only guessed at is tried again if a link promises it.
	f.read[s.URL] = s.Doc != nil || s.Link != nil
	if s.Doc != nil && s.Doc.URL != s.URL {
		if slices.Contains(t.through, s.Doc.URL) {
			s.Result = Loop
		} else if f.read[s.Doc.URL] {
			return
		}
		f.read[s.Doc.URL] = true
		t.own = t.own && (s.Link == nil || weburl.Site(s.Doc.URL) == weburl.Site(s.URL))
	}
	f.take(ctx, s, t)
	if s.Result == Server && s.Link != nil && !strings.HasSuffix(s.URL, "/server-card") {
		f.open(ctx, Source{URL: strings.TrimSuffix(s.URL, "/") + "/server-card"}, t)
	}
}

// take records s, and reads its value by what it holds, not by what it was said to be.
func (f *finder) take(ctx context.Context, s Source, t trail) {
	switch {
	case s.Result != "":
	case s.Root.Kind() != tree.Object:
		s.Result = Malformed
	case s.Root.Get("entries").Kind() == tree.Array:
		s.Result, s.Catalog = Found, true
	case isCard(s.Root) && (!s.Catalog || isPlainlyCard(s.Root)):
		s.Result, s.Catalog = Found, false
	default:
		s.Result = Foreign
	}
	f.Sources = append(f.Sources, s)
	if s.Result != Found {
		return
	}
	t.through = append(slices.Clip(t.through), s.URL, s.Doc.URL)
	if s.Catalog {
		f.catalog(ctx, s, t)
	} else {
		f.card(ctx, s, t)
	}
}

func (f *finder) catalog(ctx context.Context, s Source, t trail) {
	t.listed = true
	for _, entry := range s.Root.Get("entries").Items() {
		kind := entryType(entry)
		url, data := entry.Get("url"), entry.Get("data")
		switch next := (Source{Link: url, Catalog: kind == CatalogType}); {
		case f.Truncated:
			return
		case kind == "":
		case !data.IsSet():
			f.follow(ctx, s.Doc, url.Text(), next, t)
		case f.spend():
			next.URL, next.Link, next.Doc, next.Root = s.URL, data, s.Doc, data
			f.take(ctx, next, t)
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

func (f *finder) card(ctx context.Context, s Source, t trail) {
	card := Card{Doc: s.Doc, Root: s.Root, Listed: t.listed}
	r := cardReader{card: &card}
	r.read()
	for i := range card.Endpoints {
		e := &card.Endpoints[i]
		e.Own = t.own
		e.resolve(f.target, s.Doc)
		f.pool(*e)
	}
	f.Cards = append(f.Cards, card)
	for _, link := range r.links {
		if url, _ := s.Doc.Resolve(link.Text()); !slices.Contains(t.through, url) { // cards may name each other
			f.follow(ctx, s.Doc, link.Text(), Source{Link: link}, t)
		}
	}
}

// pool adds e to the endpoints, or adds what it knows to an earlier one of its URL.
func (f *finder) pool(e Endpoint) {
	i := slices.IndexFunc(f.Endpoints, func(earlier Endpoint) bool { return earlier.URL == e.URL })
	if i < 0 {
		f.Endpoints = append(f.Endpoints, e)
		return
	}
	earlier := f.Endpoints[i]
	if earlier.Transport == Other || earlier.Transport == SSE && e.Transport == StreamableHTTP {
		earlier, e = e, earlier
	}
	earlier.Own, earlier.Keyed = earlier.Own || e.Own, earlier.Keyed || e.Keyed
	f.Endpoints[i] = earlier
}
