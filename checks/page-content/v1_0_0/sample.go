package pagecontent

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/page"
)

// A sample is one page that was opened.
type sample struct {
	links.Page
	page   *page.Page // nil unless it is HTML
	result Result
}

// examine fails only when ctx ends.
func examine(ctx context.Context, opened links.Page) (s sample, err error) {
	s.Page = opened
	if doc := s.Doc; doc != nil && page.Is(doc) && !twin.Is(doc) {
		if s.page, err = page.Read(ctx, doc); err != nil {
			return s, err
		}
	}
	s.result = s.classify()
	return s, nil
}

func (s sample) classify() Result {
	switch p := s.page; {
	case errors.Is(s.Err, check.ErrAbsent):
		return ResultMissing
	case s.Doc == nil:
		return ResultUnread
	case p == nil:
		return classifyFile(s.Doc)
	case s.Doc.Partial && (p.Content == "" || p.IsShell() || p.Redirect != nil): // the content may follow the cut
		return ResultUnread
	case p.IsShell():
		return ResultShell
	case p.Redirect != nil:
		return ResultRedirect
	case p.Content == "" && len(p.Anchors)+len(p.Forms) == 0:
		return ResultEmpty
	}
	return ResultText
}

func classifyFile(doc *check.Document) Result {
	switch label, flaw := doc.MediaType(), twin.Flaw(doc); {
	case flaw == twin.Empty, page.IsOpaque(doc) && (label == "text/html" || bytes.HasPrefix(doc.Text(), []byte("<?php"))):
		return ResultEmpty
	case flaw == "" && !strings.HasSuffix(label, "xml") && label != "application/pdf":
		return ResultText
	}
	return ResultFile
}

func (s sample) row() Page {
	row := Page{URL: s.URL, Result: s.result}
	if s.Doc != nil {
		row.URL, row.MediaType = s.Doc.URL, prose.Name(s.Doc.MediaType())
	}
	if p := s.page; p != nil {
		row.Title, row.Language, row.Characters = prose.Name(p.Title), prose.Name(p.Lang), utf8.RuneCountInString(p.Content)
	} else if s.result == ResultText {
		row.Characters = utf8.RuneCount(s.Doc.Text())
	}
	return row
}
