package agents_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
)

func Example() {
	file := robots.Parse([]byte("User-agent: Googlebot\nUser-agent: PerplexityBot\nDisallow: /"))
	for _, agent := range agents.Known() {
		if allowed, _ := agent.Policy(file).Decide("/"); !allowed && agent.Purpose == evidence.PurposeSearch {
			fmt.Println(agent.Token, "of", agent.Operator)
		}
	}
	// Output:
	// PerplexityBot of Perplexity
	// Googlebot of Google
	// Applebot of Apple
	// Amzn-SearchBot of Amazon
}

func TestEachAgentIsWhole(t *testing.T) {
	for _, a := range agents.Known() {
		if found, _ := agents.Lookup(strings.ToUpper(a.Token)); found != a || robots.Token(a.Token) != a.Token || a.Operator == "" || a.Purpose == "" || a.Source == "" {
			t.Errorf("%+v is repeated or incomplete", a)
		}
		probed := a.Purpose != evidence.PurposeTraining && slices.Contains([]string{"OpenAI", "Anthropic", "Perplexity"}, a.Operator)
		if probed != strings.Contains(a.UserAgent, a.Token) || !httpguts.ValidHeaderFieldValue(a.UserAgent) {
			t.Errorf("%s sends %q", a.Token, a.UserAgent)
		}
	}
}

func TestWith(t *testing.T) {
	more := agents.With(agents.Known(), " TideBot/2", "tidebot", "gptbot", "", "*")[len(agents.Known()):]
	if len(more) != 1 || more[0] != (agents.Agent{Token: "TideBot"}) {
		t.Errorf("added %+v", more)
	}
}
