package settings_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/settings"
)

const whole = `# ours
fail_on: warn
min_score: 80
suite: default@2
require: [openapi]
skip: [sitemap]
sample: all
host: netlify
options:
  agent-format: {strict: true}
ignore:
  - rule: llms-txt/absent
    resource: /docs/*
    reason: Coming in autumn.
`

func TestParse(t *testing.T) {
	want := settings.Settings{
		Gate: settings.Gate{FailOn: evidence.StatusWarn, MinScore: 80, Require: []string{"openapi"}, Ignore: []settings.Ignore{
			{Check: "llms-txt", Rule: "absent", Resource: "/docs/*", Reason: "Coming in autumn.", At: evidence.Location{Resource: "s.yaml", Line: 12}},
		}},
		Suite: "default@2", Require: []string{"openapi"}, Skip: []string{"sitemap"}, Sample: check.SampleAll, Host: "netlify", Strict: true,
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole)
	loosely := cmp.Options{cmpopts.IgnoreUnexported(want), cmpopts.IgnoreFields(evidence.Location{}, "Pointer", "Column", "EndLine", "EndColumn")}
	for text, want := range map[string]settings.Settings{
		whole: want, "\ufeff" + strings.ReplaceAll(whole, "\n", " \r\n"): want, utf16: want, strings.ReplaceAll(whole, "\n", "\r"): want,
		"": {}, "# nothing yet\n": {}, "---\n": {}, "skip:\nignore:\n": {}, `{"min_score": 5}`: {Gate: settings.Gate{MinScore: 5}},
	} {
		got, err := settings.Parse(t.Context(), "s.yaml", []byte(text), nil)
		if diff := cmp.Diff(want, got, loosely); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestMistakesHaveAPlaceAndAHint(t *testing.T) {
	for text, want := range map[string]string{
		"min_scor: 80":                               "min_score",
		"fail-on: warn":                              "fail_on",
		"fail_on: warning":                           "warn",
		"min_score: 80.5":                            "whole number",
		"min_score: 80%":                             "number",
		"suite: default@9":                           "there is default@2",
		"skip: [llm-txt]":                            "llms-txt",
		"skip: sitemap":                              "list",
		"require: [openapi@1]":                       `write "openapi"`,
		"{skip: [openapi], require: [openapi]}":      "both",
		"{sample: 1, sample: 2}":                     "already set",
		"options: {opnapi: {}}":                      "openapi",
		"options: {openapi: {path: [/a]}}":           "paths",
		"ignore: [{rule: sitemap/absent}]":           "reason",
		"ignore: [{rule: sitemap/absnt, reason: r}]": `"absent"`,
		"ignore: [{rule: sitemp/absent, reason: r}]": `"sitemap"`,
		"ignore: [{rule: absent, reason: r}]":        "/absent",
		"ignore: [{rule: sitemap, reason: r}]":       "skip",
		"a: b: c":                                    "",
		// Nothing in the file can lead a scan to another address.
		"allow_private: true": "allow_private",
		"options: {openapi: {paths: ['http://other.example/a']}}": "a path of the site",
		"options: {openapi: {paths: [//other.example/a]}}":        "a path of the site",
	} {
		_, err := settings.Parse(t.Context(), "s.yaml", []byte("# ours\n"+text), nil)
		if mistake, ok := errors.AsType[*settings.Error](err); !ok || !strings.HasPrefix(err.Error(), "s.yaml:2:") || !strings.Contains(mistake.Reason, want) {
			t.Errorf("%s: %v; want line 2 and %q", text, err, want)
		}
		t.Log(err)
	}
}

func TestScannerOptions(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "2.1.0 false not_applicable",
		"suite: default@2":       "2.1.0 false not_applicable",
		"require: [agents-json]": "2.1.0 true warn",
		"skip: [agents-json]":    "2.1.0 true",
		"options: {agents-json: {if_absent: fail}}":                        "2.1.0 true fail",
		"{options: {agents-json: {if_absent: fail}}, suite: default@2}":    "2.1.0 true fail",
		"{options: {agents-json: {if_absent: fail}}, skip: [agents-json]}": "2.1.0 true",
		"options: {agent-format: {strict: true}}":                          "2.1.0 false not_applicable",
	} {
		s, err := settings.Parse(t.Context(), "s.yaml", []byte(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		opts, err := s.ScannerOptions(nil)
		if err != nil {
			t.Fatal(err)
		}
		r, err := agentready.Scan(t.Context(), "example.com", append(opts, agentready.WithFetcher(fetchtest.New(nil)))...)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(r.Suite.Version, " ", r.Suite.Modified)
		if c := r.Check("agents-json"); c != nil {
			got += " " + string(c.Status)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(whole))
	f.Fuzz(func(t *testing.T, content []byte) {
		s, err := settings.Parse(t.Context(), "s.yaml", content, nil)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "s.yaml") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		opts, err := s.ScannerOptions(nil)
		if err == nil {
			_, err = agentready.New(opts...)
		}
		if err != nil {
			t.Errorf("settings that were accepted make no scanner: %v", err)
		}
	})
}

func Example() {
	ctx := context.Background()
	s, err := settings.Parse(ctx, settings.FileName, []byte(`
skip: [robots-txt, page-content, markdown, static-host]
fail_on: warn
ignore:
  - rule: llms-txt/absent
    reason: It comes with the new docs.
`), nil)
	if err != nil {
		log.Fatal(err)
	}
	opts, err := s.ScannerOptions(nil)
	if err != nil {
		log.Fatal(err)
	}
	r, err := agentready.Scan(ctx, "example.com", append(opts, agentready.WithFetcher(fetchtest.New(nil)))...)
	if err != nil {
		log.Fatal(err)
	}
	s.Gate.Mark(r)
	fmt.Println(s.Gate.Judge(r, nil))
	// Output: [sitemap warns (absent)]
}
