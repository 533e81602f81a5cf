package openapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/site"
)

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	search := apisearch.Find(ctx, target, r.search)
	out.Record(Discovery{search.Linked, candidates(search.Descriptions), candidates(search.Catalogs)})
	r.found = search.Found()
	leaveToCatalog(ctx, search, target)
	unusable := judgeDocuments(search, target, out)
	misled := judgeLinks(search, out)
	if len(r.found) > 0 {
		remarkOnUnread(search, func(error) bool { return true }, out)
		if !target.Local() {
			remarkOnSearch(search, out)
		}
		return nil
	}

	out.Stop()
	unseen := remarkOnUnread(search, fetch.Unseen, out)
	missed := slices.DeleteFunc(search.Missed(), func(err error) bool { return hidesNothing(err, search, target) })
	switch {
	case unusable:
	case len(missed) > 0:
		return missed[0]
	case misled:
	case unseen:
		out.NotApplicable()
	default:
		judgeAbsence(search, target, out)
	}
	return nil
}

// hidesNothing reports whether err is no reason to withhold a verdict: only code
// or another host could give the file, the home page is closed to all, or the
// server rejects the very request for a guessed path.
func hidesNothing(err error, search *apisearch.Result, target *check.Target) bool {
	failed, ok := errors.AsType[*fetch.Error](err)
	switch {
	case !ok || fetch.Transient(err):
		return false
	case fetch.Unseen(err):
		return failed.Cause == fetch.CauseDynamic || !weburl.SameOrigin(failed.URL, target.URL())
	case errors.Is(err, search.HomeErr):
		return failed.Cause == fetch.CauseStatus
	}
	declared := func(a apisearch.Attempt) bool { return a.Via.Declared() && errors.Is(a.Err, err) }
	return fetch.Rejected(err) && !slices.ContainsFunc(search.Descriptions, declared)
}

func judgeAbsence(search *apisearch.Result, target *check.Target, out *check.Outcome) {
	out.Absent()
	switch other := slices.IndexFunc(search.Descriptions, func(a apisearch.Attempt) bool { return a.Doc != nil }); {
	case other >= 0:
		a := search.Descriptions[other]
		out.Report(ruleAbsent, cmp.Or(a.From, a.Doc.Locate()), "the site describes its API at %s, but not in OpenAPI", a.URL)
	case len(search.Signs) > 0:
		out.Report(ruleAbsent, search.Signs[0].From, "the site points to an API at %s, but to no OpenAPI description of it", search.Signs[0].URL)
	case target.Demanded():
		out.Report(ruleAbsent, evidence.Location{Resource: target.URL() + "/openapi.json"}, "the required OpenAPI description is absent")
	default:
		out.NotApplicable()
	}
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
func judgeDocuments(search *apisearch.Result, target *check.Target, out *check.Outcome) (unusable bool) {
	alone := len(search.Found()) == 0
	for _, a := range search.Descriptions {
		if a.Doc == nil || a.IsOpenAPI() || a.Unreadable() {
			continue
		}
		if format := otherFormat(a.Root); format != "" && !target.Local() && !a.Via.Declared() {
			out.Report(ruleOtherFormat, a.Doc, "the file is %s, so it is not judged as OpenAPI", format)
			continue
		}
		named := !a.Via.Declared() || apicatalog.PromisesOpenAPI(a.URL, a.Type+a.Doc.MediaType())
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

// judgeLinks reports whether a link leads an agent astray.
func judgeLinks(search *apisearch.Result, out *check.Outcome) (misled bool) {
	for _, a := range search.Descriptions {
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
			out.Report(ruleBrokenLink.WithLink(a.URL), a.From, "the %s leads to nothing: %v", linkName(a.Via), absent)
		}
		misled = true
	}
	return misled
}

func linkName(via apisearch.Via) string {
	return cmp.Or(map[apisearch.Via]string{apisearch.ViaHeader: "Link header", apisearch.ViaCatalog: "catalog's link"}[via], "link")
}

// remarkOnUnread notes the links that were not read for a reason that matches, and
// reports whether there are any.
func remarkOnUnread(search *apisearch.Result, matches func(error) bool, out *check.Outcome) (some bool) {
	for _, a := range slices.Concat(search.Descriptions, search.Catalogs) {
		if a.Via.Declared() && a.Unreadable() && matches(a.Err) {
			some = true
			out.Incomplete(a.Err)
			out.Report(ruleNotExamined, a.From, "what the %s names was not examined: %v", linkName(a.Via), a.Err)
		}
	}
	return some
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
	if search.Linked > apisearch.MaxDescriptions {
		out.Report(ruleNotExamined, first.Doc, "the site links to %d descriptions, of which the first %d were requested", search.Linked, apisearch.MaxDescriptions)
	}
}

// leaveToCatalog drops the catalog's links that lead to no description, where
// the api-catalog check reports them.
func leaveToCatalog(ctx context.Context, search *apisearch.Result, target *check.Target) {
	search.Descriptions = slices.DeleteFunc(search.Descriptions, func(a apisearch.Attempt) bool {
		if a.Via != apisearch.ViaCatalog {
			return false
		}
		_, badAddress := errors.AsType[*apisearch.AddressError](a.Err)
		dead := badAddress || errors.Is(a.Err, check.ErrAbsent)
		if !apicatalog.PromisesOpenAPI(a.URL, a.Type) {
			return dead
		}
		foreign := a.Doc != nil && !a.Unreadable() && !a.IsOpenAPI() && !a.Root.Get("paths").Exists() && !apisearch.Resembles(a.Doc.Text())
		return (dead || foreign) && catalogOpens(ctx, a.Lead, target)
	})
}

// catalogOpens reports whether the api-catalog check requests a link. It passes
// over items, and whatever a gate refuses.
func catalogOpens(ctx context.Context, lead apisearch.Lead, target *check.Target) bool {
	if !strings.Contains(lead.From.Pointer, "/"+apicatalog.RelDescription+"/") {
		return false
	}
	refusal, _ := site.NewGate(target).Refuses(ctx, lead.URL)
	return refusal == ""
}

// recognize reports whether text is meant as a description. One that does not
// parse must start with its version, to be told from prose that quotes one.
func recognize(text []byte) bool {
	if !apisearch.Resembles(text) {
		return false
	}
	root, err := (&check.Document{Body: text}).Tree(context.Background())
	if err != nil {
		start := bytes.TrimLeft(text, "{-\" \t\r\n")
		return (bytes.HasPrefix(start, []byte("openapi")) || bytes.HasPrefix(start, []byte("swagger"))) && apisearch.Resembles(start[:min(len(start), 16)])
	}
	return apisearch.Attempt{Root: root}.IsOpenAPI() && root.Has("info", "paths", "components")
}

// isOtherThing reports whether a link plainly leads to what OpenAPI would not
// describe: another agent protocol, a discovery file or a guide for models.
func isOtherThing(lead apisearch.Lead) bool {
	u, err := weburl.Parse(lead.URL)
	if err != nil || apicatalog.PromisesOpenAPI(lead.URL, lead.Type) || strings.Contains(u.Path, "openapi") || strings.Contains(u.Path, "swagger") {
		return false
	}
	host, _, _ := strings.Cut(u.Hostname(), ".")
	name := strings.ToLower(path.Base(u.Path))
	stem := strings.TrimSuffix(name, path.Ext(name))
	others := []string{"mcp", "a2a", "sse", "server-card", "agent-card", "agent", "agents", "ai-catalog", "ucp", "skill", "llms", "llms-full", "sitemap", "robots"}
	return slices.Contains(others, stem) || host == "mcp" && stem == "/" || strings.Contains(lead.Type, "mcp") ||
		slices.ContainsFunc([]string{"mcp", "agent-skills", "skills", "oauth-", "openid-"}, func(known string) bool { return strings.HasPrefix(u.Path, "/.well-known/"+known) })
}

// otherFormat names the format of a document that is plainly not OpenAPI, or is "".
func otherFormat(root tree.Node) string {
	for _, format := range [...][2]string{{"asyncapi", "AsyncAPI"}, {"openrpc", "OpenRPC"}, {"arazzo", "Arazzo"}, {"swaggerVersion", "Swagger 1"}} {
		if root.Get(format[0]).IsSet() {
			return format[1]
		}
	}
	return ""
}
