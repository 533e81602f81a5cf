package robotstxt_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/edittest"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/driver"
)

const open = "User-agent: *\nAllow: /\n"

// site also publishes an llms.txt.
func site(text string) fetchtest.Routes {
	return fetchtest.Routes{"/robots.txt": fetchtest.Text(text), "/llms.txt": fetchtest.Text("# Tides")}
}

const pass, warn, fail, unread = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusError

func row(name string, routes fetchtest.Routes, status evidence.Status, want ...string) checktest.Case {
	return checktest.Case{Name: name, Routes: routes, Status: status, Want: want}
}

func with(c checktest.Case, opts ...checktest.Option) checktest.Case {
	c.Options = opts
	return c
}

func cases() []checktest.Case {
	return []checktest.Case{
		row("clean", site(open+"Crawl-delay: 1\nContent-Signal: /blog/ Search=YES, ai-train = no, use=reference,\nSitemap: https://example.com/s.xml"), pass),
		row("empty", site(""), pass),
		row("only comments", site("# Nothing to see: all welcome\n"), pass),
		row("byte-order mark and CR", site("\ufeffUser-agent: *\rDisallow:\r"), pass),
		row("a named agent is blocked", site(open+"User-agent: GPTBot\nDisallow: /"), pass),
		row("only the home page is blocked", site("User-agent: *\nDisallow: /$"), pass),
		row("blocks files that do not exist", site("User-agent: *\nDisallow: /*.json$\nDisallow: /.well-known/"), pass),
		row("lets the file back in", site("User-agent: *\nDisallow: /\nAllow: /llms.txt"), pass),

		row("404", nil, warn, "absent"),
		row("app shell", fetchtest.Routes{"*": fetchtest.HTML("<!doctype html><div id=app>")}, warn, "absent"),
		row("catch-all", fetchtest.Routes{"*": fetchtest.Text("Error: no such route")}, warn, "absent"),
		row("403", fetchtest.Routes{"*": {Status: http.StatusForbidden}}, unread, "unreadable"),
		row("JSON", site("{\n\"allow\": true\n}"), fail, "not-robots-txt :1"),
		row("prose", site("\nPlease see https://example.com/terms"), fail, "not-robots-txt :2"),
		row("labelled as HTML", fetchtest.Routes{"/robots.txt": fetchtest.HTML(open)}, pass, "media-type"),
		row("UTF-16", site("\xff\xfe"+strings.Join(strings.Split(open, ""), "\x00")+"\x00"), pass, "encoding"),

		row("rules before a group", site("Disallow: /a\nDisallow: /b\n"+open), warn, "rule-outside-group :1"),
		row("too long", site(open+"#"+strings.Repeat("-", 500<<10)+"\nDisallow: /"), warn, "too-long :4"),
		row("only an unknown line", site("Noindex: /a"), pass, "unknown-line :1"),
		row("URL as a path", site(open+"Disallow: https://example.com/a"), pass, "never-matches :3:11"),
		row("joined groups", site("User-agent: *\nCrawl-delay: 1\n\nUser-agent: GPTBot\nDisallow: /"), warn, "joined-groups :4", "blocks-everyone :5"),
		row("bad sitemaps", site("Sitemap: /s.xml\nSitemap:"), warn, "bad-sitemap-url :1:10", "bad-sitemap-url :2"),
		row("sitemaps on localhost", site("Sitemap: http://localhost:3000/a\nSitemap: http://localhost:3000/b"), warn, "bad-sitemap-url :1"),
		row("preview", site("Sitemap: https://live.example/a\nSitemap: https://live.example/b"), pass, "other-host :1"),

		row("bad signals", site(open+"Content-Signal: search=y, ai-train=n\nContent-Signal: search\nContent-Signal: /a\nContent-Signal: search=yes,search=no"), warn,
			"bad-content-signal :3", "bad-content-signal :4", "bad-content-signal :5", "bad-content-signal :6"),
		row("usage", site(open+"Content-Usage: /a train-ai=n\nContent-Usage: ai-train=no"), pass, "unknown-content-signal :4"),
		row("unknown signals", site(open+"Content-Signal: train-ai=n\nContent-Signal: ai-trian=no"), pass, "unknown-content-signal :3", "unknown-content-signal :4"),

		row("closed", site("User-agent: *\nDisallow: /\nAllow: /robots.txt\nUser-agent: Bingbot\nAllow: /"), warn, "blocks-everyone :2"),
		row("closed by a wildcard", site("User-agent: *\nAllow: /\nDisallow: /*"), warn, "blocks-everyone :3"),
		row("by invitation", site("User-agent: *\nDisallow: /\nUser-agent: Claude-User\nAllow: /"), pass, "named-agents-only :2"),
		row("one rule blocks two files", site("User-agent: *\nDisallow: /*.txt\nSitemap: https://example.com/map.txt"), warn, "blocks-discovery-file :2"),
		row("blocks an unreadable path", fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /llms"), "*": {Status: http.StatusForbidden}}, pass, "may-block-discovery-file :2"),
	}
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
		if body := tt.Routes["/robots.txt"].Body; len(body) < 1000 {
			f.Add(body)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := checktest.Run(t, robotstxt.New(robotstxt.Options{}), fetchtest.New(site(text))); got.Status == evidence.StatusNotApplicable {
			t.Error("the check applies to every site")
		}
	})
}

const closed = "User-agent: *\nDisallow: /\n"

func redirected(times int) fetchtest.Routes {
	routes, from := fetchtest.Routes{}, "/robots.txt"
	for range times {
		routes[from], from = fetchtest.Redirect(from+"x"), from+"x"
	}
	routes[from] = fetchtest.Text(open)
	return routes
}

func TestRules(t *testing.T) {
	underDocs := checktest.WithOrigin(checktest.Origin + "/docs/")
	checktest.Cases(t, robotstxt.New(robotstxt.Options{}), append(cases(),
		checktest.Case{Name: "none, in a suite", Want: []string{"not-needed"}, Options: []checktest.Option{checktest.AsExpected()}},
		row("withheld", fetchtest.Routes{"/": fetchtest.HTML("<h1>Tides</h1>"), "/robots.txt": {Status: http.StatusUnauthorized}}, warn, "withheld"),
		row("busy", fetchtest.Routes{"/": fetchtest.HTML("<h1>Tides</h1>"), "/robots.txt": {Status: http.StatusServiceUnavailable}}, unread, "unreadable"),
		row("a loop", fetchtest.Routes{"/": fetchtest.HTML("<h1>Tides</h1>"), "/robots.txt": fetchtest.Redirect("/robots.txt")}, warn, "too-many-redirects"),
		row("five redirects", redirected(5), pass),
		row("six redirects", redirected(6), warn, "too-many-redirects"),
		row("typos", site(open+"Dissallow: /a\nDisallow /b\nSitemap https://example.com/s\nuser agent: a\n???\nContent-Signals: search=yes\nFollow: /"), warn,
			"misspelt-field :3", "misspelt-field :4", "misspelt-field :5", "misspelt-field :6", "unknown-line :7", "unknown-line :8", "unknown-line :9"),
		row("several agents on a line", site(open+"User-agent: GPTBot, ClaudeBot\nDisallow: /"), warn, "crowded-line :3:13"),
		row("a group on one line", site("User-agent: * Disallow: /"), warn, "crowded-line :1:13"),
		row("a name of several words", site(open+"User-agent: Sogou web spider/4.0 (compatible; a, b)\nDisallow: /"), pass),
		row("no colon at all", site("User-agent *\nDisallow /"), warn, "misspelt-field :1", "misspelt-field :2"),
		row("a sentence", site("Allow us to explain"), fail, "not-robots-txt"),
		row("a recent agent is let in", site(closed+"User-agent: Amzn-User\nAllow: /"), pass, "named-agents-only :2"),
		row("only a control token is", site(closed+"User-agent: Google-Extended\nAllow: /"), warn, "blocks-everyone :2"),
		with(row("the base is closed", site("User-agent: *\nDisallow: /docs\nAllow: /another/"), warn, "blocks-everyone :2"), underDocs),
		with(row("only the base is open", site(closed+"Allow: /docs/\nAllow: /llms.txt"), pass), underDocs),
	))
}

func TestAFileBeyondTheLimitIsJudgedOnItsStart(t *testing.T) {
	text := []byte(closed + strings.Repeat("# padding\n", 70_000))
	server := fetch.Func(func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
		if !req.Partial {
			return nil, &fetch.LimitError{Limit: "MaxBytes"}
		}
		return &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/plain"}}, Body: text[:req.MaxBytes], Partial: true}, nil
	})
	c := robotstxt.New(robotstxt.Options{})
	checktest.Run(t, c, server, checktest.WithLimits(check.Limits{DocumentBytes: 600 << 10})).Want(t, "too-long", "blocks-everyone :2")
	checktest.Run(t, c, server, checktest.WithLimits(check.Limits{DocumentBytes: 1 << 10})).Want(t, "unreadable")
}

// beside runs the check with another, and returns the rules that it raises.
func beside(t *testing.T, other check.Meta, routes fetchtest.Routes) (rules []string) {
	t.Helper()
	other.Version = "1.0.0"
	idle := check.New(other, func() []check.Step {
		return []check.Step{{ID: "idle", Weight: 1, Run: func(context.Context, *check.Target, *check.Outcome) error { return nil }}}
	})
	result, err := check.Run(t.Context(), driver.Job{Target: checktest.Origin, Fetcher: fetchtest.New(routes)}, check.Limits{}, robotstxt.New(robotstxt.Options{}), idle)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range result.Steps[0] {
		for _, f := range step.Findings {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

func TestTheFilesOfOtherChecksCount(t *testing.T) {
	routes := fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /.well-known/"), "/.well-known/tides": fetchtest.Text("high")}
	if got := beside(t, check.Meta{ID: "tides", Paths: []string{"/.well-known/tides"}}, routes); !cmp.Equal(got, []string{"blocks-discovery-file"}) {
		t.Errorf("raised %v", got)
	}
}

func TestEditsNeverChangeWhoMayCrawl(t *testing.T) {
	const kept = open + "Dissallow: /a\nDisallow /b\nUseragent: a\n"
	text := kept + "Site-map : https://example.com/a\r\n  Sitemap\thttps://example.com/b\nSitemap: /é # c\n"
	want := kept + "Sitemap: https://example.com/a\r\n  Sitemap:\thttps://example.com/b\nSitemap: https://example.com/%C3%A9 # c\n"
	if diff := cmp.Diff(want, edittest.Apply(text, checktest.Run(t, robotstxt.New(robotstxt.Options{}), fetchtest.New(site(text))).Findings())); diff != "" {
		t.Error(diff)
	}
}

func TestLocalFile(t *testing.T) {
	for text, want := range map[string][]string{
		"User-agent: *\nDisallow: /llms.txt\nSitemap: https://example.com/s.xml": nil,
		open + "Sitemap: /s.xml":   {"bad-sitemap-url :3"},
		"<!doctype html><h1>Tides": {"not-robots-txt"},
	} {
		c := robotstxt.New(robotstxt.Options{})
		checktest.RunFile(t, c, fstest.MapFS{"robots.txt": {Data: []byte(text)}}, "robots.txt").Want(t, want...)
		if got := c.Meta().Recognize([]byte(text)); got == (text[0] == '<') {
			t.Errorf("Recognize(%q) is %v", text, got)
		}
	}
}
