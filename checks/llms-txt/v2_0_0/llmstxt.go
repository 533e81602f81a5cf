// Package llmstxt is the llms-txt check. It reads the llms.txt that is nearest to the
// site's base, or else one that the home page links to in a header, a link element or
// an anchor. The file is read as CommonMark, after any YAML front matter.
//
// Only the H1 is required, but unless the check is asked for by name, a file with no link
// counts as none. A small site needs none. Links may be relative to the file, or to a
// "Base URL:" line before the first H2. They are opened even if the title is missing, as
// are bare URLs in lists, and the links of any llms*.txt index that the file leads to.
//
// A preview usually names the production host, which is a note; a public site whose
// links name localhost gets a warning. llms-full.txt is asked for only if the file or
// the home page links to it, and then only its start is read. Of a local file only the
// text is judged.
package llmstxt

import (
	"bytes"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/site"
)

// ID is the check's id.
const ID = "llms-txt"

const (
	stepDiscover = "discover-llms-txt"
	stepOutline  = "validate-outline"
	stepLinks    = "validate-links"
	stepOpen     = "open-links"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "2.1.0", Title: "llms.txt",
		Summary:  "The site has an llms.txt that names it, and whose links an agent can follow.",
		Spec:     "The /llms.txt file, https://llmstxt.org",
		Category: "Navigation", Maturity: "Emerging",
		Paths: llmstxt.Paths(), Files: []string{"llms.txt"}, Recognize: recognize,
		Rules: rules,
	}, func() []check.Step {
		r := &run{}
		return []check.Step{
			{ID: stepDiscover, Title: "Find llms.txt", Weight: 0.15, Run: r.discover},
			{ID: stepOutline, Title: "Validate its title and outline", Weight: 0.15, Run: r.validateOutline},
			{ID: stepLinks, Title: "Validate its links", Weight: 0.2, Run: r.validateLinks},
			{ID: stepOpen, Title: "Open a sample of its links", Weight: 0.5, Run: r.openLinks},
		}
	})
}

// A run is the state that the steps share.
type run struct {
	file *llmstxt.File
	// adverts are the home page's links to llms.txt and llms-full.txt.
	adverts []page.Reference
}

// recognize tells the file from other Markdown by its usual shape: a title, a
// blockquote straight after it, and a list of links.
func recognize(text []byte) bool {
	title, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return bytes.HasPrefix(title, []byte("# ")) && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(">")) &&
		bytes.Contains(rest, []byte("\n- [")) && !bytes.Contains(rest, []byte("\n```"))
}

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
