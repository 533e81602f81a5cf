package checks_test

import (
	"fmt"

	"github.com/agentready/agentready/checks"
)

// The suite is pinned, so this output never changes.
func ExampleSuiteV1() {
	for _, e := range checks.SuiteV1().Entries {
		fmt.Printf("%s@%s %v (%s)\n", e.ID, e.Version, e.Weight, e.Category)
	}
	// Output:
	// robots-txt@1.0.0 3 (Discoverability)
	// sitemap@1.0.0 2 (Discoverability)
	// llms-txt@1.0.0 2 (Discoverability)
	// openapi@1.0.0 3 (Agent Ease of Use)
	// agents-json@1.0.0 1 (Agent Ease of Use)
	// agent-executability@1.0.0 1 (Agent Ease of Use)
}
