package apicatalog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	apicatalog "github.com/agentready/agentready/checks/api-catalog/v1_0_0"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/.well-known/api-catalog": fetchtest.JSON(`{"linkset": [{"links": [{"rel": "service-doc", "href": "https://example.com/docs"}]}]}`),
	})
	rep, err := agentready.Scan(context.Background(), "example.com", agentready.WithFetcher(site), agentready.WithOnly(apicatalog.ID))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		for _, f := range step.Findings {
			fmt.Println(f.Severity, f.Rule, f.Fix)
		}
	}
	// Output: fail no-links Write it beside "anchor" as "service-doc": [{"href": "https://example.com/docs"}].
}
