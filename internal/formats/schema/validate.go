package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// A Verdict is the result of checking one example.
type Verdict struct {
	// Mismatches are the ways in which it breaks its schema, in document order.
	Mismatches []Problem
	// Unchecked are the parts of the schema that could not be evaluated.
	Unchecked []Problem
}

// Validate checks an example against its schema. It honours nullable, does not
// assert formats, and does not demand a required field that is read-only or
// write-only.
//
// gojsonschema fetches references by itself, overflows the stack on cycles and
// takes no context. So it never sees the site's schema, only a translation that
// has no references, is unfolded just as far as the example goes, and was paid
// for from the budget.
func (r *Reader) Validate(example Example) Verdict {
	t := translator{Reader: r, root: example.Schema}
	if !r.Spend(example.Value.Size() / 16) {
		return Verdict{}
	}
	if cost := example.Value.Size() / 4; cost > r.budget/exampleShare && example.Schema.Len() > 0 && !t.spend(cost) {
		return Verdict{Unchecked: t.unchecked}
	}
	for value := range example.Value.Walk() {
		if value.Kind() == tree.Number && !tame(value) {
			return Verdict{Unchecked: []Problem{{Kind: Unchecked, At: value, Message: "a number is too long or too large to compare"}}}
		}
	}
	translated := t.translate(example.Schema, []tree.Node{example.Value}, 0)
	fits := len(translated) > 0 && t.spend(example.Value.Size()/4)
	verdict := Verdict{Unchecked: t.unchecked}
	if !fits {
		return verdict
	}
	// Most examples are a scalar under a bare type, which needs no validator.
	if len(translated) == 1 && translated["type"] != nil && t.lastTypes&typeOf(example.Value) != 0 {
		return verdict
	}
	errs, err := run(translated, example.Value.Value())
	if err != nil {
		verdict.Unchecked = append(verdict.Unchecked, Problem{Kind: Unchecked, At: example.Schema, Message: prose.Name(err.Error())})
	}
	verdict.Mismatches = explain(errs, example.Value)
	return verdict
}

func run(schema map[string]any, value any) (errs []gojsonschema.ResultError, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the validator gave up: %v", r)
		}
	}()
	loader := gojsonschema.NewSchemaLoader()
	loader.AutoDetect, loader.Draft = false, gojsonschema.Draft7
	compiled, err := loader.Compile(sealed{gojsonschema.NewRawLoader(schema)})
	if err != nil {
		return nil, err
	}
	result, err := compiled.Validate(gojsonschema.NewRawLoader(value))
	if err != nil {
		return nil, err
	}
	return result.Errors(), nil
}

// sealed is a second lock: were a reference to get through, loading it would fail.
type sealed struct{ gojsonschema.JSONLoader }

func (s sealed) LoaderFactory() gojsonschema.JSONLoaderFactory { return s }
func (sealed) New(string) gojsonschema.JSONLoader              { return gojsonschema.NewStringLoader("") }

// explain places each error in the example, and drops those that only say that
// an inner one happened.
func explain(errs []gojsonschema.ResultError, example tree.Node) []Problem {
	type placed struct {
		Problem
		line, column int
	}
	var inner, outer []placed
	for _, e := range errs {
		at, path := locate(e, example)
		where := at.Locate()
		p := placed{Problem{At: at, Message: path + " " + describe(e, at)}, where.Line, where.Column}
		switch e.Type() {
		case "number_all_of", "number_any_of", "number_one_of", "condition_then", "condition_else":
			outer = append(outer, p)
		default:
			inner = append(inner, p)
		}
	}
	if inner == nil {
		inner = outer
	}
	slices.SortFunc(inner, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column), cmp.Compare(a.Message, b.Message))
	})
	var problems []Problem
	for _, p := range slices.Compact(inner) {
		problems = append(problems, p.Problem)
	}
	return problems
}

func locate(e gojsonschema.ResultError, example tree.Node) (at tree.Node, name string) {
	at = example
	path := strings.Split(e.Context().String("\x00"), "\x00")[1:]
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && at.Kind() == tree.Array {
			at = at.Index(i)
		} else {
			at = at.Get(step)
		}
	}
	if len(path) == 0 {
		return at, "it"
	}
	return at, strconv.Quote(prose.Name(strings.Join(path, ".")))
}

func describe(e gojsonschema.ResultError, at tree.Node) string {
	detail := func(key string) string { return prose.Name(fmt.Sprint(e.Details()[key])) }
	switch e.Type() {
	case "invalid_type":
		want := strings.ReplaceAll(strings.Trim(detail("expected"), "[]"), ",", " or ")
		return "is " + Article(at.Kind()) + ", not of type " + want
	case "required":
		return fmt.Sprintf("lacks the required field %q", detail("property"))
	case "additional_property_not_allowed":
		return fmt.Sprintf("has the field %q, which is not allowed", detail("property"))
	case "enum":
		return "is not one of " + detail("allowed")
	case "number_any_of":
		return "fits none of the alternatives"
	case "number_one_of":
		return "does not fit exactly one alternative of oneOf"
	}
	words := prose.Name(e.Description())
	return "breaks a constraint: " + strings.ToLower(words[:1]) + words[1:]
}

// tame reports whether exact arithmetic on a number is cheap.
func tame(number tree.Node) bool {
	text := number.Scalar()
	exponent := strings.IndexAny(text, "eE")
	_, inRange := number.Float()
	return inRange && len(text) <= 64 && (exponent < 0 || len(text)-exponent <= len("e-308"))
}
