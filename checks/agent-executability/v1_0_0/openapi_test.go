package executability

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const bookingAPI = `{
  "openapi": "3.1.0", "info": {"title": "Bookings", "version": "1"}, "servers": [{"url": "/api/"}],
  "paths": {
    "/slots": {"get": {}},
    "/bookings": {"post": {
      "requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Booking"}}}},
      "responses": {
        "201": {"description": "made", "content": {"application/json": {"schema": {"properties": {"links": {"properties": {"page": {}, "readback": {}}}}}}}},
        "422": {"description": "refused", "content": {"application/json": {"schema": {"type": "object"}}}}
      }
    }},
    "/bookings/{booking}": {"get": {}, "delete": {"responses": {"204": {"description": "gone"}}}}
  },
  "components": {"schemas": {"Booking": {"required": ["slot", "fault"], "properties": {"slot": {}, "fault": {}, "note": {}}}}}
}`

// described publishes bookingAPI, with each old text replaced by the new one that follows it.
func described(pairs ...string) edit {
	return serve("/openapi.json", fetchtest.JSON(strings.NewReplacer(pairs...).Replace(bookingAPI)))
}

func TestRecordsAreHeldToTheAPI(t *testing.T) {
	const untrue, l3 = "record-contradicts-api " + booking, "l3-not-reached"
	result := func(text string) edit { return set(booking+"/result_url_field", text) }
	moved := set(booking+"/route", "/api/holds")
	for name, tt := range map[string]struct {
		edit edit
		want []string
	}{
		"borne out":                {all(), nil},
		"another route":            {moved, []string{untrue + "/route", l3}},
		"another method":           {set(booking+"/method", "PUT"), []string{untrue + "/route", l3}},
		"a read that is not there": {set("/routes/0/route", "/api/hours"), []string{"record-contradicts-api /routes/0/route"}},
		"a field left out":         {set(booking+"/required_fields", []any{"slot"}), []string{untrue + "/required_fields", l3}},
		"fields in other spelling": {set(booking+"/required_fields", "booking.Slot, fault"), nil},
		"a made-up result":         {result("links.self"), []string{untrue + "/result_url_field", l3}},
		"a result from the root":   {result("$.links.page"), nil},
		"one of two results":       {result("url_or_links.page"), nil},
		"a result in a header":     {result("Location"), nil},
		"a result in a sentence":   {result("The page of the booking"), nil},
		"an answer with no fields": {all(result("url"), described(`{"properties": {"links"`, `{"x-properties": {"links"`)), nil},
		"outside the server":       {set(booking+"/route", "/apiary/holds"), nil},
		"an API on another host":   {all(moved, described(`"/api/"`, `"https://api.example.net/api"`)), nil},
		"paths in another file":    {all(moved, described(`"/slots": {`, `"/holds": {"$ref": "holds.json"}, "/slots": {`)), nil},
		"a form's route":           {all(moved, set(booking+"/content_type", "multipart/form-data")), nil},
		"a file":                   {set("/routes/0/route", "/api/prices.json"), nil},
		"a default error":          {described(`"422"`, `"default"`), nil},
		"no error format":          {described(`"422"`, `"302"`), []string{l3}},
		"a credential":             {described(`"paths"`, `"security": [{"key": []}], "paths"`), []string{"l4-not-reached"}},
		"an optional credential":   {described(`"paths"`, `"security": [{"key": []}, {}], "paths"`), nil},
	} {
		t.Run(name, func(t *testing.T) { scan(t, L2, described(), tt.edit).Want(t, tt.want...) })
	}
}

func TestManifestAsAFile(t *testing.T) {
	const unopened, name = "form-unchecked", "site" + manifestPath
	for title, tt := range map[string]struct {
		name string
		edit edit
		want []string
	}{
		"sound":          {name, all(), []string{unopened}},
		"no fallback":    {name, drop(booking + "/post_blocked_fallback"), []string{unopened, "post_blocked_fallback_required"}},
		"no limits":      {name, drop("/limits"), []string{unopened, "l1-not-reached"}},
		"only a part":    {"site/.well-known/route-inventory.json", drop("/limits"), []string{unopened}},
		"beside its API": {name, set(booking+"/route", "/api/holds"), []string{unopened, "record-contradicts-api", "l3-not-reached"}},
		"another format": {"site/.well-known/ai-agent.json", drop("/routes"), []string{"other-format"}},
	} {
		t.Run(title, func(t *testing.T) {
			f := load(t, L2)
			tt.edit(f)
			files := fstest.MapFS{tt.name: {Data: []byte(fetchtest.JSON(f.manifest).Body)}, "site/openapi.json": {Data: []byte(bookingAPI)}}
			checktest.RunFile(t, New(Options{}), files, tt.name).Want(t, tt.want...)
		})
	}
}
