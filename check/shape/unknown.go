package shape

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// An object is one that is being walked.
type object struct {
	node  tree.Node
	place *place
	// The absent members that an unknown name was taken for: those that the
	// object needs, and those that it does not.
	misspelt, renamed []string
}

// exclusive returns those that the object sets of the members that exclude each other.
func (o *object) exclusive() (set []string) {
	for _, name := range o.place.shape.exactlyOne {
		if o.node.Get(name).Exists() {
			set = append(set, name)
		}
	}
	return set
}

// needs reports whether the object is invalid for lack of m, which it does not set.
func (o *object) needs(m *Member) bool {
	return m.required || slices.Contains(o.place.shape.exactlyOne, m.name) && o.exclusive() == nil
}

// meant returns the absent member that an unknown name may stand for, or nil.
func (w *walk) meant(o *object, name string) (m *Member, certain bool) {
	s := o.place.shape
	var absent []string
	for i := range s.members {
		if m := &s.members[i]; !o.node.Get(m.name).Exists() {
			if slices.Contains(m.mistakes, name) {
				return m, true
			}
			absent = append(absent, m.name)
		}
	}
	name, certain = nearest(&w.names, name, slices.Values(absent))
	return s.member(name), certain
}

// unknown judges a member that the object's shape does not have.
func (w *walk) unknown(o *object, name string, value tree.Node) {
	p, quoted := o.place, prose.Name(name)
	d := Defect{Fault: Unknown, At: value.Key(), Message: fmt.Sprintf("unknown %s %q has no effect", wordsFor(value).member, quoted)}
	m, certain := w.meant(o, name)
	if m != nil {
		d.Nearest = m.name
		certain = certain && !slices.Contains(o.misspelt, m.name) && !slices.Contains(o.renamed, m.name)
		fits := certain && m.shape.allows(value.Kind())
		// Where extensions are allowed, a name that is merely similar may well be one.
		if o.needs(m) && !slices.Contains(o.misspelt, m.name) && (certain || p.raises(Unknown)) {
			o.misspelt = append(o.misspelt, m.name)
			d.Fault = Missing
			d.Message = fmt.Sprintf("%s has no %s, but has the unknown %s %q", subject(o.node), m.name, wordsFor(value).member, quoted)
			w.raise(&place{shape: &m.shape, outer: p}, d, fmt.Sprintf("Rename %q to %q.", quoted, m.name), fits)
			return
		}
		if certain {
			o.renamed, d.Fault = append(o.renamed, m.name), Misspelt
			w.raise(p, d, fmt.Sprintf("Did you mean %q?", m.name), fits)
			return
		}
	}
	if p.raises(Unknown) {
		w.raise(p, d, w.rehome(name, d.Nearest, p.shape, value), false)
	}
}

// rehome says what to do with an unknown name.
func (w *walk) rehome(name, nearest string, in *Shape, at tree.Node) string {
	if w.homes == nil {
		w.homes = map[string][]string{}
		w.noteHomes(w.top, "the top level", "", "")
	}
	switch homes := w.homes[name]; {
	case nearest != "" && (homes == nil || !strings.Contains(name, nearest) && !strings.Contains(nearest, name)):
		return fmt.Sprintf("Did you mean %q?", nearest)
	case len(homes) == 1 && in.member(name) == nil:
		return fmt.Sprintf("Move it to %s, or remove it.", homes[0])
	case in.members == nil:
		return "Remove it."
	}
	var known []string
	for _, m := range in.members {
		known = append(known, m.name)
	}
	return fmt.Sprintf("Remove it, or use a %s that is known here: %s.", wordsFor(at).member, join(known, " or "))
}

// noteHomes notes, for each name in s, the objects that have such a member.
func (w *walk) noteHomes(s *Shape, home, path, condition string) {
	if s.kind == tree.Array {
		w.noteHomes(s.inner, "an entry of "+home, path, condition)
	}
	if object := s.pick(tree.Object); s.either != nil && object != nil {
		w.noteHomes(object, home, path, condition)
	}
	for i := range s.members {
		m := &s.members[i]
		if !slices.Contains(w.homes[m.name], home) { // as a variant repeats its tag
			w.homes[m.name] = append(w.homes[m.name], home+condition)
		}
		w.noteHomes(&m.shape, path+m.name, path+m.name+".", condition)
	}
	for _, value := range slices.Sorted(maps.Keys(s.variants)) {
		variant := s.variants[value]
		w.noteHomes(&variant, home, path, fmt.Sprintf(" when %s is %s", s.tag, value))
	}
}
