package report_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/report"
)

type recorder struct {
	writes []string
	err    error
}

func (r *recorder) Write(p []byte) (int, error) {
	r.writes = append(r.writes, string(p))
	if r.err != nil {
		return 0, r.err
	}
	return len(p), nil
}

func TestUnknownFormatListsTheKnown(t *testing.T) {
	_, err := report.NewWriter(io.Discard, "xml", report.WriterOptions{})
	if err == nil {
		t.Fatal("no error")
	}
	for _, format := range append(formats, "xml") {
		contains(t, err.Error(), string(format))
	}
	if _, err := report.NewDiffWriter(io.Discard, report.CSV, report.WriterOptions{}); err == nil {
		t.Error("a diff was written as CSV")
	}
}

func TestEachReportIsOneWrite(t *testing.T) {
	for _, format := range formats {
		var out recorder
		w, _ := report.NewWriter(&out, format, report.WriterOptions{})
		r := sample()
		for n := 1; n <= 3; n++ {
			r.Checks[0].ID = fmt.Sprint("check", n) // SARIF writes no result twice
			if err := w.Write(r); err != nil || format != report.HTML && format != report.Badge && len(out.writes) != n {
				t.Fatalf("%s: %d writes for %d reports, %v", format, len(out.writes), n, err)
			}
		}
		r.Checks[0].ID = sample().Checks[0].ID
		if diff := cmp.Diff(sample(), r); diff != "" {
			t.Errorf("%s changed the report:\n%s", format, diff)
		}
		if w.Write(nil) == nil || w.Close() != nil {
			t.Errorf("%s: a nil report must fail and do no harm", format)
		}
		if n := len(out.writes); w.Close() != nil || w.Write(r) == nil || len(out.writes) != n {
			t.Errorf("%s: a closed Writer must write no more", format)
		}
	}
}

func TestAFailedWriteIsNotLost(t *testing.T) {
	for _, format := range formats {
		out := recorder{err: errors.New("disk full")}
		w, _ := report.NewWriter(&out, format, report.WriterOptions{})
		_, _ = w.Write(sample()), w.Write(sample())
		if err := w.Close(); !errors.Is(err, out.err) || len(out.writes) != 1 {
			t.Errorf("%s: %v after %d writes", format, err, len(out.writes))
		}
	}
}

func TestNoReports(t *testing.T) {
	for _, format := range []report.Format{report.Text, report.JSON, report.Markdown} {
		if out := render(t, format); out != "" {
			t.Errorf("%s: %q", format, out)
		}
	}
	contains(t, render(t, report.CSV), "target,status,score")
	contains(t, render(t, report.HTML), "There are no reports.")
	if run := sarifOf(t); run.Results == nil || run.Tool.Driver.Name != "agentready" {
		t.Errorf("SARIF: %+v", run)
	}
}

func checkVisible(t *testing.T, format report.Format, out string) {
	t.Helper()
	if at := strings.IndexFunc(out, func(r rune) bool { return r != '\n' && plain.Unsafe(r) }); at >= 0 {
		t.Errorf("%s has a control character: %.20q", format, out[at:])
	}
	if !utf8.ValidString(out) {
		t.Errorf("%s is not UTF-8", format)
	}
}

// checkMarkdownInert fails if out has a link, an image, a mention or HTML other
// than the line breaks and small print that the rendering itself uses.
func checkMarkdownInert(t *testing.T, out string) {
	t.Helper()
	source := []byte(out)
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Link, *ast.AutoLink, *ast.Image, *ast.HTMLBlock:
			t.Fatalf("a %s is in:\n%s", n.Kind(), out)
		case *ast.RawHTML:
			if tag := string(n.Segments.Value(source)); tag != "<br>" && tag != "<sub>" && tag != "</sub>" {
				t.Fatalf("%s is in:\n%s", tag, out)
			}
		case *ast.Text:
			if words := string(n.Value(source)); strings.ContainsAny(words, "@#") {
				t.Fatalf("%q is outside code in:\n%s", words, out)
			}
		}
		return ast.WalkContinue, nil
	})
}

func checkCSVInert(t *testing.T, out string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		for cell := range strings.SplitSeq(strings.Join(row, ";"), ";") {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
				t.Fatalf("%q is a formula", cell)
			}
		}
	}
}

// FuzzTextStaysText puts the same text in every string of a report.
func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"", " ", markup, "\x1b[2J\x9b\u009b\u202e\u2028\x7f\x00\r\n\xff", "=1+1", "\t-2;@x", "javascript:alert(1)",
		"[a](https://a.example) ![b](/b) https://a.example www.a.example a@a.example @team #12",
		"`<b>", "``` <b>\n```\n<b>", "a|`|<b>\\|", "\\`<b>`", "1. # <b>", "~~~", "\"שלום\u200f<b>\" ש\u202e\u200d\u0301", "` `` `",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reports := []*report.Report{poisoned(text, false), poisoned(text, true)}
		opts := report.WriterOptions{Verbose: true}
		for _, format := range formats {
			out := renderWith(t, format, opts, reports...)
			if format == report.Text || format == report.Markdown {
				out += render(t, format, reports...)
				out += renderDiffs(t, format, opts, report.Compare(sample(), reports[0]), report.Compare(reports[0], reports[1]), report.Compare(reports[1], nil))
			}
			checkVisible(t, format, out)
			switch format {
			case report.Markdown:
				checkMarkdownInert(t, out)
			case report.HTML:
				checkInert(t, out)
			case report.CSV:
				checkCSVInert(t, out)
			case report.SARIF:
				if !json.Valid([]byte(out)) {
					t.Error("the SARIF is not JSON")
				}
			case report.JSON:
				if n := strings.Count(out, "\n"); n != len(reports) {
					t.Errorf("%d lines of JSON", n)
				}
			}
		}
	})
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	long := named(site+"/"+strings.Repeat("a", 400), sample())
	var findings []evidence.Finding
	for i := range 6000 {
		f := placed(warning(fmt.Sprint("rule", i)), "", 1)
		f.Location.Excerpt = strings.Repeat("<b> ", 25)
		findings = append(findings, f)
	}
	many, huge := render(t, report.Markdown, slices.Repeat([]*report.Report{long}, 700)...), render(t, report.Markdown, holding(findings...))
	diffs := renderDiffs(t, report.Markdown, report.WriterOptions{}, slices.Repeat([]report.Diff{report.Compare(nil, long)}, 1000)...)
	for _, out := range []string{many, huge, diffs} {
		if checkMarkdownInert(t, out); len(out) > 1<<20 {
			t.Errorf("%d bytes", len(out))
		}
	}
	contains(t, many, "### Fix these first", "## The rest, in brief", "\n- ❌ FAIL 53/100 (incomplete) `"+site,
		"more like this", "## Summary of 700 reports")
	contains(t, huge, "rule0", "## The rest, in brief")
	contains(t, diffs, "## The rest, in brief", "1000 regressed")
	contains(t, renderWith(t, report.Markdown, report.WriterOptions{Verbose: true}, holding(findings...)), "rule5999")
}

func TestJSONEscapesWithoutChangingTheText(t *testing.T) {
	const message = "a\x7f\u0085\u202e\u2066é"
	out := render(t, report.JSON, holding(finding(evidence.SeverityWarn, "w", message)))
	contains(t, out, `a\u007f\u0085\u202e\u2066é`)
	got, err := readAll(strings.NewReader(out))
	if err != nil || got[0].Checks[0].Steps[0].Findings[0].Message != message {
		t.Errorf("read back %v, %v", got, err)
	}
}

func BenchmarkWriter(b *testing.B) {
	for _, format := range formats {
		b.Run(string(format), func(b *testing.B) {
			for r := sample(); b.Loop(); {
				render(b, format, r)
			}
		})
	}
}
