package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

// statuses are those that a check or a report can have, in the order shown.
func statuses() []evidence.Status {
	return []evidence.Status{evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusError, evidence.StatusNotApplicable}
}

// A look is how a status is shown.
type look struct {
	urgency int    // lowest for the status that most needs attention
	word    string // of at most five letters
	style   style
	colour  string // of a badge
}

var looks = map[evidence.Status]look{
	evidence.StatusFail:          {0, "fail", style{ansi: "1;31", emoji: "❌"}, "#bd2130"},
	evidence.StatusWarn:          {1, "warn", style{ansi: "1;33", emoji: "⚠️"}, "#965400"},
	evidence.StatusError:         {2, "error", style{ansi: "1;35", emoji: "❓"}, "#6b7482"},
	evidence.StatusPass:          {3, "pass", style{ansi: "1;32", emoji: "✅"}, "#147038"},
	evidence.StatusSkipped:       {4, "skip", style{ansi: "2", emoji: "➖"}, "#6b7482"},
	evidence.StatusNotApplicable: {4, "n/a", style{ansi: "2", emoji: "➖"}, "#6b7482"},
}

func lookOf(s evidence.Status) look { return cmp.Or(looks[s], look{4, "?", normal, "#6b7482"}) }

func urgency(s evidence.Status) int       { return lookOf(s).urgency }
func statusWord(s evidence.Status) string { return lookOf(s).word }
func styleOf(s evidence.Status) style     { return lookOf(s).style }

func byUrgency(a, b Check) int { return urgency(a.Status) - urgency(b.Status) }

// statusPhrase returns a status as it reads in a sentence.
func statusPhrase(s evidence.Status) string {
	if s == evidence.StatusError {
		return "could not look"
	}
	return strings.ReplaceAll(string(s), "_", " ")
}

var causeWords = map[fetch.Cause]string{
	fetch.CauseDNS: "unknown host", fetch.CauseRefused: "connection refused", fetch.CauseTLS: "bad certificate or handshake",
	fetch.CauseDropped: "connection dropped", fetch.CauseTruncated: "answer cut short", fetch.CauseRedirect: "bad redirect",
	fetch.CauseBlocked: "private address", fetch.CauseOutside: "outside the folder", fetch.CauseBadRequest: "unusable URL",
	fetch.CauseSecret: "credential in a URL", fetch.CauseLimit: "limit passed", fetch.CauseStatus: "refusal or error from the server",
	fetch.CauseChallenge: "bot challenge", fetch.CauseInternal: "fault in a check", fetch.CauseLocal: "fault of the scanning machine",
	fetch.CauseDynamic: "answered by code", fetch.CauseUnrecorded: "not in the recording", fetch.CauseOther: "other cause",
	fetch.CauseSignIn: "sign-in page",
}

func inWords(cause fetch.Cause) string { return cmp.Or(causeWords[cause], string(cause)) }

// severityWord reads a severity that it does not know as info, as scoring does.
func severityWord(s evidence.Severity) string {
	if isFault(s) {
		return string(s)
	}
	return string(evidence.SeverityInfo)
}

// outOf100 returns r's score, which never stands unmarked if r is incomplete.
func outOf100(r *Report) string {
	switch {
	case !r.Score.Valid:
		return "no score"
	case r.Incomplete:
		return r.Score.String() + "/100 (incomplete)"
	}
	return r.Score.String() + "/100"
}

// A tally counts findings by the [group.Label] that they have.
type tally map[string]int

func tallyOf(checks ...Check) tally {
	t := tally{}
	for _, c := range checks {
		for _, g := range groupsOf(c.Steps...) {
			t[g.Label()] += g.Count()
		}
	}
	return t
}

func (t tally) String() string {
	return commas(counted(t["fail"], "failure"), counted(t["warn"], "warning"), counted(t["info"], "note"),
		labelled(t["accepted"], "accepted"))
}

// counted is plain.Count, but "" for none.
func counted(n int, noun string) string { return unless0(n, plain.Count(n, noun)) }

// labelled returns "3 fixed", or "" for none.
func labelled(n int, label string) string { return unless0(n, fmt.Sprintf("%d %s", n, label)) }

func unless0(n int, s string) string {
	if n == 0 {
		return ""
	}
	return s
}

// commas joins the parts that are not empty.
func commas(parts ...string) string { return joined(", ", parts...) }

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// headline says in a few sentences what r found, and how to read its score.
func headline(r *Report) string {
	found := tallyOf(r.Checks...)
	var sum, host string
	switch {
	case found["fail"]+found["warn"] > 0:
		sum = found.String() + "."
	case r.Status == evidence.StatusNotApplicable:
		sum = "No check applies."
	case !slices.ContainsFunc(r.Checks, Check.Incomplete):
		sum = commas("Nothing to fix", found.String()) + "."
	}
	if r.Host == "none" {
		host = "The folder is judged as bare files, with no host's rules."
	} else if r.Host != "" {
		host = "The folder is judged as " + r.Host + " would serve it."
	}
	return joined(" ", sum, strings.Join(caveats(r), " "), host)
}

// caveats says why r's score is capped, missing or not to be relied on.
func caveats(r *Report) []string {
	var sentences, blind, partial, lacking []string
	for _, c := range r.Checks {
		switch {
		case c.Status == evidence.StatusError:
			blind = append(blind, c.ID)
		case c.Incomplete():
			partial = append(partial, c.ID)
		}
		if c.Role == score.RoleEssential && !c.Score.Valid {
			lacking = append(lacking, c.ID)
		}
	}
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	if r.CappedBy != "" {
		say("The score is capped at %d, because %s is essential and fails.", score.Cap, r.CappedBy)
	}
	switch {
	case !r.Score.Valid && len(lacking) > 0 && r.judged():
		say("There is no score, because what is essential could not be judged: %s.", commas(lacking...))
	case !r.Score.Valid && len(blind) > 0:
		say("The scan could not look, so there is no score.")
	case len(blind) > 0:
		say("Incomplete: the score leaves out %s that could not look.", plain.Count(len(blind), "check"))
	}
	if len(partial) > 0 {
		say("A document was out of reach for %s, so the verdict may be too kind.", commas(partial...))
	}
	return sentences
}

// remark says in a few words what c found.
func remark(c Check) string {
	found := tallyOf(c)
	step, obstructed := c.obstructedStep()
	switch {
	case c.Status == evidence.StatusError:
		return couldNotLook(step)
	case obstructed:
		return commas(found.String(), couldNotLook(step))
	case c.Status == evidence.StatusNotApplicable:
		return commas("does not apply", found.String())
	case c.Absent():
		return commas(cmp.Or(c.conclusion(), "not published"), labelled(found["fail"], "failing"), labelled(found["accepted"], "accepted"))
	}
	return joined("; ", c.conclusion(), found.String())
}

func stepName(step evidence.Step) string { return cmp.Or(step.Title, step.ID) }

func andMore(n int) string { return fmt.Sprintf("… and %d more like this", n) }

func moreRows(n int) string { return "… and " + plain.Count(n, "more row") }

// place returns where a finding is, or "". In a folder, that is its file.
func place(at evidence.Location) string {
	if at.Resource = cmp.Or(at.File, at.Resource); at.Line == 0 && at.Pointer != "" {
		return at.Resource + "#" + at.Pointer
	}
	return at.String()
}

func (s Suite) label() string {
	label := cmp.Or(strings.TrimSpace(s.Name+" "+s.Version), "unnamed")
	if s.Modified {
		label += " (modified)"
	}
	return label
}

// provenance says how r was made.
func provenance(r *Report) string {
	policy := unless0(len(r.Policy.Name), "policy "+r.Policy.Name)
	if r.Policy == score.DefaultPolicy() {
		policy = ""
	}
	suite := unless0(len(r.Suite.Name), "suite "+r.Suite.label())
	return commas(joined(" ", r.Tool.Name, r.Tool.Version), suite, policy, counted(len(r.Requests)+r.OmittedRequests, "request"))
}
