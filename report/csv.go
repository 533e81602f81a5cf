package report

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

type csvRenderer struct{ started bool }

func csvHeader() []string {
	return []string{
		"target", "status", "score", "started_at",
		"check", "check_version", "category", "check_status", "check_score",
		"step", "rule", "severity", "count", "message", "fix", "resource", "pointer", "line", "column",
		"ignored", "incomplete",
	}
}

func (x *csvRenderer) add(b *bytes.Buffer, r *Report) error {
	var started string
	if !r.StartedAt.IsZero() {
		started = r.StartedAt.UTC().Format(time.RFC3339)
	}
	var rows [][]string
	row := func(cells ...string) {
		all := make([]string, len(csvHeader()))
		for i, text := range append([]string{r.Site(), string(r.Status), scoreCell(r.Score), started}, cells...) {
			all[i] = inert(text)
		}
		all[len(all)-1] = strconv.FormatBool(r.Incomplete)
		rows = append(rows, all)
	}
	for _, c := range r.Checks {
		about := [...]string{c.ID, c.Version, c.Category, string(c.Status), scoreCell(c.Score)}
		before := len(rows)
		for _, step := range c.Steps {
			if obstructed(step) {
				row(append(about[:], findingCells(step.ID, explanation(step), string(evidence.StatusError), 1)...)...)
			}
			for _, g := range groupsOf(step) {
				for _, f := range g.Findings {
					row(append(about[:], findingCells(step.ID, f, string(f.Severity), 1)...)...)
				}
				if g.Omitted > 0 {
					rest := evidence.Finding{Rule: g.Rule, Message: andMore(g.Omitted), Ignored: g.Ignored}
					row(append(about[:], findingCells(step.ID, rest, string(g.Severity), g.Omitted)...)...)
				}
			}
		}
		if len(rows) == before {
			row(about[:]...)
		}
	}
	if len(rows) == 0 {
		row()
	}
	return x.write(b, rows)
}

func (x *csvRenderer) finish(b *bytes.Buffer) error { return x.write(b, nil) }

func (x *csvRenderer) write(b *bytes.Buffer, rows [][]string) error {
	if !x.started {
		x.started, rows = true, append([][]string{csvHeader()}, rows...)
	}
	return csv.NewWriter(b).WriteAll(rows)
}

func findingCells(step string, f evidence.Finding, severity string, count int) []string {
	number := func(n int) string { return unless0(n, strconv.Itoa(n)) }
	at := f.Location
	return []string{step, f.Rule, severity, number(count), f.Message, f.Fix, at.Resource, at.Pointer, number(at.Line), number(at.Column), f.Ignored}
}

func scoreCell(s score.Score) string {
	if !s.Valid {
		return ""
	}
	return s.String()
}

// inert puts an apostrophe before what a spreadsheet would run as a formula. It
// does so after each semicolon too, where some locales start a new cell.
func inert(text string) string {
	parts := strings.Split(plain.Line(text), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
