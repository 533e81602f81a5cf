package openapi

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	search := apisearch.Find(ctx, target, apisearch.Options{Paths: r.paths})
	out.Record(Discovery{search.Linked, candidates(search.Descriptions), candidates(search.Catalogs)})
	r.found = search.Found()
	unusable := judgeDocuments(search, out)
	misled := judgeLinks(search, out)
	if len(r.found) > 0 {
		remarkOnSearch(search, out)
		return nil
	}

	out.Stop()
	otherFormat := slices.IndexFunc(search.Descriptions, func(a apisearch.Attempt) bool { return a.Doc != nil })
	switch {
	case unusable:
	case search.Err() != nil:
		return search.Err()
	case misled:
	case otherFormat >= 0:
		a := search.Descriptions[otherFormat]
		out.Report(ruleAbsent, a.From, "the site describes its API at %s, but not in OpenAPI", a.URL)
	case len(search.Signs) > 0:
		out.Report(ruleAbsent, search.Signs[0].From, "the site points to an API at %s, but to no OpenAPI description of it", search.Signs[0].URL)
	default:
		out.NotApplicable()
	}
	return nil
}

func candidates(made []apisearch.Attempt) []Candidate {
	list := make([]Candidate, len(made))
	for i, a := range made {
		list[i] = Candidate{URL: prose.Name(a.URL), Via: Via(a.Via), Result: evidence.LookupFound}
		if a.Doc == nil {
			list[i].Result = check.LookupOf(a.Err)
		} else if a.Doc.URL != a.URL {
			list[i].ReadFrom = prose.Name(a.Doc.URL)
		}
	}
	return list
}

// judgeDocuments reports whether something that is meant as a description is
// unusable. A service-desc link may well lead to AsyncAPI or WSDL.
func judgeDocuments(search *apisearch.Result, out *check.Outcome) (unusable bool) {
	alone := len(search.Found()) == 0
	for _, a := range search.Descriptions {
		if a.Doc == nil || a.IsOpenAPI() || a.Unreadable() {
			continue
		}
		named := !a.Via.Declared() || apisearch.HasUsualName(a.URL) || strings.Contains(a.Type+a.Doc.MediaType(), "openapi")
		if !apisearch.Resembles(a.Doc.Text()) && !a.Root.Get("paths").Exists() && (!named || !alone && !a.Via.Declared()) {
			continue
		}
		unusable = true
		switch syntax, malformed := errors.AsType[*tree.SyntaxError](a.Err); {
		case malformed:
			out.Report(ruleUnusable.WithFix("Correct the syntax here, or generate the file again."), syntax, "the description does not parse: %s", syntax.Reason)
		case a.Root.Kind() == tree.Object:
			out.Report(ruleUnusable, a.Root, `the document has no "openapi" or "swagger" version`)
		default:
			out.Report(ruleUnusable, a.Doc, "the document is not a JSON or YAML object")
		}
	}
	return unusable
}

// judgeLinks reports whether a link or a catalog leads an agent astray.
func judgeLinks(search *apisearch.Result, out *check.Outcome) (misled bool) {
	for _, a := range slices.Concat(search.Descriptions, search.Catalogs) {
		absent, isAbsent := errors.AsType[*check.AbsentError](a.Err)
		_, badAddress := errors.AsType[*apisearch.AddressError](a.Err)
		switch {
		case !a.Via.Declared(), !isAbsent && !badAddress:
			continue
		case badAddress:
			out.Report(ruleBrokenLink, a.From, "the %s names %q, which cannot be requested: %v", linkName(a.Via), a.URL, a.Err)
		case absent.Reason == evidence.LookupWebPage:
			out.Report(ruleBrokenLink.WithFix("Link to the JSON or YAML file itself. For a viewer or a manual, use the relation service-doc."),
				a.From, "the %s should lead to a file for machines, but %v", linkName(a.Via), absent)
		default:
			out.Report(ruleBrokenLink, a.From, "the %s leads to nothing: %v", linkName(a.Via), absent)
		}
		misled = true
	}
	for _, a := range search.Catalogs {
		if syntax, ok := errors.AsType[*tree.SyntaxError](a.Err); ok {
			out.Report(ruleBadCatalog, syntax, "the API catalog does not parse: %s", syntax.Reason)
			misled = true
		} else if linkset := a.Root.Get("linkset"); a.Err == nil && linkset.Kind() != tree.Array {
			out.Report(ruleBadCatalog, linkset, `the API catalog has no "linkset" array`)
			misled = true
		}
	}
	return misled
}

func linkName(via apisearch.Via) string {
	switch via {
	case apisearch.ViaHeader:
		return "Link header"
	case apisearch.ViaCatalog:
		return "catalog's link"
	default:
		return "link"
	}
}

// remarkOnSearch says how the descriptions were found, and what was left out.
func remarkOnSearch(search *apisearch.Result, out *check.Outcome) {
	first := search.Found()[0]
	if u, err := weburl.Parse(first.URL); err == nil && search.Linked == 0 && search.HomeErr == nil {
		out.Report(ruleUnlinked.WithFix(`Send the header Link: <%s>; rel="service-desc" with the home page.`, u.RequestURI()),
			first.Doc, "no service-desc link leads to the description, so agents must guess its path")
	}
	all := slices.Concat(search.Descriptions, search.Catalogs)
	if i := slices.IndexFunc(all, func(a apisearch.Attempt) bool { return a.Mirrored }); i >= 0 {
		out.Report(ruleOtherHost, all[i].From, "the %s names %s, which did not give the file, so this site's copy was read; that is usual in a preview or a local build",
			linkName(all[i].Via), weburl.Origin(all[i].URL))
	}
	for _, a := range all {
		if a.Via.Declared() && a.Unreadable() {
			out.Report(ruleNotExamined, a.From, "what the %s names was not examined: %v", linkName(a.Via), a.Err)
		}
	}
	if search.Linked > apisearch.MaxDescriptions {
		out.Report(ruleNotExamined, first.Doc, "the site links to %d descriptions, of which the first %d were requested", search.Linked, apisearch.MaxDescriptions)
	}
}
