package robotstxt

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/robots"
)

func (r *run) validateLines(_ context.Context, target *check.Target, out *check.Outcome) error {
	f := r.file
	out.Record(contents(f))
	if len(f.Orphans) > 0 {
		out.Report(ruleOutsideGroup, f.Doc.At(f.Orphans[0].Offset), "crawlers ignore %s before the first User-agent line", prose.Count(len(f.Orphans), "rule"))
	}
	if f.Overflow > 0 {
		out.Report(ruleTooLong, f.Doc.At(f.Overflow), "the file passes %s here, and crawlers may ignore the rest", prose.Bytes(robots.MaxBytes))
	}
	judgeOthers(f, out)
	judgePaths(f, out)
	judgeSitemaps(f, target.URL(), out)
	return nil
}

func contents(f *robots.File) Contents {
	c := Contents{GroupCount: len(f.Groups)}
	for _, group := range f.Groups {
		c.RuleCount += len(group.Rules)
	}
	for _, line := range f.Sitemaps[:min(len(f.Sitemaps), maxListed)] {
		c.Sitemaps = append(c.Sitemaps, prose.Name(line.Value))
	}
	return c
}

func judgeOthers(f *robots.File, out *check.Outcome) {
	known := []string{
		"user-agent", "allow", "disallow", "sitemap", "content-signal",
		"content-usage", "crawl-delay", "host", "clean-param", "request-rate", "visit-time", "license",
	}
	var names prose.Speller
	joined := -1
	for _, line := range f.Others {
		first, _, _ := strings.Cut(strings.ToLower(line.Value), " ")
		switch {
		case line.Name == "" && slices.Contains(known, first):
			out.Report(ruleUnknownLine.WithFix("Put a colon after %q.", first), f.Doc.At(line.Offset), "the line has no colon, so crawlers may ignore it")
		case line.Name == "":
			out.Report(ruleUnknownLine, f.Doc.At(line.Offset), `crawlers ignore this line, which is not of the form "name: value"`)
		case !slices.Contains(known, line.Name):
			fix := names.Hint(line.Name, slices.Values(known), ruleUnknownLine.Fix)
			out.Report(ruleUnknownLine.WithFix("%s", fix), f.Doc.At(line.Offset), "crawlers ignore the unknown field %q", line.Name)
		case line.Group > joined:
			agents := f.Groups[line.Group].Agents
			if next, _ := slices.BinarySearchFunc(agents, line.Offset, func(l robots.Line, offset int) int { return l.Offset - offset }); next < len(agents) {
				joined = line.Group
				out.Report(ruleJoinedGroups, f.Doc.At(agents[next].Offset), "%q shares the rules of %q, since a %s line does not end a group", agents[next-1].Value, agents[next].Value, line.Name)
			}
		}
	}
}

func judgePaths(f *robots.File, out *check.Outcome) {
	for _, group := range f.Groups {
		for _, rule := range group.Rules {
			if path := rule.Value; path != "" && path[0] != '/' && path[0] != '*' {
				out.Report(ruleNeverMatches, f.Doc.At(rule.ValueOffset), "%q matches no URL, since every path starts with /", path)
			}
		}
	}
}

func judgeSitemaps(f *robots.File, origin string, out *check.Outcome) {
	var elsewhere []robots.Line
	for _, line := range f.Sitemaps {
		_, err := weburl.Parse(line.Value)
		switch {
		case line.Value == "":
			out.Report(ruleSitemapURL, f.Doc.At(line.Offset), "the Sitemap line is empty")
		case err != nil:
			rule := ruleSitemapURL
			if whole, err := f.Doc.Resolve(line.Value); err == nil && line.Value[0] == '/' {
				rule = rule.WithFix("Write the whole URL: %s", whole)
			}
			out.Report(rule, f.Doc.At(line.ValueOffset), "crawlers cannot use the sitemap %q: %v", line.Value, err)
		case !weburl.SameOrigin(line.Value, origin) && !weburl.SameOrigin(line.Value, f.Doc.URL):
			elsewhere = append(elsewhere, line)
		}
	}
	if i := slices.IndexFunc(elsewhere, func(line robots.Line) bool { return weburl.IsLocal(line.Value) }); i >= 0 && !weburl.IsLocal(origin) {
		out.Report(ruleSitemapURL, f.Doc.At(elsewhere[i].ValueOffset), "the sitemap is on %s, which only the machine that built the site can reach", weburl.Origin(elsewhere[i].Value))
	} else if len(elsewhere) > 0 && len(elsewhere) == len(f.Sitemaps) {
		out.Report(ruleOtherHost, f.Doc.At(elsewhere[0].ValueOffset), "the file names %s for its sitemap, not %s; that is usual in a preview or a local build", weburl.Origin(elsewhere[0].Value), origin)
	}
}
