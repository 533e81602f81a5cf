package fetch_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/guest"
)

// serve starts a server, and returns a fetcher that may reach it alone.
func serve(t *testing.T, opts fetch.HTTPOptions, handler http.HandlerFunc) (*fetch.HTTP, string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	opts.Allow = []string{server.URL}
	return mustHTTP(t, opts), server.URL
}

func mustHTTP(t *testing.T, opts fetch.HTTPOptions) *fetch.HTTP {
	t.Helper()
	h, err := fetch.NewHTTP(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.CloseIdleConnections)
	return h
}

func wantCause(t *testing.T, err error, want fetch.Cause) {
	t.Helper()
	if _, typed := errors.AsType[*fetch.Error](err); !typed || fetch.CauseOf(err) != want {
		t.Errorf("error %v has cause %q, want %q", err, fetch.CauseOf(err), want)
	}
}

func zipped(body []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(body)
	_ = w.Close()
	return b.Bytes()
}

func TestSendsNoCredentials(t *testing.T) {
	jar, _ := cookiejar.New(nil)
	var seen []http.Header
	h, origin := serve(t, fetch.HTTPOptions{Client: &http.Client{Jar: jar, Transport: new(http.Transport)}}, func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.Header)
		if http.SetCookie(w, &http.Cookie{Name: "id", Value: "1"}); r.URL.Path == "/" {
			http.Redirect(w, r, "http://ann:pw@"+r.Host+"/next", http.StatusFound)
		}
	})
	resp, err := h.Fetch(t.Context(), fetch.Request{URL: strings.Replace(origin, "://", "://ann:pw@", 1), Accept: "text/markdown"})
	if err != nil || resp.URL != origin+"/next" || len(seen) != 2 {
		t.Fatalf("Fetch = %+v, %v after %d requests", resp, err, len(seen))
	}
	for _, header := range seen {
		if header.Get("Cookie")+header.Get("Authorization")+header.Get("Referer") != "" ||
			!strings.HasPrefix(header.Get("User-Agent"), "agentready/") || header.Get("Accept") != "text/markdown" {
			t.Errorf("sent %v", header)
		}
	}
	_, err = h.Fetch(t.Context(), fetch.Request{URL: origin, Method: http.MethodPost})
	wantCause(t, err, fetch.CauseBadRequest)
	_, err = h.Fetch(t.Context(), fetch.Request{URL: "file:///etc/hosts"})
	wantCause(t, err, fetch.CauseBadRequest)
}

func TestBodiesOfEverySizeArriveWhole(t *testing.T) {
	data := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	h, origin := serve(t, fetch.HTTPOptions{}, func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.Query().Get("size"))
		body := data[:size]
		switch r.URL.Path {
		case "/length":
			w.Header().Set("Content-Length", strconv.Itoa(size))
		case "/gzip":
			w.Header().Set("Content-Encoding", "gzip")
			body = zipped(body)
		default:
			w.(http.Flusher).Flush()
		}
		_, _ = w.Write(body)
	})
	for _, path := range []string{"/length", "/gzip", "/chunked"} {
		for _, size := range []int{0, 2, 4096, 4097, 256<<10 - 1, 256 << 10, 512 << 10, 700_000, len(data)} {
			req := fetch.Request{URL: origin + path + "?size=" + strconv.Itoa(size), MaxBytes: int64(size)}
			if resp, err := h.Fetch(t.Context(), req); err != nil || !bytes.Equal(resp.Body, data[:size]) {
				t.Errorf("%s did not arrive whole: %v", req.URL, err)
			}
			if req.MaxBytes--; size > 0 {
				_, err := h.Fetch(t.Context(), req)
				if _, ok := errors.AsType[*fetch.LimitError](err); !ok {
					t.Errorf("%s with one byte too many: %v", req.URL, err)
				}
			}
		}
	}
}

func TestFaultsAndRetries(t *testing.T) {
	drop := func(w http.ResponseWriter) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		_ = conn.Close()
	}
	answer := func(status int, header, value, body string) func(http.ResponseWriter) {
		return func(w http.ResponseWriter) {
			w.Header().Set(header, value)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	for _, c := range []struct {
		name            string
		fault           func(http.ResponseWriter)
		times, requests int32
		cause           fetch.Cause
		status          int
	}{
		{name: "dropped once", fault: drop, times: 1, requests: 2, status: 200},
		{name: "always dropped", fault: drop, times: 9, requests: 2, cause: fetch.CauseDropped},
		{name: "cut short", fault: answer(200, "Content-Length", "99", "{"), times: 9, requests: 2, cause: fetch.CauseTruncated},
		{name: "not gzip", fault: answer(200, "Content-Encoding", "gzip", "plain text here"), times: 9, requests: 2, cause: fetch.CauseTruncated},
		{name: "429, come back now", fault: answer(429, "Retry-After", "0", ""), times: 1, requests: 2, status: 200},
		{name: "503 with a past date", fault: answer(503, "Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT", ""), times: 9, requests: 2, status: 503},
		{name: "429, come back tomorrow", fault: answer(429, "Retry-After", "86400", ""), times: 9, requests: 1, status: 429},
		{name: "500", fault: answer(500, "Retry-After", "0", ""), times: 9, requests: 1, status: 500},
		{name: "huge 404", fault: answer(404, "X", "", strings.Repeat("x", 5<<20)), times: 9, requests: 1, status: 404},
	} {
		t.Run(c.name, func(t *testing.T) {
			var requests atomic.Int32
			h, origin := serve(t, fetch.HTTPOptions{}, func(w http.ResponseWriter, _ *http.Request) {
				if requests.Add(1) <= c.times {
					c.fault(w)
				}
			})
			resp, err := h.Fetch(t.Context(), fetch.Request{URL: origin})
			if c.cause != "" {
				wantCause(t, err, c.cause)
			} else if err != nil || resp.Status != c.status {
				t.Errorf("Fetch = %v, %v; want status %d", resp, err, c.status)
			}
			if requests.Load() != c.requests {
				t.Errorf("%d requests, want %d", requests.Load(), c.requests)
			}
		})
	}
}

func TestCausesAreToldApart(t *testing.T) {
	h, origin := serve(t, fetch.HTTPOptions{}, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := h.Fetch(ctx, fetch.Request{URL: origin})
	wantCause(t, err, fetch.CauseTimeout)

	_, err = h.Fetch(t.Context(), fetch.Request{URL: strings.Replace(origin, "http:", "https:", 1)})
	wantCause(t, err, fetch.CauseTLS)

	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	_, err = mustHTTP(t, fetch.HTTPOptions{Allow: []string{untrusted.URL}}).Fetch(t.Context(), fetch.Request{URL: untrusted.URL})
	wantCause(t, err, fetch.CauseTLS)
	if _, err := mustHTTP(t, fetch.HTTPOptions{Allow: []string{untrusted.URL}, Client: untrusted.Client()}).Fetch(t.Context(), fetch.Request{URL: untrusted.URL}); err != nil {
		t.Errorf("the lent client's roots were not used: %v", err)
	}

	refused := &url.Error{Err: &net.OpError{Op: "dial", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}}
	if got := fetch.CauseOf(refused); got != fetch.CauseRefused {
		t.Errorf("a refusal has cause %q", got)
	}
}

func TestFollow(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{
		"/one": fetchtest.Redirect("two#part"), "/two": fetchtest.Redirect("//other.example/end"), "/end": fetchtest.Text("here"),
		"/loop": fetchtest.Redirect("/loop"), "/down": fetchtest.Redirect("http://example.com/end"),
		"/file": fetchtest.Redirect("file:///etc/hosts"), "/nowhere": {Status: http.StatusFound},
	})
	const origin = "https://example.com"
	if resp, err := site.Fetch(t.Context(), fetch.Request{URL: origin + "/one", MaxRedirects: 2}); err != nil || resp.URL != "https://other.example/end" {
		t.Errorf("Fetch = %+v, %v", resp, err)
	}
	if resp, err := site.Fetch(t.Context(), fetch.Request{URL: origin + "/one", NoRedirect: true}); err != nil || resp.Status != http.StatusMovedPermanently {
		t.Errorf("with NoRedirect, Fetch = %+v, %v", resp, err)
	}
	for _, req := range []fetch.Request{
		{URL: origin + "/loop"}, {URL: origin + "/down"}, {URL: origin + "/file"}, {URL: origin + "/nowhere"},
		{URL: origin + "/one", MaxRedirects: 1},
		{URL: origin + "/one", AllowRedirect: func(to string) bool { return strings.HasPrefix(to, origin) }},
	} {
		_, err := site.Fetch(t.Context(), req)
		wantCause(t, err, fetch.CauseRedirect)
	}
}

func TestHTTP2SurvivesCloningTheTransport(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto) }))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	// A zero transport turns HTTP/2 on by itself, which gives it a TLS configuration.
	zero := new(http.Transport)
	zero.CloseIdleConnections()
	zero.TLSClientConfig.RootCAs = server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	for _, client := range []*http.Client{server.Client(), {Transport: zero}} {
		g := (*guest.Commons)(nil).Admit(t.Context(), guest.Terms{Time: time.Minute, TimePerTry: time.Minute, Bytes: 1 << 20, OwnConnections: true})
		_, _ = g.Send(server.URL, nil, func(try *guest.Try) {
			resp, err := mustHTTP(t, fetch.HTTPOptions{Client: client, Allow: []string{server.URL}}).Fetch(try, fetch.Request{URL: server.URL})
			if err != nil || string(resp.Body) != "HTTP/2.0" {
				t.Errorf("Fetch = %v, %v", resp, err)
			}
		})
		g.Close()
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func TestAnErrorPageIsReadWhateverLengthItClaims(t *testing.T) {
	const page = "<title>Just a moment...</title>"
	for _, length := range []int64{-1, 0, 5, int64(len(page)), 1 << 40} {
		web := mustHTTP(t, fetch.HTTPOptions{AllowPrivate: true, Client: &http.Client{Transport: roundTripper(func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusForbidden, ContentLength: length, Body: io.NopCloser(strings.NewReader(page))}, nil
		})}})
		if resp, err := web.Fetch(t.Context(), fetch.Request{URL: "https://example.com/"}); err != nil || string(resp.Body) != page {
			t.Errorf("with a length of %d: %+v, %v", length, resp, err)
		}
	}
}
