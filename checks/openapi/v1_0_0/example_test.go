package openapi_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	openapi "github.com/agentready/agentready/checks/openapi/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/": fetchtest.HTML(`<link rel="service-desc" href="/tides.yaml">`),
		"/tides.yaml": fetchtest.Text(`openapi: 3.1.0
info: {title: Tides, version: "1"}
paths:
  /ping:
    get: {summary: Tell whether the service is up.}
`),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(openapi.ID+"@1"))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		for _, f := range step.Findings {
			fmt.Println(f.Location, f.Severity, f.Rule)
		}
		if found, ok := evidence.As[openapi.Descriptions](step.Evidence); ok {
			fmt.Println(found.APIs[0].Title, "in OpenAPI", found.APIs[0].Version)
		}
	}
	// Output:
	// Tides in OpenAPI 3.1.0
	// https://example.com/tides.yaml:5:5 warn missing-operation-id
}
