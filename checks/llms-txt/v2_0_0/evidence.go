package llmstxt

import (
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/site"
)

// maxSections is the most section titles in evidence.
const maxSections = 50

// Discovery is the evidence of the step discover-llms-txt.
type Discovery struct {
	// URL is where the answer came from, after any redirects.
	URL    string          `json:"url"`
	Result evidence.Lookup `json:"result"`
	// ContentType and Bytes describe the file as it was served.
	ContentType string `json:"content_type,omitempty"`
	Bytes       int    `json:"bytes,omitempty"`
}

// Kind returns "llms-txt/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Outline is the evidence of the step validate-outline.
type Outline struct {
	// Title is the first H1, and Summary the start of the blockquote.
	Title   string `json:"title"`
	Summary string `json:"summary,omitempty"`
	// SectionCount counts the H2 headings, and Sections holds the first 50.
	SectionCount int      `json:"section_count"`
	Sections     []string `json:"sections,omitempty"`
}

// Kind returns "llms-txt/outline".
func (Outline) Kind() string { return ID + "/outline" }

// Links is the evidence of the step validate-links.
type Links struct {
	// BaseURL is the value of the file's "Base URL:" line, if it has one.
	BaseURL string `json:"base_url,omitempty"`
	// OwnCount counts the links to the scanned site, OtherCount those to another
	// origin, and InvalidCount those that lead nowhere.
	OwnCount     int `json:"own_count"`
	OtherCount   int `json:"other_count"`
	InvalidCount int `json:"invalid_count"`
	// Truncated is set when the file has more than the 50,000 links, items or
	// headings that are judged.
	Truncated bool `json:"truncated,omitempty"`
}

// Kind returns "llms-txt/links".
func (Links) Kind() string { return ID + "/links" }

// Opened is the evidence of the step open-links: how many links were opened of
// how many, and the first 50 results.
type Opened site.Summary

// Kind returns "opened-links", which another check's evidence has too.
func (Opened) Kind() string { return site.Summary{}.Kind() }

// CheckID returns [ID].
func (Opened) CheckID() string { return ID }
