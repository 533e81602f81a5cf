package pagecontent

import "github.com/agentready/agentready/evidence"

// A Result is what an agent that runs no JavaScript gets at a page's URL.
type Result string

// The results.
const (
	ResultText     Result = "text"     // HTML with content, Markdown or plain text
	ResultShell    Result = "shell"    // next to nothing until a script has run
	ResultRedirect Result = "redirect" // only a redirect by a script or a meta refresh
	ResultEmpty    Result = "empty"    // neither text nor links
	ResultFile     Result = "file"     // data such as JSON, or a download
	ResultMissing  Result = "missing"  // no page
	ResultUnread   Result = "unread"   // the scan could not look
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
	// Pages has the home page first.
	Pages []Page `json:"pages"`
}

// Kind returns "page-content/reading".
func (Reading) Kind() string { return ID + "/reading" }

// Tables shows the pages.
func (r Reading) Tables() []evidence.Table {
	if len(r.Pages) == 0 {
		return nil
	}
	return []evidence.Table{{Title: "Pages opened", Rows: "pages", Columns: []evidence.Column{
		{Heading: "Page", Member: "url"},
		{Heading: "Without JavaScript", Member: "result", Marks: map[string]evidence.Mark{
			string(ResultText):     {Text: "readable", Status: evidence.StatusPass},
			string(ResultShell):    {Text: "empty shell", Status: evidence.StatusFail},
			string(ResultRedirect): {Text: "only redirects", Status: evidence.StatusWarn},
			string(ResultEmpty):    {Text: "no text", Status: evidence.StatusWarn},
			string(ResultFile):     {Text: "not a web page"},
			string(ResultMissing):  {Text: "missing"},
			string(ResultUnread):   {Text: "could not look"},
		}},
		{Heading: "Characters", Member: "characters"},
		{Heading: "Title", Member: "title"},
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
