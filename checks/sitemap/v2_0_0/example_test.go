package sitemap_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	sitemap "github.com/agentready/agentready/checks/sitemap/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/sitemap.xml": fetchtest.Text("https://example.com/ports\nhttps://example.com/piers\n"),
		"/ports":       fetchtest.HTML("<h1>Ports</h1>"),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(sitemap.ID))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		if opened, ok := evidence.As[sitemap.Opened](step.Evidence); ok {
			for _, link := range opened.Links {
				fmt.Println(link.Line, link.URL, link.Verdict)
			}
		}
	}
	// Output:
	// 2 https://example.com/piers dead
	// 1 https://example.com/ports alive
}
