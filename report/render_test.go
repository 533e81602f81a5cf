package report_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/agentready/agentready/report"
)

func renderWith(t testing.TB, format report.Format, opts report.WriterOptions, reports ...*report.Report) string {
	t.Helper()
	var b bytes.Buffer
	w, err := report.NewWriter(&b, format, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range reports {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func render(t testing.TB, format report.Format, reports ...*report.Report) string {
	t.Helper()
	return renderWith(t, format, report.WriterOptions{}, reports...)
}

func renderDiffs(t testing.TB, format report.Format, opts report.WriterOptions, diffs ...report.Diff) string {
	t.Helper()
	var b strings.Builder
	if err := report.WriteDiffs(&b, format, opts, diffs); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// contains checks that text has the parts, in order.
func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var ok bool
		if _, rest, ok = strings.Cut(rest, part); !ok {
			t.Fatalf("%q is missing or out of order in:\n%.6000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.6000s", part, text)
		}
	}
}
