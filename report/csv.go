package report

import (
	"strconv"
	"strings"
	"time"

	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

const csvHeader = "target,status,score,started_at,check,check_version,category,check_status,check_score," +
	"step,rule,severity,count,message,fix,resource,pointer,line,column,ignored,incomplete\n"

func csvRows(r *Report) (rows [][]string) {
	var started string
	if !r.StartedAt.IsZero() {
		started = r.StartedAt.UTC().Format(time.RFC3339)
	}
	number := func(n int) string { return unless0(n, strconv.Itoa(n)) }
	for _, c := range orBlank(r.Checks) {
		for _, f := range orBlank(c.records()) {
			row := []string{
				r.Site(), string(r.Status), scoreCell(r.Score), started, c.ID, c.Version, c.Category, string(c.Status), scoreCell(c.Score),
				f.step, f.Rule, string(f.Severity), number(f.count), f.Message, f.Fix,
				f.Location.Resource, f.Location.Pointer, number(f.Location.Line), number(f.Location.Column), f.Ignored,
				strconv.FormatBool(r.Incomplete),
			}
			for i, text := range row {
				row[i] = inert(text)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// orBlank returns items, or else one zero item, so that what is empty still has a row.
func orBlank[T any](items []T) []T {
	if len(items) == 0 {
		return make([]T, 1)
	}
	return items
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
