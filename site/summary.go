package site

import (
	"fmt"
	"slices"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
)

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
