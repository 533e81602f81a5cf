package llmstxt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	llmstxt "github.com/agentready/agentready/checks/llms-txt/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/llms.txt": fetchtest.Text("# Tides\n\n> Tide tables.\n\n## Pages\n\n- [Ports](/all ports.md)\n"),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(llmstxt.ID+"@1"))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		for _, f := range step.Findings {
			fmt.Println(f.Location, f.Severity, f.Rule)
		}
		if outline, ok := evidence.As[llmstxt.Outline](step.Evidence); ok {
			fmt.Println(outline.Title, outline.Sections)
		}
	}
	// Output:
	// Tides [Pages]
	// https://example.com/llms.txt:7:3 warn bad-link
}
