package agentsjson_test

import (
	"errors"
	"net/http"
	"slices"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check/checktest"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestAsOptional(t *testing.T) {
	offline := fetchtest.Reply{Err: &fetch.Error{Cause: fetch.CauseOffline, Err: errors.New("offline")}}
	for name, tt := range map[string]struct {
		routes fetchtest.Routes
		status evidence.Status
		want   []string
	}{
		"absent":         {nil, evidence.StatusNotApplicable, nil},
		"directory":      {fetchtest.Routes{"/agents.json": fetchtest.Text(`{"agents": []}`)}, evidence.StatusNotApplicable, list("other-format")},
		"plugin":         {serve(`{"name_for_model": "a"}`), evidence.StatusNotApplicable, list("other-format")},
		"list":           {serve(`[{"name": "a"}]`), evidence.StatusNotApplicable, list("other-format")},
		"secret":         {serve(`{"password": "` + madeUp + `"}`), evidence.StatusFail, list("other-format", "secret-exposed")},
		"broken":         {serve(`{"agentsJson": `), evidence.StatusFail, list("invalid-json")},
		"source offline": {fetchtest.Routes{preferred: fetchtest.JSON(cleanContract), "/openapi.json": offline}, evidence.StatusPass, list("source-unseen")},
	} {
		t.Run(name, func(t *testing.T) {
			got := checktest.Run(t, agentsjson.New(agentsjson.Options{}), fetchtest.New(tt.routes), checktest.AsOptional())
			if got.Want(t, tt.want...); got.Status != tt.status {
				t.Errorf("status %s, want %s", got.Status, tt.status)
			}
		})
	}
}

func TestIfAbsentHoldsInTheDefaultSuite(t *testing.T) {
	for _, want := range []evidence.Status{evidence.StatusWarn, evidence.StatusFail, evidence.StatusNotApplicable} {
		rep, err := agentready.Scan(t.Context(), checktest.Origin, agentready.WithFetcher(fetchtest.New(nil)),
			agentready.WithCheck(agentsjson.New(agentsjson.Options{IfAbsent: want})))
		if err != nil {
			t.Fatal(err)
		}
		if got := rep.Check(agentsjson.ID); got.Status != want {
			t.Errorf("status %s, want %s", got.Status, want)
		}
	}
}

func TestFallbackIsSoughtFromTheBase(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{
		"/shop/": fetchtest.HTML("<p>Shop"), "/shop/agents.json": fetchtest.JSON(cleanContract), "/openapi.json": fetchtest.JSON(cleanAPI),
	})
	checktest.Run(t, agentsjson.New(agentsjson.Options{}), site, checktest.WithOrigin(checktest.Origin+"/shop/")).Want(t, "fallback-path")
}

func TestPassingFaultsMakeTheCheckIncomplete(t *testing.T) {
	for status, want := range map[int]bool{http.StatusUnauthorized: false, http.StatusBadGateway: true} {
		for name, c := range map[string]ruleCase{
			"source":    {routes: fetchtest.Routes{"/openapi.json": {Status: status}}},
			"reference": {edits: list(`api/paths/~1piers = {"$ref": "piers.yaml"}`), routes: fetchtest.Routes{"/piers.yaml": {Status: status}}},
			"preferred": {routes: fetchtest.Routes{preferred: {Status: status}, "/agents.json": fetchtest.JSON(cleanContract)}},
		} {
			if got := slices.ContainsFunc(c.site().scan(t).Steps, func(s evidence.Step) bool { return s.Incomplete }); got != want {
				t.Errorf("%s answers %d: incomplete is %v", name, status, got)
			}
		}
	}
}

func TestAnotherOperationIsOnlySuggested(t *testing.T) {
	for _, name := range []string{"findPeirs", "find_piers", "findPier", "bindPiers"} {
		found := newSite(flow + `/actions/0/operationId = "` + name + `"`).scan(t).Findings()
		if len(found) != 1 || len(found[0].Edits.All()) != 0 || found[0].Fix != `Did you mean "findPiers"?` {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestRecognizeClaimsOnlyContracts(t *testing.T) {
	recognizer := agentsjson.New(agentsjson.Options{}).Meta()
	for text, want := range map[string]bool{
		cleanContract: true, `{"agentsJson": "0.1.0",}`: true, `{"workflows": []}`: true,
		cleanAPI: false, `{"name": "pkg", "url": "a"}`: false, `[1]`: false, `{"a":`: false, `{"arazzo": "1.0.0", "workflows": []}`: false,
		`{"note": {"agentsJson": 1}}`: false,
	} {
		if got := recognizer.Recognize([]byte(text)); got != want {
			t.Errorf("%.40q: %v", text, got)
		}
	}
}
