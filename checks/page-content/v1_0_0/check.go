// Package pagecontent is the page-content check. It reads every page that the walk opens
// as an agent does that runs no JavaScript, and as each client that package view
// describes cuts it.
//
// It fails a site on which over half of the pages are shells, empty or cut away whole, or
// whose home page is; a consent page counts too. A page with a Markdown form only warns,
// and so does home if llms.txt leads to Markdown. An API host has no page to judge, and
// any other site without one fails.
//
// A page that a client is sent as Markdown is not judged by its HTML. What only opencode's
// first answer loses is a note, as it can read on. A short page is not a shell, and
// neither JSON-LD nor WebMCP is asked for. A page with 100 characters of its own passes,
// whatever it loads later.
package pagecontent

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/site"
)

// ID is the check's id.
const ID = "page-content"

const (
	stepText    = "read-pages"
	stepLength  = "validate-length"
	stepMissing = "request-missing-page"
	stepData    = "validate-embedded-data"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.1.0", Title: "Page content",
		Summary:  "An agent that runs no JavaScript finds the text of the site's pages, and can tell when a page is missing.",
		Spec:     "The HTML Standard and RFC 9110, as the fetch tools of agents apply them",
		Category: "Content", Maturity: "Established",
		Rules: rules,
	}, steps)
}

func steps() []check.Step {
	r := &run{flawed: map[string]bool{}, losses: map[string]loss{}, said: map[string]bool{}, copies: map[string]page.Reference{}}
	return []check.Step{
		{ID: stepText, Title: "Read the pages without JavaScript", Weight: 0.7, Page: r.readPage, Run: r.readPages},
		{ID: stepLength, Title: "Check that their content is within reach", Weight: 0.1, Page: r.measure, Run: r.validateLength},
		{ID: stepMissing, Title: "Request a page that does not exist", Weight: 0.1, Run: requestMissing},
		{ID: stepData, Title: "Validate JSON-LD, WebMCP forms and canonical links", Weight: 0.1, Page: r.readData, Run: r.validateData},
	}
}

// A run is what the steps have noted of the pages, by URL.
type run struct {
	flawed map[string]bool // those that lose a part without JavaScript
	losses map[string]loss
	unread error                     // why a page was not read as far as its content
	copies map[string]page.Reference // their canonical links to other pages

	data    Embedded
	said    map[string]bool // the messages about data
	badData int             // pages
	pages   int             // that have been measured
}

// A Result is what an agent that runs no JavaScript gets at a page's URL.
type Result string

// The results.
const (
	ResultText    Result = "text"    // HTML with content, Markdown or plain text
	ResultShell   Result = "shell"   // next to nothing until a script has run
	ResultEmpty   Result = "empty"   // neither text nor links
	ResultOpaque  Result = "opaque"  // packed bytes, or a program's source
	ResultConsent Result = "consent" // only a request to accept cookies
	ResultCut     Result = "cut"     // a client cuts it before its content
)

// A Page is one of those that were opened.
type Page struct {
	// URL is where the answer came from, after any redirects.
	URL    string `json:"url"`
	Result Result `json:"result"`
	// Characters counts its text, less menus, sidebars and footers.
	Characters int    `json:"characters"`
	MediaType  string `json:"media_type,omitempty"`
	Title      string `json:"title,omitempty"`
	Language   string `json:"language,omitempty"`
}

// Reading is the evidence of the step read-pages.
type Reading struct {
	// PageCount counts the pages that were opened. Pages holds up to 200: home, those
	// that are not readable, and the first of the rest.
	PageCount int    `json:"page_count,omitempty"`
	Pages     []Page `json:"pages"`
}

// Kind returns "page-content/reading".
func (Reading) Kind() string { return ID + "/reading" }

// Tables shows the pages.
func (r Reading) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Pages opened", Rows: "pages", Columns: []evidence.Column{
		{Heading: "Page", Member: "url"},
		{Heading: "Without JavaScript", Member: "result", Marks: map[string]evidence.Mark{
			string(ResultText):    {Text: "readable", Status: evidence.StatusPass},
			string(ResultShell):   {Text: "empty shell", Status: evidence.StatusFail},
			string(ResultEmpty):   {Text: "no text", Status: evidence.StatusWarn},
			string(ResultOpaque):  {Text: "not a page", Status: evidence.StatusWarn},
			string(ResultConsent): {Text: "consent wall", Status: evidence.StatusWarn},
			string(ResultCut):     {Text: "cut away", Status: evidence.StatusWarn},
		}},
		{Heading: "Characters", Member: "characters"},
		{Heading: "Title", Member: "title"},
	}}}
}

// maxPages is the most pages in evidence.
const maxPages = 200

func (r *run) reading(s *site.Site) Reading {
	var first, rest []Page
	for i, p := range s.Pages {
		row := Page{p.URL, Result(p.State), p.Characters, p.MediaType, p.Title, p.Lang}
		if r.losses[p.URL].whole {
			row.Result = ResultCut
		}
		if i == 0 || row.Result != ResultText {
			first = append(first, row)
		} else if len(rest) < maxPages {
			rest = append(rest, row)
		}
	}
	return Reading{PageCount: len(s.Pages), Pages: append(first, rest...)[:min(len(first)+len(rest), maxPages)]}
}

// Cuts is the evidence of the step validate-length.
type Cuts struct {
	// Cuts holds up to 200 pages of which a client loses over half.
	Cuts []Cut `json:"cuts,omitempty"`
}

// A Cut is what one client gives its model of one page.
type Cut struct {
	URL string `json:"url"`
	// Client has its name and version.
	Client string `json:"client"`
	// Percent is how much of the content lies before the Limit.
	Percent int    `json:"percent"`
	Limit   string `json:"limit"`
}

// Kind returns "page-content/cuts".
func (Cuts) Kind() string { return ID + "/cuts" }

// Tables shows the cuts.
func (c Cuts) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Pages that a client cuts", Rows: "cuts", Columns: []evidence.Column{
		{Heading: "Page", Member: "url"}, {Heading: "Client", Member: "client"},
		{Heading: "% of the content", Member: "percent"}, {Heading: "Cut after", Member: "limit"},
	}}}
}

// MissingPage is the evidence of the step request-missing-page.
type MissingPage struct {
	// URL is where the answer to a made-up path came from, after any redirects.
	URL    string `json:"url"`
	Status int    `json:"status"`
}

// Kind returns "page-content/missing-page".
func (MissingPage) Kind() string { return ID + "/missing-page" }

// Embedded is the evidence of the step validate-embedded-data.
type Embedded struct {
	// JSONLDCount is the number of JSON-LD blocks on the pages.
	JSONLDCount int `json:"json_ld_count"`
	// Tools names the forms that are declared as WebMCP tools.
	Tools []string `json:"tools,omitempty"`
}

// Kind returns "page-content/embedded".
func (Embedded) Kind() string { return ID + "/embedded" }
