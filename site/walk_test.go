package site_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/site"
)

func linking(topic string, hrefs ...string) fetchtest.Reply {
	reply := article(topic)
	for _, href := range hrefs {
		reply.Body += `<a href="` + href + `">More</a>`
	}
	return reply
}

func walked(t *testing.T, server fetch.Fetcher, opts ...checktest.Option) (s *site.Site) {
	t.Helper()
	within(t, server, func(_ context.Context, target *check.Target) { s = site.Of(target) }, opts...)
	return s
}

func paths(pages []*site.Page) (all []string) {
	for _, p := range pages {
		all = append(all, strings.TrimPrefix(p.URL, checktest.Origin))
	}
	return all
}

func listing(paths ...string) fetchtest.Reply {
	return fetchtest.Text(checktest.Origin + strings.Join(paths, "\n"+checktest.Origin))
}

var everything = checktest.WithSample(check.SampleAll)

func TestWhichPagesAreOpened(t *testing.T) {
	routes := fetchtest.Routes{
		"/":  linking("home", "/a", "/a#part", "/old", "/file.pdf", "/login", "/never?x=1", "/cdn-cgi/never", "https://example.org/never", "/never/{id}"),
		"/a": linking("a", "deep"), "/deep": article("deep"), "/old": fetchtest.Redirect("/a"), "/login": signIn, "/file.pdf": {Body: "%PDF-"},
		"/sitemap.xml": listing("/orphan"), "/orphan": article("orphan"),
		"/llms.txt": fetchtest.Text("# Shop\n- [A](/a.md)\n- [Notes](/notes.md)"), "/a.md": fetchtest.Text("# A"), "/notes.md": fetchtest.Text("# Notes"),
	}
	for want, opts := range map[string][]checktest.Option{"/ /a /orphan /notes.md": nil, "/ /a /deep /orphan /notes.md": {everything}} {
		server := fetchtest.New(routes)
		s := walked(t, server, opts...)
		if got := strings.Join(paths(s.Pages), " "); got != want || asked(server, "never") > 0 || s.Small {
			t.Errorf("got %q after %d forbidden requests, want %q", got, asked(server, "never"), want)
		}
		a, orphan := s.Pages[1], s.Pages[len(s.Pages)-2]
		if !a.Linked || !a.InLLMSTxt || a.InSitemap || a.Twin != checktest.Origin+"/a.md" || orphan.Linked || !orphan.InSitemap {
			t.Errorf("%+v\n%+v", a, orphan)
		}
	}
}

func TestWhatHasNoEndEndsSoon(t *testing.T) {
	for name, next := range map[string]func(path string) fetchtest.Reply{
		"a calendar":        func(path string) fetchtest.Reply { return linking(path, fmt.Sprint("/day/", len(path), rand.Int64())) },
		"a link that grows": func(path string) fetchtest.Reply { return linking(path, "left/", "right/") },
		"one page for all":  func(string) fetchtest.Reply { return linking("same", "more/") },
		"endless stubs":     func(path string) fetchtest.Reply { return refresh(path + "x") },
		"endless redirects": func(path string) fetchtest.Reply { return fetchtest.Redirect(path + "x") },
	} {
		server := fetchtest.New(fetchtest.Routes{"/": linking("home", "/day/"), "*": {Answer: func(req fetch.Request) fetchtest.Reply {
			if path := strings.TrimPrefix(req.URL, checktest.Origin); strings.HasPrefix(path, "/day/") {
				return next(path)
			}
			return fetchtest.Reply{Status: http.StatusNotFound}
		}}})
		if walked(t, server, everything); asked(server, "/day/") > 160 {
			t.Errorf("%s: %d requests", name, asked(server, "/day/"))
		}
	}
}

func TestHome(t *testing.T) {
	for name, c := range map[string]struct {
		routes     fetchtest.Routes
		home       string
		files, err bool
	}{
		"a refresh":             {routes: fetchtest.Routes{"/": refresh("/v2/"), "/v2/": article("home")}, home: "/v2/"},
		"a ring":                {routes: fetchtest.Routes{"/": refresh("/a"), "/a": refresh("/")}},
		"a sign-in":             {routes: fetchtest.Routes{"/": fetchtest.Redirect("/login"), "/login": signIn}, err: true},
		"an API":                {routes: fetchtest.Routes{"/": {Status: 401}, "/openapi.json": fetchtest.JSON(`{"openapi": "3.1.0"}`)}, files: true},
		"an API's viewer":       {routes: fetchtest.Routes{"/": fetchtest.HTML("<!doctype html><script src=swagger-ui.js></script><div id=ui></div>"), "/openapi.json": fetchtest.JSON(`{}`)}, files: true},
		"a firewall and an API": {routes: fetchtest.Routes{"/": {Status: 403}, "/openapi.json": fetchtest.JSON(`{"openapi": "3.1.0"}`)}, err: true},
	} {
		s := walked(t, fetchtest.New(c.routes))
		if got := strings.Join(paths(s.Pages), " "); got != c.home || (s.Files != nil) != c.files || (s.Err != nil) != c.err {
			t.Errorf("%s: pages %q, files %v, %v", name, got, s.Files, s.Err)
		}
	}
}

func TestASmallSite(t *testing.T) {
	for pages, want := range map[int]bool{9: true, 10: false} {
		routes := fetchtest.Routes{"/": linking("home", append(numbered(pages), "/index.html")...), "/index.html": article("home")}
		for _, path := range numbered(pages) {
			routes[path] = article(path)
		}
		if walked(t, fetchtest.New(routes)).Small != want {
			t.Errorf("home and %d pages: want %v", pages, want)
		}
	}
}

func TestAPreviewIsJudgedByItsOwnPages(t *testing.T) {
	routes := fetchtest.Routes{
		"/": linking("home", "https://live.example/b"), "/sitemap.xml": fetchtest.Text("https://live.example/a"), "/a": article("a"), "/b": article("b"),
	}
	if s := walked(t, fetchtest.New(routes)); len(s.Pages) != 3 || s.Sitemap.PreviewOf != "https://live.example" {
		t.Errorf("%v, %+v", paths(s.Pages), s.Sitemap)
	}
	delete(routes, "/a")
	if s := walked(t, fetchtest.New(routes)); len(s.Pages) != 1 || !s.Sitemap.Elsewhere {
		t.Errorf("%v, %+v", paths(s.Pages), s.Sitemap)
	}
}

func TestALimitLeavesLinksUnopened(t *testing.T) {
	server := fetchtest.New(fetchtest.Routes{"/": linking("home", numbered(200)...)})
	links := walked(t, server, everything, checktest.WithLimits(check.Limits{Requests: 60})).Links
	if !check.Exhausted(links.Doubt()) || links.Opened() > asked(server, "/item/") || links.Opened() == 0 {
		t.Errorf("%d opened, %d asked for, and the doubt %v", links.Opened(), asked(server, "/item/"), links.Doubt())
	}
}

// A random folder, held to a plain search of its graph.
func TestEveryPageOfAFolderPassesOnce(t *testing.T) {
	for seed := range uint64(30) {
		random, files, graph := rand.New(rand.NewPCG(seed, 0)), fstest.MapFS{}, map[int][]int{}
		for i := range 40 {
			var hrefs []string
			for range random.IntN(5) {
				to := random.IntN(45)
				graph[i], hrefs = append(graph[i], to), append(hrefs, fmt.Sprintf([]string{"/p%d", "../p%d/", "/p%d/index.html", "/p%d/?a=1"}[random.IntN(4)], to))
			}
			files[fmt.Sprintf("p%d/index.html", i)] = &fstest.MapFile{Data: []byte(linking(fmt.Sprint(i), hrefs...).Body)}
		}
		files["index.html"] = &fstest.MapFile{Data: []byte(linking("home", "p0").Body)}
		want := map[string]int{"home": 1}
		for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
			if title := fmt.Sprint(queue[0]); queue[0] < 40 && want[title] == 0 {
				want[title], queue = 1, append(queue, graph[queue[0]]...)
			}
		}
		got := map[string]int{}
		count := func(ctx context.Context, doc *check.Document, _ *check.Outcome) error {
			p, err := page.Read(ctx, doc)
			got[p.Title]++
			return err
		}
		titles := check.New(check.Meta{ID: "titles", Version: "1.0.0"}, func() []check.Step {
			return []check.Step{{ID: "titles", Weight: 1, Run: site.Walk, Page: count}}
		})
		if ran := checktest.Run(t, titles, fetch.FS(files)); ran.Status != evidence.StatusPass || !cmp.Equal(want, got) {
			t.Fatalf("seed %d: %s\n%s", seed, ran.Status, cmp.Diff(want, got))
		}
	}
}
