package report

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// textRows is how many notable rows of a table text draws.
const textRows = 5

// abridge returns the tables that are drawn, cut to their notable rows, and
// those that have none and get only a line.
func (t terminal) abridge(all []table) (tables, gists []table) {
	for _, table := range all {
		switch notable := table.notable(); {
		case t.Verbose:
			tables = append(tables, table)
		case notable > 0:
			tables = append(tables, table.abridged(min(notable, textRows)))
		default:
			gists = append(gists, table)
		}
	}
	return tables, gists
}

func (t terminal) gists(tables []table) {
	if len(tables) == 0 {
		return
	}
	t.heading("Also seen")
	size := columnFor(tables, 36, func(table table) string { return table.Title })
	for _, table := range tables {
		t.line(2, span{normal, cell(table.Title, size)}, span{dim, shorten(table.gist, columns-size-4)})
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
