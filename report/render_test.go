package report_test

import (
	"strings"
	"testing"

	"github.com/agentready/agentready/report"
)

func renderDiffs(t testing.TB, format report.Format, opts report.WriterOptions, diffs ...report.Diff) string {
	t.Helper()
	var b strings.Builder
	if err := report.WriteDiffs(&b, format, opts, diffs); err != nil {
		t.Fatal(err)
	}
	return b.String()
}
