package robotstxt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/robots.txt": fetchtest.Text("User-agent: *\nAllow: /\n\nUser-agent: GPTBot\nDisallow: /\n"),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(robotstxt.ID+"@1"))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		access, _ := evidence.As[robotstxt.Access](step.Evidence)
		for _, agent := range access.Agents {
			if !agent.Allowed {
				fmt.Printf("%s is kept out by line %d, %q\n", agent.Name, agent.Line, agent.Rule)
			}
		}
	}
	// Output:
	// GPTBot is kept out by line 5, "Disallow: /"
}
