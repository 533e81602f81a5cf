package check_test

import (
	"strings"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

type defined struct {
	meta  check.Meta
	steps []check.Step
}

func (d defined) Meta() check.Meta    { return d.meta }
func (d defined) Steps() []check.Step { return d.steps }

func version(v string) defined {
	return defined{check.Meta{ID: "humans", Version: v}, steps{passes}.Steps()}
}

func TestLookup(t *testing.T) {
	var r check.Registry
	if err := r.Register(version("1.10.0"), version("2.0.0"), version("1.2.0"), version("3.0.0-rc.1"), version("10.0.0-a")); err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{
		"humans": "2.0.0", "humans@1": "1.10.0", "humans@1.2": "1.2.0", "humans@1.2.0": "1.2.0", "humans@3": "3.0.0-rc.1",
		"humans@1.1": "1.10.0", "humans@1.0.0": "1.10.0", "humans@1.11": "it has 1.2.0, 1.10.0", "humans@0": "no version",
		"humans@2.0.1": "no version", "humans@": "no version", "human": `did you mean "humans"`, "robots": "there are: humans",
	} {
		c, err := r.Lookup(ref)
		if err == nil && c.Meta().Version != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Lookup(%q) = %v, %v; want %s", ref, c, err, want)
		}
	}
	if r.Register(version("2.0.0")) == nil || len(r.All()) != 5 {
		t.Error("a version was registered twice")
	}
}

func TestFaultyDefinitions(t *testing.T) {
	for want, spoil := range map[string]func(*defined){
		"lower-case":   func(d *defined) { d.meta.ID = "a@b" },
		"like 1.0.0":   func(d *defined) { d.meta.Version = "1.0" },
		"no steps":     func(d *defined) { d.steps = nil },
		"repeated":     func(d *defined) { d.steps = append(d.steps, d.steps...) },
		"no Run":       func(d *defined) { d.steps[0].Run = nil },
		"has a weight": func(d *defined) { d.steps[0].Weight = 0 },
		"no fix":       func(d *defined) { d.meta.Rules = []check.Rule{{ID: "r", Severity: evidence.SeverityFail}} },
		"severity":     func(d *defined) { d.meta.Rules = []check.Rule{{ID: "r"}} },
		"unknown step": func(d *defined) { d.meta.Rules = []check.Rule{{ID: "r", Step: "z"}} },
		"reserved":     func(d *defined) { d.meta.Rules = check.RunnerRules() },
	} {
		d := version("1.0.0")
		spoil(&d)
		if err := new(check.Registry).Register(d); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
