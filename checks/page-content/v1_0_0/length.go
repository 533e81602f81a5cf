package pagecontent

import (
	"context"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/formats/page"
)

// What fetch tools keep of a page, once it is text: the smaller ones about
// maxPreamble characters, and the larger maxText. Some refuse a body of 5 MiB.
const (
	maxPreamble = 20_000
	maxText     = 100_000
	maxBytes    = 4 << 20
)

// maxMenuItem is the most characters that a menu has for each of its links.
const maxMenuItem = 100

func (r *run) validateLength(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	pages, late := r.webPages(), false
	if len(pages) == 0 {
		out.NotApplicable()
	}
	for _, p := range pages {
		path := twin.Path(p.Doc.URL)
		switch {
		case p.IsShell():
		case isLate(p):
			if !late { // the menus are the same on every page
				out.Report(ruleLate, p.Doc.At(p.ContentOffset), "the content of %s starts after %d characters of other text, and some fetch tools keep only about %d", path, p.Preamble, maxPreamble)
			}
			late = true
		case p.TextLength <= maxText && len(p.Doc.Body) < maxBytes, r.hasShortTwin(ctx, p):
		case p.TextLength > maxText:
			out.Report(ruleLong, p.Doc, "%s has %d characters of text, and many fetch tools drop what follows the first %d", path, p.TextLength, maxText)
		default:
			out.Report(ruleLong.WithFix("Move inline images, scripts and data into files of their own."), p.Doc,
				"%s is %s of HTML or more, and some fetch tools refuse a page of 5 MiB", path, prose.Bytes(maxBytes))
		}
	}
	return nil
}

// isLate does not take for menus the prose before a first heading or article.
func isLate(p *page.Page) bool {
	if p.Preamble <= maxPreamble {
		return false
	}
	links := 0
	for links < len(p.Anchors) && p.Anchors[links].Offset < p.ContentOffset {
		links++
	}
	return p.Main != "" || p.Preamble <= links*maxMenuItem
}

func (r *run) hasShortTwin(ctx context.Context, p *page.Page) bool {
	doc := r.twins.Any(ctx, p)
	return doc != nil && utf8.RuneCount(doc.Text()) <= maxText
}
