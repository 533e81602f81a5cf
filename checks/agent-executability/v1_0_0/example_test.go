package executability_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/agentready/agentready/check"
	executability "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

func Example() {
	result, err := check.Run(context.Background(), check.Job{
		Target:  "https://example.com",
		Fetcher: fetch.FS(os.DirFS("testdata/l2")),
		Checks:  []check.Check{executability.New(executability.Options{})},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range result.Steps[0] {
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
