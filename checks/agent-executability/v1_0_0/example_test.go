package executability_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/agentready/agentready"
	executability "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

func Example() {
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(fetch.FS(os.DirFS("testdata/l2"))), agentready.WithOnly(executability.ID))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		if ladder, ok := evidence.As[executability.Ladder](step.Evidence); ok {
			fmt.Println("The site is at", ladder.Level)
			fmt.Println(ladder.Next)
		}
		if routes, ok := evidence.As[executability.Routes](step.Evidence); ok {
			for _, route := range routes.Routes {
				fmt.Println(route.Methods, route.Route, "needs", route.LowestLevel)
			}
		}
	}
	// Output:
	// The site is at L2
	// Name the format of errors, such as "application/problem+json", under "errors" in the manifest.
	// [POST] /api/bookings needs L2
	// [GET] /api/slots needs L1
}
