package executability

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/route"
)

// A mention is an address, or a call, at a place in a document.
type mention struct {
	text string
	at   check.Locator
}

// declarations is what a site's manifests say, taken together.
type declarations struct {
	records []*record
	cues    sightings
	claimed []Level

	routeList      tree.Node // the first sign that routes are listed
	writeAuthority tree.Node // says that discovery grants a right to write
}

// A manifestReader adds what the manifests say to the declarations and guidance.
type manifestReader struct {
	*declarations
	guidance *guidance
	site     route.Site
	// recordAt holds nil for a page.
	recordAt map[tree.Node]*record
}

func (s *survey) readManifests(ctx context.Context) {
	m := manifestReader{&s.declarations, &s.guidance, s.Site, map[tree.Node]*record{}}
	for _, declared := range s.Records {
		if ctx.Err() != nil {
			return
		}
		r := newRecord(declared)
		s.records, m.recordAt[r.Node] = append(s.records, r), r
	}
	for _, page := range s.Pages {
		m.recordAt[page.Node] = nil
	}
	for _, root := range s.Manifests {
		m.value(ctx, root, scope{})
	}
	s.records = distinct(s.records)
}

// A scope is what the members around a value say about it.
type scope struct {
	record *record
	// Each is set beneath a member whose name speaks of it.
	diagnostics, routes, byDefault, levels bool
	// claim is set in the description of a level, which repeats the matrix's
	// words and so shows nothing.
	claim bool
}

func (m *manifestReader) value(ctx context.Context, n tree.Node, in scope) {
	switch kind := n.Kind(); {
	case ctx.Err() != nil:
	case kind == tree.String:
		m.text(n, in)
	case kind == tree.Array:
		for _, item := range n.Items() {
			m.value(ctx, item, in)
		}
	case kind == tree.Object:
		m.object(ctx, n, in)
	}
}

func (m *manifestReader) object(ctx context.Context, n tree.Node, in scope) {
	if r, listed := m.recordAt[n]; r != nil {
		in.record, in.claim = r, false
		m.cues.look(r.Route, tree.Node{}, inRoute, r.At)
		m.cues.look(r.text(fieldGetSafety), tree.Node{}, inSafety, r.fields[fieldGetSafety])
		if r.Reads {
			m.listsRoutes(n)
		}
		if r.Get("default").Bool() {
			m.guidance.noteDefault(r.Address, mention{r.Route, n})
		}
	} else if listed {
		m.listsRoutes(n)
	} else if level, ok := levelNamed(cmp.Or(n.Get("level").Text(), n.Get("Level").Text())); ok && in.levels {
		m.claim(level)
		in.claim = true
	}
	for name, value := range n.Members() {
		if key := prose.Fold(name); !strings.Contains(key, "example") || route.First(name) != "" {
			m.value(ctx, value, m.member(key, value, in))
		}
	}
}

// member notes what a folded name says, and returns the scope of its value.
func (m *manifestReader) member(key string, value tree.Node, in scope) scope {
	if says(value) {
		m.look(value.Key().Text(), value, inKey, value.Key(), in)
	}
	if key == "publicdiscoverygrantswriteauthority" && value.Bool() && !m.writeAuthority.Exists() {
		m.writeAuthority = value
	}
	in.diagnostics = in.diagnostics || containsAny(key, "diagnostic", "readiness", "health")
	in.routes = in.routes || strings.HasSuffix(key, "routes") || strings.HasSuffix(key, "pages") || strings.HasSuffix(key, "endpoints")
	in.byDefault = in.byDefault || strings.HasPrefix(key, "default")
	in.levels = in.record == nil && (in.levels || containsAny(key, "level", "ladder"))
	return in
}

// says reports whether a value has words, a URL or a structure. A number or true tells an agent nothing.
func says(value tree.Node) bool {
	text := strings.ToLower(prose.Name(value.Text()))
	hasWords := strings.ContainsFunc(text, unicode.IsLetter) && text != "true" && text != "yes"
	return actions.IsGiven(value) && (value.Kind() >= tree.Array || hasWords)
}

func (m *manifestReader) text(n tree.Node, in scope) {
	text, where := n.Text(), inValue
	if strings.HasPrefix(text, "uai.") {
		text, where = strings.ReplaceAll(text, ".", ""), inValue|inProfile
	}
	m.look(text, tree.Node{}, where, n, in)
	if level, ok := levelNamed(text); ok && in.levels {
		m.claim(level)
	}
	if !strings.Contains(text, "/") {
		return
	}
	_, call := writeCall(text)
	if call != "" {
		m.guidance.noteWrite(mention{call, n})
	}
	for _, token := range route.All(text) {
		a := m.site.Address(token)
		m.guidance.noteAddress(a, token)
		if in.diagnostics {
			m.cues.note(cueDiagnostics, n)
		}
		if in.byDefault {
			m.guidance.noteDefault(a, mention{token, n})
		}
		if in.routes && call == "" && (in.record == nil || !in.record.Writes) {
			m.listsRoutes(n)
		}
	}
}

// look takes a record's review URL for no statement of its own, as that must be alive.
func (m *manifestReader) look(text string, value tree.Node, where source, at tree.Node, in scope) {
	if !in.claim && m.cues.look(text, value, where, at) && in.record != nil && at != in.record.fields[fieldHumanReviewURL].Key() {
		in.record.noOp = true
	}
}

func (d *declarations) listsRoutes(at tree.Node) { d.routeList = cmp.Or(d.routeList, at) }

func (d *declarations) claim(level Level) {
	if i, known := slices.BinarySearch(d.claimed, level); !known {
		d.claimed = slices.Insert(d.claimed, i, level)
	}
}
