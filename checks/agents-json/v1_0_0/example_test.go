package agentsjson_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/agentready/agentready"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	"github.com/agentready/agentready/report"
)

func Example() {
	file := agentready.File{FS: os.DirFS("testdata"), Name: "agents.json"}
	rep, err := agentready.Validate(context.Background(), file, agentready.WithOnly(agentsjson.ID))
	if err != nil {
		log.Fatal(err)
	}
	flows, _ := report.EvidenceOf[agentsjson.Flows](rep)
	fmt.Println(rep.Status, rep.Score, "with", flows.FlowCount, "flow and", flows.LinkCount, "links")
	// Output: pass 100 with 1 flow and 3 links
}
