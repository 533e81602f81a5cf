package robotstxt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v2_0_0"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nDissallow: /drafts/\n")})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(robotstxt.ID))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		for _, f := range step.Findings {
			fmt.Println(f.Location, f.Rule, f.Fix)
		}
	}
	// Output:
	// https://example.com/robots.txt:2:1 misspelt-field Write "Disallow: /drafts/", or remove the line.
}
