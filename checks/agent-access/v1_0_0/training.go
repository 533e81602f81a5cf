package agentaccess

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
)

// noteTraining tells what the two tokens do that do not stand for one crawler's training.
func noteTraining(file *robots.File, base string, out *check.Outcome) {
	for token, effect := range map[string]string{
		agents.TrainingOptOut: "the shared opt-out of training; an operator that heeds it does not train on the site, though its crawler may read it",
		"Google-Extended":     "which stops Google's training, and also keeps the site out of the answers that Gemini grounds in search",
	} {
		policy := file.For(token)
		if allowed, by := policy.Decide(base); policy.Named && !allowed {
			out.Report(ruleTraining, file.Doc.At(by.Offset), "robots.txt refuses %s, %s", token, effect)
		}
	}
}
