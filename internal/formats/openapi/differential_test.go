package openapi_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/synthetic"
)

// depth is how far into each schema the two readings are compared.
const depth = 3

// indexed lists the facts that the index and its models give for each operation.
func indexed(t *testing.T, document []byte) map[string][]string {
	facts := map[string][]string{}
	var ids int
	withReader(t, document, func(r *schema.Reader, root tree.Node) {
		api, err := openapi.Open(r, root)
		if err != nil {
			t.Error(err)
			return
		}
		for _, entry := range api.Entries() {
			op := api.Operation(entry)
			lines := []string{"id " + op.ID}
			for _, p := range op.Parameters {
				lines = append(lines, shapeFacts(fmt.Sprint(p.In, " ", p.Name, " ", p.Required), p.Shape, depth)...)
			}
			if op.Body != nil && op.Body.MediaType == "application/json" {
				lines = append(lines, shapeFacts(fmt.Sprint("body ", op.Body.Required), op.Body.Shape, depth)...)
			}
			for _, response := range op.Responses {
				if lines = append(lines, "status "+response.Status); response.MediaType == "application/json" {
					lines = append(lines, shapeFacts(response.Status, response.Shape, depth)...)
				}
			}
			facts[entry.Method+" "+entry.Path] = slices.Compact(slices.Sorted(slices.Values(lines)))
			ids++
		}
		if r.Err() != nil || ids == 0 {
			t.Errorf("%d operations, budget %v", ids, r.Err())
		}
	})
	return facts
}

func shapeFacts(at string, shape schema.Shape, depth int) []string {
	lines := []string{at}
	if depth == 0 {
		return lines
	}
	for _, name := range slices.Compact(slices.Sorted(shape.Names())) {
		if field, answer := shape.Field(name); answer == schema.Declared {
			lines = append(lines, shapeFacts(at+"."+name, field, depth-1)...)
		}
	}
	if item, answer := shape.Item(); answer == schema.Declared {
		lines = append(lines, shapeFacts(at+"[]", item, depth-1)...)
	}
	return lines
}

// loaded lists the same facts from kin-openapi's load of the whole document.
func loaded(t *testing.T, document []byte) map[string][]string {
	doc, err := openapi3.NewLoader().LoadFromData(document)
	if err != nil {
		t.Skipf("kin-openapi cannot load it whole: %.200v", err)
	}
	facts := map[string][]string{}
	for path, item := range doc.Paths.Map() {
		for method, op := range item.Operations() {
			lines := []string{"id " + op.OperationID}
			for _, ref := range slices.Concat(op.Parameters, item.Parameters) {
				if p := ref.Value; op.Parameters.GetByInAndName(p.In, p.Name) == nil || slices.Contains(op.Parameters, ref) {
					lines = append(lines, schemaFacts(fmt.Sprint(p.In, " ", p.Name, " ", p.Required || p.In == "path"), p.Schema, depth)...)
				}
			}
			if op.RequestBody != nil && op.RequestBody.Value.Content["application/json"] != nil {
				body := op.RequestBody.Value
				lines = append(lines, schemaFacts(fmt.Sprint("body ", body.Required), body.Content["application/json"].Schema, depth)...)
			}
			for status, response := range op.Responses.Map() {
				if lines = append(lines, "status "+status); response.Value.Content["application/json"] != nil {
					lines = append(lines, schemaFacts(status, response.Value.Content["application/json"].Schema, depth)...)
				}
			}
			facts[method+" "+path] = slices.Compact(slices.Sorted(slices.Values(lines)))
		}
	}
	return facts
}

func schemaFacts(at string, ref *openapi3.SchemaRef, depth int) []string {
	lines := []string{at}
	if depth == 0 || ref == nil {
		return lines
	}
	s := ref.Value
	for name, property := range s.Properties {
		if s.Type.Permits("object") {
			lines = append(lines, schemaFacts(at+"."+name, property, depth-1)...)
		}
	}
	if s.Items != nil && s.Type.Permits("array") {
		lines = append(lines, schemaFacts(at+"[]", s.Items, depth-1)...)
	}
	for _, inner := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf) {
		if s.Type == nil || inner.Value.Type == nil || slices.ContainsFunc(inner.Value.Type.Slice(), s.Type.Permits) {
			lines = append(lines, schemaFacts(at, inner, depth)...)
		}
	}
	return lines
}

func compare(t *testing.T, document []byte) {
	want, got := loaded(t, document), indexed(t, document)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))); diff != "" {
		t.Fatalf("operations (-whole +indexed):\n%s", diff)
	}
	for route := range want {
		if !slices.Equal(want[route], got[route]) {
			t.Fatalf("%s (-whole +indexed):\n%s", route, cmp.Diff(want[route], got[route]))
		}
	}
}

func TestIndexAgreesWithAWholeLoad(t *testing.T) {
	compare(t, synthetic.API{Operations: 30, Schemas: 20, Properties: 8}.JSON())
	compare(t, synthetic.API{Operations: 12, Schemas: 40, Properties: 12, Tangled: true}.JSON())
}

func TestIndexAgreesWithAWholeLoadOfPublishedFiles(t *testing.T) {
	reference := os.Getenv("AGENTREADY_REFERENCE")
	if reference == "" {
		t.Skip("AGENTREADY_REFERENCE names no folder of published files")
	}
	small, _ := filepath.Glob(filepath.Join(reference, "corpus/agents-json/*/*.yaml"))
	large, _ := filepath.Glob(filepath.Join(reference, "corpus/large/*.json.gz"))
	compared := 0
	defer func() {
		if len(small) == 0 || len(large) == 0 || compared == 0 {
			t.Errorf("%s has %d small and %d large descriptions, of which %d were compared", reference, len(small), len(large), compared)
		}
	}()
	for _, name := range append(small, large...) {
		t.Run(strings.TrimPrefix(name, reference), func(t *testing.T) {
			document, err := os.ReadFile(name)
			if unzipped, notGzip := gzip.NewReader(bytes.NewReader(document)); notGzip == nil {
				document, err = io.ReadAll(unzipped)
			}
			if err != nil {
				t.Fatal(err)
			}
			compare(t, document)
			compared++
		})
	}
}

// withReader parses document, and calls test inside a step.
func withReader(t testing.TB, document []byte, test func(*schema.Reader, tree.Node)) {
	t.Helper()
	root, err := (&check.Document{Body: document}).Tree(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	steps := []check.Step{{ID: "read", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		test(schema.NewReader(ctx, target), root)
		return nil
	}}}
	checktest.Run(t, check.New(check.Meta{ID: "read", Version: "1.0.0"}, func() []check.Step { return steps }), new(fetch.Mux)).Want(t)
}
