package main

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/report"
)

// A scan is a report and its place in the store.
type scan struct {
	ID int
	*report.Report
}

func siteURL(site string) string { return "/site?target=" + url.QueryEscape(site) }

// SiteURL is the page of all the site's scans.
func (s scan) SiteURL() string { return siteURL(s.Site()) }

// URL is the page of the report.
func (s scan) URL() string { return fmt.Sprintf("/reports/%d", s.ID) }

// Link leads to a check in the report, or to one of its rules.
func (s scan) Link(check, rule string) string { return s.URL() + "#" + report.Anchor(check, rule) }

// Name is the site as people write it.
func (s scan) Name() string { return strings.TrimPrefix(s.Site(), "https://") }

// Day is the date of the scan, in UTC as the report has it.
func (s scan) Day() string { return s.StartedAt.UTC().Format("2 Jan 2006") }

func (s scan) isOfSite() bool { return weburl.IsAbsolute(s.Target) }

func (s scan) isComplete() bool { return !s.Incomplete && s.Score.Valid }

func (s scan) wasAnswered() bool {
	return slices.ContainsFunc(s.Requests, func(r evidence.Request) bool { return r.Status != 0 })
}

func (s scan) wasSeen() bool {
	return slices.ContainsFunc(s.Checks, func(c report.Check) bool { return c.Status != evidence.StatusError })
}

// Obstacle says why the scan is incomplete, or is "".
func (s scan) Obstacle() string {
	for _, c := range s.Checks {
		for _, step := range c.Steps {
			if step.Status != evidence.StatusError && !step.Incomplete {
				continue
			}
			if at := slices.IndexFunc(step.Findings, func(f evidence.Finding) bool { return f.Rule == "unreadable" }); at >= 0 {
				return step.Findings[at].Message
			}
			return fmt.Sprintf("%s could not read everything (%s)", c.ID, cmp.Or(step.Cause, "cause unknown"))
		}
	}
	return ""
}

// A yardstick is what a scan measured with. Only scores by the same one compare.
type yardstick struct {
	suite                report.Suite
	policy, checks, host string
}

func (s scan) yardstick() yardstick {
	var checks strings.Builder
	for _, c := range s.Checks {
		fmt.Fprintln(&checks, c.ID, c.Version, c.Weight, c.Role)
	}
	return yardstick{s.Suite, s.Policy.Name, checks.String(), s.Host}
}

// Measure names the scan's yardstick.
func (s scan) Measure() string {
	words := fmt.Sprintf("%s of %s@%s", prose.Count(len(s.Checks), "check"), s.Suite.Name, s.Suite.Version)
	if s.Suite.Modified {
		words += ", modified"
	}
	if s.Host != "" {
		words += ", on a build folder"
	}
	return words
}
