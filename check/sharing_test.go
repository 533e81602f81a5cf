package check_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/driver"
)

func TestASharedRequestCountsOnce(t *testing.T) {
	asks := steps{func(ctx context.Context, target *check.Target, _ *check.Outcome) (err error) {
		for i := 0; i < 50 && err == nil; i++ {
			_, err = target.Fetch(ctx, fetch.Request{URL: fmt.Sprint("/", i)})
		}
		return err
	}}
	result := run(t, fetchtest.New(nil), check.Limits{}, slices.Repeat([]check.Check{asks}, 18)...)
	for i, steps := range result.Steps {
		if got := statuses(steps); got != "pass" || len(result.Requests) != 50 {
			t.Fatalf("check %d: %s, after %d requests", i, got, len(result.Requests))
		}
	}
}

func TestOneChecksDeadlineDoesNotSpoilAParse(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{"/a": fetchtest.JSON("[" + strings.Repeat("1,", 100_000) + "1]")})
	parses := func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		doc, err := target.Get(ctx, check.Resource{URL: "/a"})
		if err != nil {
			return err
		}
		ended, end := context.WithCancelCause(ctx)
		end(errors.New("this step is in a hurry"))
		if _, err := doc.JSON(ended); err == nil {
			t.Error("an ended context did not stop the parse")
		}
		_, err = doc.JSON(ctx)
		return err
	}
	if got := statuses(run(t, site, check.Limits{}, steps{parses}).Steps[0]); got != "pass" {
		t.Errorf("the second parse: %s", got)
	}
}

func TestEachBodyOfAURLIsQuoted(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{"/a": fetchtest.Text("plain words").When("Accept", "markdown", fetchtest.Text("# marked words"))})
	points := func(accept string, offset int) stepFunc {
		return func(ctx context.Context, target *check.Target, out *check.Outcome) error {
			doc, err := target.Get(ctx, check.Resource{URL: "/a", Accept: accept})
			if err == nil {
				out.Report(ruleOdd, doc.At(offset), "here")
			}
			return err
		}
	}
	result := run(t, site, check.Limits{}, steps{points("", 0)}, steps{points("text/markdown", 0)}, steps{points("", 1), points("text/markdown", 2)})
	var got []string
	for _, step := range slices.Concat(result.Steps...) {
		got = append(got, step.Findings[0].Location.Excerpt)
	}
	if want := []string{"plain words", "# marked words", "plain words", "# marked words"}; !slices.Equal(got, want) {
		t.Errorf("excerpts %q", got)
	}
}

func TestTheStartOfABodyAndTheWholeShareARequest(t *testing.T) {
	for _, c := range []struct {
		size, requests int
		whole          string
	}{{10, 1, "pass"}, {1000, 1, "error:limit"}} {
		site := fetchtest.New(fetchtest.Routes{"/a": fetchtest.Text(strings.Repeat("x", c.size))})
		start := func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			doc, err := target.Get(ctx, check.Resource{URL: "/a", Partial: true})
			if err == nil && (len(doc.Body) != min(c.size, 100) || doc.Partial != (c.size > 100)) {
				t.Errorf("%d bytes of %d, partial %v", len(doc.Body), c.size, doc.Partial)
			}
			return err
		}
		got := statuses(run(t, site, check.Limits{DocumentBytes: 100}, steps{start, gets(check.Resource{URL: "/a"})}).Steps[0])
		if got != "pass "+c.whole || len(site.Requests()) != c.requests {
			t.Errorf("%d bytes: %s after %d requests", c.size, got, len(site.Requests()))
		}
	}
}

func TestOnlyAProbeWritesOrBorrowsAName(t *testing.T) {
	post := fetch.Request{URL: "/mcp", Method: "POST", Body: []byte("{}")}
	for name, c := range map[string]struct {
		req             fetch.Request
		probe           bool
		status, reaches string
	}{
		"a POST":                      {post, false, "error:bad_request", ""},
		"a POST that claims to probe": {fetch.Request{URL: "/mcp", Method: "POST", Probe: true}, false, "error:bad_request", ""},
		"another name":                {fetch.Request{URL: "/", UserAgent: "GPTBot"}, false, "error:bad_request", ""},
		"a probe":                     {post, true, "pass", "/mcp /mcp/"},
		"a probe that is sent away":   {fetch.Request{URL: "/away", Method: "POST"}, true, "pass", "/away"},
		"a PUT":                       {fetch.Request{URL: "/", Method: "PUT"}, true, "error:bad_request", ""},
		"a credential":                {fetch.Request{URL: "/", Header: http.Header{"authorization": {"x"}}}, true, "error:bad_request", ""},
	} {
		site := fetchtest.New(fetchtest.Routes{
			"POST /mcp": {Status: 307, Header: http.Header{"Location": {"/mcp/"}}},
			"/away":     {Status: 307, Header: http.Header{"Location": {"https://example.org/"}}},
		})
		sends := steps{func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			_, err := target.Fetch(ctx, c.req)
			return err
		}}
		result, err := check.Run(t.Context(), driver.Job{Target: origin, Fetcher: site, Probe: c.probe}, check.Limits{}, sends)
		var reached []string
		for _, req := range site.Requests() {
			reached = append(reached, strings.TrimPrefix(req.URL, origin))
		}
		if err != nil || statuses(result.Steps[0]) != c.status || strings.Join(reached, " ") != c.reaches {
			t.Errorf("%s: %v, %v, reached %q", name, err, result.Steps, reached)
		}
	}
}

// searching asks for n paths through Share, and counts the searches that run.
func searching(n int, searches *atomic.Int32, first func(*check.Target)) stepFunc {
	return func(ctx context.Context, target *check.Target, out *check.Outcome) error {
		type found struct {
			last *check.Document
			err  error
		}
		f := check.Share(ctx, target, "paths", func(target *check.Target) (f found) {
			searches.Add(1)
			first(target)
			for i := 0; i < n && f.err == nil; i++ {
				f.last, f.err = target.Get(ctx, check.Resource{URL: fmt.Sprint("/", i)})
			}
			return f
		})
		if f.err == nil {
			out.Report(ruleOdd, f.last.At(0), "here")
		}
		return f.err
	}
}

var anyPath = fetch.Func(func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
	return &fetch.Response{Status: http.StatusOK, Body: []byte("at " + req.URL)}, nil
})

func TestASharedSearchRunsOnceAndIsQuotedByAll(t *testing.T) {
	var searches atomic.Int32
	result := run(t, anyPath, check.Limits{}, slices.Repeat([]check.Check{steps{searching(3, &searches, func(*check.Target) {})}}, 5)...)
	for i, steps := range result.Steps {
		if got := steps[0].Findings[0].Location.Excerpt; got != "at "+origin+"/2" {
			t.Errorf("check %d quotes %q", i, got)
		}
	}
	if searches.Load() != 1 {
		t.Errorf("%d searches", searches.Load())
	}
}

func TestAPanicInASharedSearchStrandsNobody(t *testing.T) {
	panics := steps{searching(1, new(atomic.Int32), func(*check.Target) { panic("oops") })}
	if got := statuses(slices.Concat(run(t, anyPath, check.Limits{}, panics, panics).Steps...)); got != "error:internal error:internal" {
		t.Error(got)
	}
}

func TestABodyThatIsAskedForAgainIsListedSo(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{"/a": fetchtest.Text(strings.Repeat("x", 1000))})
	both := steps{gets(check.Resource{URL: "/a", Partial: true}), gets(check.Resource{URL: "/a", Large: true})}
	if result := run(t, site, check.Limits{DocumentBytes: 100}, both); len(site.Requests()) != 2 || result.Requests[0].Retries != 1 {
		t.Errorf("%d requests, listed as %+v", len(site.Requests()), result.Requests)
	}
}
