package executability

import (
	"encoding/json"
	"testing"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestAsOptional(t *testing.T) {
	foreign := object{"name": "Shop", "endpoints": []any{object{"path": "/orders", "method": "POST"}}}
	for name, tt := range map[string]struct {
		base   Level
		edit   edit
		status evidence.Status
		want   []string
	}{
		"no manifest":       {L0, appendTo("/llms.txt", "POST /orders"), evidence.StatusNotApplicable, nil},
		"nothing at all":    {L0, func(f *fixture) { clear(f.routes) }, evidence.StatusNotApplicable, nil},
		"guesses refused":   {L0, status("*", 401), evidence.StatusNotApplicable, nil},
		"another format":    {L0, serve("/.well-known/ai-agent.json", fetchtest.JSON(foreign)), evidence.StatusNotApplicable, []string{"other-format"}},
		"a guess is down":   {L0, status(manifestPath, 502), evidence.StatusError, []string{"unreadable"}},
		"a broken manifest": {L0, serve(manifestPath, fetchtest.JSON("{")), evidence.StatusFail, []string{"malformed-manifest"}},
		"an empty manifest": {L0, serve(manifestPath, fetchtest.JSON("{}")), evidence.StatusWarn, []string{"l1-not-reached"}},
		"records elsewhere": {L7, moveManifest("/ai-manifest.json"), evidence.StatusPass, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := load(t, tt.base)
			tt.edit(f)
			got := checktest.Run(t, New(Options{}), f.site(), checktest.AsOptional())
			if got.Want(t, tt.want...); got.Status != tt.status || len(ladderOf(t, got).Rungs) != len(levels) {
				t.Errorf("status %s, want %s with a whole ladder", got.Status, tt.status)
			}
		})
	}
}

func TestSiteUnderABase(t *testing.T) {
	f := load(t, L1)
	for _, path := range []string{"/", "/llms.txt"} {
		f.routes["/shop"+path] = f.routes[path]
		delete(f.routes, path)
	}
	checktest.Run(t, New(Options{}), f.site(), checktest.WithOrigin(checktest.Origin+"/shop/")).Want(t)
}

func TestFormThatIsDownMakesTheCheckIncomplete(t *testing.T) {
	wayOut := set(booking+"/post_blocked_fallback", "Ask at /contact.")
	for code, want := range map[int]bool{401: false, 502: true} {
		if step := scan(t, L5, wayOut, status("/book", code)).Step(stepSurvey); step.Incomplete != want {
			t.Errorf("the form answers %d: incomplete is %v", code, step.Incomplete)
		}
	}
}

func TestTablesNameMembersOfTheEvidence(t *testing.T) {
	got := scan(t, L2, set(booking+"/browser_form_equivalent", ""))
	for _, value := range []evidence.Tabular{ladderOf(t, got), routesOf(t, got)} {
		encoded, _ := json.Marshal(value)
		root, _ := tree.ParseJSON(t.Context(), encoded, tree.Options{})
		table := value.Tables()[0]
		for _, column := range table.Columns {
			if !root.Get(table.Rows).Index(0).Get(column.Member).Exists() {
				t.Errorf("%s has no %s in its %s", value.Kind(), column.Member, table.Rows)
			}
		}
	}
}
