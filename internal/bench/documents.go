package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/pb33f/libopenapi"
	"github.com/pb33f/libopenapi/datamodel"
	"go.yaml.in/yaml/v4"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check/tree"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/synthetic"
	"github.com/agentready/agentready/report"
)

func compareDocuments(kind string, opts options) error {
	source, err := sourceFor(kind, opts.source)
	if err != nil {
		return err
	}
	contract, err := contractFor(source, opts.contract)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	sourcePath, contractPath := filepath.Join(dir, "source"), filepath.Join(dir, "contract")
	if err := cmp.Or(os.WriteFile(sourcePath, source, 0o600), os.WriteFile(contractPath, contract, 0o600)); err != nil {
		return err
	}
	list := [][]string{{"agentready", contractPath, sourcePath}}
	for _, peer := range map[string][]string{"json": {"kin-openapi", "libopenapi"}, "yaml": {"yaml-nodes"}, "tangled": {"kin-openapi"}}[kind] {
		list = append(list, []string{peer, sourcePath})
	}
	fmt.Printf("a source of %.1f MB\n", float64(len(source))/1e6)
	medians, err := measure(opts.runs, list...)
	for i := 1; i < len(medians); i++ {
		ratio := medians[0].Time.Seconds() / medians[i].Time.Seconds()
		fmt.Printf("against %s: %.2fx the time (%.1fx as fast), %.2fx the peak memory\n", list[i][0], ratio, 1/ratio, medians[0].PeakMiB/medians[i].PeakMiB)
	}
	return err
}

func sourceFor(kind, name string) ([]byte, error) {
	switch {
	case name != "":
		return os.ReadFile(name)
	case kind == "json":
		return synthetic.API{Operations: 1200, Schemas: 2000, Properties: 24}.JSON(), nil
	case kind == "tangled":
		return synthetic.API{Operations: 300, Schemas: 800, Properties: 20, Tangled: true}.JSON(), nil
	}
	var doc any
	if err := json.Unmarshal(synthetic.API{Operations: 300, Schemas: 700, Properties: 20}.JSON(), &doc); err != nil {
		return nil, err
	}
	return yaml.Marshal(doc)
}

// contractFor returns the named file, or else a flow of ten operations spread
// evenly over the source.
func contractFor(source []byte, name string) ([]byte, error) {
	if name != "" {
		return os.ReadFile(name)
	}
	root, err := tree.ParseJSON(context.Background(), source, tree.Options{})
	if err != nil {
		if root, err = tree.ParseYAML(context.Background(), source, tree.Options{}); err != nil {
			return nil, err
		}
	}
	var all, chosen []string
	for _, item := range root.Get("paths").Members() {
		for _, operation := range item.Members() {
			if id := operation.Get("operationId").Text(); id != "" {
				all = append(all, id)
			}
		}
	}
	for i := 0; i < 10 && len(all) > 0; i++ {
		chosen = append(chosen, all[i*len(all)/10])
	}
	return synthetic.Contract("/source", chosen), nil
}

// checkFolder runs the whole check. Like its peers, it reads the file too.
func checkFolder(args []string) (string, error) {
	site := fetch.Func(func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
		name := args[1]
		if strings.HasSuffix(req.URL, "/agents.json") {
			name = args[0]
		}
		body, err := os.ReadFile(name)
		return &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}, err
	})
	rep, err := agentready.Scan(context.Background(), "example.com", agentready.WithOnly(agentsjson.ID), agentready.WithFetcher(site))
	if err != nil {
		return "", err
	}
	for _, f := range rep.Findings() {
		if f.Rule == "schemas-too-complex" || f.Rule == "unreadable" {
			return "", fmt.Errorf("the check did not finish: %s", f.Message)
		}
	}
	actions, _ := report.EvidenceOf[agentsjson.Actions](rep)
	examples, _ := report.EvidenceOf[agentsjson.Examples](rep)
	return fmt.Sprintf("%d actions verified, %d schemas and %d examples checked",
		actions.Verified, actions.SourceSchemas.Checked, examples.SourceExampleCount), nil
}

func loadKin(args []string) (string, error) {
	source, err := os.ReadFile(args[0])
	if err != nil {
		return "", err
	}
	doc, err := openapi3.NewLoader().LoadFromData(source)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(doc.Paths.Len(), " paths loaded"), nil
}

func loadLibopenapi(args []string) (string, error) {
	source, err := os.ReadFile(args[0])
	if err != nil {
		return "", err
	}
	doc, err := libopenapi.NewDocumentWithConfiguration(source, &datamodel.DocumentConfiguration{SkipCircularReferenceCheck: true})
	if err != nil {
		return "", err
	}
	model, err := doc.BuildV3Model()
	if err != nil {
		return "", err
	}
	return fmt.Sprint(model.Model.Paths.PathItems.Len(), " paths loaded"), nil
}

func parseYAML(args []string) (string, error) {
	source, err := os.ReadFile(args[0])
	if err != nil {
		return "", err
	}
	var root yaml.Node
	return "parsed to nodes", yaml.Unmarshal(source, &root)
}
