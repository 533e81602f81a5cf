package links

import (
	"slices"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/site"
)

// Followed is the evidence of the step follow-links. It counts distinct URLs.
type Followed struct {
	// KnownCount counts the links of the pages to their own site. OpenedCount counts
	// those that were requested, with the dead, the walled and the unverified.
	KnownCount      int `json:"known_count"`
	OpenedCount     int `json:"opened_count"`
	DeadCount       int `json:"dead_count"`
	WalledCount     int `json:"walled_count"`
	UnverifiedCount int `json:"unverified_count"`
	// Dead holds up to 100, those on the most pages first.
	Dead []DeadLink `json:"dead,omitempty"`
}

// A DeadLink is a URL that pages link to in vain.
type DeadLink struct {
	URL string `json:"url"`
	// PageCount counts those pages. The first is Page, which has it at Line.
	PageCount int    `json:"page_count"`
	Page      string `json:"page"`
	Line      int    `json:"line"`
}

// Kind returns "links/followed".
func (Followed) Kind() string { return ID + "/followed" }

// Tables shows the dead links.
func (f Followed) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Dead links", Rows: "dead", Columns: []evidence.Column{
		{Heading: "Link", Member: "url"}, {Heading: "Pages", Member: "page_count"},
		{Heading: "First on", Member: "page"}, {Heading: "Line", Member: "line"},
	}}}
}

const maxDead = 100

func summarize(all site.Survey, dead []site.Link) Followed {
	f := Followed{all.Listed, all.Opened(), len(dead), all.Count(site.Walled), all.Count(site.Unverified), nil}
	dead = slices.SortedStableFunc(slices.Values(dead), func(a, b site.Link) int { return b.From - a.From })
	for _, link := range dead[:min(len(dead), maxDead)] {
		at := link.At.Locate()
		f.Dead = append(f.Dead, DeadLink{prose.Name(link.URL), link.From, prose.Name(at.Resource), at.Line})
	}
	return f
}
