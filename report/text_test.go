package report_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

var update = flag.Bool("update", false, "rewrite the expected renderings in testdata")

func TestRenderingsOfTheSample(t *testing.T) {
	other := named("https://other.example", reportOf(checkOf("guide", step("find"))))
	older := sample()
	older.Checks[0].Steps[2] = step("flows", placed(warning("vague"), "/info", 3))
	rescore(older, older.Policy)
	survey := surveyed(checkOf("entry", admitting("GPTBot")), checkOf("rules", absent(), skipped("t")), checkOf("map", step("s", failure("dead"))))
	survey.Base, survey.Host = "/docs/", "netlify"
	diffs := []report.Diff{report.Compare(older, sample()), report.Compare(other, other), report.Compare(nil, other)}
	for name, got := range map[string]string{
		"sample.txt": render(t, report.Text, sample(), other),
		"sample.md":  render(t, report.Markdown, sample(), other),
		"survey.txt": render(t, report.Text, survey),
		"survey.md":  render(t, report.Markdown, survey),
		"sample.csv": render(t, report.CSV, sample(), other),
		"diff.txt":   renderDiffs(t, report.Text, report.WriterOptions{}, diffs...),
		"diff.md":    renderDiffs(t, report.Markdown, report.WriterOptions{}, diffs...),
	} {
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r", ""), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestVerboseSpellsOutWhatIsOtherwiseCounted(t *testing.T) {
	for _, format := range []report.Format{report.Text, report.Markdown} {
		lacks(t, render(t, format, sample()), "flow 4", "older path")
		contains(t, renderWith(t, format, report.WriterOptions{Verbose: true}, sample()), "flow 4", "and 7 more", "older path")
	}
}

func TestTextMentionsVerboseOnlyIfItWouldShowMore(t *testing.T) {
	contains(t, render(t, report.Text, holding(finding(evidence.SeverityInfo, "i", "m"))), "--verbose")
	lacks(t, render(t, report.Text, holding(warning("w")))+renderWith(t, report.Text, report.WriterOptions{Verbose: true}, sample()), "--verbose")
}

func TestColorOnlyAddsEscapes(t *testing.T) {
	colored := renderWith(t, report.Text, report.WriterOptions{Color: true}, sample(), sample())
	contains(t, colored, "\x1b[1;31mFAIL\x1b[0m")
	if diff := cmp.Diff(render(t, report.Text, sample(), sample()), regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, "")); diff != "" {
		t.Error(diff)
	}
}

func TestAnUnreachableSiteIsSaidOnce(t *testing.T) {
	r := reportOf(checkOf("a", blind("s", "dns")), checkOf("b", blind("s", "dns")))
	for _, format := range []report.Format{report.Text, report.Markdown} {
		out := render(t, format, r)
		contains(t, out, "no score", "Could not look", "a, b")
		lacks(t, out, "warn", "Nothing to fix")
		if n := strings.Count(out, "could not read it"); n != 1 {
			t.Errorf("the cause is given %d times in:\n%s", n, out)
		}
	}
}

func TestAnObstacleKeepsItsPlace(t *testing.T) {
	s := blind("s", "outside")
	s.Findings[0] = placed(s.Findings[0], "/a", 7)
	contains(t, render(t, report.Text, reportOf(checkOf("a", s))), "agents.json:7:5: could not read it")
}

func TestFindingsBeforeAnErrorAreStillShown(t *testing.T) {
	contains(t, render(t, report.Text, reportOf(checkOf("a", blind("s", "limit", failure("real"))))), "1 failure.", "Could not look", "fail  real")
}

// widthOf knows the widths of the characters that these tests use.
func widthOf(s string) int {
	return len([]rune(s)) + strings.Count(s, "語") - strings.Count(s, "\u0301")
}

func TestCaretIsUnderThePlace(t *testing.T) {
	for _, filler := range []string{"a", "語", "e\u0301", "\t", "\x1b", "a b"} {
		for _, before := range []int{0, 1, 29, 30, 43, 60, 200} {
			for _, after := range []int{0, 10, 200} {
				f := placed(warning("w"), "", 12345)
				start := strings.Repeat(filler, before)
				f.Location.Excerpt, f.Location.ExcerptColumn = start+"X"+strings.Repeat(filler, after), len([]rune(start))+1
				out := render(t, report.Text, holding(f))
				m := regexp.MustCompile(`(?m)^(.*)X.*\n(.*)\^$`).FindStringSubmatch(out)
				if m == nil || widthOf(m[1]) != widthOf(m[2]) {
					t.Fatalf("%d×%q before and %d after:\n%s", before, filler, after, out)
				}
			}
		}
	}
}

func TestTextFits100Columns(t *testing.T) {
	for _, word := range []string{"a", "語", "some words ", "\u202e"} {
		text := strings.Repeat(word, 300)
		a, b := poisoned(text, false), poisoned(text+"!", true)
		opts := report.WriterOptions{Verbose: true}
		out := renderWith(t, report.Text, opts, a, b) + renderDiffs(t, report.Text, opts, report.Compare(a, b), report.Compare(a, a))
		for line := range strings.SplitSeq(out, "\n") {
			if widthOf(line) > 100 {
				t.Fatalf("%d columns: %s", widthOf(line), line)
			}
		}
	}
}

var gainLine = regexp.MustCompile(`(?m)^  (?:warn|fail) +(up to )?\+?(\d*)  ([\w-]+)/`)

func TestGains(t *testing.T) {
	good := checkOf("good", step("s"))
	heavy := checkOf("heavy", step("s", warning("w")))
	heavy.Weight = 8
	absent := checkOf("absent", stopped(step("s", warning("w"))), skipped("t"))
	judged := reportOf(good, absent)
	rescore(judged, score.JudgedOnlyPolicy())
	for name, c := range map[string]struct {
		report *report.Report
		want   string
	}{
		"a failure before a warning":  {reportOf(good, checkOf("c", step("s", warning("w")), step("t", failure("f")))), "+25 c, +12 c"},
		"weights count":               {reportOf(good, checkOf("light", step("s", failure("f"))), heavy), "+40 heavy, +10 light"},
		"a stop gains what it cut":    {reportOf(good, absent), "up to +37 absent"},
		"under the report's policy":   {judged, "up to +25 absent"},
		"a zeroed check gains once":   {reportOf(good, checkOf("c", step("s", warning("w")), stopped(step("t", failure("f"))))), "+38 c"},
		"notes gain nothing":          {reportOf(good, checkOf("c", step("s", finding(evidence.SeverityInfo, "i", "m")))), ""},
		"a failure without a figure":  {reportOf(good, checkOf("c", step("s", failure("f")), blind("t", "dns"))), "+ c"},
		"accepted faults are skipped": {reportOf(good, checkOf("c", step("s", accepted(failure("f"))))), ""},
		"and still cost points":       {reportOf(good, checkOf("c", step("s", accepted(warning("w")), failure("f")))), "+25 c"},
		"lifting the cap leads":       {surveyed(checkOf("map", step("s", failure("f"))), checkOf("text", step("s"), step("t"), step("u", failure("f")))), "+51 text, +7 map"},
		"even if it takes two fixes": {
			surveyed(checkOf("map", step("s", failure("f"))), checkOf("text", step("s"), step("t", failure("f"))), checkOf("entry", step("s"), step("t", failure("f")))),
			"+4 entry, +4 text, +8 map",
		},
		"no failure is left out": {
			reportOf(heavy, heavy, heavy, heavy, checkOf("c", step("s", failure("f")))), "+13 heavy, +13 heavy, +13 heavy, +4 c",
		},
		"one check needs no overview": {holding(failure("f")), ""},
	} {
		var got []string
		for _, m := range gainLine.FindAllStringSubmatch(render(t, report.Text, c.report), -1) {
			got = append(got, fmt.Sprintf("%s+%s %s", m[1], m[2], m[3]))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	contains(t, render(t, report.Text, reportOf(good, checkOf("c", omitting(step("s", warning("w"), failure("f")), "w", 4)))),
		"fail  +50  c/f: about f (and 5 more to fix with it)")
	contains(t, render(t, report.Text, reportOf(good, checkOf("c", step("s", failure("f"), failure("g"))))), "also failing: g)")
}

func TestTheFirstGainIsTheMostThatOneStepGives(t *testing.T) {
	for seed := range uint64(300) {
		fresh := func() *report.Report { return randomReport(rand.New(rand.NewPCG(seed, 1))) }
		r, want, got := fresh(), 0, 0
		for c, check := range r.Checks {
			for s, target := range check.Steps {
				if target.Status != evidence.StatusWarn && target.Status != evidence.StatusFail {
					continue
				}
				fixed := fresh()
				steps := fixed.Checks[c].Steps
				for i := s; i == s || target.Stopped && i < len(steps); i++ {
					steps[i].Status, steps[i].Stopped = evidence.StatusPass, false
				}
				rescore(fixed, fixed.Policy)
				want = max(want, fixed.Score.Points-r.Score.Points)
			}
		}
		if m := gainLine.FindStringSubmatch(render(t, report.Text, r)); m != nil {
			got, _ = strconv.Atoi(m[2])
		}
		if got != want {
			t.Fatalf("seed %d: promised %d, and rescoring gives %d", seed, got, want)
		}
	}
}
