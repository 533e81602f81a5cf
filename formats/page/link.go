package page

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/xslices"
)

// A Link is an element with an href, or one link of a Link header.
type Link struct {
	// Href is as written; see [Page.Resolve].
	Href, Rel, Type string
	// Text is what an a element says.
	Text string
	// Acts is set if following it may change something: it has rel="nofollow", or names a method.
	Acts bool
	// Anchor is set if a header's link is about another resource than the one served.
	Anchor string
	// Offset is 0 in a header.
	Offset int
}

// Has reports whether relation is among those of l.
func (l Link) Has(relation string) bool {
	return l.Rel != "" && slices.ContainsFunc(strings.Fields(l.Rel), func(r string) bool { return strings.EqualFold(r, relation) })
}

// A Reference is a link that has been resolved and placed.
type Reference struct {
	// URL is absolute, or else as written if it is no http or https URL.
	URL string
	// Type is the media type that the link promises, as written.
	Type string
	// At has no line if the link is in a header.
	At evidence.Location
}

// Related returns the links of doc that have one of the relations: those of its
// Link headers and then, if it is a web page, its link elements. It leaves out a
// header's link that is about another site. It fails only when ctx ends.
func Related(ctx context.Context, doc *check.Document, relations ...string) ([]Reference, error) {
	var found []Reference
	for _, link := range HeaderLinks(doc.Header) {
		if slices.ContainsFunc(relations, link.Has) && link.isAboutSiteOf(doc.URL) {
			url, _ := weburl.Join(doc.URL, link.Href)
			found = append(found, Reference{cmp.Or(url, link.Href), link.Type, doc.Locate()})
		}
	}
	if !Is(doc) {
		return found, nil
	}
	p, err := Read(ctx, doc)
	if err != nil {
		return nil, err
	}
	for _, link := range p.Links {
		if slices.ContainsFunc(relations, link.Has) {
			url, _ := p.Resolve(link.Href)
			found = append(found, Reference{cmp.Or(url, link.Href), link.Type, doc.At(link.Offset)})
		}
	}
	return found, nil
}

// Linked returns a function for [wellknown.Search.Links] that gives what the home
// page is [Related] to. A home page that cannot be read has no links.
func Linked(relations ...string) func(context.Context, *check.Target) []wellknown.Link {
	return func(ctx context.Context, target *check.Target) (links []wellknown.Link) {
		home, err := target.Get(ctx, Resource(target.Home()))
		if err != nil {
			return nil
		}
		related, _ := Related(ctx, home, relations...) // the search meets the end of ctx itself
		return xslices.Map(related, func(r Reference) wellknown.Link { return wellknown.Link{URL: r.URL, From: r.At} })
	}
}

func (l Link) isAboutSiteOf(url string) bool {
	subject, err := weburl.Join(url, l.Anchor)
	return l.Anchor == "" || err == nil && weburl.Site(subject) == weburl.Site(url)
}

// HeaderLinks returns the links of every Link field in header. It follows the
// algorithm of RFC 8288, appendix B, but goes on after a link that is malformed.
func HeaderLinks(header http.Header) []Link {
	var links []Link
	for _, value := range header.Values("Link") {
		for {
			_, rest, opened := strings.Cut(value, "<")
			target, rest, closed := strings.Cut(rest, ">")
			if !opened || !closed {
				break
			}
			var params map[string]string
			params, value = cutParameters(rest)
			links = keep(links, Link{Href: strings.TrimSpace(target), Rel: params["rel"], Type: params["type"], Anchor: params["anchor"]})
		}
	}
	return links
}

// cutParameters gives names in lower case. Of a repeated one the first counts.
func cutParameters(s string) (params map[string]string, rest string) {
	params = map[string]string{}
	for {
		var more bool
		if s, more = strings.CutPrefix(strings.TrimLeft(s, " \t"), ";"); !more {
			return params, s
		}
		var name, value string
		name, value, s = cutParameter(s)
		if _, repeated := params[name]; !repeated {
			params[name] = value
		}
	}
}

func cutParameter(s string) (name, value, rest string) {
	name, rest = cutBefore(s, "=;,")
	name = strings.ToLower(strings.TrimSpace(name))
	rest, ok := strings.CutPrefix(rest, "=")
	if !ok {
		return name, "", rest
	}
	rest, quoted := strings.CutPrefix(strings.TrimLeft(rest, " \t"), `"`)
	if !quoted {
		value, rest = cutBefore(rest, ";,")
		return name, strings.TrimSpace(value), rest
	}
	var b strings.Builder
	for i := 0; i < len(rest); i++ {
		if rest[i] == '"' {
			return name, b.String(), rest[i+1:]
		}
		if rest[i] == '\\' && i+1 < len(rest) {
			i++
		}
		b.WriteByte(rest[i])
	}
	return name, b.String(), ""
}

func cutBefore(s, stops string) (before, rest string) {
	if i := strings.IndexAny(s, stops); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}
