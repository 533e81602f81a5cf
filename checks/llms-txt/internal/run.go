// Package internal holds the rules, steps and evidence that the versions of the
// llms-txt check share.
package internal

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/llmstxt"
)

// ID is the check's id.
const ID = "llms-txt"

// The ids of the steps.
const (
	StepDiscover = "discover-llms-txt"
	StepOutline  = "validate-outline"
	StepLinks    = "validate-links"
	StepOpen     = "open-links"
)

// Meta describes the check as far as its versions agree.
func Meta(version, category string) check.Meta {
	return check.Meta{
		ID: ID, Version: version, Title: "llms.txt",
		Summary:  "The site has an llms.txt that names it, and whose links an agent can follow.",
		Spec:     "The /llms.txt file, https://llmstxt.org",
		Category: category, Subcategory: "Guide for models",
		Group: "Site files", GroupID: "site-files", Maturity: "Emerging",
		Scope: check.ScopeSite, Weight: 1, Paths: llmstxt.Paths(),
		Rules: rules(), Criteria: criteria(),
	}
}

// A Run is the state that the steps share.
type Run struct {
	file *llmstxt.File
	// adverts are the home page's links to llms.txt and llms-full.txt.
	adverts []advert
}
