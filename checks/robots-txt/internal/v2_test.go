package internal_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/edittest"
	v1 "github.com/agentready/agentready/checks/robots-txt/v1_0_0"
	v2 "github.com/agentready/agentready/checks/robots-txt/v2_0_0"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/driver"
)

const closed = "User-agent: *\nDisallow: /\n"

func redirected(times int) fetchtest.Routes {
	routes, from := fetchtest.Routes{}, "/robots.txt"
	for range times {
		routes[from], from = fetchtest.Redirect(from+"x"), from+"x"
	}
	routes[from] = fetchtest.Text(open)
	return routes
}

func TestVersion2(t *testing.T) {
	underDocs := checktest.WithOrigin(checktest.Origin + "/docs/")
	checktest.Cases(t, v2.New(v2.Options{}), append(cases(),
		row("withheld", fetchtest.Routes{"/": fetchtest.HTML("<h1>Tides</h1>"), "/robots.txt": {Status: http.StatusUnauthorized}}, warn, "withheld"),
		row("busy", fetchtest.Routes{"/": fetchtest.HTML("<h1>Tides</h1>"), "/robots.txt": {Status: http.StatusServiceUnavailable}}, unread, "unreadable"),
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
	for _, c := range []check.Check{v1.New(v1.Options{}), v2.New(v2.Options{})} {
		checktest.Run(t, c, server, checktest.WithLimits(check.Limits{DocumentBytes: 600 << 10})).Want(t, "too-long", "blocks-everyone :2")
		checktest.Run(t, c, server, checktest.WithLimits(check.Limits{DocumentBytes: 1 << 10})).Want(t, "unreadable")
	}
}

// beside runs version 2 with another check, and returns the rules that it raises.
func beside(t *testing.T, other check.Meta, routes fetchtest.Routes) (rules []string) {
	t.Helper()
	other.Version = "1.0.0"
	idle := check.New(other, func() []check.Step {
		return []check.Step{{ID: "idle", Weight: 1, Run: func(context.Context, *check.Target, *check.Outcome) error { return nil }}}
	})
	result, err := check.Run(t.Context(), driver.Job{Target: checktest.Origin, Fetcher: fetchtest.New(routes)}, check.Limits{}, v2.New(v2.Options{}), idle)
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

func TestARefusalIsLeftToAgentAccess(t *testing.T) {
	if got := beside(t, check.Meta{ID: "agent-access"}, site(closed)); got != nil {
		t.Errorf("raised %v", got)
	}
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
	if diff := cmp.Diff(want, edittest.Apply(text, checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(site(text))).Findings())); diff != "" {
		t.Error(diff)
	}
}

func TestLocalFile(t *testing.T) {
	for text, want := range map[string][]string{
		"User-agent: *\nDisallow: /llms.txt\nSitemap: https://example.com/s.xml": nil,
		open + "Sitemap: /s.xml":   {"bad-sitemap-url :3"},
		"<!doctype html><h1>Tides": {"not-robots-txt"},
	} {
		c := v2.New(v2.Options{})
		checktest.RunFile(t, c, fstest.MapFS{"robots.txt": {Data: []byte(text)}}, "robots.txt").Want(t, want...)
		if got := c.(check.Recognizer).Recognize([]byte(text)); got == (text[0] == '<') {
			t.Errorf("Recognize(%q) is %v", text, got)
		}
	}
}
