package report_test

import (
	"strings"
	"testing"

	"github.com/agentready/agentready/report"
)

func renderDiffs(t testing.TB, format report.Format, opts report.WriterOptions, diffs ...report.Diff) string {
	t.Helper()
	var b strings.Builder
	w, err := report.NewDiffWriter(&b, format, opts)
	for i := 0; err == nil && i < len(diffs); i++ {
		err = w.Write(diffs[i])
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}
