package agentformat_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/agentready/agentready"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/evidence"
)

// approved is an organisation's registry of governance policies.
type approved map[string]bool

func (a approved) HasPolicy(_ context.Context, ref string) (bool, error) { return a[ref], nil }

func Example() {
	strict := agentformat.New(agentformat.Options{Strict: true, Governance: approved{"example.brand.tone": true}})
	file := agentready.File{FS: os.DirFS("testdata/helpdesk"), Name: "helpdesk.agf.yaml"}
	rep, err := agentready.Validate(context.Background(), file, agentready.WithCheck(strict))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		for _, f := range step.Findings {
			fmt.Println(f.Location, f.Severity, f.Rule)
		}
		if tree, ok := evidence.As[agentformat.Tree](step.Evidence); ok {
			fmt.Printf("%d agents, %d deep\n", tree.AgentCount, tree.Depth)
		}
	}
	// Output:
	// helpdesk.agf.yaml:35:19 fail missing-governance-policy
	// 9 agents, 3 deep
}
