package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// What a diff comes to.
const (
	regressed   = "regressed"
	improved    = "improved"
	changed     = "changed"
	notCompared = "incomplete"
	onlyNew     = "new"
	onlyOld     = "gone"
	unchanged   = "unchanged"
)

// outcome returns a word for d, and the status whose colour it has.
func (d Diff) outcome() (string, evidence.Status) {
	anyCheck := func(is func(CheckDiff) bool) bool { return slices.ContainsFunc(d.Checks, is) }
	switch {
	case d.Regressed():
		return regressed, evidence.StatusFail
	case d.New == nil:
		return onlyOld, evidence.StatusNotApplicable
	case d.Old == nil:
		return onlyNew, evidence.StatusNotApplicable
	case anyCheck(func(c CheckDiff) bool { return c.New != nil && (!looked(c.New) || c.New.Incomplete) }):
		return notCompared, evidence.StatusError
	case d.Comparable && fell(d.New, d.Old), anyCheck(CheckDiff.improved):
		return improved, evidence.StatusPass
	case !d.Comparable, len(d.LetIn)+len(d.ShutOut) > 0, anyCheck(CheckDiff.changed):
		return changed, evidence.StatusWarn
	}
	return unchanged, evidence.StatusNotApplicable
}

func (c CheckDiff) improved() bool {
	return c.OmittedFixed > 0 || slices.ContainsFunc(c.Fixed, func(f evidence.Finding) bool { return isFault(f.Severity) })
}

func (c CheckDiff) changed() bool {
	return c.Old == nil || c.New == nil || *c.Old != *c.New ||
		len(c.Added)+len(c.Fixed)+len(c.Revealed)+len(c.Hidden)+c.OmittedAdded+c.OmittedFixed > 0
}

// movement returns "pass 100 → fail 80 (-20)".
func movement(before, after *Verdict, alike bool) string {
	say := func(v *Verdict) string {
		switch {
		case v == nil:
			return "none"
		case !v.Score.Valid:
			return statusPhrase(v.Status)
		case v.Status == evidence.StatusError:
			return "incomplete " + v.Score.String()
		case v.Incomplete:
			return statusWord(v.Status) + " " + v.Score.String() + " (incomplete)"
		}
		return statusWord(v.Status) + " " + v.Score.String()
	}
	switch text := say(before) + " → " + say(after); {
	case before == nil || after == nil:
		return text
	case *before == *after:
		return say(after)
	case !before.Score.Valid || !after.Score.Valid || before.Score == after.Score:
		return text
	case !alike:
		return text + " (not comparable)"
	default:
		return fmt.Sprintf("%s (%+d)", text, after.Score.Points-before.Score.Points)
	}
}

// headline says how the verdict moved, and counts the findings.
func (d Diff) headline() string {
	var added, fixed, same, revealed, hidden int
	for _, c := range d.Checks {
		added, fixed = added+len(c.Added)+c.OmittedAdded, fixed+len(c.Fixed)+c.OmittedFixed
		same, revealed, hidden = same+len(c.Unchanged), revealed+len(c.Revealed), hidden+len(c.Hidden)
	}
	counts := commas(labelled(added, "new"), labelled(fixed, "fixed"), labelled(same, "unchanged"),
		labelled(revealed, "revealed"), labelled(hidden, "hidden"))
	return movement(d.Old, d.New, d.Comparable) + ". Findings: " + cmp.Or(counts, "none") + "."
}

// A change is the findings of one check that changed in one way.
type change struct {
	title  string
	tone   evidence.Status
	groups []group
	// omitted is how many more there are, of rules unknown.
	omitted int
}

func (o WriterOptions) changes(c CheckDiff) []change {
	var changes []change
	add := func(title string, tone evidence.Status, findings []evidence.Finding, omitted int) {
		groups := groupsOf(evidence.Step{Findings: findings})
		for i := 0; !o.Verbose && i < len(groups); i++ {
			groups[i] = groups[i].first(shownRepeats)
		}
		if len(groups) > 0 || omitted > 0 {
			changes = append(changes, change{title, tone, groups, omitted})
		}
	}
	add("New", evidence.StatusFail, c.Added, c.OmittedAdded)
	add("Revealed (not comparable with before)", evidence.StatusWarn, c.Revealed, 0)
	add("Fixed", evidence.StatusPass, settled(c.Fixed), c.OmittedFixed)
	add("Hidden (not looked for now)", evidence.StatusSkipped, settled(c.Hidden), 0)
	if o.Verbose {
		add("Unchanged", evidence.StatusSkipped, c.Unchanged, 0)
	}
	return changes
}

// shownChecks returns the checks of d that are spelt out. A target that is gone
// or new has none, unless it fails.
func (o WriterOptions) shownChecks(d Diff) []CheckDiff {
	if !o.Verbose && (d.Old == nil || d.New == nil) && !d.Regressed() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Checks), func(c CheckDiff) bool { return !o.Verbose && !c.changed() })
}

func (c change) rest() string {
	return fmt.Sprintf("%s beyond those that the reports keep", plain.Count(c.omitted, "finding"))
}

// site is [Report.Site] of the report that d is about.
func (d Diff) site() string { return d.Target + d.Base }

// access says who was let in or shut out, in a sentence each.
func (d Diff) access() []string {
	var sentences []string
	if len(d.ShutOut) > 0 {
		sentences = append(sentences, "Shut out: "+commas(d.ShutOut...)+".")
	}
	if len(d.LetIn) > 0 {
		sentences = append(sentences, "Let in: "+commas(d.LetIn...)+".")
	}
	return sentences
}
