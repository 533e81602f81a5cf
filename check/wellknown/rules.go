package wellknown

import (
	"cmp"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
)

// Rules are those that every search needs. Start from [NewRules], and change
// what your specification decides otherwise.
type Rules struct {
	// Subject names the document in messages, such as "agent card".
	Subject string

	Absent      check.Rule // nothing is published
	Foreign     check.Rule // another format's file stands at a usual path
	Malformed   check.Rule // a document does not parse
	BrokenLink  check.Rule // a link leads to no document
	Unreachable check.Rule // a link leads where an agent cannot read
	Unverified  check.Rule // a document could not be read by this scan
}

// NewRules returns the rules of a step that seeks subject. Publish is the fix for
// its absence, and clause cites where it is to be published.
func NewRules(step, subject, publish, clause string) Rules {
	rule := func(id string, severity evidence.Severity, summary, fix string) check.Rule {
		return check.Rule{ID: id, Step: step, Severity: severity, Summary: summary, Fix: fix, Clause: clause}
	}
	return Rules{
		Subject:     subject,
		Absent:      rule("absent", evidence.SeverityWarn, "The site has no "+subject+".", publish),
		Foreign:     rule("other-format", evidence.SeverityInfo, "A file of another format stands where the "+subject+" would.", ""),
		Malformed:   rule("malformed", evidence.SeverityFail, "The "+subject+" does not parse.", "Correct the syntax at this place."),
		BrokenLink:  rule("broken-link", evidence.SeverityFail, "A link to the "+subject+" leads to no such document.", "Publish the "+subject+" at that URL, or correct or remove the link."),
		Unreachable: rule("unreachable", evidence.SeverityWarn, "A link to the "+subject+" leads where it cannot be read.", "Serve it at a public https URL, to clients without credentials."),
		Unverified:  rule("unverified", evidence.SeverityInfo, "A linked "+subject+" was busy, or lies beyond the folder that was scanned.", ""),
	}
}

// All returns the rules, for [check.Meta.Rules]. One whose ID is empty is left
// out: clear those that a search without links or foreign formats cannot raise.
func (r Rules) All() []check.Rule {
	all := []check.Rule{r.Absent, r.Foreign, r.Malformed, r.BrokenLink, r.Unreachable, r.Unverified}
	return slices.DeleteFunc(all, func(rule check.Rule) bool { return rule.ID == "" })
}

// Judge reports what is wrong with the attempts, and returns those that gave a
// document. If none did it stops the check, and says whether the subject is
// absent. The step should return its error, which means that a document may
// exist that could not be read.
func (r Rules) Judge(out *check.Outcome, attempts []Attempt) ([]Attempt, error) {
	found, promised, unread := r.Report(out, attempts)
	if len(found) == 0 {
		return nil, r.Miss(out, attempts, promised, unread)
	}
	return found, nil
}

// Report is the first half of [Rules.Judge], for a check that has other ways to
// its subject and so decides on absence itself. Promised says that a link or a
// malformed file was met, and unread is the first reason why a document may have
// been missed.
func (r Rules) Report(out *check.Outcome, attempts []Attempt) (found []Attempt, promised bool, unread error) {
	for _, a := range attempts {
		switch syntax := a.syntax(); {
		case a.Found():
			found = append(found, a)
		case a.Foreign != "":
			out.Report(r.Foreign, a.Doc, "the file is %s, so it is not judged as the site's %s", a.Foreign, r.Subject)
		case syntax != nil:
			promised = true
			out.Report(r.Malformed, syntax, "the %s does not parse: %s", r.Subject, syntax.Reason)
		case a.Linked() && fetch.Transient(a.Err):
			unread = cmp.Or(unread, a.Err)
			out.Incomplete(a.Err)
			out.Report(r.Unverified, a.From, "the linked %s was not judged: %v", r.Subject, a.Err)
		case a.Linked():
			promised = true
			r.reportLink(out, a)
		case mayHideADocument(a.Err):
			unread = cmp.Or(unread, a.Err)
		}
	}
	return found, promised, unread
}

// mayHideADocument reports whether err, at a usual path, leaves open that a
// document is there. A server that rejects the request itself has none.
func mayHideADocument(err error) bool {
	return !errors.Is(err, check.ErrAbsent) && !fetch.Rejected(err) && fetch.CauseOf(err) != fetch.CauseDynamic
}

func (r Rules) reportLink(out *check.Outcome, a Attempt) {
	switch cause := fetch.CauseOf(a.Err); {
	case errors.Is(a.Err, check.ErrAbsent), cause == fetch.CauseBadRequest:
		out.Report(r.BrokenLink, a.From, "the link to the %s leads nowhere: %v", r.Subject, a.Err)
	case fetch.Unseen(a.Err), cause == fetch.CauseOutside:
		out.Report(r.Unverified, a.From, "the linked %s was not judged: %v", r.Subject, a.Err)
	default:
		out.Report(r.Unreachable.WithFix("%s", fetch.AdviceOn(a.Err)), a.From, "the linked %s is out of reach: %v", r.Subject, a.Err)
	}
}

// Miss is the second half of [Rules.Judge], for when no way has led to a document.
// Promised and unread are as [Rules.Report] gives them.
func (r Rules) Miss(out *check.Outcome, attempts []Attempt, promised bool, unread error) error {
	switch {
	case promised:
		out.Incomplete(unread)
	case unread != nil:
		return unread
	case len(attempts) == 0:
		out.Absent()
		out.Report(r.Absent, nil, "the site has no %s", r.Subject)
	default:
		out.Absent()
		out.Report(r.Absent, evidence.Location{Resource: attempts[0].URL}, "the site has no %s: %s", r.Subject, attempts[0].whyAbsent())
	}
	out.NotApplicable() // unless something was wrong
	out.Stop()
	return nil
}

func (a Attempt) whyAbsent() string {
	if a.Foreign != "" {
		return a.URL + " is " + a.Foreign
	}
	return a.Err.Error()
}

// A Result is an [Attempt] in the form that evidence keeps.
type Result struct {
	URL    string          `json:"url"`
	Result evidence.Lookup `json:"result"`
	// Linked is set when the site names the URL.
	Linked bool `json:"linked,omitempty"`
	// Foreign names the format of a file that is not what was sought.
	Foreign string `json:"foreign,omitempty"`
}

// A Discovery is the evidence of a step that only seeks a document. A check defines
// its own type from it, to give that its kind.
type Discovery struct {
	// Attempts tells of each place that was tried.
	Attempts []Result `json:"attempts"`
}

// Results returns the attempts for a check's evidence.
func Results(attempts []Attempt) []Result {
	results := make([]Result, len(attempts))
	for i, a := range attempts {
		results[i] = Result{a.URL, a.Lookup(), a.Linked(), a.Foreign}
	}
	return results
}
