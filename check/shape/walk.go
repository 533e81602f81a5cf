package shape

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/xslices"
)

// A walk holds one document to a shape. It recurses only as deep as the shape does.
type walk struct {
	top     *Shape
	ended   func() bool
	yield   func(Defect) bool
	stopped bool
	names   prose.Speller
	homes   map[string][]string // built on first use
}

// A place is a shape within those that enclose it.
type place struct {
	shape *Shape
	outer *place
	// narrows is set for an alternative or variant, whose value is that of outer.
	narrows  bool
	optional bool
}

func (p *place) rule(fault Fault) check.Rule {
	for ; p != nil; p = p.outer {
		for _, r := range slices.Backward(p.shape.rules) {
			if r.fault == fault {
				return r.rule
			}
		}
	}
	return check.Rule{}
}

func (p *place) raises(fault Fault) bool { return p.rule(fault).ID != "" }

// advice returns the first that the shapes which describe p's value give.
func (p *place) advice(d Defect) (advice string) {
	if p.shape.advise != nil {
		advice = p.shape.advise(d)
	}
	if advice == "" && p.narrows {
		return p.outer.advice(d)
	}
	return advice
}

// raise completes a defect and yields it, if its fault has a rule. A certain
// defect is mended by writing d.Nearest.
func (w *walk) raise(p *place, d Defect, fix string, certain bool) {
	if d.Rule = p.rule(d.Fault); d.Rule.ID == "" || w.stopped {
		return
	}
	for in := p; in != nil && d.Fault < Misspelt; in = in.outer {
		if in.shape.note != "" {
			d.Message += ": " + in.shape.note
			break
		}
	}
	if d.Fault == Missing {
		p = p.outer
	}
	advice := p.advice(d)
	if d.Rule.Fix = cmp.Or(advice, fix); certain && advice == "" {
		d.Rule = rewriting(d.Rule, d.At, d.Nearest)
	}
	w.stopped = !w.yield(d)
}

func (w *walk) going() bool {
	w.stopped = w.stopped || w.ended()
	return !w.stopped
}

func (w *walk) value(n tree.Node, p *place) {
	s, kind := p.shape, n.Kind()
	mismatch := func(fault Fault, value, fix string) {
		w.raise(p, Defect{Fault: fault, At: n, Message: fmt.Sprintf("%s is %s, not %s", subject(n), value, s.want(n))}, fix, false)
	}
	switch picked := s.pick(kind); {
	case picked == nil && kind == tree.Null && p.optional:
		mismatch(Null, describe(n), s.retype(n))
	case picked == nil:
		mismatch(WrongType, describe(n), s.retype(n))
	case s.nonEmpty && (kind == tree.String && n.Text() == "" || kind == tree.Array && n.Size() == 1):
		w.raise(p, Defect{Fault: Empty, At: n, Message: subject(n) + " is empty"}, s.fill(n, p.optional), false)
	case picked != s:
		w.value(n, &place{shape: picked, outer: p, narrows: true, optional: p.optional})
	case s.kind == tree.String:
		w.text(n, p)
	case s.kind == tree.Number:
		if v, _ := n.Float(); v < s.least || v > s.most || s.whole && v != math.Trunc(v) { // v is infinite beyond float64
			mismatch(OutOfRange, prose.Clip(n.Scalar(), 40), "Make it "+s.want(n)+".")
		}
	case s.kind == tree.Array:
		inner := &place{shape: s.inner, outer: p}
		for _, item := range n.Items() {
			if !w.going() {
				return
			}
			w.value(item, inner)
		}
	case s.kind == tree.Object:
		w.object(n, p)
	}
}

func (w *walk) text(n tree.Node, p *place) {
	switch s, value := p.shape, n.Text(); {
	case s.choices != nil && !slices.Contains(s.choices, value):
		meant, certain := nearest(&w.names, value, slices.Values(s.choices))
		fix := "Use " + s.want(n) + "."
		if meant != "" {
			fix = fmt.Sprintf("Did you mean %q?", meant)
		}
		said := fmt.Sprintf("%s is %q, not %s", subject(n), prose.Name(value), s.want(n))
		w.raise(p, Defect{Fault: NotAChoice, At: n, Message: said, Nearest: meant}, fix, certain)
	case s.matches != nil && !s.matches(value):
		said := fmt.Sprintf("%s %q is not %s", subject(n), prose.Name(value), s.grammar)
		w.raise(p, Defect{Fault: Malformed, At: n, Message: said}, s.respell(value), false)
	}
}

func (w *walk) object(n tree.Node, p *place) {
	s := p.shape
	if s.variants != nil {
		if variant, ok := s.variants[n.Get(s.tag).Text()]; ok {
			w.value(n, &place{shape: &variant, outer: p, narrows: true})
			return
		}
	}
	o := object{node: n, place: p}
	for name, value := range n.Members() {
		switch known := s.member(name); {
		case !w.going():
			return
		case n.Get(name) != value: // a later one has the same name
		case known != nil:
			w.value(value, &place{shape: &known.shape, outer: p, optional: !known.required})
		case s.inner != nil:
			if s.keys != nil {
				w.value(value.Key(), &place{shape: s.keys, outer: p})
			}
			w.value(value, &place{shape: s.inner, outer: p})
		default:
			w.unknown(&o, name, value)
		}
	}
	for i := range s.members {
		if m := &s.members[i]; m.required && !n.Get(m.name).Exists() && !slices.Contains(o.misspelt, m.name) {
			fix := fmt.Sprintf("Add %s: %s.", m.name, m.shape.outline(n))
			w.raise(&place{shape: &m.shape, outer: p}, Defect{Fault: Missing, At: n, Message: subject(n) + " has no " + m.name}, fix, false)
		}
	}
	conflict := func(said string) {
		w.raise(p, Defect{Fault: Conflict, At: n, Message: subject(n) + said}, "Set exactly one of "+prose.Join(s.exactlyOne, "and")+".", false)
	}
	if set := o.exclusive(); len(set) > 1 {
		conflict(" sets " + strings.Join(set, " and ") + ", which exclude each other")
	} else if s.exactlyOne != nil && set == nil && o.misspelt == nil {
		conflict(" sets none of " + prose.Join(s.exactlyOne, "or"))
	}
}

// An object is one that is being walked.
type object struct {
	node  tree.Node
	place *place
	// The absent members that an unknown name was taken for: those that the
	// object needs, and those that it does not.
	misspelt, renamed []string
}

// exclusive returns those that the object sets of the members that exclude each other.
func (o *object) exclusive() []string {
	return xslices.Filter(o.place.shape.exactlyOne, func(name string) bool { return o.node.Get(name).Exists() })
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
	known := xslices.Map(in.members, func(m Member) string { return m.name })
	return fmt.Sprintf("Remove it, or use a %s that is known here: %s.", wordsFor(at).member, prose.Join(known, "or"))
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
