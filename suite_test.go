package agentready_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	robotstxt "github.com/agentready/agentready/checks/robots-txt/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

func TestOptionalUnlessDemanded(t *testing.T) {
	for want, options := range map[evidence.Status][]agentready.Option{
		evidence.StatusNotApplicable: {nil},
		evidence.StatusWarn:          {agentready.WithRequired("agents-json"), agentready.WithOnly("agents-json")},
	} {
		for i, option := range options {
			if got := mustScan(t, "example.com", option, agentready.WithFetcher(fetchtest.New(nil))).Check("agents-json").Status; got != want {
				t.Errorf("option %d: %s, want %s", i, got, want)
			}
		}
	}
}

func TestTheBase(t *testing.T) {
	site := agentready.WithFetcher(fetchtest.New(fetchtest.Routes{
		"/moved": fetchtest.Redirect("/docs/"), "/docs/": fetchtest.HTML("<html>"), "/away/": fetchtest.Redirect("https://docs.example.com/docs/"),
		"/bare/": fetchtest.Redirect("/bare"), "/bare": fetchtest.HTML("<html>"),
	}))
	for target, want := range map[string][2]string{
		"example.com":                        {},
		"example.com/?q=/a/":                 {},
		"example.com/docs/?q=1#top":          {"/docs/", ""},
		"https://example.com/moved":          {"/docs/", "/moved"},
		"https://example.com/docs/page.html": {"/docs/", "/docs/page.html"},
		"https://example.com/page":           {"", "/page"},
		"https://example.com/bare/":          {"/bare/", ""},
		"https://example.com/away/":          {"/away/", ""},
		"https://example.com/a/../ü/":        {"/%C3%BC/", ""},
	} {
		if rep := mustScan(t, target, site); rep.Target != "https://example.com" || [2]string{rep.Base, rep.Path} != want {
			t.Errorf("%s: target %s, base %q, path %q", target, rep.Target, rep.Base, rep.Path)
		}
	}
}

func TestHooksSeeEverythingOnce(t *testing.T) {
	type key struct{}
	var started, ended, requests, answers atomic.Int64
	count := func(ctx context.Context, n *atomic.Int64) {
		if ctx.Value(key{}) == demoOrigin {
			n.Add(1)
		}
	}
	var seen *report.Report
	rep := mustScan(t, demoOrigin, agentready.WithFetcher(demo()), agentready.WithHooks(agentready.Hooks{
		ScanStarted:    func(ctx context.Context, site string) context.Context { return context.WithValue(ctx, key{}, site) },
		CheckStarted:   func(ctx context.Context, _ check.Meta) { count(ctx, &started) },
		CheckEnded:     func(ctx context.Context, _ check.Meta, _ time.Duration) { count(ctx, &ended) },
		RequestStarted: func(ctx context.Context, _ fetch.Request) { count(ctx, &requests) },
	}), agentready.WithHooks(agentready.Hooks{
		RequestEnded: func(ctx context.Context, _ check.Exchange) { count(ctx, &answers) },
		ScanEnded:    func(_ context.Context, rep *report.Report, _ error) { seen = rep },
	}))
	got := fmt.Sprint(started.Load(), ended.Load(), requests.Load(), answers.Load())
	if want := fmt.Sprint(len(rep.Checks), len(rep.Checks), len(rep.Requests), len(rep.Requests)); got != want || seen != rep {
		t.Errorf("counts %s, want %s", got, want)
	}
}

func TestASiteThatDeniesByDefaultKeepsItsVerdict(t *testing.T) {
	for _, status := range []int{400, 401, 403, 405} {
		site := fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
			resp, err := demo().Fetch(ctx, req)
			if err == nil && resp.Status == http.StatusNotFound {
				resp.Status = status
			}
			return resp, err
		})
		if rep := mustScan(t, demoOrigin, agentready.WithFetcher(site)); rep.Incomplete {
			t.Errorf("%d: incomplete, for %s", status, causes(rep))
		}
	}
}

func TestOneBusyPageLeavesAReportComplete(t *testing.T) {
	site := fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if req.URL == demoOrigin+"/timetable" {
			return &fetch.Response{Status: http.StatusServiceUnavailable}, nil
		}
		return demo().Fetch(ctx, req)
	})
	if rep := mustScan(t, demoOrigin, agentready.WithFetcher(site)); rep.Incomplete {
		t.Errorf("incomplete, for %s", causes(rep))
	}
}

func TestTheFolderOfASinglePageAppIsCapped(t *testing.T) {
	rep := mustScan(t, "example.com", agentready.WithFetcher(fetch.FS(fstest.MapFS{
		"index.html": {Data: []byte(`<!doctype html><script src="/app.js"></script><div id="root"></div>`)},
		"llms.txt":   {Data: []byte("# App\n\n> An app.\n\n## Pages\n\n- [About](/about)\n")},
	})))
	if rep.CappedBy != "page-content" || rep.Check("llms-txt").Status != evidence.StatusPass {
		t.Errorf("capped by %q, and llms-txt is %s", rep.CappedBy, rep.Check("llms-txt").Status)
	}
}

func TestAFolderIsSearchedForTheChosenChecksFiles(t *testing.T) {
	if !newScanner(t).HasCheckFor("llms.txt") || newScanner(t, agentready.WithOnly("sitemap")).HasCheckFor("llms.txt") {
		t.Error("llms.txt is passed over, or is taken for a sitemap")
	}
}

func TestFewerChecksRunAsAModifiedSuite(t *testing.T) {
	robots, few := robotstxt.New(robotstxt.Options{}), new(check.Registry)
	must(t, few.Register(robots))
	alone, err := agentready.NewOf([]check.Check{robots})
	must(t, err)
	for _, s := range []*agentready.Scanner{alone, newScanner(t, agentready.WithRegistry(few))} {
		if suite := s.Suite(); suite.Name != "default" || !suite.Modified || len(suite.Entries) != 1 || suite.Entries[0].Weight != 3 {
			t.Errorf("the suite is %+v", suite)
		}
	}
}

func TestASuiteOfOnesOwn(t *testing.T) {
	motto := check.New(check.Meta{ID: "motto", Version: "1.0.0", Category: "Content"}, func() []check.Step {
		return []check.Step{{ID: "read", Weight: 1, Run: func(_ context.Context, _ *check.Target, out *check.Outcome) error {
			out.Absent()
			out.Report(check.Rule{ID: "absent", Severity: evidence.SeverityWarn}, nil, "there is no motto")
			return nil
		}}}
	})
	own := score.Suite{Name: "house", Version: "1.0.0", Entries: []score.Entry{{ID: "motto"}}}
	rep := mustScan(t, mill+"/docs/", agentready.WithFetcher(millSite(nil)), agentready.WithSuite(own), agentready.WithCheck(motto))
	if rep.Base != "/docs/" || rep.Suite.Modified || rep.Categories[0].Question == "" || rep.Score.Points != 10 {
		t.Errorf("base %q, suite %+v, categories %+v, score %s", rep.Base, rep.Suite, rep.Categories, rep.Score)
	}
}
