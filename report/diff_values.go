package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
)

// changedValues says what became of each value that the old report's tables ask to have compared.
func changedValues(before, after *Report, p checkPair) (changes []string) {
	for _, step := range p.before.Steps {
		later := p.after.Step(step.ID).Evidence
		for _, layout := range step.Tables {
			if later.IsZero() || !slices.ContainsFunc(layout.Columns, func(c evidence.Column) bool { return c.Compared }) {
				continue
			}
			rows, then := comparedValues(step.Evidence, layout, before.Target)
			_, now := comparedValues(later, layout, after.Target)
			for _, row := range rows {
				if then[row] != now[row] {
					changes = append(changes, fmt.Sprintf("%s, %s: %s → %s", layout.Title, row, then[row], cmp.Or(now[row], "none")))
				}
			}
		}
	}
	return changes
}

// comparedValues names the rows of a table, with files as seen from target, and gives the value of each.
func comparedValues(e evidence.Evidence, layout evidence.Table, target string) (rows []string, values map[string]string) {
	values = map[string]string{}
	for _, item := range listsOf(e)[layout.Rows] {
		var members map[string]json.RawMessage
		_ = json.Unmarshal(item, &members) // what is no object gives an empty row
		cells := map[bool][]string{}
		for _, column := range layout.Columns {
			text := strings.TrimPrefix(markOf(column, members[column.Member]).Text, path.Dir(target)+"/")
			cells[column.Compared] = append(cells[column.Compared], text)
		}
		if row := commas(cells[false]...); values[row] == "" {
			rows, values[row] = append(rows, row), commas(cells[true]...)
		}
	}
	return rows, values
}
