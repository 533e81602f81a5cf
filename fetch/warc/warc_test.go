package warc_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/warc"
)

const site = "https://ferries.example"

// A hop is a request with its answer.
type hop struct {
	req  fetch.Request
	resp *fetch.Response
	err  error
}

func answered(req fetch.Request, resp fetch.Response) hop {
	req.URL, req.NoRedirect = site+req.URL, true
	if resp.URL == "" {
		resp.URL = req.URL
	}
	return hop{req: req, resp: &resp}
}

func failed(path string, cause fetch.Cause, status int, err error) hop {
	return hop{req: fetch.Request{URL: site + path}, err: &fetch.Error{URL: site + path, Cause: cause, Status: status, Err: err}}
}

func text(body string) fetch.Response { return fetch.Response{Status: 200, Body: []byte(body)} }

func cut(body string) fetch.Response {
	return fetch.Response{Status: 200, Body: []byte(body), Partial: true}
}

// everyKind is what testdata/format1.warc.gz holds.
func everyKind() []hop {
	post := func(body, session string) fetch.Request {
		return fetch.Request{URL: "/mcp", Method: http.MethodPost, Probe: true, Body: []byte(body), Header: http.Header{"Mcp-Session-Id": {session}}}
	}
	return []hop{
		answered(fetch.Request{URL: "/"}, fetch.Response{Status: 200, Body: []byte("\xff\x00\r\n\r\nWARC/1.1\r\n"), Header: http.Header{
			"Content-Encoding": {"gzip"}, "Content-Length": {"99"}, "Link": {"</a>", "</b>"}, "X-Empty": {""}, "X-Latin": {"caf\xe9: \t"},
			"X-Agentready-Original-Link": {"the site's own"},
		}}),
		answered(fetch.Request{URL: "/", Accept: "text/markdown"}, text("# Ferries")),
		answered(fetch.Request{URL: "/", Repeat: 1}, text("again")),
		answered(fetch.Request{URL: "/", Probe: true, UserAgent: "GPTBot"}, fetch.Response{Status: 403}),
		answered(fetch.Request{URL: "/", Method: http.MethodHead}, fetch.Response{Status: 204}),
		answered(fetch.Request{URL: "/?page=2"}, fetch.Response{Status: 301, Header: http.Header{"Location": {"/"}}}),
		answered(fetch.Request{URL: "/big", Partial: true, MaxBytes: 4}, cut("1234")),
		answered(fetch.Request{URL: "/built"}, fetch.Response{Status: 404, Static: true, URL: site + "/404.html"}),
		answered(post(`{"id":1}`, "a"), text("one")),
		answered(post(`{"id":2}`, "a"), text("two")),
		answered(post(`{"id":2}`, "b"), text("three")),
		failed("/bare", fetch.CauseDropped, 0, nil),
		failed("/paused", fetch.CauseStatus, 429, errors.New("not asked")),
		failed("/slow", fetch.CauseTimeout, 0, fmt.Errorf("timed out: %w", &fetch.LimitError{Limit: "RequestTimeout", Max: "15s"})),
		failed("/loop", fetch.CauseRedirect, 0, fmt.Errorf("%w at /loop", fetch.ErrRedirectLoop)),
		failed("/gone", fetch.CauseDNS, 0, &net.DNSError{Name: "ferries.example", IsNotFound: true}),
		failed("/unsure", fetch.CauseDNS, 0, &net.DNSError{Name: "ferries.example"}),
	}
}

var settings = warc.Scan{Site: site, Started: time.Date(2026, 12, 1, 8, 0, 0, 0, time.UTC), Probe: true, Sample: 3}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func record(t testing.TB, scan warc.Scan, hops ...hop) []byte {
	t.Helper()
	var file bytes.Buffer
	r := must(warc.NewWriter(&file).Begin(scan))
	for _, h := range hops {
		if err := r.Add(h.req, h.resp, h.err); err != nil {
			t.Fatal(err)
		}
	}
	if err := r.End(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func open(t testing.TB, file []byte) (*warc.Reader, error) {
	return warc.NewReader(t.Context(), bytes.NewReader(file), int64(len(file)))
}

func replay(t testing.TB, file []byte) *warc.Replay {
	return must(must(open(t, file)).Replay(t.Context(), site))
}

// looks returns all that a check can learn from an error.
func looks(err error) string {
	failed, ok := errors.AsType[*fetch.Error](err)
	if !ok {
		return fmt.Sprint(err)
	}
	passed, _ := errors.AsType[*fetch.LimitError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	return fmt.Sprintln(err, failed.Cause, failed.Status, passed, errors.Is(err, fetch.ErrRedirectLoop), lookup != nil, lookup != nil && lookup.IsNotFound)
}

func sameHeader(a, b http.Header) bool { return maps.EqualFunc(a, b, slices.Equal) }

func wantHops(t *testing.T, p *warc.Replay, hops []hop) {
	t.Helper()
	for _, h := range hops {
		resp, err := p.Fetch(t.Context(), h.req)
		if diff := cmp.Diff(h.resp, resp, cmp.Comparer(bytes.Equal), cmp.Comparer(sameHeader)) + cmp.Diff(looks(h.err), looks(err)); diff != "" {
			t.Errorf("%s %s (-recorded +replayed):\n%s", h.req.Method, h.req.URL, diff)
		}
	}
}

// The stored file stands for those that users keep. Never write it again.
func TestEveryKindOfAnswerComesBack(t *testing.T) {
	for name, file := range map[string][]byte{"fresh": record(t, settings, everyKind()...), "stored": must(os.ReadFile("testdata/format1.warc.gz"))} {
		t.Run(name, func(t *testing.T) {
			p := replay(t, file)
			if wantHops(t, p, everyKind()); p.Scan != settings {
				t.Errorf("the scan is %+v", p.Scan)
			}
		})
	}
}

func TestHowMuchWasRead(t *testing.T) {
	enough := func(n int) func(http.Header, []byte) bool {
		return func(_ http.Header, start []byte) bool { return len(start) >= n }
	}
	tooLarge := failed("/huge", fetch.CauseLimit, 0, &fetch.LimitError{Limit: "MaxBytes", Max: "8 bytes"})
	tooLarge.req.MaxBytes = 8
	p := replay(t, record(t, settings, tooLarge,
		answered(fetch.Request{URL: "/whole"}, text("12345678")),
		answered(fetch.Request{URL: "/start", Partial: true, MaxBytes: 4}, cut("1234")),
		answered(fetch.Request{URL: "/visit", Partial: true, MaxBytes: 9, Enough: enough(2)}, cut("12")),
		answered(fetch.Request{URL: "/stream", Partial: true}, cut("data")),
		answered(fetch.Request{URL: "/twice", Partial: true, MaxBytes: 2}, cut("ab")),
		answered(fetch.Request{URL: "/twice"}, text("ABCD")),
	))
	for _, c := range []struct {
		req  fetch.Request
		want string
	}{
		{fetch.Request{URL: "/whole", MaxBytes: 8}, "12345678"},
		{fetch.Request{URL: "/whole", MaxBytes: 7}, "limit"},
		{fetch.Request{URL: "/whole", MaxBytes: 3, Partial: true}, "123…"},
		{fetch.Request{URL: "/whole", Accept: "text/html"}, "unrecorded"},
		{fetch.Request{URL: "/start", MaxBytes: 4}, "limit"},
		{fetch.Request{URL: "/start", MaxBytes: 5}, "unrecorded"},
		{fetch.Request{URL: "/start", MaxBytes: 5, Partial: true}, "unrecorded"},
		{fetch.Request{URL: "/visit", Partial: true, Enough: enough(1)}, "12…"},
		{fetch.Request{URL: "/visit", Partial: true, Enough: enough(3)}, "unrecorded"},
		{fetch.Request{URL: "/stream", Partial: true, MaxBytes: 99}, "data…"},
		{fetch.Request{URL: "/twice", Partial: true, MaxBytes: 2}, "ab…"},
		{fetch.Request{URL: "/twice", Partial: true, MaxBytes: 3}, "ABC…"},
		{fetch.Request{URL: "/twice"}, "ABCD"},
		{fetch.Request{URL: "/huge", MaxBytes: 7}, "limit"},
		{fetch.Request{URL: "/huge", MaxBytes: 9}, "unrecorded"},
		{fetch.Request{URL: "/huge", MaxBytes: 8, Partial: true}, "unrecorded"},
		{fetch.Request{URL: "/never"}, "unrecorded"},
	} {
		c.req.URL = site + c.req.URL
		resp, err := p.Fetch(t.Context(), c.req)
		got := string(fetch.CauseOf(err))
		if err == nil {
			if got = string(resp.Body); resp.Partial {
				got += "…"
			}
		}
		if got != c.want {
			t.Errorf("%+v gives %s, want %s", c.req, got, c.want)
		}
	}
}

func TestScansAtOnceAreKeptApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	var file bytes.Buffer
	w, recorders, hops := warc.NewWriter(&file), map[string]*warc.Recorder{}, map[string][]hop{}
	for range 200 {
		name := fmt.Sprintf("%s/%d/", site, random.IntN(8))
		if recorders[name] == nil {
			recorders[name] = must(w.Begin(warc.Scan{Site: name}))
		}
		body := make([]byte, random.IntN(9000))
		for i := range body {
			body[i] = byte(random.Uint32())
		}
		h := answered(fetch.Request{URL: fmt.Sprint("/", len(hops[name]))}, text(string(body)))
		if hops[name] = append(hops[name], h); recorders[name].Add(h.req, h.resp, nil) != nil {
			t.Fatal("writing to memory failed")
		}
	}
	for _, r := range recorders {
		if err := r.End(); err != nil {
			t.Fatal(err)
		}
	}
	// Files can be joined, and then the last scan of a site counts.
	older := record(t, warc.Scan{Site: site + "/0/"}, answered(fetch.Request{URL: "/0"}, text("older")))
	r := must(open(t, slices.Concat(older, file.Bytes())))
	if sites := slices.Collect(r.Sites()); len(sites) != len(hops) || r.Unfinished() != 0 {
		t.Fatalf("the sites are %q, and %d are unfinished", sites, r.Unfinished())
	}
	for name := range r.Sites() {
		wantHops(t, must(r.Replay(t.Context(), name)), hops[name])
	}
	if _, err := r.Replay(t.Context(), site); !errors.Is(err, warc.ErrNoScan) {
		t.Errorf("a site that is not there gives %v", err)
	}
}

func TestASiteCannotSpoilTheFile(t *testing.T) {
	long := answered(fetch.Request{URL: "/" + strings.Repeat("a", 3<<20)}, text(""))
	file := record(t, settings, long, answered(fetch.Request{URL: "/"}, fetch.Response{Status: 200, Header: http.Header{
		"Set-Cookie": {"session=hunter2"}, "set-cookie": {"session=hunter2"}, "X-Split": {"a\r\n\r\nb"},
	}}))
	if bytes.Contains(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(file))))), []byte("hunter2")) {
		t.Error("a cookie was recorded")
	}
	p := replay(t, file)
	wantHops(t, p, []hop{answered(fetch.Request{URL: "/"}, fetch.Response{Status: 200, Header: http.Header{"X-Split": {"a    b"}}})})
	if _, err := p.Fetch(t.Context(), long.req); fetch.CauseOf(err) != fetch.CauseUnrecorded {
		t.Errorf("the long URL gives the cause %s", fetch.CauseOf(err))
	}
}
