package site_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/site"
)

func within(t *testing.T, server fetch.Fetcher, test func(context.Context, *check.Target), opts ...checktest.Option) {
	t.Helper()
	c := check.New(check.Meta{ID: "test", Version: "1.0.0", Lists: 1}, func() []check.Step {
		return []check.Step{{ID: "test", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			test(ctx, target)
			return nil
		}}}
	})
	if got := checktest.Run(t, c, server, opts...); got.Status != evidence.StatusPass {
		t.Fatal(got.Findings())
	}
}

func list(urls ...string) (all []site.Link) {
	for _, url := range urls {
		if url[0] == '/' {
			url = checktest.Origin + url
		}
		all = append(all, site.Link{URL: url})
	}
	return all
}

func article(topic string) fetchtest.Reply {
	return fetchtest.HTML("<!doctype html><title>" + topic + "</title><main><h1>" + topic + "</h1><p>" + strings.Repeat("All about "+topic+". ", 30) + "</main>")
}

var signIn = fetchtest.HTML("<!doctype html><h1>Sign in</h1><form><input type=password></form>")

func refresh(to string) fetchtest.Reply {
	return fetchtest.HTML(`<!doctype html><meta http-equiv=refresh content="0;url=` + to + `">`)
}

func asked(server *fetchtest.Site, text string) (n int) {
	for _, req := range server.Requests() {
		if strings.Contains(req.URL, text) {
			n++
		}
	}
	return n
}

func TestVerdicts(t *testing.T) {
	shell := fetchtest.HTML(`<!doctype html><script src="/app.js"></script><div id="root"></div>`)
	bucket := fetchtest.Reply{Status: 403, ContentType: "application/xml", Body: "<Error><Code>AccessDenied</Code></Error>"}
	for _, c := range []struct {
		name, link string
		routes     fetchtest.Routes
		want       string
	}{
		{"a page", "/a", fetchtest.Routes{"/a": article("a")}, "alive"},
		{"a redirect", "/a", fetchtest.Routes{"/a": fetchtest.Redirect("/b"), "/b": article("b")}, "alive"},
		{"404", "/a", nil, "dead"},
		{"410", "/a.pdf", fetchtest.Routes{"/a.pdf": {Status: 410}}, "dead"},
		{"a loop", "/a", fetchtest.Routes{"/a": fetchtest.Redirect("/b"), "/b": fetchtest.Redirect("/a")}, "dead"},
		{"the catch-all", "/a", fetchtest.Routes{"*": article("home")}, "dead"},
		{"a file that gets the catch-all", "/a.pdf", fetchtest.Routes{"*": article("home")}, "dead"},
		{"a page beside a catch-all", "/a", fetchtest.Routes{"/a": article("a"), "*": article("home")}, "alive"},
		{"the home page as the catch-all", "/", fetchtest.Routes{"*": article("home")}, "alive"},
		{"where all else redirects", "/en", fetchtest.Routes{"/en": article("en"), "/": article("home"), "*": fetchtest.Redirect("/en")}, "alive"},
		{"the home page under another name", "https://www.example.com/", fetchtest.Routes{"/": article("home"), "*": fetchtest.Redirect("https://example.com/")}, "alive"},
		{"where all Markdown redirects", "/intro.md", fetchtest.Routes{"/intro.md": fetchtest.Text("# Intro"), "/agentready-no-such-file.md": fetchtest.Redirect("/intro.md")}, "alive"},
		{"a bucket under another domain", "https://example.org/a", fetchtest.Routes{"https://example.com/": fetchtest.Redirect("https://example.org/"), "/": article("home"), "*": bucket}, "dead"},
		{"a route of a shell", "/a", fetchtest.Routes{"*": shell}, "alive"},
		{"a file that gets a shell", "/a.md", fetchtest.Routes{"*": shell}, "dead"},
		{"a bucket's 403", "/a", fetchtest.Routes{"/": article("home"), "*": bucket}, "dead"},
		{"a 403 of its own", "/a", fetchtest.Routes{"/": article("home"), "/a": bucket}, "walled"},
		{"busy", "/a", fetchtest.Routes{"/a": {Status: 429}}, "unverified"},
		{"behind a sign-in", "/a", fetchtest.Routes{"/login": signIn, "/": article("home"), "*": fetchtest.Redirect("/login")}, "walled"},
		{"a sign-in on another site", "/a", fetchtest.Routes{"/a": fetchtest.Redirect("https://example.org/never/login")}, "walled"},
		{"a redirect that any path gets", "/a", fetchtest.Routes{"/": article("home"), "*": fetchtest.Redirect("/")}, "dead"},
		{"a stub for a page that is gone", "/a", fetchtest.Routes{"/a": refresh("/b")}, "dead"},
		{"a ring of stubs", "/a", fetchtest.Routes{"/a": refresh("/b"), "/b": refresh("/a")}, "dead"},
		{"an error page with suggestions", "/a.md", fetchtest.Routes{"/a.md": fetchtest.Text("# Not found\nTry b"), "*": fetchtest.Text("# Not found\n")}, "dead"},
		{"a page about an error", "/a.md", fetchtest.Routes{"/a.md": fetchtest.Text("# If an order is not found"), "*": fetchtest.Text("# Not found\n")}, "alive"},
		{"robots.txt refuses", "/never", fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: agentready\nDisallow: /never")}, "not_opened robots_txt"},
		{"robots.txt refuses a redirect", "/a", fetchtest.Routes{"/a": fetchtest.Redirect("/never"), "/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /never")}, "not_opened robots_txt"},
		{"a subdomain's robots.txt refuses", "https://docs.example.com/never", fetchtest.Routes{"https://docs.example.com/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /")}, "not_opened robots_txt"},
		{"robots.txt is down", "/never", fetchtest.Routes{"/robots.txt": {Status: 503}}, "not_opened robots_txt_unread"},
		{"a query", "/never?confirm=1", nil, "not_opened query"},
		{"an action", "/never", fetchtest.Routes{"/.well-known/uaix-agent-access.json": fetchtest.JSON(`{"routes": [{"route": "/never", "method": "POST", "side_effect_status": "creates-resource"}]}`)}, "not_opened action"},
		{"another site", "https://example.org/never", nil, ""},
		{"a redirect to another site", "/a", fetchtest.Routes{"/a": fetchtest.Redirect("https://example.org/never")}, "not_opened other_site"},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := fetchtest.New(c.routes)
			within(t, server, func(ctx context.Context, target *check.Target) {
				got := ""
				for _, r := range site.NewGate(target).Open(ctx, slices.Values(list(c.link))).Links {
					got += strings.TrimSpace(fmt.Sprintf("%s %s", r.Verdict, r.Refusal))
				}
				if got != c.want || asked(server, "never") > 0 {
					t.Errorf("got %q after %d forbidden requests, want %q", got, asked(server, "never"), c.want)
				}
			})
		})
	}
}

func TestProbingOpensOtherSites(t *testing.T) {
	within(t, fetchtest.New(nil), func(ctx context.Context, target *check.Target) {
		if survey := site.NewGate(target).Open(ctx, slices.Values(list("https://example.org/a"))); survey.Count(site.Dead) != 1 {
			t.Errorf("got %+v", survey)
		}
	}, checktest.WithProbe())
}

func numbered(n int) (paths []string) {
	for i := range n {
		paths = append(paths, fmt.Sprint("/item/", i))
	}
	return paths
}

func TestTheSampleStaysPut(t *testing.T) {
	all := list(numbered(2000)...)
	first, total := site.Sample(t.Context(), slices.Values(slices.Concat(all, all[:9])), 8)
	if len(first) != 8 || total != 2000 {
		t.Fatalf("%d of %d", len(first), total)
	}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		fewer := slices.DeleteFunc(slices.Clone(all), func(l site.Link) bool {
			return !slices.ContainsFunc(first, func(kept site.Link) bool { return kept.URL == l.URL }) && random.IntN(2) == 0
		})
		random.Shuffle(len(fewer), func(i, j int) { fewer[i], fewer[j] = fewer[j], fewer[i] })
		if got, _ := site.Sample(t.Context(), slices.Values(fewer), 8); !cmp.Equal(got, first) {
			t.Fatalf("seed %d: %v, want %v", seed, got, first)
		}
	}
}

func TestOpeningKeepsNoBodies(t *testing.T) {
	routes := fetchtest.Routes{}
	for _, path := range numbered(300) {
		routes[path] = fetchtest.Text(strings.Repeat("x", 100<<10))
	}
	within(t, fetchtest.New(routes), func(ctx context.Context, target *check.Target) {
		if survey := site.NewGate(target).Open(ctx, slices.Values(list(numbered(300)...))); survey.Count(site.Alive) != 300 {
			t.Errorf("%d are alive", survey.Count(site.Alive))
		}
	}, checktest.WithSample(check.SampleAll), checktest.WithLimits(check.Limits{ScanBytes: 4 << 20}))
}

func TestARouteOfAnAppsFolderIsNotDead(t *testing.T) {
	folder := fetch.FS(fstest.MapFS{"index.html": {Data: []byte(`<!doctype html><script src="/app.js"></script><div id="root"></div>`)}})
	within(t, folder, func(ctx context.Context, target *check.Target) {
		if survey := site.NewGate(target).Open(ctx, slices.Values(list("/a", "/a.pdf"))); survey.Count(site.Unverified) != 1 || survey.Count(site.Dead) != 1 {
			t.Errorf("got %+v", survey)
		}
	})
}
