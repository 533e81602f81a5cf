package internal_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	v1 "github.com/agentready/agentready/checks/robots-txt/v1_0_0"
	v2 "github.com/agentready/agentready/checks/robots-txt/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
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

// cases holds those on which the versions agree.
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
		row("unknown signals", site(open+"Content-Signal: train-ai=n\nContent-Signal: ai-trian=no"), pass, "unknown-content-signal :3", "unknown-content-signal :4"),

		row("closed", site("User-agent: *\nDisallow: /\nAllow: /robots.txt\nUser-agent: Bingbot\nAllow: /"), warn, "blocks-everyone :2"),
		row("closed by a wildcard", site("User-agent: *\nAllow: /\nDisallow: /*"), warn, "blocks-everyone :3"),
		row("by invitation", site("User-agent: *\nDisallow: /\nUser-agent: Claude-User\nAllow: /"), pass, "named-agents-only :2"),
		row("one rule blocks two files", site("User-agent: *\nDisallow: /*.txt\nSitemap: https://example.com/map.txt"), warn, "blocks-discovery-file :2"),
		row("blocks an unreadable path", fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /llms"), "*": {Status: http.StatusForbidden}}, pass, "may-block-discovery-file :2"),
	}
}

func TestVersion1(t *testing.T) {
	checktest.Cases(t, v1.New(v1.Options{}), append(cases(),
		row("unknown lines", site(open+"Dissalow: /a\nDisallow /b\n???\nContent-Signals: search=yes"), pass, "unknown-line :3", "unknown-line :4", "unknown-line :5", "unknown-line :6"),
	))
}

func TestEvidence(t *testing.T) {
	c := v1.New(v1.Options{Agents: []string{"TideBot/2", "gptbot", ""}})
	got := checktest.Run(t, c, fetchtest.New(site(open+"Content-Signal: /a ai-train=no\nUser-agent: GPTBot\nDisallow: /\nUser-agent: TideBot\nDisallow: /a")))
	access, _ := evidence.As[v1.Access](got.Step("agent-access").Evidence)
	want := []v1.Agent{
		{Name: "*", Allowed: true, Line: 2, Rule: "Allow: /"},
		{Name: "GPTBot", Purpose: "training", Named: true, ShutOut: true, Line: 5, Rule: "Disallow: /"},
		{Name: "TideBot", Named: true, Allowed: true},
	}
	if diff := cmp.Diff(want, slices.DeleteFunc(access.Agents, func(a v1.Agent) bool { return !a.Named && a.Name != "*" })); diff != "" {
		t.Error(diff)
	}
	signals, _ := evidence.As[v1.Signals](got.Step("content-signals").Evidence)
	if diff := cmp.Diff([]v1.Signal{{Line: 3, Agents: []string{"*"}, Path: "/a", AITrain: "no"}}, signals.Lines); diff != "" {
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
		if got := checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(site(text))); got.Status == evidence.StatusNotApplicable {
			t.Error("the check applies to every site")
		}
	})
}
