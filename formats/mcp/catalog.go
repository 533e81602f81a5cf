package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
)

// maxCatalogs is the most catalogs that are read.
const maxCatalogs = 8

func catalogSearch() wellknown.Search {
	return wellknown.Search{
		Paths: catalogPaths(), Links: catalogLinks, Partial: true, Is: isCatalog,
		Foreign: func(_ string, root tree.Node) string {
			if root.Exists() {
				return "JSON without a list of entries"
			}
			return ""
		},
	}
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
			f.readCatalogs(ctx, catalogSearch().Follow(ctx, f.target, f.admit(&f.CatalogAttempts, to)...), through)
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
