package report

import (
	"bytes"
	"fmt"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/score"
)

// badge draws the score of one report, or the mean of several. No text of a report goes into it.
func (s *Summary) badge(b *bytes.Buffer) {
	const label, letter, margin = "agentready", 7, 7 // pixels
	text, status := s.verdict()
	left, right := len(label)*letter+2*margin, len(text)*letter+2*margin
	fmt.Fprintf(b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20" role="img" aria-label="%s: %s">`+"\n", left+right, label, text)
	fmt.Fprintf(b, "<title>%s: %s</title>\n", label, text)
	fmt.Fprintf(b, `<rect width="%d" height="20" rx="3" fill="#3d4450"/>`+"\n", left+right)
	fmt.Fprintf(b, `<path d="M%d 0h%da3 3 0 0 1 3 3v14a3 3 0 0 1-3 3H%[1]dz" fill="%[3]s"/>`+"\n", left, right-3, lookOf(status).colour)
	b.WriteString(`<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" text-anchor="middle">` + "\n")
	fmt.Fprintf(b, `<text x="%d" y="14">%s</text><text x="%d" y="14">%s</text>`+"\n</g>\n</svg>\n", left/2, label, left+right/2, text)
}

// verdict returns the words of the badge, and the status whose colour it has.
// The score of an incomplete report is never shown.
func (s *Summary) verdict() (string, evidence.Status) {
	status := evidence.StatusNotApplicable
	for seen := range s.Statuses {
		status = score.Overall(status, seen)
	}
	if s.Incomplete > 0 && status != evidence.StatusFail {
		status = evidence.StatusError
	}
	var points string
	if s.Mean().Valid {
		points = unless0(s.Reports-1, "mean ") + s.Mean().String() + "/100"
	} else if s.Incomplete == 0 {
		points = "no score"
	}
	count := func(n int, word string) string {
		if s.Reports == 1 {
			return unless0(n, word)
		}
		return labelled(n, word)
	}
	return commas(points, count(s.Statuses[evidence.StatusFail], "failing"), count(s.Incomplete, "incomplete")), status
}
