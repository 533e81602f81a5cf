package apicatalog

import (
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/site"
)

// maxDescriptions is the most OpenAPI descriptions that are read whole. They are
// the ones that the openapi check reads too.
const maxDescriptions = 3

func (r *run) openLinks(ctx context.Context, target *check.Target, out *check.Outcome) error {
	promised, others := r.openable()
	if len(promised)+len(others) == 0 || target.Local() {
		out.NotApplicable()
		return nil
	}
	gate := site.NewGate(target)
	survey := gate.Open(ctx, slices.Values(others))
	for _, link := range promised {
		if refusal, _ := gate.Refuses(ctx, link.URL); refusal == "" {
			survey.Listed, survey.Links = survey.Listed+1, append(survey.Links, readDescription(ctx, target, gate, link, out))
		}
	}
	opened := Opened{ListedCount: survey.Listed, DeadCount: survey.Count(site.Dead), OpenedCount: survey.Opened()}
	opened.UnverifiedCount = survey.Count(site.Unverified, site.Walled)
	if out.Record(opened); opened.OpenedCount == opened.UnverifiedCount {
		out.NotApplicable()
	}
	for _, link := range survey.With(site.Dead) {
		out.Report(ruleDead.WithLink(link.URL), link.At, "the link leads nowhere: %v", link.Err)
	}
	for _, link := range survey.With(site.Unverified, site.Walled) {
		out.Report(ruleUnverifiedLink, link.At, "the link could not be verified: %v", link.Err)
	}
	return context.Cause(ctx)
}

// openable returns the first links that promise OpenAPI, and the other links to
// descriptions and manuals. An item is an API's endpoint, and is left alone.
func (r *run) openable() (promised, others []site.Link) {
	seen := map[string]bool{}
	for _, c := range r.catalogs {
		for _, link := range c.links {
			describes := link.Relation == apicatalog.RelDescription
			if !describes && link.Relation != apicatalog.RelDocumentation || seen[link.URL] || !weburl.IsAbsolute(link.URL) || c.leadsBack(link.URL) {
				continue
			}
			seen[link.URL] = true
			if listed := (site.Link{URL: link.URL, At: link.Href}); describes && len(promised) < maxDescriptions && apicatalog.PromisesOpenAPI(link.URL, link.Type) {
				promised = append(promised, listed)
			} else {
				others = append(others, listed)
			}
		}
	}
	return promised, others
}

// readDescription opens a link that promises OpenAPI, and reports anything else
// that it finds there. The faults of a description are the openapi check's.
func readDescription(ctx context.Context, target *check.Target, gate *site.Gate, link site.Link, out *check.Outcome) site.Link {
	isOpenAPI := func(doc *check.Document) bool {
		root, err := doc.Tree(ctx)
		if _, malformed := errors.AsType[*tree.SyntaxError](err); malformed {
			return apisearch.Resembles(doc.Text())
		}
		return err != nil || root.Get("openapi").IsSet() || root.Get("swagger").IsSet() || root.Get("paths").Exists()
	}
	doc, err := target.Get(ctx, check.Resource{
		URL: link.URL, Large: true, Plausible: isOpenAPI, AllowRedirect: func(url string) bool { return gate.Admits(ctx, url) },
	})
	switch {
	case err == nil && !isOpenAPI(doc):
		out.Report(ruleNotOpenAPI, link.At, "the link promises OpenAPI, but %s is something else", doc.URL)
	case check.LookupOf(err) == evidence.LookupWebPage:
		out.Report(ruleNotOpenAPI, link.At, "the link promises OpenAPI, but %v", err)
	case errors.Is(err, check.ErrAbsent):
		return site.Link{URL: link.URL, At: link.At, Verdict: site.Dead, Err: err}
	case err != nil:
		return site.Link{URL: link.URL, At: link.At, Verdict: site.Unverified, Err: err}
	}
	return site.Link{URL: link.URL, At: link.At, Verdict: site.Alive}
}
