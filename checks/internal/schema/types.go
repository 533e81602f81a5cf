package schema

import (
	"strings"

	"github.com/agentready/agentready/check/tree"
)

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
	if keyword.Len() > 2*len(typeNames) {
		return AnyType
	}
	types := TypeNamed(keyword.Text())
	for _, name := range keyword.Items() {
		if types |= TypeNamed(name.Text()); TypeNamed(name.Text()) == 0 {
			return AnyType
		}
	}
	if types == 0 {
		return AnyType
	}
	return types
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
