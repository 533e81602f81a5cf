package report

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// textRows is how many notable rows of a table text draws.
const textRows = 8

// A gist is a table in one line.
type gist struct{ check, text string }

// abridge returns the tables of c that are drawn, cut to their notable rows, and
// the gist of those that have none.
func (t terminal) abridge(c Check, all []table) (tables []table, gists []gist) {
	for _, table := range all {
		switch notable := table.notable(); {
		case t.Verbose:
			tables = append(tables, table)
		case notable > 0:
			tables = append(tables, table.abridged(min(notable, textRows)))
		default:
			gists = append(gists, gist{c.ID, table.Title + ": " + table.gist})
		}
	}
	return tables, gists
}

func (t terminal) gists(gists []gist) {
	if len(gists) == 0 {
		return
	}
	t.heading("Also seen")
	size := columnFor(gists, 30, func(g gist) string { return g.check })
	for _, g := range gists {
		t.line(2, span{normal, cell(g.check, size)}, span{dim, shorten(g.text, columns-size-4)})
	}
}

func (t terminal) table(table table) {
	const indent = 4
	t.blank()
	t.line(2, span{bold, table.Title})
	rows := [][]evidence.Mark{nil}
	for _, heading := range table.Headings {
		rows[0] = append(rows[0], evidence.Mark{Text: heading, Status: evidence.StatusSkipped})
	}
	for _, row := range table.Rows {
		rows = append(rows, row.Cells)
	}
	sizes := columnSizes(rows, columns-indent)
	for _, row := range rows {
		t.tableRow(indent, row, sizes)
	}
	if table.More > 0 {
		t.line(indent, span{dim, moreRows(table.More)})
	}
}

// columnSizes gives each column the width of its text, and narrows the widest
// until all fit in room.
func columnSizes(rows [][]evidence.Mark, room int) []int {
	sizes := make([]int, len(rows[0]))
	for i := range sizes {
		sizes[i] = max(columnFor(rows, room, func(row []evidence.Mark) string { return row[i].Text }), 2)
		room -= 2 // the gap
	}
	total := 0
	for _, size := range sizes {
		total += size
	}
	for ; total > room; total-- {
		sizes[slices.Index(sizes, slices.Max(sizes))]--
	}
	return sizes
}

// tableRow writes a row on as many lines as its longest cell wraps to.
func (t terminal) tableRow(indent int, row []evidence.Mark, sizes []int) {
	wrapped, height := make([][]string, len(row)), 0
	for i, mark := range row {
		wrapped[i] = wrap(plain.Line(mark.Text), sizes[i])
		height = max(height, len(wrapped[i]))
	}
	for line := range height {
		spans := make([]span, len(row)+1) // the last is the one that line would wrap
		for i, mark := range row {
			spans[i].text = strings.Repeat(" ", sizes[i]+2)
			if line < len(wrapped[i]) {
				spans[i].text = cell(wrapped[i][line], sizes[i])
			}
			if mark.Status != "" {
				spans[i].style = styleOf(mark.Status)
			}
		}
		t.line(indent, spans...)
	}
}
