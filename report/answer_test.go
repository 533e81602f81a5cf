package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

var forPeople = []report.Format{report.Text, report.Markdown, report.HTML}

// flowed returns text with its lines joined, as wrapping is not what is tested.
func flowed(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestAnswers(t *testing.T) {
	fails, warns := step("s", failure("f")), step("s", warning("w"))
	says := func(message string) evidence.Step { return step("s", finding(evidence.SeverityWarn, "w", message)) }
	for name, c := range map[string]struct {
		changes  []report.Check
		category int
		want     string
	}{
		"a conclusion":            {nil, 0, "pass yes: 4 of 4 agents may read the site (entry)"},
		"none to give":            {nil, 2, "pass yes: map, guide passed (map)"},
		"nothing applies":         {nil, 3, "not_applicable not offered:  (api)"},
		"the essential decides":   {[]report.Check{checkOf("rules", fails)}, 0, "pass yes: 4 of 4 agents may read the site, but in rules, about f (rules)"},
		"and is the reason":       {[]report.Check{checkOf("entry", warns), checkOf("rules", fails)}, 0, "warn partly: about w (entry)"},
		"it fails":                {[]report.Check{checkOf("entry", fails)}, 0, "fail no: about f (entry)"},
		"it cannot look":          {[]report.Check{checkOf("entry", blind("s", "dns")), checkOf("rules", warns)}, 0, "error cannot tell: could not read it: dns (entry)"},
		"accepting changes no no": {[]report.Check{checkOf("text", step("s", accepted(failure("f"))))}, 1, "fail no: about f (accepted) (text)"},
		"one of two fails":        {[]report.Check{checkOf("map", warns), checkOf("guide", fails)}, 2, "warn partly: in guide, about f (guide)"},
		"both fail":               {[]report.Check{checkOf("map", fails), checkOf("guide", fails)}, 2, "fail no: in map, about f; in guide, about f (map)"},
		"one lacks a document":    {[]report.Check{checkOf("map", lacking(step("s")))}, 2, "error cannot tell: the step \"s\" could not read everything (timeout) (map)"},
		"optional checks alike":   {[]report.Check{checkOf("api", fails), checkOf("tools", step("s"))}, 3, "warn partly: tools passed, but in api, about f (api)"},
		"two flaws, in short": {
			[]report.Check{checkOf("map", says(`"Disallow: /" refuses all of the site, so no one comes`)), checkOf("guide", says("the site has no guide: it answers 404"))},
			2, `warn partly: in map, "Disallow: /" refuses all of the site; the site has no guide (map)`,
		},
		"one optional check works": {[]report.Check{checkOf("tools", step("s"))}, 3, "pass yes: tools passed (tools)"},
	} {
		a := surveyed(c.changes...).Answers()[c.category]
		if got := fmt.Sprintf("%s %s: %s (%s)", a.Status, a.Verdict, a.Reason, a.Check); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnIncompleteCategoryShowsNoScore(t *testing.T) {
	answers := surveyed(checkOf("map", blind("s", "dns"))).Answers()
	if !answers[1].Category.Score.Valid || answers[2].Category.Score.Valid {
		t.Errorf("got %+v", answers)
	}
}

func TestTheHeadlineExplainsTheScore(t *testing.T) {
	hosted := surveyed()
	hosted.Host = "vercel"
	for want, r := range map[string]*report.Report{
		"capped at 39, because text is essential and fails": surveyed(checkOf("text", step("s", failure("f")))),
		"no score, because what is essential could not be":  surveyed(checkOf("text", blind("s", "timeout"))),
		"leaves out 1 check that could not look":            surveyed(checkOf("map", blind("s", "timeout"))),
		"out of reach for map, so the verdict may be too":   surveyed(checkOf("map", lacking(step("s")))),
		"as vercel would serve it":                          hosted,
		"Nothing to fix, 1 accepted.":                       surveyed(checkOf("map", step("s", accepted(failure("f"))))),
	} {
		for _, format := range forPeople {
			out := flowed(render(t, format, r))
			if contains(t, out, want, "Can an agent get in?", "not offered"); r.Incomplete {
				contains(t, out, "Could not look")
				lacks(t, out, "Nothing to fix")
			}
		}
	}
}

func TestCouldNotLookReadsAlikeAsAWarningOrANote(t *testing.T) {
	stored := func(severity evidence.Severity) []*report.Report {
		r := sample()
		r.Checks[3].Steps[0].Findings[0].Severity = severity
		return []*report.Report{r, r}
	}
	for _, format := range formats {
		opts := report.WriterOptions{Verbose: true}
		if format != report.JSON && renderWith(t, format, opts, stored(evidence.SeverityWarn)...) != renderWith(t, format, opts, stored(evidence.SeverityInfo)...) {
			t.Errorf("%s differs", format)
		}
	}
}

func TestTablesAreAbridgedAroundWhatIsWrong(t *testing.T) {
	pages := func(n int, shells ...int) *report.Report {
		rows := make([]string, n)
		for i := range rows {
			rows[i] = fmt.Sprintf(`{"path":"%s/page%d.","state":"read"}`, site, i)
		}
		for _, i := range shells {
			rows[i] = strings.Replace(rows[i], "read", "shell", 1)
		}
		s := tabular("")
		s.Evidence = evidenceOf(`{"kind":"k","pages":[` + strings.Join(rows, ",") + "]}")
		return reportOf(checkOf("c", s))
	}
	contains(t, render(t, report.Text, pages(3)), "c  Pages: /page0., /page1., /page2.")
	contains(t, flowed(render(t, report.Text, pages(30, 25))), "Page State /page25. needs JavaScript … and 29 more rows")
	contains(t, render(t, report.Markdown, pages(30, 25)), "/page8.", "/page25.", "and 20 more rows")
	for _, format := range forPeople {
		contains(t, renderWith(t, format, report.WriterOptions{Verbose: true}, pages(501, 25)), "/page24.", "/page25.", "/page499.", "and 1 more row")
	}
}

func TestATableOfTheWrongShapeIsHarmless(t *testing.T) {
	for _, pages := range []string{`7`, `null`, `[]`, `[1,"a"]`, `[{}]`, `[{"path":{"a":1}},[2],null]`, `[{"path":[[1],null]}]`} {
		s := tabular("")
		s.Evidence = evidenceOf(`{"kind":"k","pages":` + pages + "}")
		for _, format := range forPeople {
			lacks(t, renderWith(t, format, report.WriterOptions{Verbose: true}, reportOf(checkOf("c", s))), "Pages")
		}
	}
}

func TestAcceptedFindingsKeepTheirReason(t *testing.T) {
	r := reportOf(checkOf("c", omitting(step("s", accepted(warning("w")), warning("w")), "w", 2)))
	for _, format := range forPeople {
		contains(t, render(t, format, r), "3 warnings, 1 accepted.", "×3", "accepted", "We mean it.")
	}
	contains(t, render(t, report.CSV, r), ",We mean it.,false\n")
}

func TestAnchorsAreStable(t *testing.T) {
	if got := report.Anchor("llms-txt", "dead-link") + " " + report.Anchor(`a.b "é`, ""); got != "check-llms-txt.dead-link check-a_b___" {
		t.Error(got)
	}
}
