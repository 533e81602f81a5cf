package executability

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestFixturesReachTheirLevels(t *testing.T) {
	for _, tt := range []struct {
		level  Level
		states string
		score  int
	}{
		{L0, "+-......", 28},
		{L1, "++......", 100},
		{L2, "+++-.+..", 50},
		{L3, "++++-+..", 61},
		{L4, "+++++-..", 72},
		{L5, "++++++..", 100},
		{L6, "+++++++.", 100},
		{L7, "++++++++", 100},
	} {
		got := scan(t, tt.level)
		ladder := ladderOf(t, got)
		if ladder.Level != tt.level || states(ladder) != tt.states || got.Score.Points != tt.score {
			t.Errorf("%s: level %s, rungs %s, score %v; want %s, %d", tt.level, ladder.Level, states(ladder), got.Score, tt.states, tt.score)
		}
		if (ladder.Next == "") != (tt.score == 100) {
			t.Errorf("%s: the next step is %q", tt.level, ladder.Next)
		}
	}
}

func TestEveryRequirementIsNeeded(t *testing.T) {
	noOpInProse := all(drop("/unsupported_actions"), appendTo("/llms.txt", "\nWhen in doubt, ask for human review.\n"))
	for level, removals := range map[Level]map[string]edit{
		L0: {
			"home page":     status("/", 404),
			"HTML":          serve("/", fetchtest.Text(strings.Repeat("words ", 100))),
			"static text":   serve("/", fetchtest.HTML(`<div id="app"></div><script>`+strings.Repeat("start();", 100)+"</script>")),
			"sitemap":       status("/sitemap.xml", 404),
			"sitemap entry": serve("/sitemap.xml", fetchtest.Text("<urlset></urlset>")),
			"llms.txt":      status("/llms.txt", 404),
			"onward link":   serve("/llms.txt", fetchtest.Text("# Workshop\n\nRepairs and/or parts / advice.\n")),
		},
		L1: {
			"manifest":           status(manifestPath, 404),
			"routes":             drop("/routes"),
			"limits":             drop("/limits"),
			"no-op":              drop("/unsupported_actions"),
			"diagnostics":        drop("/diagnostics"),
			"diagnostics URL":    set("/diagnostics", "all is well"),
			"no write authority": set("/boundary", object{"publicDiscoveryGrantsWriteAuthority": true}),
		},
		L2: {
			"declared form": set(booking+"/browser_form_equivalent", "n/a"),
			"form page":     status("/book", 404),
			"static form":   serve("/book", fetchtest.HTML("<script>draw('<form>')</script>")),
		},
		L3: {
			"inputs":   drop(booking + "/required_fields"),
			"result":   set(booking+"/result_url_field", ""),
			"readback": set(booking+"/restore_readback_url_field", "none"),
			"errors":   drop("/errors"),
		},
		L4: {
			"token path":    set(booking+"/write_credential_response_path", ""),
			"authorization": drop("/credentials/authorization"),
			"idempotency":   drop("/credentials/idempotency"),
			"audit":         drop("/credentials/audit"),
			"expiry":        drop("/credentials/expiry"),
			"secrecy":       drop("/credentials/secrets"),
		},
		L5: {
			"readback of an update":  addRoute(write("/api/notes", "PUT", object{"restore_readback_url_field": ""})),
			"readback for agents":    set("/routes/2/access", "human_only"),
			"readback that is inert": set("/routes/2/get_safety", "unsafe"),
		},
		L6: {
			"handoff":      drop("/handoff"),
			"history":      drop("/handoff/task_history"),
			"owner":        drop("/handoff/owner"),
			"role":         drop("/handoff/role"),
			"final report": drop("/handoff/final_report"),
			"evidence":     drop("/handoff/evidence"),
		},
		L7: {
			"negotiation":      drop("/negotiation"),
			"browser fallback": all(set(booking+"/browser_form_equivalent", ""), set(booking+"/post_blocked_fallback", "Ask at /contact.")),
			"POST fallback":    set(booking+"/post_blocked_fallback", ""),
			"no-op in JSON":    noOpInProse,
		},
	} {
		want := LevelNone
		if level != L0 {
			want = levels[level[1]-'1'].level
		}
		for name, removal := range removals {
			if ladder := ladderOf(t, scan(t, level, removal)); ladder.Level != want {
				t.Errorf("%s without %s: level %s (%s), want %s", level, name, ladder.Level, states(ladder), want)
			}
		}
	}
}

func TestRungs(t *testing.T) {
	noForm := set(booking+"/browser_form_equivalent", "")
	fallback := func(text string) edit { return set(booking+"/post_blocked_fallback", text) }
	for name, tt := range map[string]struct {
		base   Level
		edit   edit
		states string
	}{
		"sitemap named in robots.txt": {L1, all(status("/sitemap.xml", 404), serve("/robots.txt", fetchtest.Text("Sitemap: /maps/all.xml")),
			serve("/maps/all.xml", sitemapOf("https://example.com/"))), "++......"},
		"sitemap on another site": {L1, all(status("/sitemap.xml", 404),
			serve("/robots.txt", fetchtest.Text("Sitemap: https://cdn.example.net/a.xml"))), "?+......"},
		"bare llms.txt":             {L1, serve("/llms.txt", fetchtest.Text("Start: /prices\r")), "++......"},
		"relative link in llms.txt": {L1, serve("/llms.txt", fetchtest.Text("# Shop\n\n- [Prices](prices.md)\n")), "++......"},
		"llms.txt is a JSON error":  {L1, serve("/llms.txt", fetchtest.JSON(`{"missing": "/llms.txt"}`)), "-+......"},
		"no-op in ai.txt":           {L1, all(drop("/unsupported_actions"), serve("/ai.txt", fetchtest.Text("Anything else is a no-op."))), "++......"},
		"routes as strings":         {L1, set("/routes", object{"public": []any{"/prices"}}), "++......"},
		"page entries":              {L1, all(drop("/routes"), set("/map", []any{object{"path": "/prices", "title": "Prices"}})), "++......"},
		"example record":            {L1, set("/route_record_example", write("/api/sample", "POST", nil)), "++......"},
		"write only in prose":       {L1, appendTo("/llms.txt", "\nTo book: `POST /api/bookings`\n"), "++????.."},
		"prose names a read": {L1, all(appendTo("/llms.txt", "\nPOST /api/search\n"),
			addRoute(object{"route": "/api/search", "method": "POST", "side_effect_status": "none"})), "++......"},

		"review page for a form":           {L5, all(noForm, fallback("Ask at /contact.")), "++++++.."},
		"dead fallback":                    {L5, all(noForm, fallback("Ask at /gone.")), "++-+++.."},
		"a dead and a live fallback":       {L5, all(noForm, fallback("Ask at /gone or /contact.")), "++++++.."},
		"dead review URL":                  {L5, all(noForm, set(booking+"/human_review_url", "/gone")), "++-+++.."},
		"live review URL":                  {L5, all(noForm, set(booking+"/human_review_url", "/contact")), "++++++.."},
		"fallback gets what any path does": {L5, all(noForm, fallback("Ask at /gone."), serve("*", fetchtest.HTML("<!doctype html><p>Not found"))), "++-+++.."},
		"no-op for a form":                 {L5, all(noForm, fallback("Answer human_review_required.")), "++++++.."},
		"fallback is the route":            {L5, all(noForm, fallback("Open /api/bookings in a browser.")), "++?+++.."},
		"fallback is the dead form":        {L5, all(status("/book", 404), fallback("Use /book.")), "++-+++.."},
		"form may not be opened":           {L5, set(booking+"/browser_form_equivalent", "/book?new=1"), "++?+++.."},
		"form-encoded write":               {L2, set(booking+"/content_type", "application/x-www-form-urlencoded"), "+++..+.."},
		"only a delete":                    {L1, all(addRoute(write("/api/bookings/{id}", "DELETE", object{"browser_form_equivalent": ""}))), "+++....."},
		"errors in OpenAPI":                {L2, described(), "++++.+.."},
		"empty error member":               {L2, set("/errors", object{}), "+++-.+.."},
		"empty limits":                     {L1, set("/limits", []any{}), "+-......"},
		"bare handoff":                     {L5, set("/handoff", object{"note": "Ask first."}), "++++++-."},
		"POST of no stated type":           {L2, drop(booking + "/content_type"), "+++-.+.."},
		"POST of the type n/a":             {L5, set(booking+"/content_type", "n/a"), "+++-++.."},
		"POST without a body":              {L2, all(set(booking+"/content_type", "n/a"), set(booking+"/required_fields", []any{})), "+++..+.."},
		"only a write is listed":           {L1, set("/routes", []any{write("/api/bookings", "POST", nil)}), "+-+-.+.."},
		"only a write is named":            {L1, set("/routes", []any{"POST /api/bookings"}), "+-????.."},
		"handoff switched off":             {L5, set("/handoff", false), "++++++.."},
		"handoff by profile ids": {L5, set("/profiles", []any{"uai.agent.handoff.v1", "uai.task.history.v1", "uai.owner.role.v1",
			"uai.final-report.v1", "uai.evidence.v1"}), "+++++++."},
		"negotiation without handoff": {L7, drop("/handoff"), "++++++.+"},
		"the matrix's words repeated": {L3, set("/levels", []any{object{"level": "L4", "needs": "token, idempotency, audit, expiry, secrets"}}), "++++-+.."},

		"every other path is an app shell": {L0, serve("*", fetchtest.HTML(`<!doctype html><div id="app"></div>`)), "+-......"},
		"every other path is JSON":         {L0, serve("*", fetchtest.JSON(`{"error": "unsupported", "limit": 5, "health": "/up", "path": "/x"}`)), "+-......"},
		"every other path is text":         {L0, serve("*", fetchtest.Text("OK")), "+-......"},
		"every other path leads to login": {L0, all(serve("*", fetchtest.Redirect("/login?next=1")),
			serve("/login", fetchtest.HTML("<form></form>"))), "+-......"},
		"every other path is refused":      {L0, status("*", 401), "+???????"},
		"refusals beside a manifest":       {L5, status("*", 401), "++++++.."},
		"refusals beside a partial one":    {L3, status("*", 401), "++++-+.."},
		"a guess is rate-limited":          {L3, status("/ai-manifest.json", 429), "++++?+??"},
		"a linked manifest is refused":     {L1, all(set("/routeInventory", "/routes.json"), status("/routes.json", 403)), "++??????"},
		"a linked OpenAPI file is down":    {L1, all(set("/openApi", "/api.json"), status("/api.json", 503)), "++????.."},
		"a plain gap outweighs a doubt":    {L1, all(status("/", 500), status("/llms.txt", 404)), "-+......"},
		"the form page is down":            {L5, status("/book", 500), "++?+++.."},
		"the form is down, with a way out": {L5, all(status("/book", 500), fallback("Ask at /contact.")), "++++++.."},
	} {
		t.Run(name, func(t *testing.T) {
			got := scan(t, tt.base, tt.edit)
			if ladder := ladderOf(t, got); states(ladder) != tt.states || got.Status == evidence.StatusFail {
				t.Errorf("rungs %s, want %s; status %s\n%+v", states(ladder), tt.states, got.Status, ladder)
			}
		})
	}
}

func TestClaimsAreShownApart(t *testing.T) {
	claims := object{"level": "L7", "supportedAbilityLevels": []any{"L4-publisher", "L0", "L77"}}
	ladder := ladderOf(t, scan(t, L0, serve(manifestPath, fetchtest.JSON(claims))))
	if diff := cmp.Diff([]Level{L0, L4, L7}, ladder.Claimed); diff != "" || ladder.Level != L0 {
		t.Errorf("level %s, claims (-want +got):\n%s", ladder.Level, diff)
	}
}

func TestKeywordTestsAreMarked(t *testing.T) {
	for _, rung := range ladderOf(t, scan(t, L7)).Rungs {
		want := rung.Level != L0 && rung.Level != L2 && rung.Level != L5
		if marked := strings.Contains(strings.Join(rung.Seen, ""), "(heuristic)"); rung.Heuristic != want || marked != want {
			t.Errorf("%s: heuristic is %v and seen is %q", rung.Level, rung.Heuristic, rung.Seen)
		}
	}
}

func TestPlainGapIsNotHeuristic(t *testing.T) {
	if rung := ladderOf(t, scan(t, L2)).Rungs[3]; !rung.Heuristic {
		t.Errorf("only a keyword is missing: %+v", rung)
	}
	if rung := ladderOf(t, scan(t, L2, drop(booking+"/result_url_field"))).Rungs[3]; rung.Heuristic {
		t.Errorf("a field is missing too: %+v", rung)
	}
}

func TestCouldNotLookHasNoScore(t *testing.T) {
	for step, got := range map[string]*checktest.Result{
		stepOf(L1): scan(t, L0, status("*", 401)),
		stepOf(L0): scan(t, L1, status("/", 503)),
		stepSurvey: checktest.Run(t, New(Options{}), new(fetch.Mux)),
	} {
		got.Want(t, "unreadable")
		if ladder := ladderOf(t, got); got.Step(step).Status != evidence.StatusError || got.Score.Valid || len(ladder.Unread) == 0 || ladder.Next == "" {
			t.Errorf("step %s is %s, the score %v, the ladder %+v", step, got.Step(step).Status, got.Score, ladder)
		}
	}
}

func TestMalformedManifestScoresNothing(t *testing.T) {
	got := scan(t, L0, serve(manifestPath, fetchtest.JSON(`{"routes": [}`)))
	if ladder := ladderOf(t, got); got.Status != evidence.StatusFail || got.Score.Points != 0 || ladder.Level != L0 || !strings.Contains(ladder.Next, manifestPath) {
		t.Errorf("status %s, score %v, level %s, next %q", got.Status, got.Score, ladder.Level, ladder.Next)
	}
}
