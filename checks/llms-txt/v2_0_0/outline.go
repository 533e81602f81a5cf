package llmstxt

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/internal/xslices"
)

func (r *run) validateOutline(_ context.Context, _ *check.Target, out *check.Outcome) error {
	f := r.file
	titles := xslices.Filter(f.Headings, func(h llmstxt.Heading) bool { return h.Level == 1 && h.Text != "" })
	sections := xslices.Filter(f.Headings, func(h llmstxt.Heading) bool { return h.Level == 2 })
	outline := &Outline{Summary: prose.Name(f.Summary), SectionCount: len(sections)}
	outline.Sections = xslices.Map(xslices.Take(sections, maxSections), func(h llmstxt.Heading) string { return prose.Name(h.Text) })
	out.Record(outline)
	if len(titles) == 0 {
		explainNoTitle(f, out)
		out.Conclude("llms.txt has no title")
		if len(f.Links) == 0 {
			out.Stop()
		}
		return nil
	}
	title := titles[0]
	if outline.Title = prose.Name(title.Text); title.Offset > f.Start {
		out.Report(ruleTitleNotFirst, f.Doc.At(f.Start), "this stands before the title %q", title.Text)
	}
	if len(titles) > 1 {
		out.Report(ruleSecondTitle, f.Doc.At(titles[1].Offset), "the file has %d H1 headings, and only the first is its title", len(titles))
	}
	if f.Summary == "" {
		out.Report(ruleNoSummary, f.Doc.At(title.Offset), "no blockquote says what the site is")
	}
	judgeCrawlRules(f, out)
	return nil
}

func explainNoTitle(f *llmstxt.File, out *check.Outcome) {
	if f.Start < 0 {
		out.Report(ruleNoTitle, f.Doc, "the file has no H1: it is empty, or all of it is code or HTML")
		return
	}
	at, first := f.Doc.At(f.Start), string(f.Doc.Text()[f.Start:min(f.Start+80, len(f.Doc.Text()))])
	opensWithHeading := len(f.Headings) > 0 && f.Headings[0].Offset == f.Start
	switch {
	case opensWithHeading && f.Headings[0].Level == 1:
		out.Report(ruleNoTitle, at, "the H1 is empty")
	case opensWithHeading:
		out.Report(ruleNoTitle.WithFix(`Start the title with a single "#".`), at, "the file has no H1: it starts with an H%d", f.Headings[0].Level)
	case strings.HasPrefix(strings.TrimSpace(first), "# "):
		out.Report(ruleNoTitle.WithFix("Remove the indentation."), at, "the file has no H1: an indented line is code in Markdown")
	case strings.HasPrefix(first, "#"):
		out.Report(ruleNoTitle.WithFix(`Put a plain space after the "#".`).WithEdits(spaceAfterHash(f, first)...), at, `the file has no H1: a "#" makes a heading only when a space follows`)
	default:
		out.Report(ruleNoTitle, at, "the file has no H1 that names the site")
	}
}

// spaceAfterHash mends a first line such as "#Tides".
func spaceAfterHash(f *llmstxt.File, first string) []evidence.Edit {
	if next, _ := utf8.DecodeRuneInString(first[1:]); !unicode.IsLetter(next) {
		return nil
	}
	return []evidence.Edit{{At: f.Doc.Span(f.Start+1, f.Start+1), Text: " "}}
}

// judgeCrawlRules stops at the first code fence, which may show an example.
func judgeCrawlRules(f *llmstxt.File, out *check.Outcome) {
	const field = "user-agent:"
	for line := range f.Lines {
		if strings.HasPrefix(line.Text, "```") || strings.HasPrefix(line.Text, "~~~") {
			return
		}
		if len(line.Text) >= len(field) && strings.EqualFold(line.Text[:len(field)], field) {
			out.Report(ruleCrawlRules, f.Doc.At(line.Offset), "llms.txt neither grants nor refuses access, so crawlers ignore these rules")
			return
		}
	}
}
