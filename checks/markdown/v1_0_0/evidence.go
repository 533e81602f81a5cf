package markdown

import (
	"github.com/agentready/agentready/evidence"
)

// A Route is a way in which a site offers a page as Markdown.
type Route string

// The routes.
const (
	RouteLink        Route = "link"        // an alternate link, in the page or its header
	RouteNegotiation Route = "negotiation" // the Accept header
	RouteTwin        Route = "twin"        // a .md file beside the page, with no link to it
	RouteDirect      Route = "direct"      // the home page, or a listed one, is Markdown itself
)

// A Form is Markdown that was found.
type Form struct {
	// Page is the URL of what it stands for, and URL is where it came from.
	Page      string `json:"page"`
	Route     Route  `json:"route"`
	URL       string `json:"url"`
	MediaType string `json:"media_type,omitempty"`
	// Characters is its length.
	Characters int `json:"characters"`
}

// Offer is the evidence of the step discover-markdown.
type Offer struct {
	// FormCount counts the forms, and Forms holds the first 50.
	FormCount int    `json:"form_count,omitempty"`
	Forms     []Form `json:"forms,omitempty"`
}

// Kind returns "markdown/offer".
func (Offer) Kind() string { return ID + "/offer" }

// Tables shows the forms.
func (o Offer) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Pages with Markdown", Rows: "forms", Columns: []evidence.Column{
		{Heading: "Page", Member: "page"},
		{Heading: "Offered by", Member: "route", Marks: map[string]evidence.Mark{
			string(RouteLink):        {Text: "an alternate link"},
			string(RouteNegotiation): {Text: "the Accept header"},
			string(RouteTwin):        {Text: "a .md twin"},
			string(RouteDirect):      {Text: "its own URL"},
		}},
		{Heading: "Type", Member: "media_type"},
		{Heading: "Characters", Member: "characters"},
	}}}
}

// maxForms is the most forms in evidence.
const maxForms = 50

func (r *run) offer() Offer {
	o := Offer{FormCount: len(r.forms)}
	for _, f := range r.forms[:min(len(r.forms), maxForms)] {
		o.Forms = append(o.Forms, f.Form)
	}
	return o
}
