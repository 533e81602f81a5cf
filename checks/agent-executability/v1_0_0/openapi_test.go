package executability

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/fetch/fetchtest"
)

const bookingAPI = `{
  "openapi": "3.1.0", "info": {"title": "Bookings", "version": "1"}, "servers": [{"url": "/api/"}],
  "paths": {
    "/bookings/{id}": {"delete": {"responses": {"204": {"description": "gone"}}}},
    "/bookings": {"post": {
      "requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Booking"}}}},
      "responses": {
        "201": {"description": "made", "content": {"application/json": {"schema": {"properties": {"url": {}}}}}},
        "422": {"description": "refused", "content": {"application/json": {"schema": {"type": "object"}}}}
      }
    }}
  },
  "components": {"schemas": {"Booking": {"required": ["slot", "fault"], "properties": {"slot": {}, "fault": {}, "note": {}}}}}
}`

const bookingSwagger = `swagger: "2.0"
info: {title: Bookings, version: "1"}
basePath: /api
consumes: [application/json]
produces: [application/json]
paths:
  /bookings:
    post:
      parameters:
        - {name: body, in: body, schema: {required: [slot, fault]}}
      responses:
        "201": {description: made, schema: {properties: {url: {}}}}
`

func TestDraftedRecord(t *testing.T) {
	want := object{
		"route": "/api/bookings", "method": "POST", "content_type": "application/json", "side_effect_status": "creates-resource",
		"required_fields": []any{"fault", "slot"}, "result_url_field": "url", "restore_readback_url_field": "",
		"write_credential_response_path": "", "browser_form_equivalent": "", "get_safety": "", "post_blocked_fallback": "",
	}
	for name, publish := range map[string]edit{
		"at a usual path":  serve("/openapi.json", fetchtest.JSON(bookingAPI)),
		"linked, and YAML": all(set("/openApi", object{"url": "/spec"}), serve("/spec", fetchtest.Text(bookingSwagger))),
	} {
		t.Run(name, func(t *testing.T) {
			got := scan(t, L1, publish)
			got.Want(t, "route-records-missing")
			fix := got.Findings()[0].Fix
			var draft object
			if err := json.Unmarshal([]byte(fix[max(strings.IndexByte(fix, '{'), 0):]), &draft); err != nil {
				t.Fatalf("%v in %s", err, fix)
			}
			if diff := cmp.Diff(want, draft); diff != "" {
				t.Errorf("draft (-want +got):\n%s", diff)
			}
			// Published as it stands, it is a record, and earns nothing.
			scan(t, L1, addRoute(draft)).Want(t,
				"browser_form_fallback_required", "post_blocked_fallback_required", "restore_readback_required", "l2-not-reached")
		})
	}
}
