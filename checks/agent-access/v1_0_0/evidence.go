package agentaccess

import (
	"github.com/agentready/agentready/evidence"
)

// Directives is the evidence of the step page-directives.
type Directives struct {
	// PageCount counts the pages that were read.
	PageCount int `json:"page_count"`
	// Directives holds the first 50 of those that bear on AI answers.
	Directives []Directive `json:"directives,omitempty"`
}

// A Directive is one instruction of a page to crawlers.
type Directive struct {
	URL string `json:"url"`
	// Value is in lower case, such as "noindex".
	Value string `json:"value"`
	// Agent is the one crawler that it is for, in lower case, or empty for all.
	Agent string `json:"agent,omitempty"`
	// InHeader tells an X-Robots-Tag header from a meta tag.
	InHeader bool `json:"in_header"`
}

// Kind returns "agent-access/directives".
func (Directives) Kind() string { return ID + "/directives" }

// Tables implements [evidence.Tabular].
func (d Directives) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Robots directives", Rows: "directives", Columns: []evidence.Column{
		{Heading: "Page", Member: "url"},
		{Heading: "Directive", Member: "value"},
		{Heading: "For", Member: "agent"},
		{Heading: "In", Member: "in_header", Marks: map[string]evidence.Mark{"true": {Text: "header"}, "false": {Text: "meta tag"}}},
	}}}
}

// Names is the evidence of the step named-requests, which runs only when probing.
type Names struct {
	Requests []NamedRequest `json:"requests"`
}

// A NamedRequest is what the home page answered to one agent's name.
type NamedRequest struct {
	Agent   string `json:"agent"`
	Refused bool   `json:"refused"`
	// Answer says in words what came, such as "status 403".
	Answer string `json:"answer"`
}

// Kind returns "agent-access/names".
func (Names) Kind() string { return ID + "/names" }

// Tables implements [evidence.Tabular].
func (Names) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Requests under agents' names", Rows: "requests", Columns: []evidence.Column{
		{Heading: "Agent", Member: "agent"},
		{Heading: "Result", Member: "refused", Marks: map[string]evidence.Mark{
			"true":  {Text: "refused", Status: evidence.StatusWarn},
			"false": {Text: "served", Status: evidence.StatusPass},
		}},
		{Heading: "Answer", Member: "answer"},
	}}}
}
