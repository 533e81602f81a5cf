package schema

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/tree"
)

// A Shape is what a schema says about a value's type and fields, seen through
// $ref, allOf, oneOf and anyOf. The zero Shape says nothing.
type Shape struct {
	r *Reader
	o *outline
}

// An outline is a schema with its references and combinators flattened.
type outline struct {
	node     tree.Node // the schema, unless it is made of several
	types    Types
	parts    []tree.Node // the schemas that describe fields or items
	required []tree.Node // the "required" lists that always hold
	open     bool        // an alternative is an object with any fields
	partial  bool        // some part could not be read

	made  map[string]Shape // for ObjectOf
	needs []string
}

// maxParts bounds one outline; beyond it the shape is partial.
const maxParts = 256

var unknown = outline{types: AnyType, partial: true}

func (s Shape) outline() *outline { return cmp.Or(s.o, &unknown) }

// Shape returns the shape of a schema. A missing schema says nothing.
func (r *Reader) Shape(n tree.Node) Shape {
	if n.Kind() != tree.Object {
		return Shape{}
	}
	return Shape{r, r.outline(n, 0)}
}

// A Field is a member of an object that no single schema describes.
type Field struct {
	Name     string
	Shape    Shape
	Required bool
}

// ObjectOf returns the shape of an object that has exactly these fields.
func ObjectOf(fields []Field) Shape {
	o := &outline{types: Object, made: make(map[string]Shape, len(fields))}
	for _, f := range fields {
		if o.made[f.Name] = f.Shape; f.Required {
			o.needs = append(o.needs, f.Name)
		}
	}
	return Shape{o: o}
}

func (r *Reader) outline(n tree.Node, depth int) *outline {
	if known, ok := r.outlines[n]; ok {
		return known
	}
	if n.Kind() != tree.Object || depth > maxChain || !r.Spend(min(depth, 1)) {
		return &unknown
	}
	r.outlines[n] = &unknown // what a cycle finds
	o := &outline{node: n, types: declaredTypes(n.Get("type"))}
	if n.Get("properties").IsSet() || n.Get("additionalProperties").IsSet() || n.Get("patternProperties").IsSet() ||
		n.Get("items").IsSet() || n.Get("prefixItems").IsSet() {
		o.parts = []tree.Node{n}
	}
	if required := n.Get("required"); required.Kind() == tree.Array && !r.bareReference(n) {
		o.required = []tree.Node{required}
	}
	also := func(schema tree.Node) {
		inner := r.outline(schema, depth+1)
		if o.types&inner.types != 0 {
			o.types &= inner.types
		}
		o.required = r.union(o, o.required, inner.required)
		r.absorb(o, inner)
	}
	if ref := n.Get("$ref"); ref.Exists() {
		target, _ := r.Resolve(ref)
		also(target)
	}
	for _, schema := range n.Get("allOf").Items() {
		also(schema)
	}
	for _, keyword := range []string{"oneOf", "anyOf"} {
		var types Types
		for _, schema := range n.Get(keyword).Items() {
			inner := r.outline(schema, depth+1)
			types |= inner.types
			o.open = o.open || inner.types&^Null == Object && len(inner.parts) == 0
			r.absorb(o, inner)
		}
		if o.types&types != 0 {
			o.types &= types
		}
	}
	for _, keyword := range []string{"then", "else"} {
		if schema := n.Get(keyword); schema.Exists() {
			r.absorb(o, r.outline(schema, depth+1))
		}
	}
	r.outlines[n] = o
	return o
}

func (r *Reader) absorb(o, inner *outline) {
	o.open, o.partial = o.open || inner.open, o.partial || inner.partial
	o.parts = r.union(o, o.parts, inner.parts)
}

func (r *Reader) union(o *outline, have, more []tree.Node) []tree.Node {
	if len(have) == 0 {
		return slices.Clip(more)
	}
	if len(have)+len(more) > maxParts || !r.Spend(len(more)*(1+len(have)/32)) {
		o.partial = true
		return have
	}
	for _, n := range more {
		if !slices.Contains(have, n) {
			have = append(have, n)
		}
	}
	return have
}

// Either returns the shape of a value that has one of these shapes.
func (r *Reader) Either(shapes ...Shape) Shape {
	if len(shapes) == 1 {
		return shapes[0]
	}
	o := new(outline)
	for _, s := range shapes {
		if s.o == nil || s.o.made != nil {
			return Shape{}
		}
		o.types |= s.o.types
		r.absorb(o, s.o)
	}
	if o.types == 0 {
		return Shape{}
	}
	return Shape{r, o}
}

// Types returns the types that a value of this shape may have.
func (s Shape) Types() Types { return s.outline().types }

// Keyword returns a keyword of the schema, or of the one that it merely extends.
func (s Shape) Keyword(name string) (value tree.Node) {
	for n, chain := s.outline().node, 0; n.Exists() && !value.IsSet() && chain < maxChain; chain++ {
		ref := n.Get("$ref")
		if value, n = n.Get(name), n.Get("allOf").Index(0); ref.Exists() {
			n, _ = s.r.Resolve(ref)
		}
	}
	return value
}

// An Answer says what a shape knows of a field or an item.
type Answer int

// The answers.
const (
	Unknown    Answer = iota // the schema does not say
	Declared                 // the schema describes it
	Undeclared               // the schema lists its fields, and not this one
	WrongType                // the value is not an object, or not an array
)

// canSearch reports whether s says anything, and pays for one pass over its parts.
func (s Shape) canSearch() bool {
	return s.o != nil && (len(s.o.parts) <= 1 || s.r.Spend(len(s.o.parts)/4))
}

// Field looks up a member of an object.
func (s Shape) Field(name string) (Shape, Answer) {
	switch {
	case s.Types()&Object == 0:
		return Shape{}, WrongType
	case !s.canSearch():
		return Shape{}, Unknown
	case s.o.made != nil:
		if field, ok := s.o.made[name]; ok {
			return field, Declared
		}
		return Shape{}, Undeclared
	}
	var found, others []Shape
	lists, open := false, s.o.open || s.o.partial
	for _, part := range s.o.parts {
		properties, additional := part.Get("properties"), part.Get("additionalProperties")
		if property := properties.Get(name); property.Exists() {
			found = append(found, s.r.Shape(property))
		} else if additional.Kind() == tree.Object || additional.Bool() {
			others = append(others, s.r.Shape(additional))
		}
		lists = lists || properties.Len() > 0
		open = open || part.Get("patternProperties").IsSet()
	}
	switch {
	case found != nil:
		return s.r.Either(found...), Declared
	case open:
		return Shape{}, Unknown
	case others != nil || !lists:
		return s.r.Either(others...), Unknown
	}
	return Shape{}, Undeclared
}

// Item returns the shape of the items of an array.
func (s Shape) Item() (Shape, Answer) {
	switch {
	case s.Types()&Array == 0:
		return Shape{}, WrongType
	case !s.canSearch() || s.o.partial:
		return Shape{}, Unknown
	}
	var found []Shape
	for _, part := range s.o.parts {
		if items := part.Get("items"); items.Kind() == tree.Array || part.Get("prefixItems").IsSet() {
			return Shape{}, Unknown
		} else if items.IsSet() {
			found = append(found, s.r.Shape(items))
		}
	}
	if found == nil {
		return Shape{}, Unknown
	}
	return s.r.Either(found...), Declared
}

// Names yields the names of the declared fields, perhaps with repeats.
func (s Shape) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		maps.Keys(s.outline().made)(yield) // one that is made has no parts
		for _, part := range s.outline().parts {
			for name := range part.Get("properties").Names() {
				if !yield(name) {
					return
				}
			}
		}
	}
}

// Required returns the sorted names of the fields that a sender must supply:
// those that are required, and are neither read-only nor given a default.
func (s Shape) Required() []string {
	names := slices.Clone(s.outline().needs)
	for _, list := range s.outline().required {
		if !s.r.Spend(list.Len() * (1 + len(s.o.parts)/4)) {
			return nil
		}
		for _, name := range list.Items() {
			if !s.r.Spend(len(name.Text()) / 128) {
				return nil
			}
			if name.Kind() == tree.String && !s.mayOmit(name.Text()) {
				names = append(names, name.Text())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// mayOmit reports whether a field is read-only, or has a default.
func (s Shape) mayOmit(name string) bool {
	says := func(n tree.Node) bool { return n.Get("readOnly").Bool() || n.Get("default").IsSet() }
	return slices.ContainsFunc(s.o.parts, func(part tree.Node) bool {
		property := part.Get("properties").Get(name)
		target, _ := s.r.Deref(property)
		return says(property) || says(target)
	})
}

// Types is a set of JSON Schema types.
type Types uint8

// The types. Number includes Integer.
const (
	Null Types = 1 << iota
	Boolean
	Integer
	fraction
	String
	Array
	Object

	Number  = Integer | fraction
	AnyType = Null | Boolean | Number | String | Array | Object
)

var typeNames = [...]struct {
	name  string
	types Types
}{
	{"string", String}, {"number", Number}, {"integer", Integer}, {"boolean", Boolean},
	{"array", Array}, {"object", Object}, {"null", Null},
}

// TypeNamed returns the type that the "type" keyword calls name, or 0.
func TypeNamed(name string) Types {
	for _, t := range typeNames {
		if t.name == name {
			return t.types
		}
	}
	return 0
}

// String returns the names in t, such as "string or null".
func (t Types) String() string { return strings.Join(t.names(), " or ") }

func (t Types) names() []string {
	var names []string
	for _, named := range typeNames {
		if t&named.types == named.types {
			names, t = append(names, named.name), t&^named.types
		}
	}
	return names
}

// declaredTypes reads the value of a "type" keyword. What it cannot read allows
// every type.
func declaredTypes(keyword tree.Node) Types {
	types := TypeNamed(keyword.Text())
	for i, name := range keyword.Items() {
		if TypeNamed(name.Text()) == 0 || i >= 2*len(typeNames) {
			return AnyType
		}
		types |= TypeNamed(name.Text())
	}
	return cmp.Or(types, AnyType)
}

// typeOf returns the type of a value.
func typeOf(value tree.Node) Types {
	if f, ok := value.Float(); ok && f == float64(int64(f)) || value.Kind() == tree.Number && !strings.ContainsAny(value.Scalar(), ".eE") {
		return Integer
	}
	if value.Kind() == tree.Number {
		return fraction
	}
	return TypeNamed(value.Kind().String())
}

// FitsType reports whether value has a type that the keyword "type" of n allows.
func FitsType(n, value tree.Node) bool { return declaredTypes(n.Get("type"))&typeOf(value) != 0 }
