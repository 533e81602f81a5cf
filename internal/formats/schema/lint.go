package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// A Lint is what Reader.Lint found.
type Lint struct {
	// Problems holds at most maxProblems.
	Problems []Problem
	// Examples are those given by the "example" and "examples" keywords.
	Examples []Example
	// Schemas counts the schemas that were read.
	Schemas int
}

// maxProblems bounds memory; it is far above what a report keeps.
const maxProblems = 5000

// An Example is a value that claims to fit a schema.
type Example struct {
	Schema, Value tree.Node
}

// A Form says what else a schema may be.
type Form int

// The forms.
const (
	Plain     Form = iota
	Parameter      // the root is also a parameter, whose "required" is a boolean
)

// A Root is the top of a schema in a larger document.
type Root struct {
	Node tree.Node
	Form Form
}

// Lint checks the keywords of root and of every schema that it holds or refers
// to. It accepts drafts 4 to 2020-12 and OpenAPI's dialects, ignores unknown
// keywords, and reads no schema twice in the life of r.
func (r *Reader) Lint(root tree.Node, form Form) Lint {
	l := linter{Reader: r, pending: []tree.Node{root}, swagger: root.Root().Get("swagger").Exists()}
	if form == Parameter {
		l.parameter = root
	}
	for i := 0; i < len(l.pending) && len(l.Problems) < maxProblems && r.Spend(i%2); i++ {
		if n := l.pending[i]; n.Exists() && !r.linted[n] {
			r.linted[n] = true
			l.schema(n)
		}
	}
	return l.Lint
}

type linter struct {
	*Reader
	Lint
	pending   []tree.Node
	parameter tree.Node
	swagger   bool
}

func (l *linter) report(p *Problem) {
	if p != nil && len(l.Problems) < maxProblems {
		l.Problems = append(l.Problems, *p)
	}
}

func (l *linter) expect(holds bool, keyword string, value tree.Node, want string) bool {
	if !holds && len(l.Problems) < maxProblems {
		is := Article(value.Kind())
		if value.Kind() == tree.Number {
			is = prose.Clip(value.Scalar(), 24)
		} else if value.Kind() == tree.Array && value.Len() == 0 {
			is = "empty"
		}
		l.report(&Problem{At: value, Message: fmt.Sprintf("%s is %s, not %s", keyword, is, want), Fix: "Make it " + want + "."})
	}
	return holds
}

// inner queues a value that must be a schema, unless no more can be paid for.
func (l *linter) inner(n tree.Node) {
	if l.isSchema(n) && n.Kind() == tree.Object && len(l.pending) <= 2*l.budget {
		l.pending = append(l.pending, n)
	}
}

// isSchema reports whether n can be a schema, and notes a problem if not.
func (l *linter) isSchema(n tree.Node) bool {
	can := n.Kind() == tree.Object || n.Kind() == tree.Bool
	if !can && len(l.Problems) < maxProblems {
		fix := `Write a schema, such as {"type": "string"}.`
		if TypeNamed(n.Text()) != 0 {
			fix = fmt.Sprintf(`Write {"type": %q}.`, n.Text())
		} else if n.Key().Text() == "required" {
			fix = `Move "required" out of "properties", to stand beside it.`
		}
		l.report(&Problem{At: n, Message: "a schema is " + Article(n.Kind()) + ", not an object", Fix: fix})
	}
	return can
}

func (l *linter) schema(n tree.Node) {
	if !l.isSchema(n) {
		return
	}
	l.Schemas++
	bare := l.bareReference(n)
	for keyword, value := range n.Members() {
		if value.IsSet() && (!bare || keyword == "$ref") && l.Spend(0) {
			l.keyword(n, keyword, value)
		}
	}
	if l.Linted != nil && !bare && n.Kind() == tree.Object {
		l.Linted(n)
	}
}

func (l *linter) keyword(n tree.Node, keyword string, value tree.Node) {
	kind := value.Kind()
	number, inRange := value.Float()
	switch keyword {
	case "$ref":
		target, problem := l.Resolve(value)
		if l.report(problem); problem == nil && n.Get(keyword) == value { // of repeated names the last
			l.pending = append(l.pending, target)
			l.report(l.findLoop(n, tree.Node{}, 0))
		}
	case "type":
		l.types(value)
	case "required":
		l.required(n, value)
	case "example":
		l.example(n, value)
	case "examples":
		for _, example := range value.Items() {
			l.example(n, example)
		}
	case "title", "description", "format", "pattern":
		l.expect(kind == tree.String, keyword, value, "a string")
	case "nullable", "readOnly", "writeOnly", "uniqueItems", "deprecated":
		l.expect(kind == tree.Bool, keyword, value, "true or false")
	case "enum":
		l.expect(kind == tree.Array && (value.Size() > 1 || !l.Legacy(value)), keyword, value, "a list of values")
	case "minimum", "maximum":
		l.expect(kind == tree.Number, keyword, value, "a number")
	case "exclusiveMinimum", "exclusiveMaximum":
		l.expect(kind == tree.Number || kind == tree.Bool, keyword, value, "a number")
	case "multipleOf":
		l.expect(kind == tree.Number && (number > 0 || !inRange), keyword, value, "a number above 0")
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		l.expect(number >= 0 && (typeOf(value) == Integer || number > 1e15), keyword, value, "a whole number, 0 or more")
	case "properties", "patternProperties", "definitions", "$defs", "dependentSchemas":
		l.expect(kind == tree.Object, keyword, value, "an object that maps names to schemas")
		for _, member := range value.Members() {
			l.inner(member)
		}
	case "allOf", "anyOf", "oneOf", "prefixItems":
		l.expect(kind == tree.Array && value.Len() > 0, keyword, value, "a list of schemas")
		for _, item := range value.Items() {
			l.inner(item)
		}
	case "items":
		for _, item := range value.Items() {
			l.inner(item)
		}
		if kind != tree.Array {
			l.inner(value)
		}
	case "additionalProperties", "additionalItems", "unevaluatedProperties", "unevaluatedItems",
		"not", "if", "then", "else", "contains", "propertyNames":
		l.inner(value)
	}
}

func (l *linter) example(n, value tree.Node) {
	if len(l.Examples) < l.budget { // no more can be validated
		l.Examples = append(l.Examples, Example{n, value})
	}
}

func (l *linter) types(value tree.Node) {
	if value.Kind() != tree.Array {
		l.typeName(value)
	} else if l.expect(value.Len() > 0, "type", value, "a type name or a list of them") {
		for _, name := range value.Items() {
			l.typeName(name)
		}
	}
}

func (l *linter) typeName(value tree.Node) {
	name := value.Text()
	if !l.expect(value.Kind() == tree.String, "type", value, "a type name in quotes") || TypeNamed(name) != 0 || l.swagger && name == "file" || len(l.Problems) >= maxProblems {
		return
	}
	fix := l.names.Hint(name, slices.Values(AnyType.names()), "Use string, number, integer, boolean, array or object.")
	switch strings.ToLower(name) {
	case "int", "long", "int32", "int64", "integer":
		fix = `Did you mean "integer"?`
	case "float", "double", "decimal":
		fix = `Did you mean "number"?`
	case "str", "text", "date", "datetime", "date-time", "uuid", "url", "email", "file", "enum":
		fix = `Use "string", with a format or an enum if it helps.`
	}
	l.report(&Problem{At: value, Message: fmt.Sprintf("%q is not a JSON Schema type", prose.Name(name)), Fix: fix})
}

func (l *linter) required(n, value tree.Node) {
	switch {
	case value.Kind() == tree.Bool && n == l.parameter:
	case n == l.parameter && value.Kind() != tree.Array:
		l.expect(false, "required", value, "true or false")
	case value.Kind() == tree.Bool:
		l.report(&Problem{
			At: value, Message: "required is a boolean, not a list of names",
			Fix: `List the property's name in the "required" array of the object that holds it.`,
		})
	case l.expect(value.Kind() == tree.Array, "required", value, "a list of names"):
		for _, name := range value.Items() {
			l.expect(name.Kind() == tree.String, "an entry of required", name, "a string")
		}
	}
}

// findLoop looks for a way from n back to a schema on the current chain that
// never descends into the value. No validator could finish with such a schema.
func (r *Reader) findLoop(n, lastRef tree.Node, depth int) (found *Problem) {
	onChain, seen := r.looping[n]
	if onChain {
		return circular(lastRef)
	}
	if seen || depth > 16*maxChain || n.Kind() != tree.Object || depth > 1 && !r.Spend(1) {
		return nil
	}
	r.looping[n] = true
	defer func() { r.looping[n] = false }()
	visit := func(next, ref tree.Node) { found = cmp.Or(found, r.findLoop(next, ref, depth+1)) }
	for keyword, value := range n.Members() {
		switch keyword {
		case "$ref":
			target, _ := r.Resolve(value)
			visit(target, value)
		case "not", "if", "then", "else":
			visit(value, lastRef)
		case "allOf", "anyOf", "oneOf":
			// A base class that lists its subclasses, which extend it, is how
			// OpenAPI spells polymorphism.
			if keyword != "allOf" && n.Get("discriminator").Exists() {
				continue
			}
			for _, item := range value.Items() {
				visit(item, lastRef)
			}
		}
	}
	return found
}
