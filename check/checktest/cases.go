package checktest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// A Case is a site, and what a check must find on it.
type Case struct {
	Name   string
	Routes fetchtest.Routes
	// Site, if set, answers in place of Routes.
	Site fetch.Fetcher
	// Status is the check's. If it is empty, it is that of the worst finding, or pass.
	Status evidence.Status
	// Want lists all the findings, as for [Result.Want]. The status error brings the
	// finding "unreadable" with it.
	Want    []string
	Options []Option
}

// Cases runs each case in a subtest. It also fails for each rule of c that no case
// raises, and for each that every case does.
func Cases(t *testing.T, c check.Check, cases []Case) {
	t.Helper()
	raised, ran := map[string]int{}, 0
	for _, one := range cases {
		t.Run(one.Name, func(t *testing.T) {
			t.Helper()
			ran++
			site := one.Site
			if site == nil {
				site = fetchtest.New(one.Routes)
			}
			got := Run(t, c, site, one.Options...)
			status, want := one.expected(got)
			if got.Want(t, want...); got.Status != status {
				t.Errorf("status %s, want %s", got.Status, status)
			}
			met := map[string]bool{}
			for _, f := range got.Findings() {
				if !met[f.Rule] {
					met[f.Rule] = true
					raised[f.Rule]++
				}
			}
		})
	}
	if ran < len(cases) { // some were not chosen by -run
		return
	}
	for _, rule := range c.Meta().Rules {
		switch raised[rule.ID] {
		case 0:
			t.Errorf("no case raises %s", rule.ID)
		case ran:
			t.Errorf("every case raises %s; add one that must not", rule.ID)
		}
	}
}

// expected fills in what c leaves unsaid.
func (c Case) expected(got *Result) (status evidence.Status, want []string) {
	status, want = evidence.StatusPass, c.Want
	for _, f := range got.Findings() {
		if f.Severity.Status().Worse(status) {
			status = f.Severity.Status()
		}
	}
	if c.Status == evidence.StatusError && !slices.ContainsFunc(want, func(w string) bool { return strings.HasPrefix(w, "unreadable") }) {
		want = append(slices.Clip(want), "unreadable")
	}
	return cmp.Or(c.Status, status), want
}
