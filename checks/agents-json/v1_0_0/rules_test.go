package agentsjson_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// doubling is a schema whose every level names the next twice.
func doubling(levels int) string {
	var definitions []string
	for i := range levels {
		definitions = append(definitions, fmt.Sprintf(`"%d": {"allOf": [{"$ref": "#/$defs/%d"}, {"$ref": "#/$defs/%[2]d"}]}`, i, i+1))
	}
	return fmt.Sprintf(`{"$ref": "#/$defs/0", "$defs": {%s, "%d": {}}}`, strings.Join(definitions, ","), levels)
}

func allCases() []ruleCase {
	return slices.Concat(discoveryCases, shapeCases, actionCases, flowCases, exampleCases, securityCases, []ruleCase{
		{name: "doubling within the budget", edits: list(success + " = " + doubling(5))},
		{name: "doubling past one example's share", edits: list(success + " = " + doubling(25)), want: list("example-unchecked"), says: "Growth"},
		{name: "doubling past the budget", edits: list(success+" = "+doubling(25), success+"/examples = [1, 2, 3, 4, 5, 6, 7, 8, 9]"), want: list("example-unchecked", "schemas-too-complex"), says: "Growth"},
		{name: "too many flows", edits: list("/flows = [" + strings.Repeat("0,", 100_000) + "0]"), want: list("unreadable"), says: "Values"},
	})
}

func TestRules(t *testing.T) {
	for _, c := range allCases() {
		t.Run(c.name, func(t *testing.T) {
			got := c.site().scan(t)
			got.Want(t, c.want...)
			var said string
			for _, f := range got.Findings() {
				said += f.Message + " " + f.Fix + "\n"
				if f.Location.Resource == "" || f.Location.Pointer != "" && (f.Location.Line == 0 || f.Location.Column == 0 || f.Location.Excerpt == "") {
					t.Errorf("%s is not placed: %+v", f.Rule, f.Location)
				}
			}
			if !strings.Contains(said, c.says) {
				t.Errorf("no finding says %q:\n%s", c.says, said)
			}
			if stored, err := json.Marshal(got); err != nil || strings.Contains(string(stored), madeUp[4:20]) {
				t.Errorf("the result holds the secret, or does not encode (%v):\n%s", err, stored)
			}
		})
	}
}

func TestEveryRuleAndCriterionIsFired(t *testing.T) {
	fired := map[string]bool{"other-format": true, "source-unseen": true} // by TestAsOptional
	for _, c := range allCases() {
		for _, want := range c.want {
			fired[strings.Fields(want)[0]] = true
		}
	}
	meta := agentsjson.New(agentsjson.Options{}).Meta()
	severity := map[string]evidence.Severity{}
	for _, rule := range meta.Rules {
		if severity[rule.ID] = rule.Severity; !fired[rule.ID] {
			t.Errorf("no case fires %s", rule.ID)
		}
	}
	table, err := os.ReadFile("testdata/criteria.md")
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[2:] {
		kind := strings.Fields(row)[1]
		counts[kind]++
		want := map[string]evidence.Severity{"warning": evidence.SeverityWarn, "failure": evidence.SeverityFail}[kind]
		if !slices.ContainsFunc(strings.Split(row, "`"), func(id string) bool { return want == "" || severity[id] == want }) {
			t.Errorf("%s has no rule of its severity", row)
		}
	}
	if diff := cmp.Diff(map[string]int{"pass": 13, "warning": 16, "failure": 13}, counts); diff != "" {
		t.Errorf("criteria (-want +got):\n%s", diff)
	}
}

func TestAbsenceOption(t *testing.T) {
	for status, want := range map[evidence.Status]string{"": "warn 10", "fail": "fail 0", "not_applicable": "not_applicable n/a"} {
		got := checktest.Run(t, agentsjson.New(agentsjson.Options{IfAbsent: status}), fetchtest.New(nil))
		if fmt.Sprint(got.Status, " ", got.Score) != want {
			t.Errorf("IfAbsent %q: %s %s, want %s", status, got.Status, got.Score, want)
		}
	}
}

func TestAHangingPreferredPathLeavesTimeForTheFallback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
			if req.URL != checktest.Origin+"/agents.json" {
				<-ctx.Done()
				return nil, context.Cause(ctx)
			}
			return fetchtest.New(fetchtest.Routes{"/agents.json": fetchtest.JSON(cleanContract)}).Fetch(ctx, req)
		})
		short := checktest.WithLimits(check.Limits{ScanTimeout: 2 * time.Second})
		checktest.Run(t, agentsjson.New(agentsjson.Options{}), site, short).Want(t, "fallback-path", "source-unreadable")
	})
}

func TestRequestsOnlyTheContractAndItsSources(t *testing.T) {
	fake := newSite(`/$schema = "https://example.net/schema.json"`, `/sources/- = {"id": "keyed", "path": "/k.json?api_key=`+madeUp+`"}`).fake()
	checktest.Run(t, agentsjson.New(agentsjson.Options{}), fake)
	var got []string
	for _, req := range fake.Requests() {
		got = append(got, req.Method+" "+strings.TrimPrefix(req.URL, checktest.Origin))
	}
	if diff := cmp.Diff([]string{"GET " + preferred, "GET /openapi.json"}, got); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}
}

func TestSameOverHTTPFolderFakeAndFile(t *testing.T) {
	broken := strings.Replace(cleanContract, `"findPiers"`, `"findPier"`, 1)
	files := fstest.MapFS{preferred[1:]: {Data: []byte(broken)}, "openapi.json": {Data: []byte(cleanAPI)}}
	server := httptest.NewServer(http.FileServerFS(files))
	defer server.Close()
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	c := agentsjson.New(agentsjson.Options{})
	remote := fstest.MapFS{"agents.json": {Data: []byte(strings.Replace(broken, "/openapi.json", server.URL+"/openapi.json", 1))}}
	for name, got := range map[string]*checktest.Result{
		"HTTP":            checktest.Run(t, c, web, checktest.WithOrigin(server.URL)),
		"file with a URL": checktest.RunFile(t, c, remote, "agents.json", checktest.WithWeb(web)),
		"folder":          checktest.Run(t, c, fetch.FS(files)),
		"fake":            checktest.Run(t, c, fetchtest.New(fetchtest.Routes{preferred: fetchtest.JSON(broken), "/openapi.json": fetchtest.JSON(cleanAPI)})),
		"file":            checktest.RunFile(t, c, files, preferred[1:]),
	} {
		t.Run(name, func(t *testing.T) { got.Want(t, "unknown-operation :15:62") })
	}
}

func wantEvidence[T evidence.Value](t *testing.T, step evidence.Step, want T) {
	t.Helper()
	got, ok := evidence.As[T](step.Evidence)
	if diff := cmp.Diff(want, got); !ok || diff != "" {
		t.Errorf("%s (-want +got):\n%s", step.ID, diff)
	}
}

func TestEvidence(t *testing.T) {
	s := newSite(keyScheme, `api/security = [{"key": []}]`, flow+`/retry = 2`, midOrigin+` = "response.id"`, example+`/seatsLeft = "x"`, `/info/title = "Bearer `+madeUp+`"`)
	reply := fetchtest.JSON(s.contract)
	reply.Header = http.Header{"ETag": {`"7"`}, "Cache-Control": {"max-age=60"}}
	s.routes = fetchtest.Routes{preferred: notFound, "/agents.json": reply}
	steps := s.scan(t).Steps
	source := checktest.Origin + "/openapi.json"

	wantEvidence(t, steps[0], agentsjson.Discovery{
		Candidates: []agentsjson.Candidate{{Path: preferred, Result: "not_found", Status: 404}, {Path: "/agents.json", Result: "found", Status: 200}},
		URL:        checktest.Origin + "/agents.json", Path: agentsjson.PathFallback, Status: 200, ContentType: "application/json",
		Cache: agentsjson.CacheHeaders{CacheControl: "max-age=60", ETag: `"7"`},
	})
	wantEvidence(t, steps[1], agentsjson.Structure{Parsed: true, Shape: agentsjson.ShapeWildcard, Version: "0.1.0"})
	wantEvidence(t, steps[2], agentsjson.Actions{
		SourceCount: 1, Sources: []agentsjson.Source{{ID: "ferries", URL: source, State: agentsjson.SourceLoaded, Version: "3.1.0", OperationCount: 2}},
		ActionCount: 2, Verified: 2, Schemas: agentsjson.SchemaSummary{Checked: 4}, SourceSchemas: agentsjson.SchemaSummary{Checked: 13},
	})
	wantEvidence(t, steps[3], agentsjson.Flows{
		FlowCount: 1, LinkCount: 3, RoadmapFeatures: []string{"retry"},
		InvalidFlows: []agentsjson.Defect{{Flow: "next_ferry", Pointer: flow, Rules: []string{"roadmap-feature"}}},
		InvalidLinks: []agentsjson.Defect{{Flow: "next_ferry", Pointer: flow + "/links/1", Rules: []string{"link-path-unresolvable"}}},
	})
	wantEvidence(t, steps[4], agentsjson.Examples{ExampleCount: 2, Invalid: 1})
	security, _ := evidence.As[agentsjson.Security](steps[5].Evidence)
	if security.Secrets.StringsScanned < 50 {
		t.Errorf("scanned %d strings", security.Secrets.StringsScanned)
	}
	wantEvidence(t, steps[5], agentsjson.Security{
		Auth:             []agentsjson.AuthScheme{{Name: "key", Type: "apiKey", Complete: true}},
		RemoteReferences: []agentsjson.RemoteReference{{URL: source}},
		Secrets:          agentsjson.SecretSummary{StringsScanned: security.Secrets.StringsScanned, Found: 1, Kinds: []string{"bearer token"}},
		CredentialFlows:  []string{"next_ferry"},
	})
}
