package score_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/score"
)

// steps reads statuses, where "!" marks the step that stopped the check.
func steps(statuses string) []evidence.Step {
	var list []evidence.Step
	for i, status := range strings.Fields(statuses) {
		weights := []float64{0.2, 0.2, 0.2, 0.2, 0.1, 0.1}
		status, stopped := strings.CutSuffix(status, "!")
		list = append(list, evidence.Step{Weight: weights[i], Status: evidence.Status(status), Stopped: stopped})
	}
	return list
}

func TestPolicies(t *testing.T) {
	for _, c := range []struct{ steps, standard, judgedOnly string }{
		{"pass pass pass pass pass pass", "pass 100", "pass 100"},
		{"pass pass pass fail warn pass", "fail 75", "fail 75"},
		{"warn! skipped skipped skipped skipped skipped", "warn 10", "warn 50"},
		{"pass fail! skipped skipped skipped skipped", "fail 0", "fail 50"},
		{"not_applicable pass pass pass pass warn", "warn 94", "warn 94"},
		{"not_applicable pass pass warn pass pass", "warn 88", "warn 88"}, // 87.5
		{"fail error! skipped", "error n/a", "error n/a"},
		{"not_applicable! not_applicable", "not_applicable n/a", "not_applicable n/a"},
	} {
		for policy, want := range map[score.Policy]string{score.DefaultPolicy(): c.standard, score.JudgedOnlyPolicy(): c.judgedOnly} {
			if status, points := policy.Check(steps(c.steps)); fmt.Sprint(status, " ", points) != want {
				t.Errorf("%s under %s: %s %s, want %s", c.steps, policy.Name, status, points, want)
			}
		}
	}
}

func TestOverall(t *testing.T) {
	for statuses, want := range map[string]evidence.Status{
		"pass error fail": "fail", "warn error": "error", "pass warn not_applicable": "warn", "not_applicable pass": "pass", "": "not_applicable",
	} {
		var list []evidence.Status
		for _, step := range steps(statuses) {
			list = append(list, step.Status)
		}
		if got := score.Overall(list...); got != want {
			t.Errorf("Overall(%s) = %s, want %s", statuses, got, want)
		}
	}
}

func TestScoreJSON(t *testing.T) {
	var scores []score.Score
	if err := json.Unmarshal([]byte(`[0,null,100]`), &scores); err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(scores); string(again) != `[0,null,100]` {
		t.Errorf("wrote %s", again)
	}
	for _, bad := range []string{`101`, `-1`, `1.5`, `"7"`} {
		if json.Unmarshal([]byte(bad), new(score.Score)) == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func TestSuiteCopies(t *testing.T) {
	pinned := score.Suite{Name: "s", Entries: []score.Entry{{ID: "a", Version: "1.0.0", Weight: 1}, {ID: "b"}}}
	got := pinned.With(score.Entry{ID: "a", Weight: 3}, score.Entry{ID: "c"}).Without("b")
	want := score.Suite{Name: "s", Modified: true, Entries: []score.Entry{{ID: "a", Version: "1.0.0", Weight: 3}, {ID: "c"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if pinned.Modified || pinned.Entries[0].Weight != 1 || pinned.Entries[1].ID != "b" || pinned.Without("z").Modified {
		t.Errorf("the original changed: %+v", pinned)
	}
}

func TestValidate(t *testing.T) {
	for name, err := range map[string]error{
		"zero policy":     score.Policy{}.Validate(),
		"warn above pass": score.Policy{Pass: 50, Warn: 60}.Validate(),
		"repeated id":     score.Suite{Entries: []score.Entry{{ID: "a"}, {ID: "a"}}}.Validate(),
		"NaN weight":      score.Suite{Entries: []score.Entry{{ID: "a", Weight: math.NaN()}}}.Validate(),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func ExampleMean() {
	var overall score.Mean
	overall.Add(score.Of(100), 1)
	overall.Add(score.Of(50), 3)
	overall.Add(score.Score{}, 2) // a check that could not look leaves the sum
	fmt.Println(overall.Score())
	// Output: 63
}
