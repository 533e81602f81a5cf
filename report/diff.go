package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/score"
)

// A Diff is what changed between two reports.
type Diff struct {
	// Target and Base are the new report's, if there is one.
	Target string `json:"target"`
	Base   string `json:"base,omitempty"`
	// Old or New is nil for a target that has only one report.
	Old *Verdict `json:"old"`
	New *Verdict `json:"new"`
	// Comparable is set when the overall scores measure the same thing: both
	// reports are complete, with the same suite, checks, weights and policy.
	Comparable bool `json:"comparable"`
	// Notes say in words what keeps the reports from being like for like.
	Notes []string `json:"notes,omitempty"`
	// LetIn and ShutOut name the agents whose [evidence.Access] changed. Neither
	// is a regression by itself.
	LetIn   []string `json:"let_in,omitempty"`
	ShutOut []string `json:"shut_out,omitempty"`
	// Values says, in a line each, where a value such as an approval or a limit changed;
	// see [evidence.Column.Compared]. That is no regression by itself.
	Values []string    `json:"values,omitempty"`
	Checks []CheckDiff `json:"checks"`
}

// A Verdict is the status and score of a report or of a check.
type Verdict struct {
	Status evidence.Status `json:"status"`
	Score  score.Score     `json:"score"`
	// Incomplete is set when it was reached without all that it should rest on.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Complete reports whether v has a score, and that rests on all that it should.
func (v Verdict) Complete() bool { return v.Score.Valid && !v.Incomplete }

// Rank is the score, or 101 if that says too little to set beside others. What
// fails is ranked even when incomplete, as an outage must not hide a failure.
func (v Verdict) Rank() int {
	if v.Complete() || v.Score.Valid && v.Status == evidence.StatusFail {
		return v.Score.Points
	}
	return 101
}

func (r *Report) verdict() *Verdict { return &Verdict{r.Status, r.Score, r.Incomplete} }

func (c Check) verdict() *Verdict { return &Verdict{c.Status, c.Score, c.Incomplete()} }

// A CheckDiff is what changed in one check. Findings are as the new report has
// them, except those that are fixed or hidden.
type CheckDiff struct {
	ID string `json:"id"`
	// Old or New is nil for a check that only one report has.
	Old *Verdict `json:"old"`
	New *Verdict `json:"new"`
	// Comparable is set when the check was complete both times, in one version
	// and under one policy.
	Comparable bool `json:"comparable"`
	// Lost is set when a subject that did not fail is gone, unless its absence is
	// accepted; or when a fault, accepted or not, skips steps that ran before.
	Lost bool `json:"lost,omitempty"`

	Added     []evidence.Finding `json:"added,omitempty"`
	Fixed     []evidence.Finding `json:"fixed,omitempty"`
	Unchanged []evidence.Finding `json:"unchanged,omitempty"`
	// Revealed findings are only in the new report, and Hidden ones only in the
	// old, but that proves no change: their step was skipped, cut short or short
	// of a document the other time, or the check could not look.
	Revealed []evidence.Finding `json:"revealed,omitempty"`
	Hidden   []evidence.Finding `json:"hidden,omitempty"`
	// OmittedAdded and OmittedFixed count further warnings and failures, which
	// the reports counted but did not keep.
	OmittedAdded int `json:"omitted_added,omitempty"`
	OmittedFixed int `json:"omitted_fixed,omitempty"`
}

// Compare returns what changed from one report to another. Either may be nil.
// Their targets may differ, as for a preview and the live site.
//
// A finding keeps its identity when lines move or array items are inserted
// before it.
func Compare(before, after *Report) Diff {
	d := Diff{Checks: []CheckDiff{}}
	both := before != nil && after != nil
	if before == nil {
		before = &Report{}
	} else {
		d.Target, d.Base, d.Old = before.Target, before.Base, before.verdict()
	}
	if after == nil {
		after = &Report{}
	} else {
		d.Target, d.Base, d.New = after.Target, after.Base, after.verdict()
	}
	for _, pair := range pairChecks(before, after) {
		d.Checks = append(d.Checks, compareCheck(before, after, pair))
		if both {
			d.Notes = append(d.Notes, pair.differences()...)
		}
		if pair.before != nil && pair.after != nil {
			d.Values = append(d.Values, changedValues(before, after, pair)...)
		}
	}
	if both {
		d.Notes = append(differences(before, after), d.Notes...)
		d.Comparable = len(d.Notes) == 0
		d.LetIn, d.ShutOut = accessChanges(before, after)
		if before.Site() != after.Site() {
			d.Notes = append(d.Notes, fmt.Sprintf("The old report is of %s.", before.Site()))
		}
	}
	return d
}

// Regressed reports whether the target got worse: a check has a new warning or
// failure, fails where it did not, or is [CheckDiff.Lost]; a comparable score fell;
// or a target that had no report fails. A check that could not look never
// regresses, and accepted faults are not new.
func (d Diff) Regressed() bool {
	excused := slices.ContainsFunc(d.Checks, CheckDiff.excused)
	switch {
	case d.New == nil:
		return false
	case d.Old == nil:
		return d.New.Status == evidence.StatusFail && (!excused || slices.ContainsFunc(d.Checks, CheckDiff.failsAnew))
	}
	return d.Comparable && fell(d.Old, d.New) && !excused || slices.ContainsFunc(d.Checks, CheckDiff.regressed)
}

func (c CheckDiff) regressed() bool {
	if !looked(c.Old) || !looked(c.New) {
		return false
	}
	return c.Lost || c.OmittedAdded > 0 || slices.ContainsFunc(c.Added, stands) || !c.excused() &&
		(c.Comparable && fell(c.Old, c.New) || c.New.Status == evidence.StatusFail && c.Old.Status != evidence.StatusFail && !c.Old.Incomplete)
}

// excused reports whether c has faults that it had not, and all are accepted.
func (c CheckDiff) excused() bool {
	faults := slices.DeleteFunc(slices.Concat(c.Added, c.Revealed), func(f evidence.Finding) bool { return !isFault(f.Severity) })
	return len(faults) > 0 && !slices.ContainsFunc(faults, stands)
}

func (c CheckDiff) failsAnew() bool {
	return slices.ContainsFunc(c.Revealed, func(f evidence.Finding) bool { return stands(f) && f.Severity == evidence.SeverityFail })
}

// stands reports whether f is a fault that the owner has not accepted.
func stands(f evidence.Finding) bool { return isFault(f.Severity) && f.Ignored == "" }

func looked(v *Verdict) bool { return v != nil && v.Status != evidence.StatusError }

func fell(before, after *Verdict) bool {
	return before.Score.Valid && after.Score.Valid && after.Score.Points < before.Score.Points
}

func differences(before, after *Report) (notes []string) {
	if before.Suite != after.Suite {
		notes = append(notes, fmt.Sprintf("The suites differ: %s, then %s.", before.Suite.label(), after.Suite.label()))
	}
	if before.Policy != after.Policy {
		notes = append(notes, fmt.Sprintf("The scoring policies differ: %q, then %q.", before.Policy.Name, after.Policy.Name))
	}
	return notes
}

// A checkPair is one check in two reports. Either may be nil.
type checkPair struct {
	id            string
	before, after *Check
}

func pairChecks(before, after *Report) []checkPair {
	var pairs []checkPair
	unpaired := map[string][]int{}
	for i := range after.Checks {
		c := &after.Checks[i]
		pairs, unpaired[c.ID] = append(pairs, checkPair{id: c.ID, after: c}), append(unpaired[c.ID], i)
	}
	for i := range before.Checks {
		c := &before.Checks[i]
		if waiting := unpaired[c.ID]; len(waiting) > 0 {
			pairs[waiting[0]].before, unpaired[c.ID] = c, waiting[1:]
		} else {
			pairs = append(pairs, checkPair{id: c.ID, before: c})
		}
	}
	return pairs
}

func (p checkPair) differences() (notes []string) {
	switch {
	case p.before == nil:
		return []string{fmt.Sprintf("Only the new report has the check %s.", p.id)}
	case p.after == nil:
		return []string{fmt.Sprintf("Only the old report has the check %s.", p.id)}
	}
	if p.before.Version != p.after.Version {
		notes = append(notes, fmt.Sprintf("The versions of %s differ: %s, then %s.", p.id, p.before.Version, p.after.Version))
	}
	if p.before.Weight != p.after.Weight {
		notes = append(notes, fmt.Sprintf("The weights of %s differ: %v, then %v.", p.id, p.before.Weight, p.after.Weight))
	}
	if step, ok := p.before.obstructedStep(); ok {
		notes = append(notes, fmt.Sprintf("The check %s %s in the old report.", p.id, couldNotLook(step)))
	}
	if step, ok := p.after.obstructedStep(); ok {
		notes = append(notes, fmt.Sprintf("The check %s %s in the new report.", p.id, couldNotLook(step)))
	}
	return notes
}

func (p checkPair) lost(d CheckDiff) bool {
	if p.after.Incomplete() || p.before.Absent() {
		return false
	}
	if p.after.Absent() {
		// A folder cannot show what code serves, and that is no loss.
		unseen := slices.ContainsFunc(slices.Concat(d.Added, d.Revealed), func(f evidence.Finding) bool { return f.Rule == "unreadable" })
		return p.before.Status != evidence.StatusFail && !unseen && !d.excused()
	}
	return slices.ContainsFunc(p.after.Steps, func(s evidence.Step) bool {
		return s.Status == evidence.StatusSkipped && p.before.Step(s.ID).Status.Worse(evidence.StatusSkipped)
	})
}

func compareCheck(before, after *Report, p checkPair) CheckDiff {
	reworded := before.Tool != after.Tool || p.before == nil || p.after == nil || p.before.Version != p.after.Version
	marked := !reworded && marksAll(p.before) && marksAll(p.after)
	then, now := newSide(before, p.before, marked), newSide(after, p.after, marked)
	d := CheckDiff{ID: p.id, Old: then.verdict, New: now.verdict}
	judged := looked(d.Old) && looked(d.New)
	d.Comparable = judged && !d.Old.Incomplete && !d.New.Incomplete && p.before.Version == p.after.Version && before.Policy == after.Policy
	match(then, now, reworded)

	for _, e := range now.entries {
		switch {
		case e.matched:
			d.Unchanged = append(d.Unchanged, e.Finding)
		case !judged || then.missed(e.step, now), e.passing:
			d.Revealed = append(d.Revealed, e.Finding)
		case then.takeOmitted(e):
			d.Unchanged = append(d.Unchanged, e.Finding)
		default:
			d.Added = append(d.Added, e.Finding)
		}
	}
	for _, e := range then.entries {
		switch {
		case e.matched:
		case !judged || now.missed(e.step, then):
			d.Hidden = append(d.Hidden, e.Finding)
		case now.takeOmitted(e):
			d.Unchanged = append(d.Unchanged, e.Finding)
		default:
			d.Fixed = append(d.Fixed, e.Finding)
		}
	}
	if judged {
		d.OmittedAdded, d.OmittedFixed = now.omittedBeyond(then), then.omittedBeyond(now)
		d.Lost = p.lost(d)
	}
	return d
}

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
