package check_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/driver"
)

const origin = "https://example.com"

var ruleOdd = check.Rule{ID: "odd", Severity: evidence.SeverityWarn, Fix: "Make it even."}

type stepFunc = func(context.Context, *check.Target, *check.Outcome) error

// steps is a check made of functions.
type steps []stepFunc

func (steps) Meta() check.Meta {
	return check.Meta{ID: "test", Version: "1.0.0", Rules: []check.Rule{ruleOdd}}
}

func (s steps) Steps() []check.Step {
	list := make([]check.Step, len(s))
	for i, run := range s {
		list[i] = check.Step{ID: fmt.Sprint("s", i), Weight: 1, Run: run}
	}
	return list
}

func passes(context.Context, *check.Target, *check.Outcome) error { return nil }

func gets(r check.Resource) stepFunc {
	return func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		_, err := target.Get(ctx, r)
		return err
	}
}

func run(t *testing.T, f fetch.Fetcher, limits check.Limits, checks ...check.Check) driver.Result {
	t.Helper()
	result, err := check.Run(t.Context(), driver.Job{Target: origin, Fetcher: f}, limits, checks...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func statuses(steps []evidence.Step) string {
	var words []string
	for _, step := range steps {
		words = append(words, strings.TrimSuffix(string(step.Status)+":"+string(step.Cause), ":"))
	}
	return strings.Join(words, " ")
}

func TestStatuses(t *testing.T) {
	does := func(f func(*check.Outcome)) stepFunc {
		return func(_ context.Context, _ *check.Target, out *check.Outcome) error { f(out); return nil }
	}
	result := run(t, fetchtest.New(fetchtest.Routes{"*": {Status: 503}}), check.Limits{},
		steps{does(func(o *check.Outcome) { o.Report(ruleOdd, nil, "odd"); o.Stop() }), passes},
		steps{does((*check.Outcome).NotApplicable), passes},
		steps{does(func(o *check.Outcome) { o.NotApplicable(); o.Stop() }), passes},
		steps{does(func(o *check.Outcome) { o.NotApplicable(); o.Report(ruleOdd, nil, "odd") })},
		steps{passes, does(func(*check.Outcome) { panic("boom") }), passes},
		steps{gets(check.Resource{URL: "/x"}), passes},
	)
	want := []string{"warn skipped", "not_applicable pass", "not_applicable not_applicable", "warn", "pass error:internal skipped", "error:status skipped"}
	for i, steps := range result.Steps {
		if got := statuses(steps); got != want[i] {
			t.Errorf("check %d: %s, want %s", i, got, want[i])
		}
	}
}

func TestAbsentOrUnreadable(t *testing.T) {
	for name, c := range map[string]struct {
		reply fetchtest.Reply
		want  string
	}{
		"text":              {fetchtest.Text("# Title"), "found"},
		"XML":               {fetchtest.HTML(`<?xml version="1.0"?><urlset/>`), "found"},
		"Markdown":          {fetchtest.Text("<div align=center>\n\n# Title"), "found"},
		"404":               {fetchtest.Reply{Status: 404}, "not_found"},
		"page":              {fetchtest.JSON("\ufeff <!-- x --><HTML lang=en>"), "web_page"},
		"fragment":          {fetchtest.HTML(`<div id="app"></div>`), "web_page"},
		"other fragment":    {fetchtest.HTML("<app-root></app-root>"), "web_page"},
		"401":               {fetchtest.Reply{Status: 401}, "status"},
		"challenge header":  {fetchtest.Reply{Status: 403, Header: http.Header{"cf-mitigated": {"challenge"}}}, "challenge"},
		"challenge as 200":  {fetchtest.HTML("<html><title>Just a moment...</title>"), "challenge"},
		"page with a guard": {fetchtest.HTML(`<html><script src="//js.captcha-delivery.com/t.js">`), "web_page"},
	} {
		var got string
		run(t, fetchtest.New(fetchtest.Routes{"/x": c.reply}), check.Limits{}, steps{func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			_, err := target.Get(ctx, check.Resource{URL: "/x"})
			if got = string(check.LookupOf(err)); got == "unreadable" && !errors.Is(err, check.ErrAbsent) {
				got = string(fetch.CauseOf(err))
			}
			return nil
		}})
		if got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestFetchedOnceAndParsedOnce(t *testing.T) {
	var parses atomic.Int32
	reads := func(url string) steps {
		return steps{func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			target.Prefetch(ctx, check.Resource{URL: url})
			doc, err := target.Get(ctx, check.Resource{URL: url})
			if err == nil {
				_, err = check.Parse(doc, "length", func() (int, error) { parses.Add(1); return len(doc.Text()), nil })
			}
			return err
		}}
	}
	site := fetchtest.New(fetchtest.Routes{"/old": fetchtest.Redirect("/new"), "/new": fetchtest.Text("x")})
	result := run(t, site, check.Limits{}, reads("/old"), reads("new#top"), reads("HTTPS://example.com:443/new"), reads("/old"))
	if len(site.Requests()) != 2 || len(result.Requests) != 2 || parses.Load() != 1 {
		t.Errorf("requests %v, recorded %v, %d parses", site.Requests(), result.Requests, parses.Load())
	}
}

func TestLimitsNameThemselves(t *testing.T) {
	hangs := fetch.Func(func(ctx context.Context, _ fetch.Request) (*fetch.Response, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	site := fetchtest.New(fetchtest.Routes{"/moved": fetchtest.Redirect("/again"), "/again": fetchtest.Redirect("/a"), "*": fetchtest.JSON("[[1,2]]")})
	parses := func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		doc, err := target.Get(ctx, check.Resource{URL: "/a"})
		if err == nil {
			_, err = doc.Tree(ctx)
		}
		return err
	}
	two := steps{gets(check.Resource{URL: "/a"}), gets(check.Resource{URL: "/b"})}
	for name, c := range map[string]struct {
		limits  check.Limits
		fetcher fetch.Fetcher
		steps   steps
	}{
		"DocumentBytes":      {check.Limits{DocumentBytes: 6}, site, two},
		"LargeDocumentBytes": {check.Limits{LargeDocumentBytes: 6}, site, steps{gets(check.Resource{URL: "/a", Large: true})}},
		"ScanBytes":          {check.Limits{ScanBytes: 13}, site, two},
		"Requests":           {check.Limits{Requests: 1}, site, two},
		"Requests by hops":   {check.Limits{Requests: 2}, site, steps{gets(check.Resource{URL: "/moved"})}},
		"Redirects":          {check.Limits{Redirects: 1}, site, steps{gets(check.Resource{URL: "/moved"})}},
		"RequestTimeout":     {check.Limits{}, hangs, two},
		"ScanTimeout":        {check.Limits{ScanTimeout: time.Second}, hangs, two},
		"Depth":              {check.Limits{Depth: 1}, site, steps{parses}},
		"Values":             {check.Limits{Values: 3}, site, steps{parses}},
	} {
		synctest.Test(t, func(t *testing.T) {
			said := fmt.Sprint(run(t, c.fetcher, c.limits, c.steps).Steps)
			if !strings.Contains(said, "unreadable") || !strings.Contains(said, "("+strings.Fields(name)[0]+")") {
				t.Errorf("%s: %s", name, said)
			}
		})
	}
}

func TestAStepCutShortDoesNotPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gaveUp := func(ctx context.Context, _ *check.Target, _ *check.Outcome) error { <-ctx.Done(); return nil }
		if got := statuses(run(t, fetchtest.New(nil), check.Limits{}, steps{gaveUp, passes}).Steps[0]); got != "error:timeout skipped" {
			t.Errorf("statuses %s", got)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := check.Run(ctx, driver.Job{Target: origin, Fetcher: fetchtest.New(nil)}, check.Limits{}, steps{gaveUp}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with the caller's deadline: %v", err)
		}
	})
}

func TestACheckThatRunsAwayLeavesHalfOfTheRequests(t *testing.T) {
	asks := func(prefix string, n int) steps {
		return steps{func(ctx context.Context, target *check.Target, _ *check.Outcome) (err error) {
			for i := 0; i < n && err == nil; i++ {
				_, err = target.Get(ctx, check.Resource{URL: fmt.Sprint(prefix, i)})
			}
			return err
		}}
	}
	var first driver.Result
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			slow := fetch.Func(func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
				time.Sleep(time.Duration(rand.New(rand.NewPCG(seed, uint64(req.URL[len(origin)+1]))).IntN(100)) * time.Millisecond)
				return &fetch.Response{Status: 200}, nil
			})
			got := run(t, slow, check.Limits{Requests: 100}, asks("/a", 40), asks("/b", 500), asks("/c", 3))
			if seed == 0 {
				first = got
			}
			if diff := cmp.Diff(first, got); diff != "" || len(got.Requests) != 40+50+3 || statuses(got.Steps[0])+statuses(got.Steps[2]) != "passpass" {
				t.Fatalf("seed %d: %d requests\n%s", seed, len(got.Requests), diff)
			}
		})
	}
}

func TestFindingsAreCappedAndNotRepeated(t *testing.T) {
	step := run(t, fetchtest.New(nil), check.Limits{Findings: 3}, steps{func(_ context.Context, _ *check.Target, out *check.Outcome) error {
		for _, line := range []int{9, 9, 2, 5, 1, 7} {
			out.Report(ruleOdd, evidence.Location{Resource: "r", Line: line}, "%s", strings.Repeat("long ", 5000))
		}
		return nil
	}}).Steps[0][0]
	if len(step.Findings) != 3 || step.Findings[0].Location.Line != 2 || step.Omitted["odd"] != 2 || len(step.Findings[0].Message) > 500 {
		t.Errorf("step %+v", step)
	}
}

type noted struct {
	Note string `json:"note"`
}

func (noted) Kind() string { return "test/noted" }

func TestNothingSecretOrUnprintableLeavesAScan(t *testing.T) {
	const shaped, told = "ghp_h3Vq8ZtK2mWx7RbN4cLp9DfY6sJg1TeA", "correct horse battery staple"
	line := strings.Repeat("é", 300) + " " + shaped + " \x1b[2J HERE " + told + " " + strings.Repeat("x", 300)
	site := fetchtest.New(fetchtest.Routes{"/a": fetchtest.Redirect("/b?access_token=" + shaped[4:]), "/b": fetchtest.Text("first\n" + line)})
	quotes := func(ctx context.Context, target *check.Target, out *check.Outcome) error {
		doc, err := target.Get(ctx, check.Resource{URL: "/a"})
		if err != nil {
			return err
		}
		out.Report(ruleOdd.WithFix("Drop %s", told[:20]), doc.At(strings.Index(string(doc.Text()), "HERE")), "saw %s \u202e\x07", shaped)
		out.Record(noted{told + shaped})
		return errors.New("gave up on " + told)
	}
	tells := func(_ context.Context, target *check.Target, _ *check.Outcome) error { target.Redact(told); return nil }
	result := run(t, site, check.Limits{}, steps{quotes}, steps{tells})

	stored, _ := json.Marshal(result)
	for _, leak := range []string{shaped[8:22], "horse", `"\u001b`, "\u202e", ` \u0007`} {
		if strings.Contains(string(stored), leak) {
			t.Errorf("%q is in %s", leak, stored)
		}
	}
	at := result.Steps[0][0].Findings[1].Location
	if excerpt := []rune(at.Excerpt); at.Line != 2 || at.Column != 344 || len(excerpt) > 161 || !strings.HasPrefix(string(excerpt[at.ExcerptColumn-1:]), "HERE [redacted] x") {
		t.Errorf("location %+v", at)
	}
}

func TestASiteCannotNameALocalFile(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{"*": fetchtest.Text("x")})
	run(t, site, check.Limits{}, steps{func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		doc, err := target.Get(ctx, check.Resource{URL: "../../etc/hosts"})
		if err != nil || doc.URL != origin+"/etc/hosts" {
			t.Errorf("Get = %v, %v", doc, err)
			return nil
		}
		for _, ref := range []string{"file:///etc/hosts", `C:\boot.ini`, "data:,x", "http:x"} {
			_, fetchErr := target.Get(ctx, check.Resource{URL: ref})
			if url, err := doc.Resolve(ref); err == nil || fetch.CauseOf(fetchErr) != fetch.CauseBadRequest {
				t.Errorf("%s resolves to %q, and Get says %v", ref, url, fetchErr)
			}
		}
		return nil
	}})
}

func TestAFaultyFetcherIsAnError(t *testing.T) {
	for _, f := range []fetch.Func{
		func(context.Context, fetch.Request) (*fetch.Response, error) { return nil, nil },
		func(context.Context, fetch.Request) (*fetch.Response, error) { panic("boom") },
	} {
		if got := statuses(run(t, f, check.Limits{}, steps{gets(check.Resource{URL: "/"})}).Steps[0]); got != "error:internal" {
			t.Errorf("statuses %s", got)
		}
	}
}
