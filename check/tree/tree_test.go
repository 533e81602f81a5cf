package tree_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

type parser = func(context.Context, []byte, tree.Options) (tree.Node, error)

func parse(t *testing.T, p parser, text string) tree.Node {
	t.Helper()
	root, err := p(t.Context(), []byte(text), tree.Options{})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return root
}

func place(n tree.Node) string {
	at := n.Locate()
	return fmt.Sprintf("%s:%d:%d", at.Pointer, at.Line, at.Column)
}

func ExampleNode() {
	root, err := tree.ParseYAML(context.Background(), []byte("info:\n  title: Ferries\n"), tree.Options{Resource: "api.yaml"})
	if err != nil {
		log.Fatal(err)
	}
	title, version := root.Get("info").Get("title"), root.Get("info").Get("version")
	fmt.Println(title.Text(), title.Pointer(), title.Locate())
	fmt.Println(version.Kind(), version.Locate())
	// Output:
	// Ferries /info/title api.yaml:2:10
	// missing api.yaml:1:1
}

func TestPositions(t *testing.T) {
	asJSON := parse(t, tree.ParseJSON, "{\"é😀\": [1,\r\n\t{\"a/b~\": null}],\r\"\\u007a\": 0}")
	asYAML := parse(t, tree.ParseYAML, "é😀: [1, x]\r\nbase: &b\r\n  k: v\r\nuse: *b\r\n")
	for _, c := range []struct {
		node tree.Node
		want string
	}{
		{asJSON.Get("é😀").Index(0), "/é😀/0:1:9"},
		{asJSON.Find("/é😀/1/a~1b~0"), "/é😀/1/a~1b~0:2:11"},
		{asJSON.Find("/é😀/1/a~1b~0").Key(), "/é😀/1/a~1b~0:2:3"},
		{asJSON.Get("z"), "/z:3:11"},
		{asJSON.Find("/é😀/7/x"), "/é😀:1:8"},
		{asYAML.Find("/é😀/1"), "/é😀/1:1:9"},
		{asYAML.Get("base"), "/base:2:1"},
		{asYAML.Find("/use/k"), "/use/k:3:6"},
		{tree.Node{}.Get("a").Index(1).Key(), ":0:0"},
	} {
		if got := place(c.node); got != c.want {
			t.Errorf("located at %s, want %s", got, c.want)
		}
	}
}

// stretch returns the text that a location on one line covers.
func stretch(text string, at evidence.Location) string {
	if at.EndLine == 0 {
		return ""
	}
	line := []rune(strings.Split(text, "\n")[at.Line-1])
	return string(line[at.Column-1 : at.EndColumn-1])
}

func TestEnds(t *testing.T) {
	for _, c := range []struct {
		parse            parser
		text, key, value string
	}{
		{tree.ParseJSON, `{"é": 1, "\u0061" : "😀\"" }`, `"\u0061"`, `"😀\""`},
		{tree.ParseJSON, "{\r\n\"a\":null}", `"a"`, "null"},
		{tree.ParseJSON, `{"a": [1]}`, `"a"`, ""},
		{tree.ParseJSON, `{"b": 1}`, "", ""},
		{tree.ParseYAML, "é: 1\r\na: b é  # c\r\n", "a", "b é"},
		{tree.ParseYAML, `{é😀: 1, 'a': +01.50, b: 1}`, "'a'", "+01.50"},
		{tree.ParseYAML, `"a": 'it''s \' # '`, `"a"`, `'it''s \'`},
		{tree.ParseYAML, `a: "\"\\" # "`, "a", `"\"\\"`},
		{tree.ParseYAML, "b: c\u2028d\na: e\u0085f", "a", "e\u0085f"},
		{tree.ParseYAML, `{b: "\ud83d\ude00", a: "\ud83d\ude00"}`, "a", `"\ud83d\ude00"`},
		{tree.ParseYAML, `a: ''`, "a", `''`},
		{tree.ParseYAML, "a: b\n  c", "a", ""},
		{tree.ParseYAML, "a: \"b\\\n  c\"", "a", ""},
		{tree.ParseYAML, "a: |\n  b", "a", ""},
		{tree.ParseYAML, "a: !!str 1", "a", ""},
		{tree.ParseYAML, "a: ! 1", "a", ""},
		{tree.ParseYAML, "a: &x b", "a", ""},
		{tree.ParseYAML, "&x {a: b}", "", ""},
		{tree.ParseYAML, "a: null", "a", ""},
		{tree.ParseYAML, "a:\n  b: c", "a", ""},
		{tree.ParseYAML, "b: &x c\na: *x", "a", ""},
		{tree.ParseYAML, "b: &x {a: c}\n<<: *x", "", ""},
	} {
		a := parse(t, c.parse, c.text).Get("a")
		if key, value := stretch(c.text, a.Key().Locate()), stretch(c.text, a.Locate()); key != c.key || value != c.value {
			t.Errorf("%q: key %q and value %q, want %q and %q", c.text, key, value, c.key, c.value)
		}
		if at := a.Get("absent").Locate(); at.EndLine != 0 {
			t.Errorf("%q: a missing node ends at %d:%d", c.text, at.EndLine, at.EndColumn)
		}
	}
}

func TestIsYAML(t *testing.T) {
	if !parse(t, tree.ParseYAML, "[]").Index(1).IsYAML() || parse(t, tree.ParseJSON, "[]").IsYAML() || (tree.Node{}).IsYAML() {
		t.Error("a document is taken for the other syntax")
	}
}

func TestWideContainers(t *testing.T) {
	var members []string
	for i := range 3000 {
		members = append(members, fmt.Sprintf(`"k%d": [%d, {}]`, i%2999, i))
	}
	root := parse(t, tree.ParseJSON, `{"o": {`+strings.Join(members, ",")+`}, "a": [`+strings.Repeat("[0],", 99)+`[7]]}`)
	if o := root.Get("o"); o.Len() != 3000 || o.Find("/k0/0").Scalar() != "2999" || o.Get("k2999").Exists() || root.Find("/a/99/0").Scalar() != "7" || root.Find("/a/100").Exists() {
		t.Error("a look-up in a wide container is wrong")
	}
	if n := root.Find("/o/k2000/1"); n.Pointer() != "/o/k2000/1" {
		t.Errorf("pointer %s", n.Pointer())
	}
	repeats := 0
	for repeat, first := range root.Repeats() {
		if repeats++; repeat.Text() != "k0" || first.Locate().Column != 8 {
			t.Errorf("repeat %s of %s", place(repeat), place(first))
		}
	}
	if repeats != 1 {
		t.Errorf("%d repeats", repeats)
	}
}

func TestYAMLValues(t *testing.T) {
	for text, want := range map[string]string{
		"[on, no, 2024-01-02, 1.0.0, .inf, 1_000, 0x, '1', !!str 2, e1, --]": `["on","no","2024-01-02","1.0.0",".inf","1_000","0x","1","2","e1","--"]`,
		"[0755, 0x1F, 0o17, +1, -.5, 1., 1E3, ~, True, !!int '3']":           `[755,31,15,1,-0.5,1.0,1E3,null,true,3]`,
		"- |\n  a\u2028b\n- c\u0085d # e\u2029f\n- \"\u2029 g\"":             "[\"a\\u2028b\\n\",\"c\u0085d\",\"\\u2029 g\"]",
		`["\ud83d\uDE00\ud83d", "\\ud83d", '\ud83d', \ud83d]`:                `["😀` + "\uFFFD" + `","\\ud83d","\\ud83d","\\ud83d"]`,
		"200: a\nnull: b\nc:":                                         `{"200":"a","c":null,"null":"b"}`,
		"# c\n%YAML 1.2\n---\na: 1\n...\n---\n":                       `{"a":1}`,
		"- &a {x: 1, y: 1}\n- {<<: *a, y: 2}":                         `[{"x":1,"y":1},{"x":1,"y":2}]`,
		"[&a {x: 1}, &b {<<: *a, y: 2}, {<<: [{y: 3}, *b], '<<': 4}]": `[{"x":1},{"x":1,"y":2},{"\u003c\u003c":4,"x":1,"y":3}]`,
	} {
		root := parse(t, tree.ParseYAML, text)
		if got, _ := json.Marshal(root.Value()); string(got) != want {
			t.Errorf("%q = %s, want %s", text, got, want)
		}
		if _, more := root.NextDocument(); more {
			t.Errorf("%q has a second document", text)
		}
		for repeat := range root.Repeats() {
			t.Errorf("%q repeats %s", text, repeat.Text())
		}
	}
	if at, more := parse(t, tree.ParseYAML, "a: 1\n---\nb: 2\n").NextDocument(); !more || at.Line != 2 {
		t.Errorf("second document at %v, %v", at, more)
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range []struct {
		parse            parser
		text, at, reason string
	}{
		{tree.ParseJSON, "", "1:1", "empty"},
		{tree.ParseJSON, "[1,\n]", "1:3", "trailing comma"},
		{tree.ParseJSON, "{\"a\": 1, // why\n}", "1:10", "comments"},
		{tree.ParseJSON, "{} /* end */", "1:4", "comments"},
		{tree.ParseJSON, "{}\n{}", "2:1", "more text"},
		{tree.ParseJSON, "{'a': 1}", "1:2", "double quotes"},
		{tree.ParseJSON, "{“a”: 1}", "1:2", "double quotes"},
		{tree.ParseJSON, "{\u00a0}", "1:2", "invisible"},
		{tree.ParseJSON, "{\"a\": 1\n \"b\": 2}", "2:2", "comma is missing"},
		{tree.ParseJSON, `{"a": ""1""}`, "1:9", "closing quote"},
		{tree.ParseJSON, "[\"a\nb\"]", "1:4", "line break"},
		{tree.ParseJSON, "{\"a\": [1", "1:9", "ends before"},
		{tree.ParseJSON, "[\"caf\xe9\"]", "1:6", "not UTF-8"},
		{tree.ParseJSON, "\x1f\x8b\x08", "1:2", "gzip"},
		{tree.ParseJSON, "```json\n{}\n```", "1:1", "fence"},
		{tree.ParseYAML, "# nothing\n", "1:1", "empty"},
		{tree.ParseYAML, "a:\n  b: 1\n\tc: 2\n", "3:1", "tab"},
		{tree.ParseYAML, "a: b: c\n", "1:5", "quote"},
		{tree.ParseYAML, "a: &x [*x]\n", "1:8", "own anchor"},
		{tree.ParseYAML, "a: {{b}}\n", "1:5", "quote"},
		{tree.ParseYAML, "a:\u00a0b\nc: d\n", "1:3", "no-break"},
		{tree.ParseYAML, "<<: 1\n", "1:5", "merge"},
		{tree.ParseYAML, "a: 1\nb: \x01\n", "2:4", "control"},
	} {
		_, err := c.parse(t.Context(), []byte(c.text), tree.Options{})
		syntax, ok := errors.AsType[*tree.SyntaxError](err)
		if !ok || syntax.Location.String() != ":"+c.at || !strings.Contains(syntax.Reason, c.reason) {
			t.Errorf("%q: %v; want %q at %s", c.text, err, c.reason, c.at)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	bomb, merges := "a0: &a0 x\n", "a0: &a0 {}\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i, i-1)
	}
	for _, c := range []struct {
		parse       parser
		text, limit string
		opts        tree.Options
	}{
		{parse: tree.ParseJSON, text: nested(200)},
		{parse: tree.ParseJSON, text: nested(201), limit: "Depth"},
		{parse: tree.ParseYAML, text: nested(200)},
		{parse: tree.ParseYAML, text: nested(50_000), limit: "Depth"},
		{parse: tree.ParseYAML, text: strings.Repeat("- ", 300) + "x", limit: "Depth"},
		{parse: tree.ParseYAML, text: bomb, limit: "Growth"},
		{parse: tree.ParseYAML, text: merges, limit: "Growth"},
		{parse: tree.ParseYAML, text: "- &a " + strings.Repeat("x", 1<<20) + strings.Repeat("\n- *a", 100), limit: "Growth"},
		{parse: tree.ParseJSON, text: "[1,2,3]", opts: tree.Options{Values: 4}},
		{parse: tree.ParseJSON, text: "[1,2,3,4]", opts: tree.Options{Values: 4}, limit: "Values"},
		{parse: tree.ParseYAML, text: strings.Repeat("- 1\n", 30), opts: tree.Options{Values: 100}, limit: "Values"},
		{parse: tree.ParseYAML, text: "[" + strings.Repeat("a,", 30) + "]", opts: tree.Options{Values: 100}, limit: "Values"},
		{parse: tree.ParseYAML, text: "[a\n " + strings.Repeat(",a", 30) + "]", opts: tree.Options{Values: 100}, limit: "Values"},
		{parse: tree.ParseYAML, text: strings.Repeat("- a # b\n", 10), opts: tree.Options{Values: 100}, limit: "Values"},
		{parse: tree.ParseYAML, text: "%TAG !a! tag:a\n---\n!a!b c"},
		{parse: tree.ParseYAML, text: strings.Repeat("%TAG !a! tag:a\n", 10_000) + "---\nb", limit: "Values"},
		{parse: tree.ParseYAML, text: "%TAG !a! " + strings.Repeat("a", 1<<20) + "\n---\n" + strings.Repeat("- !a!b c\n", 200), limit: "Values"},
	} {
		_, err := c.parse(t.Context(), []byte(c.text), c.opts)
		if passed, _ := errors.AsType[*fetch.LimitError](err); (c.limit == "") != (err == nil) || err != nil && (passed == nil || passed.Limit != c.limit) {
			t.Errorf("%.40q: %v, want limit %q", c.text, err, c.limit)
		}
	}
}

func TestCommasInTextAreNotValues(t *testing.T) {
	prose := strings.Repeat("a,", 100)
	text := "- " + prose + "\n- [b, \"" + prose + "\",\n  c, d]\n- |-\n  " + prose
	root, err := tree.ParseYAML(t.Context(), []byte(text), tree.Options{Values: 500})
	if diff := cmp.Diff([]any{prose, []any{"b", prose, "c", "d"}, prose}, root.Value()); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestCancellationStopsParsing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, p := range []parser{tree.ParseJSON, tree.ParseYAML} {
		if _, err := p(ctx, []byte("[1]"), tree.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("error %v", err)
		}
	}
}

// walkAll holds every node of a parsed document to the model's promises.
func walkAll(t *testing.T, root tree.Node) {
	unique := true
	for range root.Repeats() {
		unique = false
	}
	for n := range root.Walk() {
		at := n.Locate()
		if at.Line < 1 || at.Column < 1 || unique && !strings.Contains(at.Pointer, "…") && root.Find(at.Pointer) != n {
			t.Fatalf("%+v does not lead back to its node", at)
		}
	}
	if _, err := json.Marshal(root.Value()); err != nil {
		t.Fatal(err)
	}
}

func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"\ud83d\ude00"}],"a":null}`, `"\ud800"`, `[1,]`, `{"a" "b"}`, "1e999", `{"":{"~/":[]}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		root, err := tree.ParseJSON(t.Context(), text, tree.Options{Depth: 10_000})
		if valid := json.Valid(text) && utf8.Valid(text); valid != (err == nil) {
			t.Fatalf("encoding/json says valid is %v, but: %v", valid, err)
		}
		if err != nil {
			return
		}
		var want any
		dec := json.NewDecoder(strings.NewReader(string(text)))
		dec.UseNumber()
		if err := dec.Decode(&want); err != nil || !cmp.Equal(want, root.Value()) {
			t.Fatalf("value differs from encoding/json's (%v):\n%s", err, cmp.Diff(want, root.Value()))
		}
		walkAll(t, root)
	})
}

func FuzzParseYAML(f *testing.F) {
	for _, seed := range []string{"a: &x {b: [1, 0x2]}\nc: {<<: *x}\n", "- - ? a\n    : b\n---\nx", "a: |\n  b\n", "{a, b}", "*a", "!!int x", "&a a: *a", "a: b,c,d,e,f\ng: [h, \"i,j\"]", "a: \"\\ud83d\\ude00\u2028\""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		root, err := tree.ParseYAML(t.Context(), text, tree.Options{})
		if err == nil {
			walkAll(t, root)
		}
		// The estimate guards memory, so without aliases it may never be too low.
		if err == nil && !strings.Contains(string(text), "*") && root.Size() > 1 {
			if _, err := tree.ParseYAML(t.Context(), text, tree.Options{Values: 5 * (root.Size() - 1)}); err == nil {
				t.Fatalf("%d values passed a limit of %d", root.Size(), root.Size()-1)
			}
		}
		// A tight limit has commas masked, which may refuse a text but never change it.
		for values := 5; err == nil && values < 500 && !strings.ContainsRune(string(text), 0xFDD4); values *= 2 {
			if tight, err := tree.ParseYAML(t.Context(), text, tree.Options{Values: values}); err == nil && !cmp.Equal(root.Value(), tight.Value()) {
				t.Fatalf("with %d values:\n%s", values, cmp.Diff(root.Value(), tight.Value()))
			}
		}
	})
}
