package settings

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xeipuuv/gojsonschema"

	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks"
)

func readSchema(t *testing.T) tree.Node {
	t.Helper()
	text, err := os.ReadFile("../docs/settings.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	schema, err := tree.ParseJSON(t.Context(), text, tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestTheSchemaHasEveryKey(t *testing.T) {
	schema := readSchema(t)
	same := func(pointer string, want keys) {
		if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(schema.Find(pointer+"/properties").Names())); diff != "" {
			t.Errorf("%s (-code +schema):\n%s", pointer, diff)
		}
	}
	same("", fileKeys(checks.Registry()))
	same("/properties/options", optionKeys(checks.Registry()))
	for id, options := range builtInOptions() {
		same("/properties/options/properties/"+id, options)
	}
}

func TestTheSchemaAgreesWithParse(t *testing.T) {
	schema, err := gojsonschema.NewSchema(gojsonschema.NewGoLoader(readSchema(t).Value()))
	if err != nil {
		t.Fatal(err)
	}
	places := []string{
		"$schema: %", "fail_on: %", "min_score: %", "sample: %", "host: %", "options: %", "unknown: %",
		"options: {agent-format: {strict: %}}", "options: {agents-json: {if_absent: %}}", "options: {agent-executability: {form_pages: %}}",
		"options: {openapi: {paths: [%]}}", "options: {robots-txt: {agents: [%]}}", "options: {robots-txt: %}", "ignore: %", "ignore: [%]",
		"ignore: [{rule: sitemap/absent, reason: %}]", "ignore: [{rule: sitemap/absent, reason: r, resource: %}]",
	}
	values := []string{
		"null", "true", "-1", "0", "1", "1.5", "100", "101", `""`, `" "`, "[]", "{}", "all", "warn", "fail", "not_applicable", "/api", "//other.example/api",
		"cloudflare-pages", "netlify", "vercel", "github-pages",
	}
	files := []string{"suite: default@2", "suite: other", "skip: [sitemap]", "skip: sitemap", "require: [openapi]", "require: [openapi@1]", "ignore: [{rule: sitemap, reason: r}]"}
	for _, place := range places {
		for _, value := range values {
			files = append(files, strings.Replace(place, "%", value, 1))
		}
	}
	for _, file := range files {
		doc, err := tree.ParseYAML(t.Context(), []byte(file), tree.Options{})
		if err != nil {
			t.Fatal(err)
		}
		result, err := schema.Validate(gojsonschema.NewGoLoader(doc.Value()))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Parse(t.Context(), FileName, []byte(file), nil); result.Valid() != (err == nil) {
			t.Errorf("%s: the schema says %v, and Parse %v", file, result.Errors(), err)
		}
	}
}

func TestEveryVersionTakesItsOptions(t *testing.T) {
	examples := map[string]string{"strict": "true", "if_absent": "fail", "form_pages": "1", "paths": "[/api]", "agents": "[ExampleBot]"}
	for _, c := range checks.Registry().All() {
		meta := c.Meta()
		for name := range builtInOptions()[meta.ID] {
			s, err := Parse(t.Context(), FileName, fmt.Appendf(nil, "options: {%s: {%s: %s}}", meta.ID, name, examples[name]), nil)
			if err != nil {
				t.Fatal(err)
			}
			if got, ok := s.configure(c); !ok || got.Meta().ID != meta.ID || got.Meta().Version != meta.Version {
				t.Errorf("%s@%s with %s is %s@%s, configured: %v", meta.ID, meta.Version, name, got.Meta().ID, got.Meta().Version, ok)
			}
		}
	}
}

// builtInOptions has the options of built-in checks, by id.
func builtInOptions() map[string]keys {
	all := map[string]keys{"agent-format": {"strict": shape.Bool()}}
	for _, c := range checks.Registry().All() {
		if options, _ := builtIn(c.Meta().ID); options != nil {
			all[c.Meta().ID] = options
		}
	}
	return all
}
