// Package sitemap is version 1.0.0 of the sitemap check. It finds a site's
// sitemaps through robots.txt or at /sitemap.xml, reads them in any form of the
// sitemaps.org protocol, and judges their URLs, dates and sizes.
//
// Of many sitemaps it reads a sample: the first, the middle one and the last. It
// never requests a page that they list.
package sitemap

import (
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/sitemap"
)

// ID is the check's id.
const ID = "sitemap"

const (
	stepDiscover = "discover-sitemap"
	stepFormat   = "validate-format"
	stepURLs     = "validate-urls"
	stepDates    = "validate-dates"
	stepListed   = "listed-sitemaps"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check { return sitemapCheck{} }

type sitemapCheck struct{}

func (sitemapCheck) Meta() check.Meta {
	return check.Meta{
		ID: ID, Version: "1.0.0", Title: "Sitemap",
		Summary:  "The site has a sitemap that agents can find and parse, and that lists its own pages by usable URLs.",
		Spec:     "Sitemaps protocol 0.9, https://www.sitemaps.org/protocol.html",
		Category: "Discoverability", Subcategory: "Page index",
		Group: "Site files", GroupID: "site-files", Maturity: "Established",
		Scope: check.ScopeSite, Weight: 1, Requests: 8,
		Rules: rules(), Criteria: criteria(),
	}
}

func (sitemapCheck) Steps() []check.Step {
	r := &run{}
	return []check.Step{
		{ID: stepDiscover, Title: "Find a sitemap", Weight: 0.2, Run: r.discover},
		{ID: stepFormat, Title: "Validate its format and size", Weight: 0.25, Run: r.validateFormat},
		{ID: stepURLs, Title: "Validate its URLs", Weight: 0.3, Run: r.validateURLs},
		{ID: stepDates, Title: "Validate its dates and hints", Weight: 0.1, Run: r.validateDates},
		// Last, so that one unreadable sitemap does not hide the faults of the others.
		{ID: stepListed, Title: "Check that the sitemaps it lists exist", Weight: 0.15, Run: r.checkListed},
	}
}

// A run is the state that the steps share.
type run struct {
	site *sitemap.Site
	// sound holds the files that were read to their end.
	sound []*sitemap.File
}

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	r.site = sitemap.Find(ctx, target, nil)
	out.Record(discovery(r.site))
	sources := r.site.Sources
	if i := slices.IndexFunc(sources, func(s sitemap.Source) bool { return s.File != nil }); i >= 0 {
		if r.site.Declared == 0 && r.site.RobotsErr == nil {
			out.Report(ruleUndeclared.WithFix(`Add "Sitemap: %s" to robots.txt.`, sources[i].URL),
				evidence.Location{Resource: sources[i].File.URL}, "robots.txt does not name the sitemap, so agents must guess its path")
		}
		return nil
	}
	if err := r.site.Err(); err != nil {
		return err
	}
	if first := sources[0]; first.Via == sitemap.ViaRobots {
		out.Report(ruleAbsent.WithFix("Publish the sitemap there, or correct this line."), first.From, "robots.txt names a sitemap that is not there: %v", first.Err)
	} else {
		out.Report(ruleAbsent, evidence.Location{Resource: first.URL}, "the site has no sitemap: no Sitemap line names one, and %v", first.Err)
	}
	out.Stop()
	return nil
}

func discovery(site *sitemap.Site) Discovery {
	d := Discovery{DeclaredCount: site.Declared, ChildCount: site.Children}
	for _, s := range site.Sources {
		file := Candidate{URL: prose.Name(s.URL), Via: Via(s.Via), Result: check.LookupOf(s.Err)}
		if f := s.File; f != nil {
			file.Format, file.Gzip, file.EntryCount, file.Bytes = Format(f.Format), f.Gzip, f.Count, f.Bytes
			if f.URL != s.URL {
				file.ReadFrom = prose.Name(f.URL)
			}
		}
		d.Candidates = append(d.Candidates, file)
	}
	return d
}
