package settings_test

import (
	"strings"
	"testing"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
	"github.com/agentready/agentready/settings"
)

// judged returns a report whose one check has findings spelt "severity rule
// file", and omitted more of the rule "dead".
func judged(t *testing.T, omitted int, findings ...string) *report.Report {
	t.Helper()
	step := evidence.Step{ID: "links", Weight: 1, Status: evidence.StatusPass}
	for i, text := range findings {
		words := strings.Fields(text)
		f := evidence.Finding{Severity: evidence.Severity(words[0]), Rule: words[1], Message: text}
		f.Location = evidence.Location{Resource: "https://a.example/" + words[2], Line: i + 1}
		if step.Findings = append(step.Findings, f); f.Severity.Status().Worse(step.Status) {
			step.Status = f.Severity.Status()
		}
	}
	if omitted > 0 {
		step.Omitted = map[string]int{"dead": omitted}
	}
	r := &report.Report{Target: "https://a.example", Checks: []report.Check{{ID: "guide", Version: "1.0.0", Weight: 1, Steps: []evidence.Step{step}}}}
	if err := r.Rescore(score.DefaultPolicy()); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestJudge(t *testing.T) {
	dead := settings.Ignore{Check: "guide", Rule: "dead", Reason: "Known."}
	inA := settings.Ignore{Check: "guide", Rule: "dead", Reason: "Known.", Resource: "a.txt"}
	onWarn := func(ignore ...settings.Ignore) settings.Gate {
		return settings.Gate{FailOn: evidence.StatusWarn, Ignore: ignore}
	}
	sound, one, two := judged(t, 0), judged(t, 0, "warn dead a.txt"), judged(t, 0, "warn dead b.txt", "warn dead a.txt")
	mixed := judged(t, 0, "fail dead a.txt", "warn long a.txt", "info note a.txt")
	unread := judged(t, 0, "warn unreadable a.txt")
	unread.Checks[0].Status, unread.Score = evidence.StatusError, score.Score{}
	for name, c := range map[string]struct {
		gate        settings.Gate
		r, baseline *report.Report
		want        string
	}{
		"sound":                       {onWarn(), sound, nil, ""},
		"a warning by default":        {settings.Gate{}, one, nil, ""},
		"a warning":                   {onWarn(), two, nil, "guide warns (dead)"},
		"a failure":                   {settings.Gate{}, mixed, nil, "guide fails (dead)"},
		"could not look":              {settings.Gate{FailOn: evidence.StatusWarn, MinScore: 1}, unread, nil, ""},
		"ignored":                     {onWarn(dead), two, nil, ""},
		"ignored in one file":         {onWarn(inA), two, nil, "guide warns (dead)"},
		"ignored failure":             {settings.Gate{Ignore: []settings.Ignore{dead}}, mixed, nil, ""},
		"ignored beside a warning":    {onWarn(dead), mixed, nil, "guide warns (long)"},
		"ignored, and not all kept":   {onWarn(dead), judged(t, 3, "warn dead a.txt"), nil, ""},
		"pattern, and not all kept":   {onWarn(inA), judged(t, 3, "warn dead a.txt"), nil, "guide warns (dead, in more places than a report keeps)"},
		"ignoring leaves the score":   {settings.Gate{MinScore: 90, Ignore: []settings.Ignore{dead}}, one, nil, "the score 50 is below the minimum of 90"},
		"as in the baseline":          {settings.Gate{FailOn: evidence.StatusWarn, MinScore: 90}, one, two, ""},
		"new":                         {onWarn(), two, one, "guide warns (new: dead)"},
		"new but ignored":             {onWarn(dead), two, one, ""},
		"new but not kept":            {onWarn(), judged(t, 4, "warn dead a.txt"), judged(t, 3, "warn dead a.txt"), "guide warns (new: dead, in more places than a report keeps)"},
		"as many not kept":            {onWarn(), judged(t, 3, "warn dead a.txt"), judged(t, 3, "warn dead a.txt"), ""},
		"the baseline could not look": {onWarn(), one, unread, "guide warns (new: dead)"},
		"worse than in the baseline":  {settings.Gate{}, judged(t, 0, "fail dead a.txt"), one, "guide fails (new: dead)"},
		"the score fell":              {settings.Gate{MinScore: 90}, one, sound, "the score 50 is below the minimum of 90 and the baseline's 100"},
	} {
		if got := strings.Join(c.gate.Judge(c.r, c.baseline), "; "); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestMark(t *testing.T) {
	for pattern, want := range map[string]bool{
		"": true, "llms.txt": true, "/docs/*": true, "./docs/llms.txt": true, "**/*.txt": true, "https://a.example/docs/llms.txt": true, "https://*.example/*": true,
		"lms.txt": false, "docs": false, "*.xml": false, "https://b.example/*": false, "/llms.txt": false, "/docs/llms.txt": true,
	} {
		r := judged(t, 0, "warn dead docs/llms.txt", "warn long docs/llms.txt")
		g := settings.Gate{Ignore: []settings.Ignore{{Check: "guide", Rule: "dead", Resource: pattern, Reason: "Known."}, {Check: "other", Rule: "long", Reason: "No."}}}
		used, findings := g.Mark(r), r.Checks[0].Steps[0].Findings
		if (len(used) == 1) != want || (findings[0].Ignored == "Known.") != want || findings[1].Ignored != "" {
			t.Errorf("%q: used %v, findings %v", pattern, used, findings)
		}
	}
}
