package sitemap_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	sitemap "github.com/agentready/agentready/checks/sitemap/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/robots.txt": fetchtest.Text("Sitemap: https://example.com/pages.txt\n"),
		"/pages.txt":  fetchtest.Text("https://example.com/\nhttps://example.com/ports\n/contact\n"),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(sitemap.ID+"@1"))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		for _, f := range step.Findings {
			fmt.Println(f.Location, f.Severity, f.Rule)
		}
		if urls, ok := evidence.As[sitemap.URLs](step.Evidence); ok {
			fmt.Println(urls.OwnCount, "usable pages")
		}
	}
	// Output:
	// https://example.com/pages.txt:3:1 warn bad-url
	// 2 usable pages
}
