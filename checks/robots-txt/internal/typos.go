package internal

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/formats/robots"
)

// fields returns the standard's records and the well-known extensions.
func fields() []string {
	return []string{
		"user-agent", "allow", "disallow", "sitemap", "content-signal",
		"content-usage", "crawl-delay", "host", "clean-param", "request-rate", "visit-time", "license",
	}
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
	if len(words) == 2 && slices.Contains(fields(), words[0]) && words[1][0] != ':' {
		return words[0]
	}
	return ""
}

// judgeUnknown reports a line that is no known record. A typo gets an edit only
// where correcting it cannot change who may crawl.
func judgeUnknown(target *check.Target, f *robots.File, line robots.Line, names *prose.Speller, out *check.Outcome) {
	text, at := written(f, line), f.Doc.At(line.Offset)
	field, end := lacksColon(f, line), strings.IndexFunc(text, unicode.IsSpace)
	fault := "has no colon"
	if field == "" && line.Name != "" {
		alike := slices.DeleteFunc(fields(), func(known string) bool { return known[0] != line.Name[0] }) // Follow is no typo for Allow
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
	if target.Has(ruleMisspelt) && (decidesAccess(field) || field == "sitemap") {
		rule = ruleMisspelt
	}
	rule = rule.WithFix("Write %q, or remove the line.", right+text[end:])
	if !decidesAccess(field) {
		rule = rule.WithEdit(f.Doc.Span(line.Offset, line.Offset+end), right)
	}
	out.Report(rule, at, "%q %s, so most crawlers ignore it, while one that forgives typos, as Google's does, may obey it", text, fault)
}
