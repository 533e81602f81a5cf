// Package agentreadytest fails a Go test when a service stops being usable by agents.
//
//	func TestAgentsCanUseIt(t *testing.T) {
//		agentreadytest.Handler(t, newRouter(), agentready.WithRequired("openapi"))
//	}
package agentreadytest

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/report"
)

// Handler scans h in memory as https://example.com, and returns the report. It fails
// the test, with the text of the report, on a warning, a failure or anything that
// could not be examined. No other site is reached.
//
// An optional subject that is gone is no fault, unless [agentready.WithRequired] names it.
func Handler(t testing.TB, h http.Handler, opts ...agentready.Option) *report.Report {
	t.Helper()
	return HandlerAt(t, "https://example.com", h, opts...)
}

// HandlerAt is like [Handler] for a service that names its public address, as an
// agents.json must.
func HandlerAt(t testing.TB, site string, h http.Handler, opts ...agentready.Option) *report.Report {
	t.Helper()
	origin, err := agentready.Origin(site)
	if err != nil {
		t.Fatal(err)
	}
	served := fetch.Handler(h)
	alone := fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if !weburl.SameOrigin(req.URL, origin) {
			return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseOffline, Err: errors.New("it is not the handler's")}
		}
		return served.Fetch(ctx, req)
	})
	r, err := agentready.Scan(t.Context(), site, append([]agentready.Option{agentready.WithFetcher(alone)}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	if r.Status != evidence.StatusPass || r.Incomplete {
		var text strings.Builder
		w, _ := report.NewWriter(&text, report.Text, report.WriterOptions{}) // the format is known
		if err := cmp.Or(w.Write(r), w.Close()); err != nil {
			t.Fatal(err)
		}
		t.Errorf("agents cannot fully use the service:\n%s", &text)
	}
	return r
}
