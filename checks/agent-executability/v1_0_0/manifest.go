package executability

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// A mention is an address, or a call, at a place in a document.
type mention struct {
	text string
	at   check.Locator
}

// declarations is what a site's manifests say, taken together.
type declarations struct {
	records []*record
	pages   []mention // entries that have an address and no record's fields
	cues    sightings
	claimed []Level
	entries int // records, pages and links, kept or not

	routeList      tree.Node // the first sign that routes are listed
	writeAuthority tree.Node // says that discovery grants a right to write
}

// maxEntries bounds the records, pages and links that are kept of all manifests.
const maxEntries = 20_000

// hasRoom counts one more entry, and reports whether it may be kept.
func (d *declarations) hasRoom() bool {
	d.entries++
	return !d.overflowed()
}

func (d *declarations) overflowed() bool { return d.entries > maxEntries }

// A manifestReader adds what one manifest says to its declarations and guidance.
type manifestReader struct {
	*declarations
	guidance *guidance
	site     site
	fields   map[string]field

	links []manifestLink
}

// A manifestLink names another document that is safe to read.
type manifestLink struct {
	mention
	openAPI bool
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

type member struct {
	key   string // folded
	value tree.Node
}

func (m *manifestReader) value(ctx context.Context, n tree.Node, in scope) {
	switch n.Kind() {
	case tree.String:
		m.text(n, in)
	case tree.Array:
		for _, item := range n.Items() {
			m.value(ctx, item, in)
		}
	case tree.Object:
		if ctx.Err() == nil && !m.overflowed() {
			m.object(ctx, n, in)
		}
	default:
	}
}

func (m *manifestReader) object(ctx context.Context, n tree.Node, in scope) {
	members := membersOf(n)
	route, at := routeOf(n, members)
	if r := m.record(n, at, members); r != nil && m.hasRoom() {
		m.records, in.record, in.claim = append(m.records, r), r, false
		m.cues.look(prose.Fold(r.route), inRoute, at)
		m.cues.look(prose.Fold(r.text(fieldGetSafety)), inSafety, r.fields[fieldGetSafety])
		if r.isRead() {
			m.listsRoutes(n)
		}
		if valueOf(members, "default").Bool() {
			m.guidance.noteDefault(r.address, mention{route, n})
		}
	} else if route != "" && m.hasRoom() {
		m.pages = append(m.pages, mention{route, at})
		m.listsRoutes(n)
	} else if level, ok := levelNamed(valueOf(members, "level").Text()); ok && in.levels {
		m.claim(level)
		in.claim = true
	}
	for _, member := range members {
		m.value(ctx, member.value, m.member(member, in))
	}
}

// membersOf returns the members of an object with those of its
// agentCompatibility child, and without examples.
func membersOf(object tree.Node) []member {
	members := appendMembers(nil, object)
	child := valueOf(members, "agentcompatibility")
	if route, _ := routeOf(object, members); route == "" || child.Kind() != tree.Object {
		return members
	}
	return appendMembers(slices.DeleteFunc(members, func(m member) bool { return m.value == child }), child)
}

func appendMembers(members []member, object tree.Node) []member {
	for name, value := range object.Members() {
		if key := prose.Fold(name); !strings.Contains(key, "example") || firstAddress(name) != "" {
			members = append(members, member{key, value})
		}
	}
	return members
}

func valueOf(members []member, key string) tree.Node {
	for _, m := range slices.Backward(members) {
		if m.key == key {
			return m.value
		}
	}
	return tree.Node{}
}

// routeOf returns the address of the thing that an object describes, and where
// it is written: in a member, or as the object's own name.
func routeOf(object tree.Node, members []member) (string, tree.Node) {
	for _, key := range [...]string{"route", "path", "url", "endpoint"} {
		value := valueOf(members, key)
		if route := firstAddress(value.Text()); route != "" {
			return route, value
		}
	}
	return firstAddress(object.Key().Text()), object.Key()
}

// record returns the object as a record, or nil if it is not one.
func (m *manifestReader) record(object, route tree.Node, members []member) *record {
	written := firstAddress(route.Text())
	if written == "" {
		return nil
	}
	var fields [fieldCount]tree.Node
	for _, member := range members {
		if f, known := m.fields[member.key]; known {
			fields[f] = member.value
		}
	}
	if !slices.ContainsFunc(fields[:matrixFields], tree.Node.Exists) {
		return nil
	}
	// The method may also stand before the address, as in "POST /orders".
	lead, _, _ := strings.Cut(route.Text(), written)
	verbs := verbsIn(lead + " " + textOf(valueOf(members, "method")) + " " + textOf(valueOf(members, "methods")))
	return &record{
		node: object, route: written, address: m.site.address(written), fields: fields,
		verbs: verbs, effect: effectOf(verbs, textOf(fields[fieldSideEffectStatus])),
	}
}

// member notes what a name says, and returns the scope of its value.
func (m *manifestReader) member(member member, in scope) scope {
	key, value, where := member.key, member.value, inKey
	if isGiven(value) {
		where |= inGivenKey | inLiveKey
	} else if value.Kind() == tree.Array || value.Kind() == tree.Object {
		where |= inLiveKey
	}
	m.look(key, where, value.Key(), in)
	switch key {
	case "publicdiscoverygrantswriteauthority":
		if value.Bool() && !m.writeAuthority.Exists() {
			m.writeAuthority = value
		}
	case "manifest", "routeinventory", "agentcompatibility", "uaixagentaccess", "openapi":
		if in.record == nil || in.record.node == value.Root() {
			m.link(value, key == "openapi")
		}
	}
	in.diagnostics = in.diagnostics || containsAny(key, "diagnostic", "readiness", "health")
	in.routes = in.routes || strings.HasSuffix(key, "routes") || strings.HasSuffix(key, "pages") || strings.HasSuffix(key, "endpoints")
	in.byDefault = in.byDefault || strings.HasPrefix(key, "default")
	in.levels = in.record == nil && (in.levels || containsAny(key, "level", "ladder"))
	return in
}

// link notes a link that is an address, or an object with nothing of a record
// about it that holds one.
func (m *manifestReader) link(value tree.Node, openAPI bool) {
	if value.Kind() == tree.Object {
		members := membersOf(value)
		_, route := routeOf(value, members)
		if m.record(value, route, members) != nil {
			return
		}
		value = route
	}
	if text := strings.TrimSpace(value.Text()); text != "" && firstAddress(text) == text && m.hasRoom() {
		m.links = append(m.links, manifestLink{mention{text, value}, openAPI})
	}
}

func (m *manifestReader) text(n tree.Node, in scope) {
	text, where := n.Text(), inValue
	if strings.HasPrefix(text, "uai.") {
		text, where = strings.ReplaceAll(text, ".", ""), inValue|inProfile
	}
	m.look(prose.Fold(text), where, n, in)
	if level, ok := levelNamed(text); ok && in.levels {
		m.claim(level)
	}
	if !strings.Contains(text, "/") {
		return
	}
	if _, call := writeCall(text); call != "" {
		m.guidance.noteWrite(mention{call, n})
	}
	for _, token := range addresses(text) {
		a := m.site.address(token)
		m.guidance.noteAddress(a, token)
		if in.diagnostics {
			m.cues.note(cueDiagnostics, n)
		}
		if in.byDefault {
			m.guidance.noteDefault(a, mention{token, n})
		}
		if in.routes {
			m.listsRoutes(n)
		}
	}
}

func (m *manifestReader) look(folded string, where source, at tree.Node, in scope) {
	if !in.claim && m.cues.look(folded, where, at) && in.record != nil {
		in.record.noOp = true
	}
}

func (d *declarations) listsRoutes(at tree.Node) {
	if !d.routeList.Exists() {
		d.routeList = at
	}
}

func (d *declarations) claim(level Level) {
	if i, known := slices.BinarySearch(d.claimed, level); !known {
		d.claimed = slices.Insert(d.claimed, i, level)
	}
}
