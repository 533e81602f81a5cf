package llmstxt

import (
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/checks/llms-txt/internal"
)

type (
	// Opened is the evidence of the step open-links: how many links were opened of
	// how many, and the first 50 results.
	Opened = listed.Opened
	// An OpenedLink is what became of one link.
	OpenedLink = listed.Link
	// Discovery is the evidence of the step discover-llms-txt: where the file was
	// sought, and what came of it.
	Discovery = internal.Discovery
	// Outline is the evidence of the step validate-outline: the title, summary and sections.
	Outline = internal.Outline
	// Links is the evidence of the step validate-links. It counts them by where they lead.
	Links = internal.Links
)
