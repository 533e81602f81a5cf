package actions

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/route"
	"github.com/agentready/agentready/internal/xslices"
)

// A Record is an object, at any depth of a manifest, that describes a route.
type Record struct {
	// Node is the object. At is where its address is written: in its member route,
	// path, url or endpoint, or as its own name.
	Node, At tree.Node
	// Route is the address as written.
	Route   string
	Address route.Address
	// Methods is in upper case, and sorted.
	Methods []string
	// Neither Reads nor Writes is set if the effect is unknown. The method is
	// trusted before side_effect_status, since labels are often wrong.
	Reads, Writes bool
	// Changes holds the words of side_effect_status that speak of a change, such as
	// "creates" or "deleted".
	Changes []string
	// ChangesOnGet is set if merely opening the route is said to change something.
	ChangesOnGet bool

	// Members holds those of the object and of its agentCompatibility child, less examples.
	Members []Member
}

// A Member is a name, folded, and its value.
type Member struct {
	Key   string
	Value tree.Node
}

// Get returns a member of the record or of its agentCompatibility child, whatever
// the case and the separators of its name.
func (r *Record) Get(name string) tree.Node {
	key := prose.Fold(name)
	for _, m := range slices.Backward(r.Members) {
		if m.Key == key {
			return m.Value
		}
	}
	return tree.Node{}
}

// recordOf reads any object. If it has no address, the record has only members.
func recordOf(object tree.Node, site route.Site) *Record {
	r := &Record{Node: object}
	r.takeMembers(object)
	if child := r.Get("agentcompatibility"); r.findRoute() && child.Kind() == tree.Object {
		r.Members = slices.DeleteFunc(r.Members, func(m Member) bool { return m.Value == child })
		r.takeMembers(child)
		r.findRoute()
	}
	if r.Route != "" {
		r.Address = site.Address(r.Route)
	}
	if r.hasFields() {
		r.judgeEffect()
	}
	return r
}

// takeMembers leaves out examples.
func (r *Record) takeMembers(object tree.Node) {
	for name, value := range object.Members() {
		if key := prose.Fold(name); !strings.Contains(key, "example") || route.First(name) != "" {
			r.Members = append(r.Members, Member{key, value})
		}
	}
}

func (r *Record) findRoute() bool {
	for _, r.At = range [...]tree.Node{r.Get("route"), r.Get("path"), r.Get("url"), r.Get("endpoint"), r.Node.Key()} {
		if r.Route = route.First(r.At.Text()); r.Route != "" {
			break
		}
	}
	return r.Route != ""
}

// hasFields reports whether r has an address and one of the matrix's ten fields.
func (r *Record) hasFields() bool {
	return r.Route != "" && slices.ContainsFunc(r.Members, func(m Member) bool { return slices.Contains(fieldKeys, m.Key) })
}

var fieldKeys = []string{
	"method", "methods", "contenttype", "sideeffectstatus", "requiredfields", "resulturlfield", "restorereadbackurlfield",
	"writecredentialresponsepath", "browserformequivalent", "getsafety", "postblockedfallback",
}

func (r *Record) judgeEffect() {
	// The method may also stand before the address, as in "POST /orders".
	lead, _, _ := strings.Cut(r.At.Text(), r.Route)
	named := prose.Words(lead + " " + textOf(r.Get("method")) + " " + textOf(r.Get("methods")))
	isNamed := func(method string) bool { return slices.Contains(named, strings.ToLower(method)) }
	r.Methods = xslices.Filter([]string{"DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"}, isNamed)
	has := func(method string) bool { return slices.Contains(r.Methods, method) }
	status := textOf(r.Get("side_effect_status"))
	said := prose.Affirmed(status)
	r.Changes = xslices.Filter(said, isWriteWord)
	replaces, changes := has("PUT") || has("PATCH") || has("DELETE"), r.Changes != nil
	r.Reads = !replaces && (strings.EqualFold(status, "none") || !changes && slices.ContainsFunc(said, isReadWord))
	r.Writes = !r.Reads && (replaces || has("POST") || changes)

	// Only a bare verdict in get_safety counts: sentences there are mostly denials.
	safety := prose.Fold(strings.TrimSuffix(textOf(r.Get("get_safety")), "."))
	r.ChangesOnGet = has("GET") && (safety == "unsafe" || safety == "sideeffecting" || r.Writes && !replaces && !has("POST"))
}

func isWriteWord(word string) bool {
	stems := []string{"creat", "updat", "mutat", "writ", "delet", "publish"}
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
}

func isReadWord(word string) bool {
	return word == "read" || word == "readonly" || word == "safe" || word == "denied"
}

// hasRoom counts one more entry, and reports whether it may be kept.
func (f *finder) hasRoom() bool {
	f.entries++
	return f.entries <= maxEntries
}

// value takes in the records, pages and links of n. What a record names is no link.
func (f *finder) value(ctx context.Context, n tree.Node, inRecord bool) {
	for _, item := range n.Items() {
		f.value(ctx, item, inRecord)
	}
	if n.Kind() != tree.Object || ctx.Err() != nil || f.entries > maxEntries {
		return
	}
	r := recordOf(n, f.Site)
	switch {
	case r.Route == "" || !f.hasRoom():
	case r.hasFields():
		f.Records, inRecord = append(f.Records, r), n != n.Root()
	default:
		f.Pages = append(f.Pages, r)
	}
	for _, m := range r.Members {
		switch m.Key {
		case "manifest", "routeinventory", "agentcompatibility", "uaixagentaccess":
			f.links = f.appendLink(f.links, m.Value, inRecord)
		case "openapi":
			f.Descriptions = f.appendLink(f.Descriptions, m.Value, inRecord)
		}
		f.value(ctx, m.Value, inRecord)
	}
}

// appendLink appends a value that is an address, or the address in an object with
// nothing of a record about it.
func (f *finder) appendLink(links []tree.Node, value tree.Node, inRecord bool) []tree.Node {
	if inRecord {
		return links
	}
	if value.Kind() == tree.Object {
		r := recordOf(value, f.Site)
		if r.hasFields() {
			return links
		}
		value = r.At
	}
	if text := strings.TrimSpace(value.Text()); text != "" && route.First(text) == text && f.hasRoom() {
		return append(links, value)
	}
	return links
}

// IsGiven reports whether a value of a manifest says something: it exists, and is
// none of the ways in which sites write "nothing", such as false, [] and "n/a".
func IsGiven(n tree.Node) bool {
	switch n.Kind() {
	case tree.Missing, tree.Null:
		return false
	case tree.Bool:
		return n.Bool()
	case tree.Array, tree.Object:
		return n.Size() > 1
	case tree.Number:
		return true
	default:
		text := strings.TrimSpace(n.Text())
		const enough = len("not applicable") + 1
		phrase := strings.Join(prose.Words(text[:min(len(text), enough)]), " ") + " "
		return text != "" && !strings.EqualFold(text, "none") && !strings.EqualFold(text, "n/a") &&
			!strings.HasPrefix(phrase, "not applicable ") && !strings.HasPrefix(phrase, "not required ")
	}
}

// Text returns what a value of a manifest says: a scalar as it is, or the scalars
// directly inside a list or an object, up to 4,000 characters. It is "" unless
// the value [IsGiven].
func Text(n tree.Node) string {
	if !IsGiven(n) {
		return ""
	}
	return textOf(n)
}

// maxText is the most characters of one field that are read.
const maxText = 4000

func textOf(n tree.Node) string {
	if n.Kind() < tree.Array {
		return prose.Clip(strings.TrimSpace(n.Scalar()), maxText)
	}
	var parts []string
	for child := range n.Children() {
		if text := child.Scalar(); text != "" {
			parts = append(parts, text)
		}
	}
	return prose.Clip(strings.Join(parts, ", "), maxText)
}
