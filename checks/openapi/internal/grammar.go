package internal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
)

// A version of the specification is ten times its major number, plus its minor.
type version int

const swagger, v30, v31, v32 version = 20, 30, 31, 32

// A kind names one of the specification's objects.
type kind string

// A grammar has the objects of one version. A shape cannot hold itself or follow a
// reference, so each object has a shallow one, and names the kinds inside it.
type grammar map[kind]*object

type object struct {
	members []member
	// each is the kind of every member but the extensions, if authors choose the names.
	each kind
	// referable says that a $ref may stand in its place.
	referable bool
	// exclusive holds the pairs of members of which only one may be set.
	exclusive [][2]string
	// judge, if set, has the rules that a table cannot hold.
	judge func(*validator, tree.Node)
	// shape is made from members, unless it is given.
	shape *shape.Shape
}

type member struct {
	name     string
	shape    shape.Shape
	holds    kind // of its value, or with many of each entry of its value
	many     bool
	listed   bool // the entries are items, not members
	needed   bool
	from, to version // the first and last that have it, or zero
}

func value(name string, s shape.Shape) member { return member{name: name, shape: s} }
func text(name string) member                 { return value(name, shape.String()) }
func flag(name string) member                 { return value(name, shape.Bool()) }
func free(name string) member                 { return value(name, shape.Any()) }
func texts(name string) member                { return value(name, shape.List(shape.String())) }
func one(name string, k kind) member          { return member{name: name, holds: k} }

func list(name string, k kind) member {
	return member{name: name, shape: shape.List(shape.Any()), holds: k, many: true, listed: true}
}

func named(name string, k kind) member {
	return member{name: name, shape: shape.Map(shape.Any()), holds: k, many: true}
}

func (m member) required() member { m.needed = true; return m }

func (m member) since(v version) member { m.from = v; return m }

func (m member) until(v version) member { m.to = v; return m }

func (m member) keyed(names shape.Shape) member { m.shape = m.shape.Keyed(names); return m }

func (m member) in(v version) bool { return v >= m.from && (m.to == 0 || v <= m.to) }

// shapeOf returns the shape of an object with those of the members that v has.
func shapeOf(v version, members ...member) shape.Shape {
	var rows []shape.Member
	for _, m := range members {
		switch {
		case !m.in(v):
		case m.needed:
			rows = append(rows, shape.Required(m.name, m.shape))
		default:
			rows = append(rows, shape.Optional(m.name, m.shape))
		}
	}
	return shape.Object(rows...).Advising(func(d shape.Defect) string {
		name := d.At.Text()
		if i := slices.IndexFunc(members, func(m member) bool { return m.name == name && m.from > v }); i >= 0 && d.Fault >= shape.Misspelt {
			return "It belongs to OpenAPI " + members[i].from.String() + ": declare that version, or remove it."
		}
		if d.Fault == shape.Unknown && d.Nearest == "" {
			return `Remove it, or start its name with "x-" if it is your own.`
		}
		return ""
	})
}

// String returns "3.1".
func (v version) String() string { return fmt.Sprintf("%d.%d", v/10, v%10) }

// finish gives each object its shape and rules, and drops the members that v lacks.
func (g grammar) finish(v version) grammar {
	for k, o := range g {
		s := shapeOf(v, o.members...)
		if o.shape != nil {
			s = *o.shape
		} else if o.each != "" {
			s = shape.Map(shape.Any())
		}
		switch {
		case k != kindSchema:
			s = s.Raising(ruleInvalid).Raising(ruleInvalid, shape.Misspelt, shape.Unknown)
		case v >= v31: // where any keyword is allowed
			s = s.Raising(ruleBadSchema).Raising(ruleTechnicality, shape.Misspelt)
		default:
			s = s.Raising(ruleBadSchema).Raising(ruleBadSchema, shape.Misspelt, shape.Unknown)
		}
		o.shape = new(s.Raising(ruleTechnicality, shape.Null))
		o.members = slices.DeleteFunc(slices.Clone(o.members), func(m member) bool { return !m.in(v) })
	}
	return g
}

func (o *object) has(name string) bool {
	return slices.ContainsFunc(o.members, func(m member) bool { return m.name == name })
}

func isExtension(name string) bool { return strings.HasPrefix(name, "x-") }

// madeOf reports whether s has only letters, digits and the given marks, and some.
func madeOf(s, marks string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(marks, r)
	})
}

const tokenMarks = "!#$%&'*+-.^_`|~"

// token allows the name of a header or a method (RFC 9110, 5.6.2).
func token() shape.Shape {
	return shape.Matching("a name that HTTP allows: letters, digits and "+tokenMarks, func(s string) bool { return madeOf(s, tokenMarks) })
}
