package listed

import (
	"fmt"
	"slices"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/links"
)

// maxLinks is the most links in evidence.
const maxLinks = 50

// Opened says how much of a list was opened, and what came of it.
type Opened struct {
	// ListedCount counts the distinct links on the site, or anywhere when probing.
	// OpenedCount counts those that were requested, the dead and unverified among them.
	ListedCount     int `json:"listed_count"`
	OpenedCount     int `json:"opened_count"`
	DeadCount       int `json:"dead_count"`
	UnverifiedCount int `json:"unverified_count"`
	// PreviewOf is the origin that the list names, if its paths were opened on
	// the scanned site instead.
	PreviewOf string `json:"preview_of,omitempty"`
	// Links holds up to 50: the dead, the unverified, the live, and those passed over.
	Links []Link `json:"links,omitempty"`
}

// A Link is what became of one link.
type Link struct {
	URL     string        `json:"url"`
	Line    int           `json:"line,omitempty"`
	Verdict links.Verdict `json:"verdict"`
	// Refusal says why it was not opened.
	Refusal links.Refusal `json:"refusal,omitempty"`
}

// Kind returns "opened-links".
func (Opened) Kind() string { return "opened-links" }

// Tables implements [evidence.Tabular].
func (o Opened) Tables() []evidence.Table {
	if len(o.Links) == 0 {
		return nil
	}
	columns := []evidence.Column{
		{Heading: "Link", Member: "url"},
		{Heading: "Line", Member: "line"},
		{Heading: "Result", Member: "verdict", Marks: map[string]evidence.Mark{
			string(links.Alive):      {Text: "alive", Status: evidence.StatusPass},
			string(links.Dead):       {Text: "dead", Status: evidence.StatusWarn},
			string(links.Unverified): {Text: "unverified"},
			string(links.NotOpened):  {Text: "not opened"},
		}},
	}
	if slices.ContainsFunc(o.Links, func(l Link) bool { return l.Refusal != "" }) {
		columns = append(columns, evidence.Column{Heading: "Because", Member: "refusal", Marks: map[string]evidence.Mark{
			string(links.RefusedByRobots):    {Text: "robots.txt refuses it"},
			string(links.RefusedUnknownRule): {Text: "robots.txt could not be read"},
			string(links.RefusedQuery):       {Text: "it has a query"},
			string(links.RefusedAction):      {Text: "it is a declared action"},
			string(links.RefusedOtherSite):   {Text: "it leads to another site"},
		}})
	}
	return []evidence.Table{{Title: fmt.Sprintf("Opened %d of %s", o.OpenedCount, prose.Count(o.ListedCount, "link")), Rows: "links", Columns: columns}}
}

func summarize(survey links.Survey, previewOf string) Opened {
	o := Opened{
		ListedCount: survey.Listed, OpenedCount: len(survey.Results) - survey.Count(links.NotOpened),
		DeadCount: survey.Count(links.Dead), UnverifiedCount: survey.Count(links.Unverified), PreviewOf: prose.Name(previewOf),
	}
	for _, verdict := range [...]links.Verdict{links.Dead, links.Unverified, links.Alive, links.NotOpened} {
		some := survey
		if verdict == links.Alive { // these are only examples, and costly to put in order
			some.Results = some.Results[:min(len(some.Results), 1000)]
		}
		results := withVerdict(some, verdict)
		for _, r := range results[:min(len(results), maxLinks-len(o.Links))] {
			o.Links = append(o.Links, Link{prose.Name(r.URL), r.At.Locate().Line, verdict, r.Refusal})
		}
	}
	return o
}
