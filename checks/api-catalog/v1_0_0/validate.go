package apicatalog

import (
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/formats/page"
)

func (r *run) validate(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	listed := &Contents{Links: []Link{}}
	out.Record(listed)
	for _, c := range r.catalogs {
		if !isLinkset(c.Root) {
			out.Report(ruleNoLinkset, c.Root.Get("linkset"), `the file has no "linkset" array, so no client reads it as a catalog`)
			continue
		}
		if c.judgeLinks(out) {
			judgeElements(ctx, c.Root.Get("linkset"), out)
		}
		for _, link := range c.links {
			listed.add(link)
		}
	}
	if listed.LinkCount == 0 {
		out.Stop()
	} else {
		out.Conclude("%s in an API catalog", prose.Count(listed.LinkCount, "link"))
	}
	return context.Cause(ctx)
}

// judgeLinks reports whether c lists anything but itself.
func (c *catalog) judgeLinks(out *check.Outcome) bool {
	var loops, relative, usable []apicatalog.Link
	for _, link := range c.links {
		if _, err := c.Doc.Resolve(link.Href.Text()); err != nil && link.Relation != apicatalog.RelItem { // an API may be at wss: or grpc:
			out.Report(ruleElement.WithFix("Give an https URL."), link.Href, "%q cannot be requested: %v", link.Href.Text(), err)
		} else if c.leadsBack(link.URL) {
			loops = append(loops, link)
		} else if usable = append(usable, link); err == nil && !weburl.IsAbsolute(link.Href.Text()) {
			relative = append(relative, link)
		}
	}
	switch {
	case len(usable) == 0 && len(loops) > 0:
		out.Report(ruleNoLinks, loops[0].Href, "the catalog lists no API: its link only leads back to itself")
	case len(usable) == 0:
		at, fix := findMisplacedLink(c.Root.Get("linkset"))
		out.Report(ruleNoLinks.WithFix("%s", fix), at, "a client finds no link to an API: none stands under item, api-catalog or a service relation")
	case len(loops) > 0:
		out.Report(ruleLoop, loops[0].Href, "the link leads back to the catalog itself")
	}
	if len(relative) > 0 {
		out.Report(ruleRelative, relative[0].Href, "the catalog has %s, starting with %q", prose.Count(len(relative), "relative URL"), relative[0].Href.Text())
	}
	return len(usable) > 0
}

// findMisplacedLink returns the first link that is written in another shape, and
// how to write it; or else the linkset and a general fix.
func findMisplacedLink(linkset tree.Node) (at tree.Node, fix string) {
	for n := range linkset.Walk() {
		if rel, href := n.Get("rel").Text(), n.Get("href").Text(); rel != "" && href != "" {
			return n, rewrite(rel, href)
		}
		if url := cmp.Or(n.Text(), n.Index(0).Text()); url != "" && lists(n.Key().Text()) {
			return n, rewrite(n.Key().Text(), url)
		}
	}
	return linkset, ruleNoLinks.Fix
}

func rewrite(relation, href string) string {
	return fmt.Sprintf(`Write it beside "anchor" as %q: [{"href": %q}].`, prose.Name(relation), prose.Name(href))
}

// judgeElements holds each element to the JSON of RFC 9264.
func judgeElements(ctx context.Context, linkset tree.Node, out *check.Outcome) {
	var names prose.Speller
	for _, element := range linkset.Items() {
		switch href := element.Get("href"); {
		case ctx.Err() != nil:
			return
		case element.Kind() != tree.Object:
			out.Report(ruleElement, element, "an element of the linkset is not an object")
		case href.Kind() == tree.String:
			fix := rewrite(cmp.Or(element.Get("rel").Text(), apicatalog.RelItem), href.Text())
			out.Report(ruleElement.WithFix("%s", fix), element, "the element is written as a link with an href of its own, which clients pass over")
		default:
			for name, value := range element.Members() {
				judgeMember(name, value, &names, out)
			}
		}
	}
}

func judgeMember(name string, value tree.Node, names *prose.Speller, out *check.Outcome) {
	known := []string{apicatalog.RelItem, apicatalog.RelCatalog, apicatalog.RelDescription, apicatalog.RelDocumentation, apicatalog.RelMetadata, "status"}
	isKnown := slices.Contains(known, strings.ToLower(name))
	switch {
	case name == "anchor":
		if value.Kind() != tree.String {
			out.Report(ruleElement.WithFix("Give the API's URL as a string."), value, "the anchor is not a string")
		}
	case !isKnown && value.Kind() < tree.Array && !strings.Contains(name, ":"):
		out.Report(ruleRelation.WithFix(`Remove it. A link may have a "title" beside its "href".`), value.Key(), "%q is no relation, and an element has no other members but its anchor", name)
	case name == apicatalog.RelCatalog && weburl.IsAbsolute(value.Text()):
		out.Report(ruleAsPrinted.WithFix("%s", rewrite(name, value.Text())), value, "%s is a string, as in the RFC's example, and not a link", name)
	case value.Kind() != tree.Array:
		fix := rewrite(name, cmp.Or(value.Text(), value.Get("href").Text(), "https://…"))
		out.Report(ruleElement.WithFix("%s", fix), value, "%s is not an array of links", name)
	case value.Index(0).Get("rel").Exists() && (name == "links" || name == "link"):
		fix := rewrite(value.Index(0).Get("rel").Text(), value.Index(0).Get("href").Text())
		out.Report(ruleElement.WithFix("%s", fix), value.Key(), "clients pass over the links in %q, as a relation must be the name of its array", name)
	default:
		if meant, ok := names.Find(name, slices.Values(known)); ok && !isKnown && !strings.Contains(name, ":") {
			out.Report(ruleRelation.WithFix("Did you mean %q?", meant), value.Key(), "no client of catalogs knows the relation %q", name)
		}
		for _, target := range value.Items() {
			if strings.TrimSpace(target.Get("href").Text()) == "" {
				out.Report(ruleElement.WithFix(`Write it as {"href": %q}.`, cmp.Or(target.Text(), target.Get("url").Text(), "https://…")), target, "a link under %s has no href", name)
				return
			}
		}
	}
}

const profile = "https://www.rfc-editor.org/info/rfc9727"

func (r *run) checkHeaders(ctx context.Context, target *check.Target, out *check.Outcome) error {
	first := r.catalogs[0]
	if target.Local() || first.Doc.Static {
		if !target.Local() && first.Doc.MediaType() != apicatalog.MediaType {
			out.Report(ruleHostDecides, first.Doc, "the file has no extension, so a host serves it as %s only if it is told to", apicatalog.MediaType)
		}
		out.NotApplicable()
		return nil
	}
	for _, c := range r.catalogs {
		_, params, _ := mime.ParseMediaType(c.Doc.Header.Get("Content-Type")) // a bad label has no profile
		if served := c.Doc.MediaType(); served != apicatalog.MediaType {
			out.Report(ruleMediaType, c.Doc, "the catalog is served as %q, not as %s", served, apicatalog.MediaType)
		} else if !slices.Contains(strings.Fields(params["profile"]), profile) {
			out.Report(ruleProfile, c.Doc, "the media type does not say that the linkset is a catalog of APIs")
		}
	}
	if first.Path == "" {
		return nil
	}
	head, err := target.Fetch(ctx, fetch.Request{URL: first.URL, Method: http.MethodHead, Accept: apicatalog.Resource(first.URL).Accept})
	refused := err != nil || head.Status == http.StatusTooManyRequests || head.Status >= http.StatusInternalServerError
	if !refused && !slices.ContainsFunc(page.HeaderLinks(head.Header), func(l page.Link) bool { return l.Has(apicatalog.RelCatalog) }) {
		out.Report(ruleHeadLink, first.Doc, "the answer to HEAD has no Link header with the relation api-catalog")
	}
	return nil
}
