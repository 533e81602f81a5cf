package llmstxt

import "github.com/agentready/agentready/checks/llms-txt/internal"

type (
	// Discovery is the evidence of the step discover-llms-txt: where the file was
	// sought, and what came of it.
	Discovery = internal.Discovery
	// Outline is the evidence of the step validate-outline: the title, summary and sections.
	Outline = internal.Outline
	// Links is the evidence of the step validate-links. It counts them by where they lead.
	Links = internal.Links
)
