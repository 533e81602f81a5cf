package robots_test

import (
	"fmt"

	"github.com/agentready/agentready/formats/robots"
)

func Example() {
	file := robots.Parse([]byte("User-agent: *\nDisallow: /drafts/\nAllow: /drafts/*.md$\n"))
	policy := file.For("GPTBot")
	fmt.Println(policy.Decide("/drafts/tides"))
	fmt.Println(policy.Decide("/drafts/tides.md"))
	// Output:
	// false Disallow: /drafts/
	// true Allow: /drafts/*.md$
}
