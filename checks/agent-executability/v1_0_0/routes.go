package executability

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/route"
	"github.com/agentready/agentready/internal/xslices"
)

const (
	maxRoutes = 100 // in evidence
	maxInputs = 50  // of one route, in evidence
)

// lowestLevel returns the lowest level of agent that can complete r, and the one
// change that would lower it. Making a write a GET would lower it too, and is
// never advised.
func (r *record) lowestLevel() (level Level, change string) {
	needsMoreThanGet := r.sendsBody() || r.has("DELETE") || r.Writes && len(r.Methods) == 0
	switch {
	case r.humanOnly:
		return LevelNone, ""
	case needsMoreThanGet && r.form.state == formFound && len(r.form.lacking) == 0:
		return L2, ""
	case needsMoreThanGet && r.needsCredential:
		return L4, r.remedy()
	case r.needsCredential:
		return L4, "Offer what is safe to publish at a route that needs no credential."
	case needsMoreThanGet && !r.Writes:
		return L3, "Accept the same query in a GET."
	case needsMoreThanGet:
		return L3, r.remedy()
	case r.isJSON() || !r.gives(fieldContentType) && !r.Writes:
		return L1, "Offer the same content as HTML or plain text, and say so in content_type."
	}
	return L0, ""
}

// remedy says what would let an agent that only fills in forms complete r.
func (r *record) remedy() string {
	page := prose.Name(r.link(fieldBrowserForm))
	switch r.form.state {
	case formFound:
		return "Give the form at " + page + " an input for " + prose.List(r.form.lacking) + "."
	case formBroken:
		return "Serve a <form> in the HTML of " + page + "."
	case formUndeclared:
		return fieldBrowserForm.advice() + "."
	}
	return "Serve the form to anyone, at a plain path of its own on this site."
}

func (s *survey) routes() Routes {
	writes := xslices.Filter(s.records, (*record).isWrite)
	all := slices.Concat(writes, xslices.Filter(s.records, func(r *record) bool { return !r.Writes }))
	listed := xslices.Map(xslices.Take(all, maxRoutes), (*record).evidence)
	return Routes{RouteCount: len(all), WriteCount: len(writes), Routes: append([]Route{}, listed...)}
}

func (r *record) evidence() Route {
	text := func(f *field) string { return prose.Name(r.text(f)) }
	route := Route{
		Route: prose.Name(r.Route), Location: r.Node.Locate(), Effect: EffectUnknown, Methods: r.Methods,
		ContentType: text(fieldContentType), SideEffectStatus: text(fieldSideEffectStatus), RequiredFields: prose.Names(r.inputs(), maxInputs),
		ResultURLField: text(fieldResultURL), RestoreReadbackURLField: text(fieldReadbackURL),
		WriteCredentialResponsePath: text(fieldCredentialPath), BrowserFormEquivalent: text(fieldBrowserForm),
		GetSafety: text(fieldGetSafety), PostBlockedFallback: text(fieldPostBlocked),
		LaterFields: map[string]string{},
	}
	route.LowestLevel, route.LowerBy = r.lowestLevel()
	if r.Reads {
		route.Effect = EffectRead
	} else if r.Writes {
		route.Effect = EffectWrite
		route.MissingFields = xslices.Map(r.missing(), (*field).String)
	}
	for _, f := range laterFields {
		if r.gives(f) {
			route.LaterFields[f.String()] = text(f)
		}
	}
	return route
}

// A warner raises each rule at most once for a path.
type warner struct {
	*survey
	out    *check.Outcome
	raised map[[2]string]bool
}

func (w warner) report(rule check.Rule, a route.Address, at check.Locator, format string, args ...any) {
	if key := [2]string{rule.ID, a.Host + a.Path}; !w.raised[key] {
		w.raised[key] = true
		w.out.Report(rule, at, format, args...)
	}
}

func (w warner) ofRecords(ctx context.Context) {
	for _, r := range w.records {
		if ctx.Err() != nil {
			return
		}
		for _, problem := range r.contradictions {
			problem.Report(w.out, ruleContradicted)
		}
		var covered []*field // by one of the matrix's warnings
		if w.browserForm(r, r.form) {
			covered = append(covered, fieldBrowserForm)
		}
		if r.leavesResult() && !r.gives(fieldReadbackURL) {
			covered = append(covered, fieldReadbackURL)
			w.report(ruleReadback, r.Address, r.place(fieldReadbackURL), "%v does not say where to read its result back", r)
		}
		if r.isPost() && !r.gives(fieldPostBlocked) {
			covered = append(covered, fieldPostBlocked)
			w.report(rulePostBlocked, r.Address, r.place(fieldPostBlocked), "%v has no advice for an agent that cannot POST JSON", r)
		}
		if !r.Writes {
			continue
		}
		for _, f := range r.missing() {
			if !slices.Contains(covered, f) {
				w.out.Report(ruleFieldMissing.WithFix("%s", adviceOnMissing(r, f)), r.Node, "the record of %v has no %v", r, f)
			}
		}
		if level, change := r.lowestLevel(); change != "" && r.form.state == formUndeclared && !slices.Contains(covered, fieldBrowserForm) {
			w.out.Report(ruleRouteLevel.WithFix("%s", change), r.Node, "%v needs an agent of %s or above", r, level)
		}
	}
}

func adviceOnMissing(r *record, f *field) string {
	if f == fieldMethod || f == fieldSideEffectStatus || f == fieldRequiredFields || f == fieldContentType && r.postsUntyped() {
		return f.advice() + "."
	}
	return f.advice() + `, or to "n/a" if it does not apply.`
}

// browserForm reports on the form of a write, and whether that was a warning.
func (w warner) browserForm(r *record, f form) bool {
	at := r.place(fieldBrowserForm)
	switch {
	case !r.Writes:
	case f.state == formUndeclared && r.isPost() && r.targetsBrowsers() && !r.humanOnly:
		w.report(ruleBrowserForm, r.Address, at, "%v names no form for agents that work through a browser", r)
		return true
	case f.state == formBroken:
		rule := ruleBrowserForm.WithFix("Serve a <form> in the HTML of %s, so that it works without JavaScript, or name a page that has one.", r.link(fieldBrowserForm))
		w.report(rule, r.Address, at, "the form for %v is not there: %s", r, f.reason)
		return true
	case f.state == formUnopened, f.state == formUnread:
		w.report(ruleFormUnchecked, r.Address, at, "the form for %v was not checked: %s", r, f.reason)
	case len(f.lacking) > 0:
		w.report(ruleFormInputs, r.Address, at, "the form for %v has no input for %s", r, prose.List(f.lacking))
	}
	return false
}

// ofLinks looks for a GET that changes state in the places where an agent
// expects every link to be harmless.
func (w warner) ofLinks(ctx context.Context) {
	anyUnsafe := slices.ContainsFunc(w.records, (*record).changesOnGet)
	judge := func(where, link string, at func() evidence.Location) {
		if !anyUnsafe && !strings.Contains(link, "?") || ctx.Err() != nil {
			return
		}
		if a := w.Site.Address(link); w.changesOnGet(a) {
			w.report(ruleSideEffectingGet, a, at(), "%s offers %s as an ordinary link, but opening it changes state", where, link)
		}
	}
	for file, entry := range w.sitemaps.Pages {
		judge("the sitemap", entry.Loc.Text, func() evidence.Location { return file.At(entry.Loc) })
	}
	for _, link := range cmp.Or(w.home, new(page.Page)).Anchors {
		if url, err := w.home.Resolve(link.Href); err == nil {
			judge("the home page", url, offset{w.home.Doc, link.Offset}.Locate)
		}
	}
	for _, listed := range w.Pages {
		judge("a list of pages", listed.Route, listed.At.Locate)
	}
	for _, link := range w.links {
		judge("llms.txt", link.text, link.at.Locate)
	}
}

func (w warner) ofDefaults() {
	if w.generated == "" {
		return
	}
	rule := ruleDashboard.WithFix("Make %s the default, and offer the dashboard or template as a later step.", w.generated)
	for _, m := range w.dashboards {
		w.report(rule, w.Site.Address(m.text), m.at,
			"%s is given as the default, though the site also offers %s (heuristic)", m.text, w.generated)
	}
}
