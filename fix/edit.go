package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/report"
)

// A remedy is the edits of one finding, which are made together or not at all.
type remedy struct {
	reason string
	edits  []evidence.Edit
}

// edit makes the edits of the reports, and reports whether a file changed. A
// resource's file is "" if the folder does not hold it.
func (d *draft) edit(reports []*report.Report, fileOf func(resource string) string) (changed bool) {
	remedies := map[string][]remedy{}
	for _, r := range reports {
		for c, f := range r.Findings() {
			edits := f.Edits.All()
			if len(edits) == 0 || f.Ignored != "" {
				continue
			}
			resource, reason := edits[0].At.Resource, c.ID+"/"+f.Rule
			if slices.ContainsFunc(edits, func(e evidence.Edit) bool { return e.At.Resource != resource }) {
				d.note(resource, fmt.Errorf("the edits of %s span several files", reason))
				continue
			}
			remedies[resource] = append(remedies[resource], remedy{reason, edits})
		}
	}
	// All are looked up first: a file may have two URLs, and its positions hold
	// only until it changes.
	byFile, isRobots := map[string][]remedy{}, map[string]bool{}
	for _, resource := range slices.Sorted(maps.Keys(remedies)) {
		name := fileOf(resource)
		if name == "" {
			d.note(resource, fmt.Errorf("it is no file of the folder, so %s is left for a person", remedies[resource][0].reason))
			continue
		}
		byFile[name] = append(byFile[name], remedies[resource]...)
		isRobots[name] = isRobots[name] || strings.EqualFold(path.Base(resource), "robots.txt") ||
			slices.ContainsFunc(remedies[resource], func(r remedy) bool { return strings.HasPrefix(r.reason, "robots-txt/") })
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		edited, err := d.editFile(name, byFile[name], isRobots[name])
		if changed = changed || edited; err != nil {
			d.note(name, err)
		}
	}
	return changed
}

func (d *draft) note(name string, why error) {
	d.notes = append(d.notes, fmt.Sprintf("%s is not edited: %v", name, why))
}

// editFile leaves a remedy that touches an earlier one to the next round, in which
// its finding is gone or has new positions.
func (d *draft) editFile(name string, remedies []remedy, isRobots bool) (changed bool, err error) {
	old, err := d.editable(name)
	if err != nil {
		return false, err
	}
	t, err := decode(old)
	if err != nil {
		return false, err
	}
	var taken []splice // in order
	var reasons []string
	var unplaced error
	for _, r := range remedies {
		splices, err := t.place(r.edits)
		unplaced = cmp.Or(unplaced, err)
		if len(splices) == 0 || slices.ContainsFunc(splices, func(s splice) bool { _, touches := slices.BinarySearchFunc(taken, s, order); return touches }) {
			continue
		}
		for _, s := range splices {
			at, _ := slices.BinarySearchFunc(taken, s, order)
			taken = slices.Insert(taken, at, s)
		}
		reasons = append(reasons, r.reason)
	}
	mended := t.with(taken)
	if isRobots && !slices.Equal(crawlRules(t.body), crawlRules(mended)) {
		return false, errors.New("its edits could change who may crawl")
	}
	content, err := t.encode(mended)
	if err != nil || bytes.Equal(content, old) {
		return false, cmp.Or(err, unplaced)
	}
	d.replace(name, old, content, reasons)
	return true, nil
}

// order is 0 for splices that overlap or touch.
func order(a, b splice) int {
	switch {
	case a.end < b.start:
		return -1
	case b.end < a.start:
		return 1
	}
	return 0
}

// crawlRules returns all that a robots.txt's verdicts depend on: its groups, as
// far as crawlers must read.
func crawlRules(text []byte) (lines []string) {
	for _, group := range robots.Parse(text).Groups {
		for _, agent := range group.Agents {
			lines = append(lines, agent.Name, agent.Value)
		}
		for _, rule := range group.Rules {
			lines = append(lines, rule.Name, rule.Value)
		}
	}
	return lines
}
