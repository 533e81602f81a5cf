package forms

import (
	"github.com/agentready/agentready/evidence"
)

// maxListed is the most forms in evidence.
const maxListed = 50

// Found is the evidence of the step read-forms. A form that many pages share counts once.
type Found struct {
	FormCount int `json:"form_count"`
	// FillableCount counts those that a browser agent can use, and PlainCount those of
	// them that work without scripts too.
	FillableCount int `json:"fillable_count"`
	PlainCount    int `json:"plain_count"`
	// Forms holds the first 50.
	Forms []Form `json:"forms,omitempty"`
}

// A Form is one that PageCount pages have, of which Page is the first.
type Form struct {
	Page      string `json:"page"`
	PageCount int    `json:"page_count"`
	Method    string `json:"method,omitempty"`
	// Action is empty if the form names no URL.
	Action string `json:"action,omitempty"`
	// ControlCount counts its visible controls, and UnnamedCount those with no accessible name.
	ControlCount int  `json:"control_count"`
	UnnamedCount int  `json:"unnamed_count"`
	Needs        Need `json:"needs,omitempty"`
}

// A Need is what it takes to send a form, beyond an HTTP client.
type Need string

// The needs.
const (
	NeedsScripts Need = "scripts"
	NeedsFrame   Need = "frame"
	NeedsCaptcha Need = "captcha"
)

// count takes a form that has no fault.
func (f *Found) count(needs Need) {
	if needs != NeedsCaptcha {
		f.FillableCount++
	}
	if needs == "" {
		f.PlainCount++
	}
}

// Kind returns "forms/found".
func (Found) Kind() string { return ID + "/found" }

// Tables shows the forms.
func (f Found) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Forms", Rows: "forms", Columns: []evidence.Column{
		{Heading: "First on", Member: "page"}, {Heading: "Pages", Member: "page_count"}, {Heading: "Action", Member: "action"},
		{Heading: "Controls", Member: "control_count"}, {Heading: "Unnamed", Member: "unnamed_count"}, {Heading: "Needs", Member: "needs"},
	}}}
}
