package shape

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
)

// named gives each fault a rule of its own name.
func named(s Shape) Shape {
	for fault, id := range map[Fault]string{
		Missing: "missing", Null: "null", WrongType: "type", Empty: "empty", OutOfRange: "range",
		NotAChoice: "choice", Malformed: "malformed", Conflict: "conflict", Misspelt: "misspelt", Unknown: "unknown",
	} {
		s = s.Raising(check.Rule{ID: id}, fault)
	}
	return s
}

func parse(t testing.TB, text string) tree.Node {
	t.Helper()
	root, err := tree.ParseJSON(t.Context(), []byte(text), tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func isLower(s string) bool { return s == strings.ToLower(s) }

func TestDefects(t *testing.T) {
	name := Required("name", String())
	own := check.Rule{ID: "own"}
	source := Object(Optional("agent", String()), Optional("strategy", String())).ExactlyOne("agent", "strategy")
	pet := Object(Required("kind", String())).When("kind", "dog", Object(Required("kind", String()), Required("breed", String())))
	for _, tc := range []struct {
		name  string
		shape Shape
		text  string
		want  string // each defect's rule and pointer
	}{
		{"anything", Any(), `[null, {"a": 1}]`, ""},
		{"sound", Object(name, Optional("on", Bool()), Optional("n", Number())), `{"name": "", "on": false, "n": -1e999}`, ""},
		{"missing", Object(name), `{}`, "missing "},
		{"null", Object(name, Optional("on", Bool())), `{"name": null, "on": null}`, "type /name, null /on"},
		{"wrong kind hides the inside", List(Object(name)), `{"a": {}}`, "type "},
		{"empty", List(Either(String(), List(Any())).NonEmpty()), `["", [], "a", [1]]`, "empty /0, empty /1"},
		{"range", List(Between(0, 1)), `[0, 1, 1.5, -1, 1e999]`, "range /2, range /3, range /4"},
		{"whole", List(Whole(1)), `[1, 2.0, 0, 1.5]`, "range /2, range /3"},
		{"choice", List(Enum("a", "b")), `["a", "c", 1]`, "choice /1, type /2"},
		{"grammar", Map(Matching("lower case", isLower)), `{"x": "a", "y": "A"}`, "malformed /y"},
		{"either", List(Either(Bool(), Object(name))), `[true, {}, 1]`, "missing /1, type /2"},
		{"one of", List(source), `[{"agent": "a"}, {}, {"agent": "a", "strategy": "b"}, {"agnet": "a"}]`, "conflict /1, conflict /2, missing /3/agnet"},
		{"variant", List(pet), `[{"kind": "cat"}, {"kind": "dog"}]`, "missing /1"},
		{"last repeat", Object(name), `{"name": 1, "name": "a"}`, ""},
		{"misspelt and required", Object(name), `{"Name": "a", "NAME": "a"}`, "missing /Name, unknown /NAME"},
		{"misspelt and optional", Object(Optional("title", String())), `{"titel": "a", "other": 1}`, "misspelt /titel, unknown /other"},
		{"mistaken", Object(name.MistakenAs("label")), `{"label": "a"}`, "missing /label"},
		{"similar, closed", Object(name), `{"username": "a"}`, "missing /username"},
		{"similar, open", Object(name).Allowing(Unknown), `{"username": "a"}`, "missing "},
		{"rule of a member", Object(Required("a", List(Bool()).Raising(own)), Required("b", Bool().Raising(own)), name), `{"a": [1]}`, "own /a/0, own , missing "},
		{"rule of one fault", Object(Required("a", Bool().Raising(own, Missing)), Required("b", Bool().Raising(own, Missing))), `{"a": 1}`, "type /a, own "},
		{"a rule leaves unknown members", Object(name).Raising(own), `{"name": 1, "z": 1}`, "own /name, unknown /z"},
		{"allowed", Object(Optional("on", Bool())).Allowing(Null), `{"on": null}`, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var got []string
			for d := range named(List(tc.shape)).Defects(t.Context(), parse(t, "["+tc.text+"]")) {
				got = append(got, d.Rule.ID+" "+strings.TrimPrefix(d.At.Pointer(), "/0"))
			}
			if diff := cmp.Diff(tc.want, strings.Join(got, ", ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWording(t *testing.T) {
	inner := Optional("limits", Object(Optional("depth", Whole(0))))
	advised := Object(Required("a", Bool())).Advising(func(d Defect) string { return "Mend " + d.At.Pointer() + "." })
	for _, tc := range []struct {
		shape      Shape
		text, want string
	}{
		{Object(Required("p", Object(Required("a", Any()), Required("b", Any())))), `{}`, `the document has no p. Add p: an object with a and b.`},
		{Map(String()), `{"v": 1.0}`, `v is the number 1.0, not a string. Put the value in quotes.`},
		{Map(Whole(0)), `{"v": "3"}`, `v is the string "3", not a whole number, 0 or more. Remove the quotes.`},
		{Map(List(Either(String(), Bool()))), `{"v": [{}]}`, `an entry of v is an object, not a string or true or false. Make it a string or true or false.`},
		{Map(Matching("lower case", isLower)), `{"v": "A"}`, `v "A" is not lower case. Write "a".`},
		{Object(Optional("v", List(String()).NonEmpty())), `{"v": []}`, `v is empty. Add an entry (a string), or remove it.`},
		{Object(inner), `{"depth": 1}`, `unknown member "depth" has no effect. Move it to limits, or remove it.`},
		{Object(inner), `{"zz": 1}`, `unknown member "zz" has no effect. Remove it, or use a member that is known here: limits.`},
		{Map(Bool().Called("a switch")).Noting("Go refuses it"), `{"v": 1}`, `v is the number 1, not a switch: Go refuses it. Make it a switch.`},
		{Map(advised), `{"v": {}}`, `v has no a. Mend /v.`},
		{Map(advised), `{"v": {"a": "true"}}`, `a is the string "true", not true or false. Remove the quotes.`},
	} {
		var got string
		for d := range named(tc.shape).Defects(t.Context(), parse(t, tc.text)) {
			got += d.Message + ". " + d.Rule.Fix
		}
		if got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", tc.text, got, tc.want)
		}
	}
}

func TestMethodsLeaveTheirShapeAlone(t *testing.T) {
	base := Object(Required("kind", Any())).Raising(check.Rule{ID: "base"}).When("kind", "a", Any())
	first := base.Raising(check.Rule{ID: "first"}, Missing)
	_ = base.Raising(check.Rule{ID: "second"}, Missing).When("kind", "b", Bool())
	var got []string
	for d := range List(first).Defects(t.Context(), parse(t, `[{}, {"kind": "b"}]`)) {
		got = append(got, d.Rule.ID)
	}
	if diff := cmp.Diff([]string{"first"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWalkStops(t *testing.T) {
	s, root := named(List(Map(Bool()))), parse(t, `[{"a": 1, "b": 2}, {"c": 3}]`)
	for range s.Defects(t.Context(), root) {
		break // a further yield would panic
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen := 0
	for range s.Defects(ctx, root) {
		seen++
		cancel()
	}
	if err := s.Check(ctx, new(check.Outcome), root); seen != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("saw %d defects and the error %v, want 1 and the context's", seen, err)
	}
}

func TestKeyed(t *testing.T) {
	var got []string
	for d := range named(Map(Map(Any()).Keyed(Matching("lower case", isLower)))).Defects(t.Context(), parse(t, `{"v": {"a": 1, "B": 2}}`)) {
		got = append(got, d.Message)
	}
	if diff := cmp.Diff([]string{`an entry of v "B" is not lower case`}, got); diff != "" {
		t.Error(diff)
	}
}
