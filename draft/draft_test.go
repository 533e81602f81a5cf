package draft_test

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/draft"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/synthetic"
)

const source = "https://example.com/openapi.yaml"

const workshop = `openapi: 3.0.3
info: {title: Workshop, version: '1', description: Bicycle repairs.}
servers: [{url: 'https://example.com/api'}]
paths:
  /slots:
    get:
      operationId: listSlots
      summary: List the free slots of a day
      parameters: [{name: day, in: query, required: true, description: The day., schema: {type: string, enum: [mon, tue]}}]
      responses:
        200:
          description: They.
          content: {application/json: {schema: {type: array, items: {properties: {id: {type: integer}}}}}}
          links: {first: {operationId: getSlot, parameters: {id: '$response.body#/0/id'}}}
  /slots/{id}:
    parameters: [{name: id, in: path, required: true, description: The slot., schema: {type: integer}}]
    get: {operationId: getSlot, summary: Read one slot's times, responses: {200: {description: It.}}}
  /bookings:
    post:
      operationId: book
      summary: Book a repair at a slot
      security: [{key: []}]
      requestBody:
        required: true
        content: {application/json: {example: {slot: 3}, schema: {$ref: '#/components/schemas/Booking'}}}
      responses:
        201: {description: It., content: {application/json: {schema: {$ref: '#/components/schemas/Booking'}}}}
        default: {description: Refused., content: {application/problem+json: {schema: {type: object}}}}
components:
  securitySchemes: {key: {type: http, scheme: bearer}}
  schemas:
    Booking: {type: object, required: [slot, url], properties: {slot: {type: integer}, url: {readOnly: true}, next: {$ref: '#/components/schemas/Booking'}}}
`

func options(description string, operations ...string) draft.Options {
	files := fstest.MapFS{"openapi.yaml": {Data: []byte(description)}}
	return draft.Options{FS: files, Name: "openapi.yaml", Source: source, Operations: operations}
}

// faults returns the rules that warn or fail on a site which publishes a drafted contract.
func faults(t *testing.T, opts draft.Options) (rules []string, d *draft.Draft) {
	t.Helper()
	d, err := draft.AgentsJSON(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return published(t, opts, d.JSON), d
}

func published(t *testing.T, opts draft.Options, contract []byte) (rules []string) {
	t.Helper()
	files := opts.FS.(fstest.MapFS)
	files[".well-known/agents.json"] = &fstest.MapFile{Data: contract}
	r, err := agentready.Scan(t.Context(), "example.com", agentready.WithFetcher(fetch.FS(files)), agentready.WithOnly("agents-json", "agents-json-client"))
	if err != nil || r.Incomplete {
		t.Fatal(r, err)
	}
	for _, f := range r.Findings() {
		if f.Severity != "info" && !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

func TestContractPassesBothChecks(t *testing.T) {
	// The specification warns of every write and credential.
	rules, d := faults(t, options(workshop))
	if !slices.Equal(rules, []string{"flow-needs-credentials", "flow-side-effects"}) || d.Notes != nil {
		t.Errorf("found %q, with the notes %q in\n%s", rules, d.Notes, d.JSON)
	}
	for _, want := range []string{`"list_slots_then_get_slot"`, `"responses.success.0.id"`, `"example"`} {
		if !strings.Contains(string(d.JSON), want) {
			t.Errorf("the contract has no %s", want)
		}
	}
	if rules, d := faults(t, options(workshop, "listSlots")); rules != nil || strings.Contains(string(d.JSON), "getSlot") {
		t.Errorf("found %q in\n%s", rules, d.JSON)
	}
}

func TestWhatWarnsIsNoted(t *testing.T) {
	rules, d := faults(t, options(strings.NewReplacer("description: The day., ", "", "example: {slot: 3}", "example: {slot: late}").Replace(workshop)))
	notes := strings.Join(d.Notes, "\n")
	if !slices.Contains(rules, "example-missing") || !strings.Contains(notes, "list_slots day") || !strings.Contains(notes, "example") {
		t.Errorf("found %q, with the notes %q", rules, notes)
	}
}

func TestLargeContract(t *testing.T) {
	rules, _ := faults(t, options(string(synthetic.API{Operations: 300, Schemas: 30, Properties: 10}.JSON())))
	unsaid := []string{"flow-side-effects", "example-missing", "parameter-description-missing"} // by the description
	if rules = slices.DeleteFunc(rules, func(rule string) bool { return slices.Contains(unsaid, rule) }); len(rules) > 0 {
		t.Errorf("found %q", rules)
	}
}

func TestManifestInventsNothing(t *testing.T) {
	d, err := draft.UAIX(t.Context(), options(workshop, "book"))
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"openapi":"` + source + `","errors":"application/problem+json","routes":[{"route":"/api/bookings","method":"POST",` +
		`"access":"protected","side_effect_status":"creates-resource","content_type":"application/json","required_fields":["slot"],` +
		`"result_url_field":"url","restore_readback_url_field":"","write_credential_response_path":"","browser_form_equivalent":"",` +
		`"get_safety":"","post_blocked_fallback":""}]}`
	if got, _ := json.Marshal(json.RawMessage(d.JSON)); string(got) != want || len(d.Notes) != 2 {
		t.Errorf("drafted %s, with the notes %q", got, d.Notes)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	at := func(url string) draft.Options {
		opts := options(workshop)
		opts.Source = url
		return opts
	}
	for want, opts := range map[string]draft.Options{
		`Did you mean "getSlot"?`:  options(workshop, "getSlt"),
		"has an operationId":       options("openapi: 3.1.0\npaths: {/a: {get: {}}}"),
		"describes no operation":   options("openapi: 3.1.0"),
		"cannot read openapi.yaml": options("name: x"),
		"not a whole URL":          at("/openapi.yaml"),
		"credential":               at("https://ann:s3cret-word@example.com/openapi.yaml"),
	} {
		if _, err := draft.AgentsJSON(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %s", err, want)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := draft.UAIX(ended, options(workshop)); err == nil {
		t.Error("drafted after the context ended")
	}
}

func TestExamplesOfFieldsAreKeptUnlessSecret(t *testing.T) {
	fields := "slot: {type: integer, example: 7}, password: {type: string, example: Tr0ub4dor-and-3}"
	rules, d := faults(t, options(strings.NewReplacer("example: {slot: 3}, ", "", "slot: {type: integer}", fields).Replace(workshop)))
	if slices.Contains(rules, "example-missing") || d.Notes != nil || strings.Contains(string(d.JSON), "Tr0ub4dor") {
		t.Errorf("found %q, with the notes %q in\n%s", rules, d.Notes, d.JSON)
	}
}

func TestManualsContract(t *testing.T) {
	manual, err := os.ReadFile("../docs/specifications.md")
	if err != nil {
		t.Fatal(err)
	}
	_, contract, _ := strings.Cut(string(manual), "```json")
	contract, _, _ = strings.Cut(strings.ReplaceAll(contract, "https://shop.example/openapi.json", source), "```")
	if rules := published(t, options(workshop), []byte(contract)); rules != nil {
		t.Errorf("found %q", rules)
	}
}
