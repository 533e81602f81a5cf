package openapi_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func parsed(t *testing.T, text string) tree.Node {
	t.Helper()
	root, err := tree.ParseYAML(t.Context(), []byte(text), tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// replaced returns text with other in place of the scalar or key n.
func replaced(text string, n tree.Node, other string) string {
	at, lines := n.Locate(), strings.Split(text, "\n")
	lines[at.Line-1] = lines[at.Line-1][:at.Column-1] + other + lines[at.Line-1][at.EndColumn-1:]
	return strings.Join(lines, "\n")
}

// isValid reports whether no rule on validity is raised above a note.
func isValid(t *testing.T, text string) bool {
	t.Helper()
	return !slices.ContainsFunc(checktest.Run(t, standard(), fetchtest.New(site(text))).Findings(), func(f evidence.Finding) bool {
		return f.Severity == evidence.SeverityFail || f.Rule == "invalid" || strings.HasPrefix(f.Rule, "bad-") || f.Rule == "unknown-security-scheme"
	})
}

func TestEveryMemberIsKnownAndEveryOtherIsNot(t *testing.T) {
	stored, err := os.ReadFile("testdata/complete.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := string(stored)
	checktest.Run(t, standard(), fetchtest.New(site(text))).Want(t)
	for n := range parsed(t, text).Walk() {
		if name := n.Key().Text(); name != "" && name[0] >= 'a' && name[0] <= 'z' && isValid(t, replaced(text, n.Key(), "zzzz")) {
			t.Errorf("%s may have any name", n.Pointer())
		}
	}
}

// Whatever kin-openapi refuses of a description with one value changed, so do we.
func TestNoLessStrictThanAWholeValidation(t *testing.T) {
	var scalars []tree.Node
	for n := range parsed(t, tides).Walk() {
		if n.Locate().EndLine > 0 && n.Key().Text() != "$ref" { // which could come to name another file
			scalars = append(scalars, n)
		}
	}
	values := []string{"zzzz", "7", "true", "[]", "{}", "[a]", "{a: 1}", "''", "array", "query"}
	random, refused := rand.New(rand.NewPCG(3, 4)), 0
	for range 200 {
		n, value := scalars[random.IntN(len(scalars))], values[random.IntN(len(values))]
		text := replaced(tides, n, value)
		data, err := json.Marshal(parsed(t, text).Value())
		if err != nil {
			t.Fatal(err)
		}
		doc, err := openapi3.NewLoader().LoadFromData(data)
		if err == nil {
			err = doc.Validate(t.Context())
		}
		if err == nil {
			continue
		}
		if refused++; isValid(t, text) {
			t.Errorf("%s as %s passes, but: %.200v", n.Pointer(), value, err)
		}
	}
	if refused < 50 {
		t.Errorf("only %d were refused", refused)
	}
}
