package openapi_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	openapi "github.com/agentready/agentready/checks/openapi/v2_0_0"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/": fetchtest.HTML(`<link rel="service-desc" href="/tides.yaml">`),
		"/tides.yaml": fetchtest.Text(`openapi: 3.1.0
info: {title: Tides, version: "1"}
paths:
  /ping:
    get: {operationId: ping, summary: Tell whether the service is up., parametrs: []}
`),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(openapi.ID))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		for _, f := range step.Findings {
			fmt.Println(f.Location, f.Rule, f.Fix)
		}
	}
	// Output: https://example.com/tides.yaml:5:72 invalid Did you mean "parameters"?
}
