package llmstxt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	llmstxt "github.com/agentready/agentready/checks/llms-txt/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/llms.txt": fetchtest.Text("# Tides\n\n## Pages\n\n- [Ports](/ports.md)\n- [Piers](/piers.md)\n"),
		"/ports.md": fetchtest.Text("# Ports"),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(llmstxt.ID))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		if opened, ok := evidence.As[llmstxt.Opened](step.Evidence); ok {
			for _, link := range opened.Links {
				fmt.Println(link.Line, link.URL, link.Verdict)
			}
		}
	}
	// Output:
	// 6 https://example.com/piers.md dead
	// 5 https://example.com/ports.md alive
}
