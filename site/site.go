// Package site is a website as an agent meets it. One walk in each scan finds the
// home page, opens what that and the site's lists lead to, and tells pages from dead
// links and walls. Every check gets the same [Site].
//
// On the web the walk opens a steady sample of each source. In a folder, or with
// [check.SampleAll], it opens everything. It keeps a few facts of a page and drops the
// body, so a check looks at pages as they pass, in [check.Step.Page]:
//
//	check.Step{ID: "titles", Weight: 1, Run: site.Walk, Page: judgeTitle}
package site

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/page"
)

// A Site is what the walk found. It must not be modified.
type Site struct {
	// Home is what the typed URL leads to.
	Home Link
	// Pages are those that were opened, each once: home's first, and the nearest to it next.
	Pages []*Page
	// Forwards are the stubs that only send a browser on, by a meta refresh or a script.
	Forwards []Forward
	// Links are those of the pages, to the site itself. Sitemap and LLMSTxt are those of
	// its lists, with the indexes that llms.txt leads to.
	Links, Sitemap, LLMSTxt Survey
	// Files are the URLs of the descriptions and cards of an API host, which has no
	// page. Any other site has none.
	Files []string
	// Small is set for a site of at most ten pages that links reach, which needs no lists.
	Small bool
	// ManyFiles is set for a folder that has more web pages than one, its error page aside.
	ManyFiles bool
	// Err says why the walk could not look: home did not answer, or walls leave no page.
	Err error

	nodes   map[string]*node
	preview string
}

// A Page is HTML or Markdown. A twin counts as its page.
type Page struct {
	// URL is where it was found, after any redirects.
	URL   string
	State State
	// HTML is set unless the page is Markdown, plain text or opaque.
	HTML                   bool
	MediaType, Title, Lang string
	// Characters counts its content.
	Characters int
	// Linked is set if links lead to it from home. The others are set if that list names it.
	Linked, InSitemap, InLLMSTxt bool
	// Twin is the URL of its Markdown form, if it links to one, at TwinAt, or if one was opened.
	Twin   string
	TwinAt evidence.Location

	doc *check.Document // if the scan keeps it
}

// A State is what an agent that runs no JavaScript finds on a page.
type State string

// The states.
const (
	Readable State = "text"
	Shell    State = "shell"   // next to nothing until a script has run
	Empty    State = "empty"   // neither text nor links
	Opaque   State = "opaque"  // packed bytes, or the source of a program
	Consent  State = "consent" // only a request to accept cookies
)

// A Forward is a stub that stands for another page.
type Forward struct {
	At evidence.Location
	// To is a URL, or "" if a script computes it.
	To string
	// Script is set unless it is a meta refresh, and Linked if the stub has a link to follow instead.
	Script, Linked bool
	// Home is set if the typed URL leads through it.
	Home bool
}

// Of returns the site that target is. The first call in a scan walks it.
func Of(target *check.Target) *Site { return check.Once(target, "site.Of", walk) }

// Walk is a [check.Step.Run] for a step that judges pages. It waits for the walk,
// and passes on what that could not see. The step does not apply to a site with no page.
func Walk(_ context.Context, target *check.Target, out *check.Outcome) error {
	s := Of(target)
	if out.Incomplete(cmp.Or(s.Links.Doubt(), s.Sitemap.Doubt(), s.LLMSTxt.Doubt())); len(s.Pages) == 0 {
		out.NotApplicable()
	}
	return s.Err
}

// Read returns p, which must be HTML, parsed. Unless it is among the first pages of
// a site on the web, that takes another request.
func (p *Page) Read(ctx context.Context, target *check.Target) (_ *page.Page, err error) {
	doc, again := p.doc, page.Resource(p.URL)
	if again.Transient = true; doc == nil {
		if doc, err = target.Get(ctx, again); err != nil {
			return nil, err
		}
	}
	return page.Read(ctx, doc)
}

// Open is like [Gate.Open], and asks for nothing that the walk has opened.
func (s *Site) Open(ctx context.Context, target *check.Target, list iter.Seq[Link]) Survey {
	w := newWalker(NewGate(target))
	w.earlier, w.preview = s.nodes, s.preview
	return w.survey(ctx, list)
}

// maxLinks is the most links in evidence.
const maxLinks = 50

// A Summary is the evidence of how much of a list was opened, and what came of it.
type Summary struct {
	// ListedCount counts the distinct links on the site, or anywhere when probing.
	// OpenedCount counts those that were requested, the dead and unverified among them.
	ListedCount     int `json:"listed_count"`
	OpenedCount     int `json:"opened_count"`
	DeadCount       int `json:"dead_count"`
	UnverifiedCount int `json:"unverified_count"`
	// PreviewOf is the origin that the list names, if its paths were opened on
	// the scanned site instead.
	PreviewOf string `json:"preview_of,omitempty"`
	// Links holds up to 50: the dead, the walled, the unverified, the live, and those passed over.
	Links []Result `json:"links,omitempty"`
}

// A Result is what became of one link.
type Result struct {
	URL     string  `json:"url"`
	Line    int     `json:"line,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Refusal says why it was not opened.
	Refusal Refusal `json:"refusal,omitempty"`
}

// Kind returns "opened-links".
func (Summary) Kind() string { return "opened-links" }

// Tables implements [evidence.Tabular].
func (o Summary) Tables() []evidence.Table {
	columns := []evidence.Column{
		{Heading: "Link", Member: "url"},
		{Heading: "Line", Member: "line"},
		{Heading: "Result", Member: "verdict", Marks: map[string]evidence.Mark{
			string(Alive):      {Text: "alive", Status: evidence.StatusPass},
			string(Dead):       {Text: "dead", Status: evidence.StatusWarn},
			string(Walled):     {Text: "behind a wall"},
			string(Unverified): {Text: "unverified"},
			string(NotOpened):  {Text: "not opened"},
		}},
	}
	if slices.ContainsFunc(o.Links, func(l Result) bool { return l.Refusal != "" }) {
		columns = append(columns, evidence.Column{Heading: "Because", Member: "refusal", Marks: map[string]evidence.Mark{
			string(RefusedByRobots):    {Text: "robots.txt refuses it"},
			string(RefusedUnknownRule): {Text: "robots.txt could not be read"},
			string(RefusedQuery):       {Text: "it has a query"},
			string(RefusedAction):      {Text: "it is a declared action"},
			string(RefusedOutside):     {Text: "it leaves the folder"},
			string(RefusedLimit):       {Text: "the scan reached a limit"},
			string(RefusedOtherSite):   {Text: "it leads to another site"},
		}})
	}
	return []evidence.Table{{Title: fmt.Sprintf("Opened %d of %s", o.OpenedCount, prose.Count(o.ListedCount, "link")), Rows: "links", Columns: columns}}
}

// Summary returns s, the survey of a list, as evidence.
func (s Survey) Summary() Summary {
	o := Summary{
		ListedCount: s.Listed, OpenedCount: s.Opened(), DeadCount: s.Count(Dead), UnverifiedCount: s.Count(Unverified),
		PreviewOf: prose.Name(s.PreviewOf),
	}
	for _, verdict := range [...]Verdict{Dead, Walled, Unverified, Alive, NotOpened} {
		for _, link := range s.Links {
			if link.Verdict == verdict && len(o.Links) < maxLinks && (verdict != NotOpened || link.Refusal != "") {
				o.Links = append(o.Links, Result{prose.Name(link.URL), link.At.Locate().Line, verdict, link.Refusal})
			}
		}
	}
	return o
}
