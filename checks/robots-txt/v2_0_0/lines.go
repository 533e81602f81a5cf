package robotstxt

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/xslices"
)

func (r *run) validateLines(_ context.Context, target *check.Target, out *check.Outcome) error {
	f := r.file
	if f.Doc == nil {
		out.NotApplicable()
		return nil
	}
	out.Record(Contents{GroupCount: len(f.Groups), RuleCount: f.RuleCount, Sitemaps: values(f.Sitemaps)})
	if len(f.Orphans) > 0 {
		out.Report(ruleOutsideGroup, f.Doc.At(f.Orphans[0].Offset), "crawlers ignore %s before the first User-agent line", prose.Count(len(f.Orphans), "rule"))
	}
	if f.Overflow > 0 {
		out.Report(ruleTooLong, f.Doc.At(f.Overflow), "the file passes %s here, and crawlers may ignore the rest", prose.Bytes(robots.MaxBytes))
	}
	judgeOthers(f, out)
	judgeAgents(f, out)
	judgePaths(f, out)
	judgeSitemaps(target, f, out)
	out.Conclude("robots.txt has %s and names %s", prose.Count(f.RuleCount, "rule"), prose.Count(len(f.Sitemaps), "sitemap"))
	return nil
}

// values returns those of the first lines, for evidence.
func values(lines []robots.Line) []string {
	return xslices.Map(xslices.Take(lines, maxListed), func(line robots.Line) string { return prose.Name(line.Value) })
}

func judgeOthers(f *robots.File, out *check.Outcome) {
	var names prose.Speller
	joined := -1
	for _, line := range f.Others {
		switch {
		case !slices.Contains(fields, line.Name):
			judgeUnknown(f, line, &names, out)
		case line.Group > joined:
			agents := f.Groups[line.Group].Agents
			if next, _ := slices.BinarySearchFunc(agents, line.Offset, func(l robots.Line, offset int) int { return l.Offset - offset }); next < len(agents) {
				joined = line.Group
				out.Report(ruleJoinedGroups, f.Doc.At(agents[next].Offset), "%q shares the rules of %q, since a %s line does not end a group", agents[next-1].Value, agents[next].Value, line.Name)
			}
		}
	}
}

// judgeAgents leaves alone a name with spaces, a version or a comment in brackets, as many real ones have.
func judgeAgents(f *robots.File, out *check.Outcome) {
	for _, group := range f.Groups {
		for _, line := range group.Agents {
			names, _, _ := strings.Cut(strings.ToLower(line.Value), "(")
			switch {
			case slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(names, field+":") }):
				out.Report(ruleCrowded, f.Doc.At(line.ValueOffset), "%q runs on into another field, which crawlers do not read", line.Value)
			case strings.ContainsAny(strings.TrimRight(names, ",;| "), ",;|"):
				out.Report(ruleCrowded, f.Doc.At(line.ValueOffset), "%q names several agents, and binds at most the first", line.Value)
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

func judgeSitemaps(target *check.Target, f *robots.File, out *check.Outcome) {
	origin := target.URL()
	var elsewhere []robots.Line
	for _, line := range f.Sitemaps {
		_, err := weburl.Parse(line.Value)
		switch {
		case line.Value == "":
			out.Report(ruleSitemapURL, f.Doc.At(line.Offset), "the Sitemap line is empty")
		case err != nil:
			rule := ruleSitemapURL
			if whole, err := f.Doc.Resolve(line.Value); err == nil && line.Value[0] == '/' && !target.Local() && !weburl.IsLocal(whole) {
				rule = rule.WithFix("Write the whole URL: %s", whole).WithEdit(f.Doc.Span(line.ValueOffset, line.ValueOffset+len(line.Value)), whole)
			}
			out.Report(rule, f.Doc.At(line.ValueOffset), "crawlers cannot use the sitemap %q: %v", line.Value, err)
		case !weburl.SameOrigin(line.Value, origin) && !weburl.SameOrigin(line.Value, f.Doc.URL):
			elsewhere = append(elsewhere, line)
		}
	}
	if i := slices.IndexFunc(elsewhere, func(line robots.Line) bool { return weburl.IsLocal(line.Value) }); i >= 0 && !weburl.IsLocal(origin) {
		out.Report(ruleSitemapURL, f.Doc.At(elsewhere[i].ValueOffset), "the sitemap is on %s, which only the machine that built the site can reach", weburl.Origin(elsewhere[i].Value))
	} else if len(elsewhere) > 0 && len(elsewhere) == len(f.Sitemaps) && !target.Local() {
		out.Report(ruleOtherHost, f.Doc.At(elsewhere[0].ValueOffset), "the file names %s for its sitemap, not %s; that is usual in a preview or a local build", weburl.Origin(elsewhere[0].Value), origin)
	}
}

// fields are the standard's records and the well-known extensions.
var fields = []string{
	"user-agent", "allow", "disallow", "sitemap", "content-signal",
	"content-usage", "crawl-delay", "host", "clean-param", "request-rate", "visit-time", "license",
}

func decidesAccess(field string) bool {
	return field == "user-agent" || field == "allow" || field == "disallow"
}

// written returns a line as it stands in the file.
func written(f *robots.File, line robots.Line) string {
	return string(f.Doc.Text()[line.Offset : line.ValueOffset+len(line.Value)])
}

// lacksColon returns the field of a line such as "Disallow /a", or "".
func lacksColon(f *robots.File, line robots.Line) string {
	words := strings.Fields(strings.ToLower(written(f, line)))
	if len(words) == 2 && slices.Contains(fields, words[0]) && words[1][0] != ':' {
		return words[0]
	}
	return ""
}

// judgeUnknown reports a line that is no known record. A typo gets an edit only
// where correcting it cannot change who may crawl.
func judgeUnknown(f *robots.File, line robots.Line, names *prose.Speller, out *check.Outcome) {
	text, at := written(f, line), f.Doc.At(line.Offset)
	field, end := lacksColon(f, line), strings.IndexFunc(text, unicode.IsSpace)
	fault := "has no colon"
	if field == "" && line.Name != "" {
		alike := xslices.Filter(fields, func(known string) bool { return known[0] == line.Name[0] }) // Follow is no typo for Allow
		field, _ = names.Find(line.Name, slices.Values(alike))
		end, fault = strings.IndexByte(text, ':')+1, "is misspelt"
	}
	if field == "" {
		if line.Name == "" {
			out.Report(ruleUnknownLine, at, `crawlers ignore this line, which is not of the form "name: value"`)
		} else {
			out.Report(ruleUnknownLine, at, "crawlers ignore the unknown field %q", line.Name)
		}
		return
	}
	right := strings.ToUpper(field[:1]) + field[1:] + ":"
	rule := ruleUnknownLine
	if decidesAccess(field) || field == "sitemap" {
		rule = ruleMisspelt
	}
	rule = rule.WithFix("Write %q, or remove the line.", right+text[end:])
	if !decidesAccess(field) {
		rule = rule.WithEdit(f.Doc.Span(line.Offset, line.Offset+end), right)
	}
	out.Report(rule, at, "%q %s, so most crawlers ignore it, while one that forgives typos, as Google's does, may obey it", text, fault)
}
