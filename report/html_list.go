package report

import (
	"cmp"
	"html/template"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

// What one page holds, so that a browser can still open it.
const (
	maxPageRows    = 5000
	maxPageColumns = 12
	maxPageDetails = 16 << 20 // bytes
	maxSiteLength  = 500
)

// A pageList keeps the worst of many reports, and the details of the worst of those.
type pageList struct {
	// Rows are worst first, and the first Detailed of them have details.
	Rows     []*pageRow
	Detailed int
	// Columns are the names of categories, or the ids of checks.
	Columns []string
	bytes   int // of details
}

// A pageRow is what is kept of one report.
type pageRow struct {
	// Number is the report's place in the input, from 0.
	Number int
	Site   string
	Date   time.Time
	Verdict
	// Obstacle says why the report is incomplete, or is "".
	Obstacle string
	cells    map[string]*pageCell
	Details  template.HTML
}

// A pageCell is a category or a check in the list of reports.
type pageCell struct {
	Verdict
	// Word is the status as it is shown, and Anchor the place that explains it.
	Word, Anchor string
}

// Cell returns what the row has in a column, or nil.
func (r *pageRow) Cell(column string) *pageCell { return r.cells[column] }

// add lists r if it is among the worst. It calls details only if they will be kept.
func (l *pageList) add(number int, r *Report, details func() (template.HTML, error)) (err error) {
	row := &pageRow{
		Number: number, Site: strings.Clone(plain.Clip(r.Site(), maxSiteLength)), Date: r.StartedAt.UTC(),
		Verdict: keptVerdict(r.Status, r.Score, r.Incomplete),
	}
	at := sort.Search(len(l.Rows), func(i int) bool { return worse(row.Verdict, l.Rows[i].Verdict) })
	if at >= maxPageRows {
		return nil
	}
	if at < l.Detailed || at == l.Detailed && l.bytes < maxPageDetails {
		if row.Details, err = details(); err != nil {
			return err
		}
		l.Detailed, l.bytes = l.Detailed+1, l.bytes+len(row.Details)
	}
	_, obstacle := r.Obstacle()
	row.Obstacle = keptName(obstacle)
	l.Rows, row.cells = slices.Insert(l.Rows, at, row), l.cellsOf(r)
	for l.Detailed > 0 {
		last := l.Rows[l.Detailed-1]
		if l.Detailed <= maxPageRows && l.bytes-len(last.Details) < maxPageDetails {
			break
		}
		l.Detailed, l.bytes, last.Details = l.Detailed-1, l.bytes-len(last.Details), ""
	}
	l.Rows = l.Rows[:min(len(l.Rows), maxPageRows)]
	return nil
}

// cellsOf returns r's answers, or its checks if its categories ask no question.
func (l *pageList) cellsOf(r *Report) map[string]*pageCell {
	cells := map[string]*pageCell{}
	add := func(column string, v Verdict, word, check string) {
		if column = keptName(column); !slices.Contains(l.Columns, column) {
			if len(l.Columns) == maxPageColumns {
				return
			}
			l.Columns = append(l.Columns, column)
		}
		cells[column] = &pageCell{v, word, Anchor(check, "")}
	}
	if len(r.Categories) > 1 && r.Categories[0].Question != "" {
		for _, a := range r.Answers() {
			add(a.Category.Name, keptVerdict(a.Status, a.Category.Score, false), keptName(a.Verdict), a.Check)
		}
		return cells
	}
	for _, c := range r.Checks {
		add(c.ID, keptVerdict(c.Status, c.Score, c.Incomplete()), statusWord(c.Status), c.ID)
	}
	return cells
}

func keptVerdict(status evidence.Status, s score.Score, incomplete bool) Verdict {
	return Verdict{evidence.Status(keptName(string(status))), s, incomplete}
}

// worse reports whether a needs attention before b.
func worse(a, b Verdict) bool {
	order := cmp.Or(urgency(a.Status)-urgency(b.Status), a.Rank()-b.Rank())
	return order < 0 || order == 0 && !a.Incomplete && b.Incomplete
}
