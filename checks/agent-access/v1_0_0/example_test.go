package agentaccess_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	agentaccess "github.com/agentready/agentready/checks/agent-access/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/robots.txt": fetchtest.Text("User-agent: GPTBot\nUser-agent: OAI-SearchBot\nDisallow: /\n"),
		"/":           fetchtest.HTML("<h1>Tides</h1>"),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(agentaccess.ID))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		access, _ := evidence.As[evidence.Access](step.Evidence)
		for _, agent := range access.Agents {
			if !agent.Allowed {
				fmt.Printf("%s (%s) is refused by line %d\n", agent.Name, agent.Purpose, agent.Line)
			}
		}
	}
	// Output:
	// OAI-SearchBot (search) is refused by line 3
	// GPTBot (training) is refused by line 3
}
