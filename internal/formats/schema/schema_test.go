package schema_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/schema"
)

func parse(t testing.TB, text string) tree.Node {
	t.Helper()
	root, err := tree.ParseJSON(context.Background(), []byte(text), tree.Options{Resource: "doc"})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return root
}

func validate(t testing.TB, schemaText, value string) (verdict schema.Verdict, budget error) {
	example := schema.Example{Schema: parse(t, schemaText), Value: parse(t, value)}
	withReader(t, nil, func(r *schema.Reader, _ tree.Node) { verdict, budget = r.Validate(example), r.Err() })
	return verdict, budget
}

func TestValidate(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"type": "integer"}`, `1.0`, "fits"},
		{`{"type": "integer"}`, `1.5`, "breaks"},
		{`{"type": "string", "enum": ["a"], "nullable": true}`, `null`, "fits"},
		{`{"allOf": [{"type": "object"}], "nullable": true}`, `null`, "fits"},
		{`{"items": {"type": "string", "nullable": true}}`, `[null, 1]`, "breaks"},
		{`{"minimum": 1, "exclusiveMinimum": true}`, `1`, "breaks"},
		{`{"exclusiveMinimum": 1}`, `2`, "fits"},
		{`{"prefixItems": [{"type": "string"}], "items": false}`, `["a"]`, "fits"},
		{`{"prefixItems": [{"type": "string"}], "items": false}`, `["a", 1]`, "breaks"},
		{`{"dependentRequired": {"a": ["b"]}}`, `{"a": 1}`, "breaks"},
		{`{"required": ["id"], "properties": {"id": {"readOnly": true}}}`, `{}`, "fits"},
		{`{"enum": [1, 1, 2.0]}`, `2`, "fits"},
		{`{"properties": {"$ref": {"type": "string"}, "id": {"type": "string"}}}`, `{"$ref": 1, "id": "x"}`, "breaks"},
		{`{"properties": {"next": {"$ref": "#"}, "n": {"type": "integer"}}}`, `{"next": {"next": {"n": "x"}}}`, "breaks"},
		{`{"oneOf": [{"format": "email"}, {"format": "uri"}]}`, `"a"`, "fits"},
		{`{"not": {"pattern": "(?=a)"}}`, `"b"`, "unchecked"},
		{`{"pattern": "^a\\sb$"}`, `"a\u00a0b"`, "unchecked"},
		{`{"pattern": "^\\s$"}`, `"\u000b"`, "unchecked"},
		{`{"pattern": "^\\s$"}`, `"\ufeff"`, "unchecked"},
		{`{"enum": []}`, `1`, "breaks"},
		{`{"$ref": "#/a", "a": {}, "maximum": 1}`, `2`, "breaks"},
		{`{"openapi": "3.1.0", "$ref": "#/a", "a": {}, "maximum": 1}`, `2`, "breaks"},
		{`{"openapi": "3.0.3", "$ref": "#/a", "a": {}, "maximum": 1}`, `2`, "fits"},
		{`{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/a", "a": {}, "maximum": 1}`, `2`, "fits"},
		{`{"a": {}, "items": {"$id": "i", "$ref": "#/a", "a": {"type": "string"}}}`, `[1]`, "breaks"},
		{`{"unevaluatedProperties": false}`, `{"a": 1}`, "unchecked"},
		{`{"$ref": "#"}`, `1`, "unchecked"},
		{`{"not": {"anyOf": [{"$ref": "#"}]}}`, `1`, "unchecked"},
		{`{"multipleOf": 3}`, `1e9999999`, "unchecked"},
		{`{"minimum": 1e9999999}`, `1`, "unchecked"},
		{`{"type": [1]}`, `1`, "fits"},
		{`{"$schema": "http://a.invalid/", "$id": "http://a.invalid/", "$ref": "file:///etc/hosts"}`, `1`, "fits"},
		{`{"const": {"$ref": "http://a.invalid/"}}`, `1`, "unchecked"},
	} {
		verdict, _ := validate(t, c.schema, c.value)
		got := "fits"
		if verdict.Mismatches != nil {
			got = "breaks"
		} else if verdict.Unchecked != nil {
			got = "unchecked"
		}
		if got != c.want {
			t.Errorf("%s against %s: %s, want %s: %+v", c.value, c.schema, got, c.want, verdict)
		}
	}
}

func TestExponentialWorkMeetsTheBudget(t *testing.T) {
	deep := strings.Repeat(`{"a":`, 60) + "1" + strings.Repeat("}", 60)
	if verdict, err := validate(t, `{"properties": {"a": {"allOf": [{"$ref": "#"}, {"$ref": "#"}]}}}`, deep); err != nil || verdict.Mismatches != nil || !strings.Contains(fmt.Sprint(verdict.Unchecked), "Growth") {
		t.Errorf("verdict %+v, budget %v", verdict, err)
	}
}

// A generator makes small schemas in plain draft 7, and values.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) value(depth int) string {
	if depth == 0 || g.IntN(2) == 0 {
		return g.pick(`null`, `true`, `0`, `2`, `2.5`, `"a"`, `"abc"`, `[]`, `{}`)
	}
	return fmt.Sprintf(g.pick(`[%s, %s]`, `{"a": %s, "b": %s}`, `{"ab": %s, "c": %s}`), g.value(depth-1), g.value(depth-1))
}

func (g generator) schema(depth int) string {
	keywords := map[string]string{}
	for range 1 + g.IntN(3) {
		member := g.pick(`"type": "string"`, `"type": ["integer", "array"]`, `"type": "object"`, `"enum": ["a", 2, null]`, `"const": 0`,
			`"minimum": 1`, `"maxLength": 2`, `"pattern": "^ab"`, `"required": ["a"]`, `"minItems": 1`, `"uniqueItems": true`, `"additionalProperties": false`)
		if depth > 0 && g.IntN(3) > 0 {
			member = g.pick(`"properties": {"a": S, "c": S}`, `"patternProperties": {"^a": S}`, `"additionalProperties": S`, `"items": S`, `"items": [S]`,
				`"additionalItems": S`, `"contains": S`, `"propertyNames": S`, `"allOf": [S, S]`, `"anyOf": [S, S]`, `"oneOf": [S, S]`, `"not": S`, `"if": S, "then": S, "else": S`)
			for strings.Contains(member, "S") { // no keyword here has a capital S
				member = strings.Replace(member, "S", g.schema(depth-1), 1)
			}
		}
		keyword, _, _ := strings.Cut(member, ":")
		keywords[keyword] = member
	}
	var members []string
	for _, member := range keywords {
		members = append(members, member)
	}
	slices.Sort(members)
	return "{" + strings.Join(members, ", ") + "}"
}

func TestVerdictsAreThoseOfAWholeValidation(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(7, 8))}
	counts := map[bool]int{}
	for range 3000 {
		s, value := g.schema(2), g.value(2)
		want, err := gojsonschema.Validate(gojsonschema.NewStringLoader(s), gojsonschema.NewStringLoader(value))
		if err != nil {
			t.Fatalf("%s: %v", s, err)
		}
		if got, _ := validate(t, s, value); (got.Mismatches == nil) != want.Valid() || got.Unchecked != nil {
			t.Fatalf("%s against %s: %+v, but valid is %v", value, s, got, want.Valid())
		}
		counts[want.Valid()]++
	}
	if min(counts[true], counts[false]) < 500 {
		t.Errorf("the cases are lopsided: %v", counts)
	}
}

// The draft 7 metaschema is built into gojsonschema, so nothing is fetched.
func TestLintAgreesWithTheMetaschema(t *testing.T) {
	meta, err := gojsonschema.NewSchema(gojsonschema.NewReferenceLoader("http://json-schema.org/draft-07/schema#"))
	if err != nil {
		t.Fatal(err)
	}
	for keyword := range strings.FieldsSeq(`type required title description format pattern readOnly uniqueItems enum minimum maximum multipleOf
		minLength maxLength minItems maxItems minProperties maxProperties properties patternProperties definitions allOf anyOf oneOf items
		additionalProperties additionalItems not if then else contains propertyNames x-unknown`) {
		for _, value := range []string{`true`, `-1`, `0`, `1.5`, `2`, `"string"`, `"x"`, `["string"]`, `[1]`, `[{}]`, `{}`, `{"a": 1}`, `{"a": {}}`, `{"type": "x"}`} {
			text := fmt.Sprintf(`{"properties": {"p": {%q: %s}}}`, keyword, value)
			want, err := meta.Validate(gojsonschema.NewStringLoader(text))
			if err != nil {
				t.Fatal(err)
			}
			withReader(t, nil, func(r *schema.Reader, _ tree.Node) {
				if got := r.Lint(parse(t, text), schema.Plain); (got.Problems == nil) != want.Valid() {
					t.Errorf("%s: %+v, but the metaschema says valid is %v", text, got.Problems, want.Valid())
				}
			})
		}
	}
}

func TestLintFindsLoopsOnly(t *testing.T) {
	for text, loops := range map[string]bool{
		`{"$ref": "#/a", "a": {"allOf": [{"$ref": "#/b"}]}, "b": {"not": {"$ref": "#/a"}}}`:          true,
		`{"properties": {"a": {"$ref": "#"}}, "items": {"$ref": "#"}}`:                               false,
		`{"allOf": [{"$ref": "#/a"}, {"$ref": "#/a"}], "a": {}}`:                                     false,
		`{"discriminator": {}, "oneOf": [{"$ref": "#/cat"}], "cat": {"allOf": [{"$ref": "#"}, {}]}}`: false,
	} {
		withReader(t, nil, func(r *schema.Reader, _ tree.Node) {
			if got := r.Lint(parse(t, text), schema.Plain).Problems; (len(got) == 1) != loops || len(got) > 1 {
				t.Errorf("%s: %+v", text, got)
			}
		})
	}
}

func TestLintKnowsTheDialectAndItsIdentifiers(t *testing.T) {
	const none = schema.Kind(-1)
	for text, want := range map[string]schema.Kind{
		`{"enum": []}`:                     none,
		`{"openapi": "3.0.3", "enum": []}`: schema.Malformed,
		`{"openapi": "3.0.3", "$ref": "#/a", "a": {}, "items": {"$ref": "#/b"}}`:                                    none,
		`{"items": {"$id": "https://a.example/s", "not": {"$ref": "#/$defs/b"}, "$defs": {"b": {}}}}`:               none,
		`{"items": {"$id": "https://a.example/s", "not": {"$ref": "#/a"}}, "a": {}}`:                                none,
		`{"items": {"$id": "https://a.example/s", "not": {"$ref": "#/a"}}}`:                                         schema.Malformed,
		`{"$ref": "urn:a:b#/c", "a": {"$id": "urn:a:b", "c": {}}}`:                                                  none,
		`{"$id": "https://a.example/s/", "$ref": "https://a.example/s/t/u", "a": {"$id": "t/", "b": {"$id": "u"}}}`: none,
		`{"$self": "https://a.example/api", "$ref": "https://a.example/api#/a", "a": {}}`:                           none,
		`{"$self": "https://a.example/api", "$ref": "api#/b", "a": {}}`:                                             schema.Malformed,
		`{"$id": "https://a.example/s/", "$ref": "other"}`:                                                          schema.Unchecked,
	} {
		withReader(t, []byte(text), func(r *schema.Reader, root tree.Node) {
			if got := r.Lint(root, schema.Plain).Problems; (got == nil) != (want == none) || got != nil && got[0].Kind != want {
				t.Errorf("%s: %+v, want kind %d", text, got, want)
			}
		})
	}
}

func FuzzSchema(f *testing.F) {
	g := generator{rand.New(rand.NewPCG(9, 10))}
	for range 30 {
		f.Add(g.schema(2), g.value(2))
	}
	f.Add(`{"$ref": "#/$defs/a", "$defs": {"a": {"items": {"$ref": "#"}, "nullable": true, "dependentRequired": {"a": ["b"]}}}}`, `[[null]]`)
	f.Fuzz(func(t *testing.T, schemaText, value string) {
		if !json.Valid([]byte(schemaText)) || !json.Valid([]byte(value)) {
			return
		}
		root, rootErr := tree.ParseJSON(t.Context(), []byte(schemaText), tree.Options{})
		example, exampleErr := tree.ParseJSON(t.Context(), []byte(value), tree.Options{})
		if rootErr != nil || exampleErr != nil {
			return
		}
		withReader(t, nil, func(r *schema.Reader, _ tree.Node) {
			shape := r.Shape(root)
			field, _ := shape.Field("a")
			field.Item()
			shape.Required()
			verdict := r.Validate(schema.Example{Schema: root, Value: example})
			for _, p := range slices.Concat(r.Lint(root, schema.Plain).Problems, verdict.Mismatches, verdict.Unchecked) {
				if p.Message == "" || p.At.Locate().Line == 0 {
					t.Errorf("a problem has no message or place: %+v", p)
				}
			}
		})
	})
}

// withReader calls test inside a step, with the root of document if there is one.
func withReader(t testing.TB, document []byte, test func(*schema.Reader, tree.Node)) {
	t.Helper()
	run := func(ctx context.Context, target *check.Target, _ *check.Outcome) (err error) {
		var root tree.Node
		r, doc := schema.NewReader(ctx, target), &check.Document{URL: checktest.Origin + "/document", Body: document}
		if r.Add(doc); document != nil {
			root, err = doc.Tree(ctx)
		}
		test(r, root)
		return err
	}
	c := check.New(check.Meta{ID: "test", Version: "1.0.0"}, func() []check.Step { return []check.Step{{ID: "test", Weight: 1, Run: run}} })
	checktest.Run(t, c, fetch.Func(func(context.Context, fetch.Request) (*fetch.Response, error) {
		return &fetch.Response{Status: 404}, nil
	})).Want(t)
}
