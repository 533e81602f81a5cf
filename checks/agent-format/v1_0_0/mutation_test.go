package agentformat_test

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/tree"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/evidence"
)

// replacements are values at and around every boundary of the format.
const replacements = `[null, true, false, -1, 0, 0.5, 1, 1.0, 1.5, 2, 2.5, 1e30,
	"", " ", "a", "A", "_a", "9a", "a-b", "a.b", "a b", "a\n", "é", "1.0", "1.0.0", "01.0.0", "1.0.0-a", "1.0.0.0", "https://example.com",
	"last", "merge", "first", "none", "auto", "required", "inherit", "isolated", "null", "array", "integer", "boolean",
	"agf.react", "agf.sequential", "agf.parallel", "agf.loop", "agf.batch", "agf.conditional", "x-a.b",
	[], [""], ["a"], [1], [null], [[]], [{}], [{"agent": "a"}], [{"args_match": 1}],
	{}, {"a": "b"}, {"a": 1}, {"a": null}, {"agent": ""}, {"agent": "a", "strategy": "last"}, {"strategy": "first"}, {"strategy": "a"},
	{"name": "a"}, {"id": "a"}, {"gt": 1}, {"gt": "a"}, {"ne": []}, {"in": [{}]}, {"type": "null"}, {"args_match": {"a": []}}]`

func parse(t testing.TB, text string) tree.Node {
	t.Helper()
	root, err := tree.ParseYAML(t.Context(), []byte(text), tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// seeds returns the agents of the helpdesk, in order.
func seeds(t testing.TB) (roots []tree.Node) {
	t.Helper()
	f := helpdesk(t)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if path.Ext(name) != ".json" {
			roots = append(roots, parse(t, f[name]))
		}
	}
	return roots
}

// A mutation changes the value at one node. It returns false to remove it.
type mutation func(old any) (any, bool)

// mutate returns n as JSON values, with the mutations applied.
func mutate(n tree.Node, mutations map[tree.Node]mutation) (any, bool) {
	var value any
	switch n.Kind() {
	case tree.Object:
		members := map[string]any{}
		for name, member := range n.Members() {
			if v, kept := mutate(member, mutations); kept {
				members[name] = v
			}
		}
		value = members
	case tree.Array:
		items := []any{}
		for _, item := range n.Items() {
			if v, kept := mutate(item, mutations); kept {
				items = append(items, v)
			}
		}
		value = items
	default:
		value = n.Value()
	}
	if change := mutations[n]; change != nil {
		return change(value)
	}
	return value, true
}

func mutant(t testing.TB, root tree.Node, mutations map[tree.Node]mutation) string {
	t.Helper()
	value, _ := mutate(root, mutations)
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func addKey(name string, value any) mutation {
	return func(old any) (any, bool) {
		if members, ok := old.(map[string]any); ok {
			members[name] = value
		}
		return old, true
	}
}

// allMutations returns removal, an unknown key, and each replacement.
func allMutations(t testing.TB) []mutation {
	t.Helper()
	all := []mutation{func(any) (any, bool) { return nil, false }, addKey("zzz", "a")}
	for _, value := range parse(t, replacements).Items() {
		all = append(all, func(any) (any, bool) { return value.Value(), true })
	}
	return all
}

// randomMutants yields files with from one to most mutations each.
func randomMutants(t testing.TB, count, most int) iter.Seq[string] {
	roots, all := seeds(t), allMutations(t)
	return func(yield func(string) bool) {
		random := rand.New(rand.NewPCG(1, uint64(most)))
		for range count {
			root, chosen := roots[random.IntN(len(roots))], map[tree.Node]mutation{}
			nodes := slices.Collect(root.Walk())
			for range 1 + random.IntN(most) {
				chosen[nodes[random.IntN(len(nodes))]] = all[random.IntN(len(all))]
			}
			if !yield(mutant(t, root, chosen)) {
				return
			}
		}
	}
}

// everyMutant yields each mutation of each place in the format.
func everyMutant(t testing.TB) iter.Seq2[string, string] {
	return func(yield func(what, text string) bool) {
		all, seen := allMutations(t), map[string]bool{}
		for _, root := range seeds(t) {
			for n := range root.Walk() {
				place := n.Pointer()
				if strings.HasPrefix(place, "/execution_policy") {
					place = root.Find("/execution_policy/id").Text() + place
				}
				if seen[place] {
					continue
				}
				seen[place] = true
				for i, change := range all {
					if !yield(fmt.Sprint(place, " mutation ", i), mutant(t, root, map[tree.Node]mutation{n: change})) {
						return
					}
				}
			}
		}
	}
}

// schemaFindings returns the findings of the rules that restate the standard's schema.
func schemaFindings(got *checktest.Result) []evidence.Finding {
	rules := []string{
		"not-an-agent", "missing-field", "wrong-type", "empty-value", "out-of-range",
		"unknown-choice", "malformed-value", "output-from-choice", "unknown-operator",
	}
	return slices.DeleteFunc(got.Findings(), func(f evidence.Finding) bool { return !slices.Contains(rules, f.Rule) })
}

func upstreamSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	dir := os.Getenv("AGENTREADY_REFERENCE")
	if dir == "" {
		t.Skip("AGENTREADY_REFERENCE does not name a folder with the standard's schema")
	}
	data, err := os.ReadFile(filepath.Join(dir, "specs", "agent-format", "agentformat-schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	var document map[string]any
	if err := json.Unmarshal(data, &document); err != nil {
		t.Fatal(err)
	}
	// Without these the library has nothing to fetch.
	delete(document, "$schema")
	delete(document, "$id")
	compiled, err := gojsonschema.NewSchema(gojsonschema.NewGoLoader(document))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestStructureAgreesWithUpstreamSchema(t *testing.T) {
	upstream, verdicts := upstreamSchema(t), map[bool]int{}
	compare := func(what, text string) {
		want, err := upstream.Validate(gojsonschema.NewStringLoader(text))
		if err != nil {
			t.Fatal(err)
		}
		verdicts[want.Valid()]++
		if got := schemaFindings(validate(t, agentformat.Options{}, files{mainFile: text})); want.Valid() != (len(got) == 0) {
			t.Fatalf("%s: upstream finds %v, and the check %v, in\n%s", what, want.Errors(), got, text)
		}
	}
	for what, text := range everyMutant(t) {
		compare(what, text)
	}
	for text := range randomMutants(t, 3000, 3) {
		compare("several mutations", text)
	}
	t.Logf("%d valid and %d invalid files", verdicts[true], verdicts[false])
	if min(verdicts[true], verdicts[false]) < 1000 {
		t.Error("the mutations are too one-sided to prove agreement")
	}
}

func TestMutantsGetPlacedFindingsWithFixes(t *testing.T) {
	for text := range randomMutants(t, 1500, 4) {
		wantSound(t, validate(t, agentformat.Options{}, files{mainFile: text}))
	}
}

func wantSound(t *testing.T, got *checktest.Result) {
	t.Helper()
	for _, f := range got.Findings() {
		if f.Rule != "unreadable" && f.Location.Line == 0 || f.Severity != evidence.SeverityInfo && f.Fix == "" {
			t.Errorf("no place or no fix: %+v", f)
		}
	}
}

// eachPlace validates the helpdesk once for each value of each of its agents that
// pick chooses a mutation for.
func eachPlace(t *testing.T, opts agentformat.Options, pick func(tree.Node) mutation, judge func(name string, n tree.Node, got *checktest.Result)) {
	clean := helpdesk(t)
	for _, name := range slices.Sorted(maps.Keys(clean)) {
		if path.Ext(name) == ".json" {
			continue
		}
		root := parse(t, clean[name])
		for n := range root.Walk() {
			if change := pick(n); change != nil {
				f := maps.Clone(clean)
				f[name] = mutant(t, root, map[tree.Node]mutation{n: change})
				judge(name, n, checktest.RunFile(t, agentformat.New(opts), f.fs(), helpdeskRoot))
			}
		}
	}
}

func insideSchema(n tree.Node) bool { return strings.HasPrefix(n.Pointer(), "/interface/") }

func TestOneNullGivesOneFinding(t *testing.T) {
	eachPlace(t, agentformat.Options{Governance: helpdeskRegistry}, func(n tree.Node) mutation {
		if insideSchema(n) {
			return nil
		}
		return func(any) (any, bool) { return nil, true }
	}, func(name string, n tree.Node, got *checktest.Result) {
		if f := got.Findings(); len(f) != 1 || f[0].Severity != evidence.SeverityFail || f[0].Location.Resource != name || f[0].Location.Pointer != n.Pointer() {
			t.Errorf("null at %s in %s gives %+v", n.Pointer(), name, f)
		}
	})
}

func TestUnknownFieldFailsOnlyInStrictMode(t *testing.T) {
	for strict, want := range map[bool]evidence.Status{false: evidence.StatusWarn, true: evidence.StatusFail} {
		eachPlace(t, agentformat.Options{Strict: strict, Governance: helpdeskRegistry}, func(n tree.Node) mutation {
			free := slices.ContainsFunc([]string{"labels", "annotations", "input_mapping", "args_match"}, func(name string) bool {
				return strings.Contains(n.Pointer(), name)
			})
			if n.Kind() != tree.Object || free || insideSchema(n) {
				return nil
			}
			return addKey("zzz", 1)
		}, func(name string, n tree.Node, got *checktest.Result) {
			if got.Want(t, "unknown-field "+n.Pointer()+"/zzz"); got.Status != want {
				t.Errorf("strict %v, at %s in %s: status %s", strict, n.Pointer(), name, got.Status)
			}
		})
	}
}

func FuzzValidate(f *testing.F) {
	for _, c := range allCases() {
		f.Add(c.main, c.files["a.agf.yaml"])
	}
	f.Fuzz(func(t *testing.T, main, child string) {
		wantSound(t, validate(t, agentformat.Options{}, withChildren(main, files{"a.agf.yaml": child})))
		recognizer().Recognize([]byte(main))
	})
}
