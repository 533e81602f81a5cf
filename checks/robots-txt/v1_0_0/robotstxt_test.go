package robotstxt_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/ruletest"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const open = "User-agent: *\nAllow: /\n"

// site also publishes an llms.txt.
func site(text string) fetchtest.Routes {
	return fetchtest.Routes{"/robots.txt": fetchtest.Text(text), "/llms.txt": fetchtest.Text("# Tides")}
}

type testCase struct {
	name   string
	routes fetchtest.Routes
	status evidence.Status
	want   []string
}

func cases() []testCase {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	return []testCase{
		{"clean", site(open + "Crawl-delay: 1\nContent-Signal: /blog/ Search=YES, ai-train = no, use=reference,\nSitemap: https://example.com/s.xml"), pass, nil},
		{"empty", site(""), pass, nil},
		{"only comments", site("# Nothing to see: all welcome\n"), pass, nil},
		{"byte-order mark and CR", site("\ufeffUser-agent: *\rDisallow:\r"), pass, nil},
		{"a named agent is blocked", site(open + "User-agent: GPTBot\nDisallow: /"), pass, nil},
		{"only the home page is blocked", site("User-agent: *\nDisallow: /$"), pass, nil},
		{"blocks files that do not exist", site("User-agent: *\nDisallow: /*.json$\nDisallow: /.well-known/"), pass, nil},
		{"lets the file back in", site("User-agent: *\nDisallow: /\nAllow: /llms.txt"), pass, nil},

		{"404", nil, warn, []string{"absent"}},
		{"app shell", fetchtest.Routes{"*": fetchtest.HTML("<!doctype html><div id=app>")}, warn, []string{"absent"}},
		{"catch-all", fetchtest.Routes{"*": fetchtest.Text("Error: no such route")}, warn, []string{"absent"}},
		{"403", fetchtest.Routes{"*": {Status: http.StatusForbidden}}, evidence.StatusError, []string{"unreadable"}},
		{"JSON", site("{\n\"allow\": true\n}"), fail, []string{"not-robots-txt :1"}},
		{"prose", site("\nPlease see https://example.com/terms"), fail, []string{"not-robots-txt :2"}},
		{"labelled as HTML", fetchtest.Routes{"/robots.txt": fetchtest.HTML(open)}, pass, []string{"media-type"}},
		{"UTF-16", site("\xff\xfe" + strings.Join(strings.Split(open, ""), "\x00") + "\x00"), pass, []string{"encoding"}},

		{"rules before a group", site("Disallow: /a\nDisallow: /b\n" + open), warn, []string{"rule-outside-group :1"}},
		{"too long", site(open + "#" + strings.Repeat("-", 500<<10) + "\nDisallow: /"), warn, []string{"too-long :4"}},
		{"unknown lines", site(open + "Dissalow: /a\nDisallow /b\n???\nContent-Signals: search=yes"), pass, []string{"unknown-line :3", "unknown-line :4", "unknown-line :5", "unknown-line :6"}},
		{"only an unknown line", site("Noindex: /a"), pass, []string{"unknown-line :1"}},
		{"URL as a path", site(open + "Disallow: https://example.com/a"), pass, []string{"never-matches :3:11"}},
		{"joined groups", site("User-agent: *\nCrawl-delay: 1\n\nUser-agent: GPTBot\nDisallow: /"), warn, []string{"joined-groups :4", "blocks-everyone :5"}},
		{"bad sitemaps", site("Sitemap: /s.xml\nSitemap:"), warn, []string{"bad-sitemap-url :1:10", "bad-sitemap-url :2"}},
		{"sitemaps on localhost", site("Sitemap: http://localhost:3000/a\nSitemap: http://localhost:3000/b"), warn, []string{"bad-sitemap-url :1"}},
		{"preview", site("Sitemap: https://live.example/a\nSitemap: https://live.example/b"), pass, []string{"other-host :1"}},

		{"bad signals", site(open + "Content-Signal: search=y, ai-train=n\nContent-Signal: search\nContent-Signal: /a\nContent-Signal: search=yes,search=no"), warn,
			[]string{"bad-content-signal :3", "bad-content-signal :4", "bad-content-signal :5", "bad-content-signal :6"}},
		{"unknown signals", site(open + "Content-Signal: train-ai=n\nContent-Signal: ai-trian=no"), pass, []string{"unknown-content-signal :3", "unknown-content-signal :4"}},

		{"closed", site("User-agent: *\nDisallow: /\nAllow: /robots.txt\nUser-agent: Googlebot\nAllow: /"), warn, []string{"blocks-everyone :2"}},
		{"closed by a wildcard", site("User-agent: *\nAllow: /\nDisallow: /*"), warn, []string{"blocks-everyone :3"}},
		{"by invitation", site("User-agent: *\nDisallow: /\nUser-agent: Claude-User\nAllow: /"), pass, []string{"named-agents-only :2"}},
		{"one rule blocks two files", site("User-agent: *\nDisallow: /*.txt\nSitemap: https://example.com/map.txt"), warn, []string{"blocks-discovery-file :2"}},
		{"blocks an unreadable path", fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /llms"), "*": {Status: http.StatusForbidden}}, pass, []string{"may-block-discovery-file :2"}},
	}
}

func TestRules(t *testing.T) {
	table := ruletest.New(robotstxt.New(robotstxt.Options{}))
	for _, tt := range cases() {
		table.Run(t, tt.name, tt.routes, tt.status, tt.want...)
	}
	table.WantEveryRule(t)
}

func TestEvidence(t *testing.T) {
	c := robotstxt.New(robotstxt.Options{Agents: []string{"TideBot/2", "gptbot", ""}})
	got := checktest.Run(t, c, fetchtest.New(site(open+"Content-Signal: /a ai-train=no\nUser-agent: GPTBot\nDisallow: /\nUser-agent: TideBot\nDisallow: /a")))
	access, _ := evidence.As[robotstxt.Access](got.Step("agent-access").Evidence)
	want := []robotstxt.Agent{
		{Name: "*", Allowed: true, Line: 2, Rule: "Allow: /"},
		{Name: "GPTBot", Purpose: "training", Named: true, ShutOut: true, Line: 5, Rule: "Disallow: /"},
		{Name: "TideBot", Named: true, Allowed: true},
	}
	if diff := cmp.Diff(want, slices.DeleteFunc(access.Agents, func(a robotstxt.Agent) bool { return !a.Named && a.Name != "*" })); diff != "" {
		t.Error(diff)
	}
	signals, _ := evidence.As[robotstxt.Signals](got.Step("content-signals").Evidence)
	if diff := cmp.Diff([]robotstxt.Signal{{Line: 3, Agents: []string{"*"}, Path: "/a", AITrain: "no"}}, signals.Lines); diff != "" {
		t.Error(diff)
	}
	if len(got.Requests) != 1 {
		t.Errorf("requested %v, though nothing is blocked", got.Requests)
	}
}

func FuzzCheck(f *testing.F) {
	for _, tt := range cases() {
		if body := tt.routes["/robots.txt"].Body; len(body) < 1000 {
			f.Add(body)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := checktest.Run(t, robotstxt.New(robotstxt.Options{}), fetchtest.New(site(text))); got.Status == evidence.StatusNotApplicable {
			t.Error("the check applies to every site")
		}
	})
}
