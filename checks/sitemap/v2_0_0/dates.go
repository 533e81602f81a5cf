package sitemap

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/formats/sitemap"
)

func (r *run) validateDates(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	var dates Dates
	var oldest, newest time.Time
	var badDates, badFrequencies, badPriorities, buildTimes tally
	given := false
	for _, f := range r.sound {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}

		for _, e := range f.Entries {
			given = given || e.LastMod.Text != "" || e.ChangeFreq.Text != "" || e.Priority.Text != ""
			if at, ok := parseDate(e.LastMod.Text); ok {
				if dates.DatedCount++; dates.DatedCount == 1 || at.Before(oldest) {
					oldest, dates.Oldest = at, prose.Name(e.LastMod.Text)
				}
				if dates.DatedCount == 1 || at.After(newest) {
					newest, dates.Newest = at, prose.Name(e.LastMod.Text)
				}
			} else if e.LastMod.Text != "" {
				badDates.add(f, e.LastMod, "lastmod %q is not a W3C date")
			}
			if e.ChangeFreq.Text != "" && !isFrequency(e.ChangeFreq.Text) {
				badFrequencies.add(f, e.ChangeFreq, "changefreq %q is not one of the protocol's words")
			}
			if e.Priority.Text != "" && !isPriority(e.Priority.Text) {
				badPriorities.add(f, e.Priority, "priority %q is not a number from 0 to 1")
			}
		}
		if hasOneInstant(f) {
			buildTimes.add(f, f.Entries[0].LastMod, "every page of the sitemap has the lastmod %s, which looks like the time of the build")
		}
	}
	if !given {
		out.NotApplicable()
		return nil
	}
	out.Record(dates)
	badDates.report(ruleBadDate, out)
	badFrequencies.report(ruleBadHint, out)
	badPriorities.report(ruleBadHint, out)
	buildTimes.report(ruleBuildTime, out)
	return nil
}

// parseDate reads the forms of the W3C profile, and the two more that the
// protocol's XML schema allows: a time without a zone, and a date with one.
func parseDate(text string) (time.Time, bool) {
	if text == "" {
		return time.Time{}, false
	}
	layouts := []string{time.DateOnly, "2006-01", "2006", "2006-01-02Z07:00"}
	if strings.Contains(text, "T") {
		layouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05"}
	}
	for _, layout := range layouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

func isFrequency(text string) bool {
	return slices.Contains([]string{"always", "hourly", "daily", "weekly", "monthly", "yearly", "never"}, strings.ToLower(text))
}

func isPriority(text string) bool {
	priority, err := strconv.ParseFloat(text, 64)
	return err == nil && priority >= 0 && priority <= 1
}

func hasOneInstant(f *sitemap.File) bool {
	if f.Format != sitemap.FormatURLSet || len(f.Entries) < 10 {
		return false
	}
	first := f.Entries[0].LastMod.Text
	_, valid := parseDate(first)
	return valid && strings.Contains(first, "T") && !slices.ContainsFunc(f.Entries, func(e sitemap.Entry) bool { return e.LastMod.Text != first })
}
