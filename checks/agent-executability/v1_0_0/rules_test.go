package executability

import (
	"strings"
	"testing"

	"github.com/agentready/agentready/fetch/fetchtest"
)

type ruleCase struct {
	base Level
	edit edit
	want []string
}

func on(base Level, e edit, want ...string) ruleCase { return ruleCase{base, e, want} }

func ruleCases() map[string]ruleCase {
	const (
		unsafeGet   = "side_effecting_get_discovery_warning"
		browserForm = "browser_form_fallback_required"
		formField   = booking + "/browser_form_equivalent"
	)
	asIs := all()
	cancelByGet := addRoute(write("/cancel/{id}", "GET", nil))
	llms := func(lines string) edit { return appendTo("/llms.txt", lines) } // from line 8
	wayOut := set(booking+"/post_blocked_fallback", "Ask at /contact.")
	generated := llms("- [Your page](/profile/generate)\n")
	return map[string]ruleCase{
		"top of the ladder": on(L7, asIs),
		"L0":                on(L0, status("/llms.txt", 404), "l0-not-reached"),
		"L1":                on(L0, asIs, "l1-not-reached"),
		"L2":                on(L5, set(formField, ""), "l2-not-reached "+formField, "route-needs-level "+booking),
		"L3":                on(L2, asIs, "l3-not-reached"),
		"L4":                on(L3, asIs, "l4-not-reached"),
		"L5":                on(L4, asIs, "l5-not-reached "+booking+"/restore_readback_url_field"),
		"L6":                on(L6, drop("/handoff/role"), "l6-not-reached"),
		"L7":                on(L7, all(set(formField, ""), wayOut), "l7-not-reached", "route-needs-level"),

		"malformed manifest":      on(L0, serve("/ai-manifest.json", fetchtest.JSON("{\n\"routes\": [],\n}")), "malformed-manifest"),
		"one broken file, twice":  on(L0, all(serve("/ai-manifest.json", fetchtest.JSON(`{"a"`)), serve(manifestPath, fetchtest.JSON(`{"a"`))), "malformed-manifest"),
		"malformed linked file":   on(L1, all(set("/manifest", "/more"), serve("/more", fetchtest.JSON("{"))), "malformed-manifest"),
		"link to another format":  on(L1, all(set("/manifest", "/more.yaml"), serve("/more.yaml", fetchtest.Text("routes: []")))),
		"web page for a manifest": on(L1, serve("/ai-manifest.json", fetchtest.HTML("<html>Not here</html>"))),
		"dead link":               on(L1, set("/routeInventory", "/gone.json"), "linked-document-unused /routeInventory"),

		"GET write in the sitemap":   on(L7, all(cancelByGet, serve("/sitemap.xml", sitemapOf("https://www.example.com/cancel/7/"))), unsafeGet+" :2"),
		"GET write on the home page": on(L7, all(cancelByGet, appendTo("/", `<a href="cancel/7?x=1">Cancel</a>`)), unsafeGet+" :9"),
		"GET write among pages":      on(L7, all(cancelByGet, set("/pages", []any{object{"url": "/cancel/7"}})), unsafeGet+" /pages/0/url"),
		"GET write in llms.txt":      on(L7, all(cancelByGet, llms("- [Cancel](/cancel/7)\n- again: /cancel/7\n")), unsafeGet+" :8"),
		"GET write with consent":     on(L7, all(cancelByGet, llms("\nOnly with the person's consent:\n/cancel/7\n"))),
		"consent in another section": on(L7, all(cancelByGet, llms("Ask for consent.\n\n## More\n/cancel/7\n")), unsafeGet+" :11"),
		"GET write not linked":       on(L7, cancelByGet),
		"GET write on another host":  on(L7, all(cancelByGet, llms("https://example.org/cancel/7?nonce=1\n"))),
		"read beside a template": on(L7, all(cancelByGet, llms("/cancel/policy\n"),
			addRoute(object{"route": "/cancel/policy", "method": "GET", "side_effect_status": "none"}))),
		"action key":           on(L7, llms("/api/do?idempotency_key=1\n"), unsafeGet+" :8"),
		"action key on a read": on(L7, llms("/api/slots?nonce=1\n")),
		"action key on a POST": on(L7, llms("POST /api/do?idempotency_key=1\n")),
		"get_safety sentence":  on(L7, all(set("/routes/0/get_safety", "Never side-effecting, unlike POST."), llms("/api/slots\n"))),

		"POST only": on(L5, all(drop(formField), drop(booking+"/post_blocked_fallback")),
			browserForm+" "+booking, "post_blocked_fallback_required "+booking, "l2-not-reached"),
		"meant for L2":       on(L5, all(set(formField, ""), wayOut, set(booking+"/lowestSafeAbilityLevel", "L2")), browserForm+" "+formField),
		"meant for browsers": on(L5, all(set(formField, ""), wayOut, set(booking+"/fetch_execution_class", "browser_form_or_post")), browserForm),
		"meant for L3":       on(L5, all(set(formField, ""), wayOut, set(booking+"/lowestSafeAbilityLevel", "L3")), "route-needs-level"),
		"form is missing":    on(L5, all(status("/book", 410), wayOut), browserForm+" "+formField),
		"form needs script":  on(L5, all(serve("/book", fetchtest.HTML("<template><form></form></template>")), wayOut), browserForm),
		"form leads home": on(L5, all(appendTo("/", `<form><input name="q"></form>`), serve("/book", fetchtest.Redirect("/")), wayOut),
			browserForm),
		"form lacks an input": on(L5, serve("/book", fetchtest.HTML(`<form><input name="slot"></form>`)), "form-input-missing "+formField),
		"best of two forms": on(L5, serve("/book", fetchtest.HTML(
			`<form><input name="q"></form><form id="f"><input name="booking[Slot]"></form><select form="f" name="fault"></select>`))),
		"form on another site": on(L5, all(set(formField, "https://example.org/book"), wayOut), "form-unchecked "+formField),

		"no readback": on(L5, drop(booking+"/restore_readback_url_field"), "restore_readback_required "+booking, "l3-not-reached"),
		"delete":      on(L5, addRoute(write("/api/notes", "DELETE", object{"restore_readback_url_field": "n/a"}))),
		"delete by POST": on(L5, addRoute(write("/api/notes", "POST",
			object{"side_effect_status": "deletes-note", "restore_readback_url_field": "not applicable: it is gone"}))),
		"search by POST": on(L5, addRoute(object{"route": "/api/search", "method": "post", "side_effect_status": "read-only"}),
			"post_blocked_fallback_required /routes/3"),

		"dashboard in llms.txt":   on(L7, all(llms("By default, use /dashboard/new.\n"), generated), "dashboard_default_path_warning :8:17"),
		"dashboard in a manifest": on(L7, all(set("/defaultPath", "/custom-template"), generated), "dashboard_default_path_warning /defaultPath"),
		"dashboard as a record": on(L7, all(addRoute(object{"route": "/dashboard", "method": "GET", "default": true}), generated),
			"dashboard_default_path_warning /routes/3"),
		"dashboard with no choice":  on(L7, llms("By default, use /dashboard/new or https://example.org/package/x.\n")),
		"template only in words":    on(L7, llms("The default needs no template: /profile/generate\n")),
		"dashboard not the default": on(L7, all(llms("Do not default to /dashboard\n/dashboard/default.aspx\n"), generated)),

		"two fields missing": on(L5, all(drop(booking+"/get_safety"), drop(booking+"/side_effect_status")),
			"route-field-missing "+booking, "route-field-missing "+booking),
		"field declared empty":     on(L5, set(booking+"/get_safety", nil)),
		"bare mention comes first": on(L5, serve("/ai-manifest.json", fetchtest.JSON(`[{"route": "/api/bookings/", "methods": ["POST"]}]`))),
		"write in prose":           on(L1, llms("POST /api/bookings\n"), "route-records-missing :8:1"),
		"write in OpenAPI":         on(L0, serve("/openapi.json", fetchtest.JSON(bookingAPI)), "l1-not-reached", "route-records-missing /paths/~1bookings/post"),
		"record that is untrue":    on(L2, all(described(), set(booking+"/route", "/api/holds")), "record-contradicts-api", "l3-not-reached"),
		"read in OpenAPI":          on(L1, serve("/openapi.json", fetchtest.JSON(`{"openapi": "3.1.0", "paths": {"/api/slots": {"get": {}}}}`))),
	}
}

func TestRules(t *testing.T) {
	for name, tt := range ruleCases() {
		t.Run(name, func(t *testing.T) { scan(t, tt.base, tt.edit).Want(t, tt.want...) })
	}
}

func TestCasesCoverTheRules(t *testing.T) {
	fired := map[string]bool{"other-format": true} // by TestAsOptional
	for _, tt := range ruleCases() {
		for _, want := range tt.want {
			id, _, _ := strings.Cut(want, " ")
			fired[id] = true
		}
	}
	for _, rule := range rules {
		if !fired[rule.ID] {
			t.Errorf("no case fires %s", rule.ID)
		}
	}
}
