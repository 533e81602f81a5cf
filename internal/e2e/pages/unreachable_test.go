package report_test

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

// These scan real servers on loopback with the real fetcher, and read the page.
func TestPagesOfSitesOutOfReachInABrowser(t *testing.T) {
	r := newReader(t)
	listen := func(start func(*httptest.Server), handler http.HandlerFunc) string {
		server := httptest.NewUnstartedServer(handler)
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		start(server)
		t.Cleanup(server.Close)
		return server.URL
	}
	answering := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
	}
	plain, secure := (*httptest.Server).Start, (*httptest.Server).StartTLS
	var all []*report.Report
	for _, c := range []struct {
		name, target string
		cause        fetch.Cause
		says         string
	}{
		{"dns", "https://gone.example", fetch.CauseDNS, "gone.example"},
		{"tls", listen(secure, answering(http.StatusOK)), fetch.CauseTLS, "certificate"},
		{"timeout", listen(plain, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }), fetch.CauseTimeout, "limit"},
		{"forbidden", listen(plain, answering(http.StatusForbidden)), fetch.CauseStatus, "403"},
		{"broken", listen(plain, answering(http.StatusInternalServerError)), fetch.CauseStatus, "500"},
	} {
		fetcher, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{"127.0.0.1"}, Resolver: noSuchHost{}})
		if err != nil {
			t.Fatal(err)
		}
		var limits check.Limits
		if c.cause == fetch.CauseTimeout {
			limits = check.Limits{RequestTimeout: 50 * time.Millisecond, ScanTimeout: 2 * time.Second}
		}
		scan, err := agentready.Scan(t.Context(), c.target, agentready.WithFetcher(fetcher), agentready.WithLimits(limits))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, scan)
		r.open(scan)
		r.sees(".ring, .verdict .pill", "n/a", "could not look")
		r.sees(`.priorities, .pill[data-status="fail"], .pill[data-status="warn"]`)
		r.sees(`.access [data-status="pass"]`)
		contains(t, r.Texts("header")[0], "no score")
		contains(t, strings.Join(r.Texts(".obstacle"), " "), "Could not look", c.says, "Fix")
		if cause := scan.Check("page-content").Steps[0].Cause; cause != c.cause {
			t.Errorf("%s: the cause is %q", c.name, cause)
		}
		r.fits(c.name)
	}
	r.open(all...)
	r.Choose("#status", "error")
	r.sees("#shown", "5 of 5")
	contains(t, r.Texts(".summary")[0], "5 incomplete", "error from the server (2)", "unknown host (1)", "timeout (1)", "bad certificate or handshake (1)")
	contains(t, strings.Join(r.Texts(".cause"), "\n"), "gone.example", "certificate", "limit", "403", "500")
	lacks(t, r.Texts(".summary")[0], "Mean")
	r.CheckQuiet(r.origin)
}

type noSuchHost struct{}

func (noSuchHost) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
}
