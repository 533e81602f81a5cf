package shape

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func editOf(t *testing.T, rule check.Rule) string {
	t.Helper()
	rule.ID, rule.Severity = "rule", evidence.SeverityInfo
	step := check.Step{ID: "raise", Weight: 1, Run: func(_ context.Context, _ *check.Target, out *check.Outcome) error {
		out.Report(rule, nil, "found")
		return nil
	}}
	c := check.New(check.Meta{ID: "edits", Version: "1.0.0", Rules: []check.Rule{rule}}, func() []check.Step { return []check.Step{step} })
	var said string
	for _, e := range checktest.Run(t, c, fetchtest.New(nil)).Findings()[0].Edits.All() {
		said += fmt.Sprintf("%d-%d %s", e.At.Column, e.At.EndColumn, e.Text)
	}
	return said
}

func TestOnlyCertainNearMissesHaveEdits(t *testing.T) {
	s := named(Object(
		Optional("skills", List(Any())), Optional("url", String()), Optional("valid", Any()), Optional("value", Any()),
		Optional("mode", Enum("JSONRPC", "HTTP+JSON", "SHA256", "on")),
	))
	for text, want := range map[string]string{
		`{"Skills": []}`:              `2-10 "skills"`,
		`{"sklils": [], "skils": []}`: `2-10 "skills"`, // a second would repeat the name
		`{"mode": "json-rpc"}`:        `10-20 "JSONRPC"`,
		`skill: []`:                   `1-6 skills`,
		`mode: 'JSONRCP'`:             `7-16 "JSONRPC"`,
		`mode: http+json`:             `7-16 "HTTP+JSON"`,
		`mode: ON`:                    `7-9 "on"`,

		`{"skill": "one"}`:             "", // its value would not fit
		`{"skills": [], "Skills": []}`: "",
		`{"uri": "a"}`:                 "", // too short to tell
		`{"valie": 1}`:                 "", // two are as near
		`{"my_skills": []}`:            "",
		`{"mode": "SHA255"}`:           "",
	} {
		parse := tree.ParseYAML
		if text[0] == '{' {
			parse = tree.ParseJSON
		}
		root, err := parse(t.Context(), []byte(text), tree.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got string
		for d := range s.Defects(t.Context(), root) {
			got += editOf(t, d.Rule)
		}
		if got != want {
			t.Errorf("%s: edit %q, want %q", text, got, want)
		}
	}
}

func TestSuggestRenamesNothing(t *testing.T) {
	for _, name := range []string{"get_user", "getUsre", "setUser", "getUsers"} {
		rule := Suggest(check.Rule{}, new(prose.Speller), name, slices.Values([]string{"listPets", "getUser"}))
		if edit := editOf(t, rule); rule.Fix != `Did you mean "getUser"?` || edit != "" {
			t.Errorf("%s: fix %q, edit %q", name, rule.Fix, edit)
		}
	}
}

func TestCorrect(t *testing.T) {
	for name, want := range map[string]string{"Raect": `1-8 "react"`, "reach out": ""} {
		if got := editOf(t, Correct(check.Rule{}, parse(t, `"`+name+`"`), "react")); got != want {
			t.Errorf("%s: edit %q, want %q", name, got, want)
		}
	}
}

func FuzzDefects(f *testing.F) {
	f.Add(`{"Name": 1, "items": [{"kind": "a", "sise": -1}, "", null], "labels": {"A": []}}`)
	f.Add("Name: &a [yes]\nitems: *a\n")
	item := Object(Required("kind", Enum("a", "b")), Optional("size", Whole(0))).ExactlyOne("kind", "size")
	s := named(Object(
		Required("name", Matching("lower case", isLower).NonEmpty()),
		Optional("items", List(Either(String(), item.When("kind", "a", item)).NonEmpty())),
		Optional("labels", Map(Bool()).Keyed(Matching("lower case", isLower))),
	))
	f.Fuzz(func(t *testing.T, text string) {
		root, err := tree.ParseYAML(t.Context(), []byte(text), tree.Options{})
		if err != nil {
			return
		}
		for d := range s.Defects(t.Context(), root) {
			if d.Message == "" || d.Rule.Fix == "" || d.At.Root() != root {
				t.Fatalf("%+v", d)
			}
		}
	})
}
