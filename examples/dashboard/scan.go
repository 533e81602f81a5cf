package main

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/agentready/agentready/report"
)

// A scan is a report that has been read, and its place in the store.
type scan struct {
	*report.Report
	ID        int
	Yardstick report.Yardstick
}

func (now *snapshot) scan(s report.Scan) (scan, error) {
	r, err := now.WithoutRequests(s.Entry)
	return scan{r, s.Number, s.Yardstick}, err
}

// URL is the page of the report.
func (s scan) URL() string { return reportURL(s.ID) }

// Link leads to a check in the report, or to one of its rules.
func (s scan) Link(check, rule string) string { return s.URL() + "#" + report.Anchor(check, rule) }

// Hindrance says why the scan is incomplete, or is "".
func (s scan) Hindrance() string {
	_, message := s.Obstacle()
	return message
}

func reportURL(id int) string { return fmt.Sprintf("/reports/%d", id) }

// siteURL is the page of all of a site's scans.
func siteURL(site string) string { return "/site?target=" + url.QueryEscape(site) }

// nameOf returns a site as people write it.
func nameOf(site string) string { return strings.TrimPrefix(site, "https://") }

// day is in UTC, as reports have it.
func day(t time.Time) string { return t.UTC().Format("2 Jan 2006") }

// points is how far the latest score moved, or 0 if there is none to compare it with.
func points(h *report.History) int {
	if before, ok := h.Before(h.Latest); ok && before.Complete() && h.Latest.Complete() {
		return h.Latest.Score.Points - before.Score.Points
	}
	return 0
}
