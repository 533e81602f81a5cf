package checks_test

import (
	"fmt"

	"github.com/agentready/agentready/checks"
)

func ExampleSuite() {
	suite, _ := checks.Suite("default@2")
	fmt.Println(suite.Name, suite.Entries[0].ID, suite.Entries[0].Role)
	_, err := checks.Suite("default@1")
	fmt.Println(err)
	// Output:
	// default agent-access essential
	// no suite is called "default@1"; there is default@2.1.0
}
