package report_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

const stored = `{"format_version": 1, "target": "https://shop.example", "status": "warn", "score": 50,
  "checks": [{"id": "llms-txt", "version": "1.0.0", "status": "warn", "score": 50, "steps": [
    {"id": "links", "status": "warn", "findings": [{"rule": "empty-link", "severity": "warn",
      "message": "the link has no URL", "fix": "Put the page's URL in the parentheses.",
      "location": {"resource": "https://shop.example/llms.txt", "line": 5, "column": 10,
                   "excerpt": "- [Help]()", "excerpt_column": 10}}]}]}]}`

// Stored reports can be rendered in any format, one at a time.
func ExampleNewWriter() {
	w, err := report.NewWriter(os.Stdout, report.Text, report.WriterOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for r, err := range report.Read(strings.NewReader(stored)) {
		if err != nil {
			log.Fatal(err)
		}
		if err := w.Write(r); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// WARN  50/100  https://shop.example
	// 1 warning.
	//
	// llms-txt
	//
	//   warn  empty-link
	//         the link has no URL
	//           https://shop.example/llms.txt:5:10
	//           5 │ - [Help]()
	//             │          ^
	//         Fix: Put the page's URL in the parentheses.
}

func ExampleCompare() {
	before := &report.Report{
		Target: "https://shop.example", Status: evidence.StatusPass,
		Checks: []report.Check{{ID: "llms-txt", Version: "1.0.0", Status: evidence.StatusPass}},
	}
	for after, err := range report.Read(strings.NewReader(stored)) {
		if err != nil {
			log.Fatal(err)
		}
		diff := report.Compare(before, after)
		fmt.Println(diff.Regressed(), diff.Checks[0].Added[0].Message)
	}
	// Output: true the link has no URL
}

func ExampleSummary() {
	var summary report.Summary
	for r, err := range report.Read(strings.NewReader(stored + stored)) {
		if err != nil {
			log.Fatal(err)
		}
		summary.Add(r)
	}
	fmt.Println(summary.Reports, summary.Median(), summary.Rules[0].Rule)
	// Output: 2 50 empty-link
}
