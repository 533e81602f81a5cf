package agentformat_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
)

// validateFolder returns each report's target, followed by its findings.
func validateFolder(t testing.TB, f files, root string) (lines []string) {
	t.Helper()
	scanner, err := agentready.New()
	if err != nil {
		t.Fatal(err)
	}
	fsys := f.fs()
	for ctx, name := range agentformat.Pending(t.Context(), fsys, slices.Sorted(maps.Keys(f))) {
		rep, err := scanner.Validate(ctx, agentready.File{FS: fsys, Name: name, Root: root})
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, rep.Target)
		for _, finding := range rep.Findings() {
			lines = append(lines, finding.Rule+" "+finding.Location.Resource)
		}
	}
	return lines
}

func TestLedgerJudgesEachFileOnce(t *testing.T) {
	faulty := leaf + "colour: blue\nmemory: 1\nconstraints: {governance_policies: [{policy_ref: a}]}\n"
	for name, tt := range map[string]struct {
		files files
		root  string
		want  []string
	}{
		"shared child": {files{"a.agf.yaml": faulty, "b.agf.yaml": runs("a.agf.yaml"), "c.agf.yaml": runs("./a.agf.yaml")}, "../x", []string{
			"../x/b.agf.yaml", "wrong-type ../x/a.agf.yaml", "unknown-field ../x/a.agf.yaml", "governance-unverified ../x/a.agf.yaml",
			"../x/c.agf.yaml", "judged-earlier ../x/c.agf.yaml",
		}},
		"a cycle with a tail": {files{"a.agf.yaml": "[", "b.agf.yaml": runs("c.agf.yaml", "a.agf.yaml"), "c.agf.yaml": runs("b.agf.yaml")}, "", []string{
			"b.agf.yaml", "syntax-error a.agf.yaml", "cycle c.agf.yaml",
		}},
		"a parent that cannot be judged": {files{"a.agf.yaml": leaf, "b.agf.yaml": edit(runs("a.agf.yaml"), "1.0.0", "2.0.0")}, "", []string{
			"b.agf.yaml", "unsupported-version b.agf.yaml", "a.agf.yaml",
		}},
	} {
		if diff := cmp.Diff(tt.want, validateFolder(t, tt.files, tt.root)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestChainHasOneReportThoughItsLeafSortsFirst(t *testing.T) {
	f := files{"000.agf.yaml": leaf}
	for i := 1; i < 300; i++ {
		f[fmt.Sprintf("%03d.agf.yaml", i)] = runs(fmt.Sprintf("%03d.agf.yaml", i-1))
	}
	if diff := cmp.Diff([]string{"299.agf.yaml"}, validateFolder(t, f, "")); diff != "" {
		t.Error(diff)
	}
}

func TestAffected(t *testing.T) {
	f := files{
		"kit/leaf.agf.yaml": leaf, "kit/mid.agf.yaml": runs("leaf.agf.yaml", "../top.agf.yaml"),
		"top.agf.yaml": runs("kit/mid.agf.yaml"), "other.agf.yaml": runs("apart.agf.yaml"), "apart.agf.yaml": leaf,
	}
	got := agentformat.Affected(t.Context(), f.fs(), []string{"kit/leaf.agf.yaml"}, slices.Sorted(maps.Keys(f)))
	if diff := cmp.Diff([]string{"kit/leaf.agf.yaml", "kit/mid.agf.yaml", "top.agf.yaml"}, got); diff != "" {
		t.Error(diff)
	}
}
