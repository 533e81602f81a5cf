package executability

import (
	"slices"

	"github.com/agentready/agentready/check/prose"
)

const (
	maxRoutes = 100 // in evidence
	maxInputs = 50  // of one route, in evidence and in a draft
)

// lowestLevel returns the lowest level of agent that can complete r, and the one
// change that would lower it. Making a write a GET would lower it too, and is
// never advised.
func (s *survey) lowestLevel(r *record) (level Level, change string) {
	form := s.formOf(r)
	needsMoreThanGet := r.sendsBody() || r.has("DELETE") || r.Writes && len(r.Methods) == 0
	switch {
	case r.isHumanOnly():
		return LevelNone, ""
	case needsMoreThanGet && form.state == formFound && len(form.lacking) == 0:
		return L2, ""
	case needsMoreThanGet && r.needsCredential:
		return L4, form.remedy(r)
	case r.needsCredential:
		return L4, "Offer what is safe to publish at a route that needs no credential."
	case needsMoreThanGet && !r.Writes:
		return L3, "Accept the same query in a GET."
	case needsMoreThanGet:
		return L3, form.remedy(r)
	case r.isJSON() || !r.gives(fieldContentType) && !r.Writes:
		return L1, "Offer the same content as HTML or plain text, and say so in content_type."
	}
	return L0, ""
}

// remedy says what would let an agent that only fills in forms complete r.
func (f form) remedy(r *record) string {
	page := prose.Name(r.link(fieldBrowserForm))
	switch {
	case f.state == formFound:
		return "Give the form at " + page + " an input for " + prose.List(f.lacking) + "."
	case f.isBroken():
		return "Serve a <form> in the HTML of " + page + "."
	case f.state == formUndeclared:
		return fieldBrowserForm.advice() + "."
	}
	return "Serve the form to anyone, at a plain path of its own on this site."
}

func (s *survey) routes() Routes {
	writes := filter(s.records, (*record).isWrite)
	all := slices.Concat(writes, filter(s.records, func(r *record) bool { return !r.Writes }))
	routes := Routes{RouteCount: len(all), WriteCount: len(writes), Routes: []Route{}}
	for _, r := range all[:min(len(all), maxRoutes)] {
		route := r.evidence()
		route.LowestLevel, route.LowerBy = s.lowestLevel(r)
		routes.Routes = append(routes.Routes, route)
	}
	return routes
}

func (r *record) evidence() Route {
	text := func(f field) string { return prose.Name(r.text(f)) }
	route := Route{
		Route: prose.Name(r.Route), Location: r.Node.Locate(), Effect: EffectUnknown, Methods: r.Methods,
		ContentType: text(fieldContentType), SideEffectStatus: text(fieldSideEffectStatus), RequiredFields: clipNames(r.inputs()),
		ResultURLField: text(fieldResultURL), RestoreReadbackURLField: text(fieldReadbackURL),
		WriteCredentialResponsePath: text(fieldCredentialPath), BrowserFormEquivalent: text(fieldBrowserForm),
		GetSafety: text(fieldGetSafety), PostBlockedFallback: text(fieldPostBlocked),
		LaterFields: map[string]string{},
	}
	if r.Reads {
		route.Effect = EffectRead
	} else if r.Writes {
		route.Effect = EffectWrite
		for _, f := range r.missing() {
			route.MissingFields = append(route.MissingFields, f.String())
		}
	}
	for f := matrixFields; f < fieldCount; f++ {
		if r.gives(f) {
			route.LaterFields[f.String()] = text(f)
		}
	}
	return route
}

func clipNames(names []string) []string {
	clipped := []string{}
	for _, name := range names[:min(len(names), maxInputs)] {
		clipped = append(clipped, prose.Name(name))
	}
	return clipped
}
