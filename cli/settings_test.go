package cli

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/evidence"
)

func TestSettingsAndTheFlagsThatWin(t *testing.T) {
	inFolder(t, map[string]string{"empty/index.html": "", "odd.agf.yaml": agent + "colour: red\n", "other.yaml": "min_score: 99\n"})
	const scan = "scan --offline --dir empty example.com --checks llms-txt,agents-json "
	const suite = "scan --offline --dir empty example.com --suite default@2 --skip robots-txt,sitemap,page-content,markdown "
	const ignore = "fail_on: warn\nignore:\n  - {rule: agents-json/absent, reason: No flows.}\n  - {rule: llms-txt/absent, reason: Not yet.}\n"
	for _, c := range []struct {
		settings, line string
		status         int
		text           string
	}{
		{"fail_on: warn", scan, exitFailed, "the gate is closed by https://example.com: llms-txt warns (absent); agents-json warns (absent)\n"},
		{"fail_on: warn", scan + "--fail-on fail", exitHeld, ""},
		{"fail_on: warn\nskip: [llms-txt]", suite, exitHeld, ""},
		{"min_score: 50", scan, exitFailed, "is below the minimum of 50"},
		{"min_score: 50", scan + "--min-score 0", exitHeld, ""},
		{"min_score: 50", scan + "--config other.yaml", exitFailed, "minimum of 99"},
		{"", scan + "--config gone.yaml", exitUsage, "gone.yaml"},
		{"suite: default@1", suite, exitUsage, "there is default@2"},
		{"skip: [llms-txt]", suite + "--checks llms-txt --fail-on warn", exitFailed, "llms-txt warns"},
		{"require: [sitemap]\nfail_on: warn", suite + "--skip llms-txt", exitHeld, ""},
		{"\nmin_scor: 5", scan, exitUsage, "agentready.yaml:2:1"},
		{ignore, scan + "--format json", exitHeld, `"ignored":"Not yet."`},
		{ignore, scan + "--min-score 50", exitFailed, "below the minimum"},
		{ignore + "  - {rule: llms-txt/absent, reason: r, resource: /docs/*}", scan, exitHeld, "agentready.yaml:5:12: the ignore of llms-txt/absent matches no finding"},
		{"options: {agent-format: {strict: true}}", "validate odd.agf.yaml", exitFailed, "agent-format fails"},
		{"options: {agent-format: {strict: true}}", "validate odd.agf.yaml --strict=false", exitHeld, ""},
		{"skip: [agent-format]", "validate --offline . --format json", exitFailed, `"target":"demo/.well-known/agents.json"`},
	} {
		write(t, "agentready.yaml", c.settings)
		if got := execute(t, c.line); got.status != c.status || !strings.Contains(got.out+got.err, c.text) || c.text == "" && got.err != "" {
			t.Errorf("%q with %s: %+v\nwant status %d and %q", c.settings, c.line, got, c.status, c.text)
		}
	}
}

func TestBaseline(t *testing.T) {
	inFolder(t, nil)
	const contract, scan = "demo/.well-known/agents.json", "scan --offline --dir demo --checks agents-json "
	execute(t, scan+"ferries.example --format json --output main.json")
	if got := execute(t, scan+"ferries.example --baseline main.json --min-score 100"); got.status != exitHeld {
		t.Errorf("with no change: %+v", got)
	}
	if got := execute(t, scan+"ferries.example --baseline main.json --output main.json"); got.status != exitUsage {
		t.Errorf("writing over the baseline: %+v", got)
	}
	if got := execute(t, "validate --offline demo --baseline main.json"); got.status != exitFailed || !strings.Contains(got.err, "the baseline has no report of 5 targets") {
		t.Errorf("against another target: %+v", got)
	}
	write(t, contract, strings.Replace(read(t, contract), `"listDeparture"`, `"sinkFerry"`, 1))
	if got := execute(t, scan+"ferries.example --baseline main.json"); got.status != exitFailed || !strings.Contains(got.err, "new: unknown-operation") {
		t.Errorf("with a new fault: %+v", got)
	}
}

func TestNothingAcceptedHidesNewBreakage(t *testing.T) {
	type files map[string]string
	guide := func(title string, paths ...string) files {
		return files{"site/llms.txt": title + "> Bread.\n\n## Pages\n\n- [Home](/)\n- [A](" + strings.Join(paths, ")\n- [A](") + ")\n"}
	}
	numbered := func(from, to int) files {
		var paths []string
		for n := from; n < to; n++ {
			paths = append(paths, fmt.Sprint("/posts/", n))
		}
		return guide("# Bakery\n\n", paths...)
	}
	sitemap := func(path string) files {
		return files{"site/sitemap.xml": `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>https://a.example/?a&b</loc></url>` +
			"<url><loc>https://a.example" + path + "</loc></url></urlset>"}
	}
	api := files{"site/openapi.json": `{"openapi": "3.0.3", "info": {"title": "Bread", "version": "1"},
		"paths": {"/a": {"get": {"operationId": "a", "summary": "Lists loaves.", "responses": {"200": {"description": "Loaves."}}}}}}`}
	for name, c := range map[string]struct {
		check, ignore string // without an ignore, the old build's report is the baseline
		old, now      files
		want          int
	}{
		"another syntax error":     {"sitemap", "", sitemap("/"), files{"site/sitemap.xml": "<urlset><url><loc"}, exitFailed},
		"cut after the slip":       {"sitemap", "", sitemap("/"), sitemap("/<!--"), exitFailed},
		"dead after the slip":      {"sitemap", "", sitemap("/"), sitemap("/gone"), exitFailed},
		"dead after an ignore":     {"sitemap", "rule: sitemap/malformed", sitemap("/"), sitemap("/gone"), exitFailed},
		"another numbered page":    {"llms-txt", "", numbered(1, 2), numbered(2, 3), exitFailed},
		"others beyond those kept": {"llms-txt", "", numbered(100, 250), numbered(150, 300), exitFailed},
		"some of many are fixed":   {"llms-txt", "", numbered(100, 250), numbered(120, 250), exitHeld},
		"dead without a title":     {"llms-txt", "", guide("", "/"), guide("", "/gone"), exitFailed},
		"the title is ignored":     {"llms-txt", "rule: llms-txt/no-title", guide("", "/"), guide("", "/gone"), exitFailed},
		"one link is ignored":      {"llms-txt", "rule: llms-txt/dead-link, link: /posts/1", numbered(1, 2), numbered(1, 3), exitFailed},
		"a description is deleted": {"openapi", "", api, nil, exitFailed},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, c.old)
			write(t, "site/index.html", "<!doctype html><h1>Bakery</h1>")
			scan := "scan --offline --dir site a.example --fail-on warn --checks " + c.check
			if c.ignore == "" {
				execute(t, scan+" --format json --output main.json")
				scan += " --baseline main.json"
			} else {
				write(t, "agentready.yaml", "ignore: [{reason: Known., "+c.ignore+"}]")
			}
			wantRun(t, scan, exitHeld, "")
			for name := range c.old {
				if err := os.Remove(name); err != nil {
					t.Fatal(err)
				}
			}
			for name, content := range c.now {
				write(t, name, content)
			}
			wantRun(t, scan, c.want, "")
		})
	}
}

func TestABaselineServesAPreviewAndNoStranger(t *testing.T) {
	inFolder(t, map[string]string{"site/index.html": ""})
	const scan = "scan --offline --dir site --checks agents-json --fail-on warn "
	execute(t, scan+"a.example --format json --output main.json")
	for _, preview := range []string{"staging.a.example", "http://localhost:3000", "pr-7.netlify.app"} {
		wantRun(t, scan+"--baseline main.json "+preview, exitHeld, "the baseline is of https://a.example")
	}
	wantRun(t, scan+"--baseline main.json b.example", exitFailed, "the baseline has no report")
}

func TestGatesThatMustNotStayOpen(t *testing.T) {
	inFolder(t, map[string]string{
		"repo/api/openapi.yaml": "openapi: 3.0.3\npaths: [\n", "repo/a.agf.yaml": agent, "own/a.agf.yaml": agent, "own/.vscode/mcp.json": "{}",
		"site/index.html": "", "require.yaml": "require: [mcp]", ".agentready.yaml": "fail_on: warn",
	})
	wantRun(t, "validate --offline repo", exitFailed, "openapi.yaml")
	wantRun(t, "validate --offline own", exitHeld, ".agentready.yaml is not read")
	wantRun(t, "scan --offline --dir site a.example --config require.yaml", exitFailed, "mcp is required")
	stored := func(site string) string {
		return execute(t, "scan --offline --dir site --checks robots-txt --format json "+site).out
	}
	write(t, "old", stored("a.example")+stored("b.example"))
	write(t, "new", stored("a.example"))
	wantRun(t, "diff old new", exitUnassessed, "")
	wantRun(t, "diff new old", exitHeld, "")
}

type noPolicies struct{}

func (noPolicies) HasPolicy(context.Context, string) (bool, error) { return false, nil }

func TestStrictKeepsAGovernanceRegistry(t *testing.T) {
	inFolder(t, map[string]string{"a.agf.yaml": agent + "constraints: {governance_policies: [{policy_ref: acme.privacy}]}\n"})
	registry := new(check.Registry)
	for _, c := range checks.Registry().All() {
		if c.Meta().ID == agentformat.ID {
			c = agentformat.New(agentformat.Options{Governance: noPolicies{}})
		}
		if err := registry.Register(c); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	status := Command{Registry: registry, Stdout: &out, Stderr: &out}.Run(t.Context(), []string{"validate", "--strict", "a.agf.yaml"})
	if status != exitFailed || !strings.Contains(out.String(), "not in the registry") {
		t.Errorf("status %d:\n%s", status, &out)
	}
}

var ruleNoMotto = check.Rule{ID: "no-motto", Step: "read", Severity: evidence.SeverityFail, Summary: "The motto is missing.", Fix: "Add it.", Clause: "House rules"}

// motto is a company's check, which wants some words in /motto.txt.
type motto struct{ words string }

func (motto) Meta() check.Meta {
	return check.Meta{ID: "motto", Version: "1.0.0", Title: "Motto", Files: []string{"motto.txt"}, Rules: []check.Rule{ruleNoMotto}}
}

func (m motto) Steps() []check.Step {
	return []check.Step{{ID: "read", Title: "Read the motto", Weight: 1, Run: func(ctx context.Context, target *check.Target, out *check.Outcome) error {
		address := "/motto.txt"
		if target.Local() {
			address = target.URL()
		}
		doc, err := target.Get(ctx, check.Resource{URL: address})
		if err == nil && !strings.Contains(string(doc.Text()), m.words) {
			out.Report(ruleNoMotto, doc, "it lacks %q", m.words)
		}
		return err
	}}}
}

func (motto) Options() shape.Shape { return shape.Object(shape.Optional("words", shape.String())) }

func (motto) Configure(options tree.Node) check.Check { return motto{options.Get("words").Text()} }

func TestACheckOfYourOwn(t *testing.T) {
	inFolder(t, map[string]string{"site/motto.txt": "Onwards"})
	registry := checks.Registry()
	if err := registry.Register(motto{"Upwards"}); err != nil {
		t.Fatal(err)
	}
	write(t, "site/index.html", "<title>Lifts</title><p>We build lifts.")
	const scan = "scan --offline --dir site example.com --skip page-content "
	for _, c := range []struct {
		settings, line string
		status         int
		text           string
	}{
		{"", "checks", exitHeld, "Motto"},
		{"", "explain motto/no-motto", exitHeld, "House rules"},
		{"", "scan --offline --dir site example.com", exitFailed, "motto fails (no-motto)"},
		{"", scan + "--format sarif", exitFailed, "The motto is missing."},
		{"", "validate site", exitFailed, "site/motto.txt"},
		{"", scan + "--skip motto", exitHeld, ""},
		{"options: {motto: {words: Onwards}}", scan, exitHeld, "motto"},
		{"options: {motto: {word: Onwards}}", scan, exitUsage, `"words"`},
		{"ignore: [{rule: motto/no-motto, reason: Rebranding.}]", scan, exitHeld, "Rebranding."},
	} {
		write(t, "agentready.yaml", c.settings)
		var out strings.Builder
		status := Command{Registry: registry, Stdout: &out, Stderr: &out}.Run(t.Context(), strings.Fields(c.line))
		if status != c.status || !strings.Contains(out.String(), c.text) {
			t.Errorf("%q with %s: status %d, want %d and %q in\n%s", c.settings, c.line, status, c.status, c.text, &out)
		}
	}
}

func TestScannerFlags(t *testing.T) {
	var f ScannerFlags
	set := flag.NewFlagSet("work", flag.ContinueOnError)
	f.Register(set)
	if err := set.Parse(strings.Fields("--timeout 5s --checks sitemap@2,llms-txt@2 --skip llms-txt")); err != nil {
		t.Fatal(err)
	}
	scanner, err := f.Scanner()
	if err != nil {
		t.Fatal(err)
	}
	if suite := scanner.Suite(); f.Timeout != 5*time.Second || f.Concurrency != 16 || !strings.HasPrefix(suite.Version, "2.") || len(suite.Entries) != 1 || suite.Entries[0].ID != "sitemap" {
		t.Errorf("flags %+v, suite %+v", f, suite)
	}
}
