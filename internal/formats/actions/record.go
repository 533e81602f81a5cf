package actions

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/route"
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

	members []member
}

type member struct {
	key   string // folded
	value tree.Node
}

// Get returns a member of the record or of its agentCompatibility child, whatever
// the case and the separators of its name.
func (r *Record) Get(name string) tree.Node {
	key := prose.Fold(name)
	for _, m := range slices.Backward(r.members) {
		if m.key == key {
			return m.value
		}
	}
	return tree.Node{}
}

// recordOf reads any object. If it has no address, the record has only members.
func recordOf(object tree.Node, site route.Site) *Record {
	r := &Record{Node: object}
	r.takeMembers(object)
	if child := r.Get("agentcompatibility"); r.findRoute() && child.Kind() == tree.Object {
		r.members = slices.DeleteFunc(r.members, func(m member) bool { return m.value == child })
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
			r.members = append(r.members, member{key, value})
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
	return r.Route != "" && slices.ContainsFunc(r.members, func(m member) bool {
		switch m.key {
		case "method", "methods", "contenttype", "sideeffectstatus", "requiredfields", "resulturlfield", "restorereadbackurlfield",
			"writecredentialresponsepath", "browserformequivalent", "getsafety", "postblockedfallback":
			return true
		}
		return false
	})
}

func (r *Record) judgeEffect() {
	// The method may also stand before the address, as in "POST /orders".
	lead, _, _ := strings.Cut(r.At.Text(), r.Route)
	named := prose.Words(lead + " " + textOf(r.Get("method")) + " " + textOf(r.Get("methods")))
	for _, method := range [...]string{"DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"} {
		if slices.Contains(named, strings.ToLower(method)) {
			r.Methods = append(r.Methods, method)
		}
	}
	has := func(method string) bool { return slices.Contains(r.Methods, method) }
	status := textOf(r.Get("side_effect_status"))
	said := prose.Affirmed(status)
	for _, word := range said {
		if isWriteWord(word) {
			r.Changes = append(r.Changes, word)
		}
	}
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
