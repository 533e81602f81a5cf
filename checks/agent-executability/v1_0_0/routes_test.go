package executability

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestSpellingsGiveOneRecord(t *testing.T) {
	want := Route{
		Route: "/orders", Effect: EffectWrite, Methods: []string{"POST"}, ContentType: "application/json",
		RequiredFields: []string{"part", "count"}, GetSafety: "safe",
		MissingFields: []string{
			"side_effect_status", "result_url_field", "restore_readback_url_field", "browser_form_equivalent", "post_blocked_fallback",
		},
		LaterFields: map[string]string{"fetch_execution_class": "json_post"},
		LowestLevel: L3, LowerBy: fieldBrowserForm.advice() + ".",
	}
	const rest = `"content-type": "application/json", "Get_Safety": " safe ", "writeCredentialResponsePath": "not_required_here", "fetchExecutionClass": "json_post"`
	for name, manifest := range map[string]string{
		"flat":           `{"routes": [{"route": "/orders", "method": "POST", "required_fields": ["part", "count"], ` + rest + `}]}`,
		"nested":         `{"data": {"routes": [{"path": "/orders", "methods": ["post"], "agentCompatibility": {"requiredFields": ["part", "count"], ` + rest + `}}]}}`,
		"top-level list": `[{"endpoint": "POST /orders", "required_fields": "part, count", ` + rest + `}]`,
		"keyed by path":  `{"routes": {"/orders": {"method": "POST", "required_fields": {"part": "string", "count": "integer"}, ` + rest + `}}}`,
		"alone":          "\uFEFF" + `{"url": "/orders", "method": "POST", "required_fields": [{"name": "part"}, {"name": "count"}], ` + rest + "}\r\n",
	} {
		got := routesOf(t, scan(t, L0, serve(manifestPath, fetchtest.JSON(manifest)))).Routes
		if diff := cmp.Diff([]Route{want}, got, cmpopts.IgnoreFields(Route{}, "Location")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEffect(t *testing.T) {
	for _, tt := range []struct {
		methods, status string
		want            Effect
	}{
		{"GET, PATCH", "safe_read", EffectWrite},
		{"POST", "", EffectWrite},
		{"POST", "None", EffectRead},
		{"POST", "readOnly", EffectRead},
		{"POST", "not safe", EffectWrite},
		{"POST", "safe, non-mutating", EffectRead},
		{"GET", "read-and-update", EffectWrite},
		{"GET", "agent_access_denied", EffectRead},
		{"GET", "no-writes", EffectUnknown},
		{"", "publishes", EffectWrite},
	} {
		manifest := object{"routes": []any{object{"route": "/x", "method": tt.methods, "side_effect_status": tt.status}}}
		if got := routesOf(t, scan(t, L0, serve(manifestPath, fetchtest.JSON(manifest)))).Routes[0].Effect; got != tt.want {
			t.Errorf("%s with %q: %s, want %s", tt.methods, tt.status, got, tt.want)
		}
	}
}

func TestLowestLevel(t *testing.T) {
	post := func(changes object) object { return write("/x", "POST", changes) }
	for name, tt := range map[string]struct {
		record object
		level  Level
		change string // a part of it
	}{
		"page":           {object{"route": "/x", "method": "GET", "content_type": "text/html"}, L0, ""},
		"JSON read":      {object{"route": "/x", "method": "GET", "content_type": "application/json"}, L1, "HTML"},
		"form":           {post(nil), L2, ""},
		"issues a key":   {post(object{"write_credential_response_path": "key"}), L2, ""},
		"no form":        {post(object{"browser_form_equivalent": ""}), L3, "browser_form_equivalent"},
		"missing form":   {post(object{"browser_form_equivalent": "/gone"}), L3, "/gone"},
		"partial form":   {post(object{"required_fields": []any{"slot", "phone"}}), L3, `"phone"`},
		"needs a key":    {post(object{"side_effect_status": "authenticated_mutation", "browser_form_equivalent": ""}), L4, "form"},
		"private read":   {object{"route": "/x", "method": "GET", "access": "protected"}, L4, "no credential"},
		"search by POST": {post(object{"side_effect_status": "none"}), L3, "GET"},
		"people only":    {post(object{"access": "human_only"}), LevelNone, ""},
	} {
		routes := routesOf(t, scan(t, L2, set("/routes", []any{tt.record}))).Routes
		if got := routes[0]; got.LowestLevel != tt.level || !strings.Contains(got.LowerBy, tt.change) || (got.LowerBy == "") != (tt.change == "") {
			t.Errorf("%s: %s, lowered by %q; want %s, %q", name, got.LowestLevel, got.LowerBy, tt.level, tt.change)
		}
	}
}

// manyRoutes adds n reads, and then n writes.
func manyRoutes(n int) edit {
	return func(f *fixture) {
		for i := range n {
			addRoute(object{"route": "/parts/" + strconv.Itoa(i), "method": "GET", "side_effect_status": "none"})(f)
		}
		for i := range n {
			addRoute(write("/jobs/"+strconv.Itoa(i)+"/{id}", "POST", nil))(f)
		}
	}
}

func TestEvidenceIsBoundedWithWritesFirst(t *testing.T) {
	got := routesOf(t, scan(t, L2, manyRoutes(150)))
	if got.RouteCount != 302 || got.WriteCount != 151 || len(got.Routes) != maxRoutes || got.Routes[maxRoutes-1].Effect != EffectWrite {
		t.Errorf("%d routes, %d writes, %d listed", got.RouteCount, got.WriteCount, len(got.Routes))
	}
}

func TestAgainstTheMatrix(t *testing.T) {
	reference := os.Getenv("AGENTREADY_REFERENCE")
	if reference == "" {
		t.Skip("AGENTREADY_REFERENCE is not set")
	}
	data, err := os.ReadFile(filepath.Join(reference, "specs", "executability-matrix-3.84.0.json"))
	if err != nil {
		t.Fatal(err)
	}
	var matrix struct {
		Fields   []string              `json:"route_record_required_fields"`
		Warnings []struct{ ID string } `json:"validation_warnings"`
		Sample   object                `json:"route_record_example"`
	}
	if err := json.Unmarshal(data, &matrix); err != nil {
		t.Fatal(err)
	}
	for i, f := range matrixFields {
		if matrix.Fields[i] != f.String() {
			t.Errorf("field %d is %v, want %s", i, f, matrix.Fields[i])
		}
	}
	for i, rule := range []check.Rule{ruleSideEffectingGet, ruleBrowserForm, ruleReadback, ruleDashboard, rulePostBlocked} {
		if matrix.Warnings[i].ID != rule.ID {
			t.Errorf("warning %d is %s, want %s", i, rule.ID, matrix.Warnings[i].ID)
		}
	}

	sample := scan(t, L1, addRoute(matrix.Sample), serve("/profile-microsite",
		fetchtest.HTML(`<form><input name="identity"><input name="activation_prompt"><input name="operating-profile"></form>`)))
	sample.Want(t, "l3-not-reached")
	if got := states(ladderOf(t, sample)); got != "+++--+.." {
		t.Errorf("the sample record gives %s", got)
	}
	if got := states(ladderOf(t, scan(t, L0, serve(manifestPath, fetchtest.JSON(data))))); got != "+-......" {
		t.Errorf("a copy of the matrix gives %s", got)
	}
}
