package fetch_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/agentready/agentready/fetch"
)

func loopback(t *testing.T, handler http.HandlerFunc) (*fetch.HTTP, string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{server.URL}, UserAgent: "ours"})
	if err != nil {
		t.Fatal(err)
	}
	return web, server.URL
}

func TestTheStartOfABody(t *testing.T) {
	const limit = 300_000
	web, url := loopback(t, func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.FormValue("size"))
		if r.FormValue("known") == "true" {
			w.Header().Set("Content-Length", strconv.Itoa(size))
		}
		fmt.Fprint(w, strings.Repeat("x", size))
	})
	for _, size := range []int{0, 1, 4096, limit - 1, limit, limit + 1, 5 * limit} {
		for _, known := range []bool{true, false} {
			resp, err := web.Fetch(t.Context(), fetch.Request{URL: fmt.Sprintf("%s?size=%d&known=%v", url, size, known), MaxBytes: limit, Partial: true})
			if err != nil || len(resp.Body) != min(size, limit) || resp.Partial != (size > limit) {
				t.Fatalf("%d bytes, known %v: %v", size, known, err)
			}
		}
	}
}

func TestAnEventStreamIsCutOff(t *testing.T) {
	web, url := loopback(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: 1\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	for _, enough := range []func(http.Header, []byte) bool{nil, func(_ http.Header, start []byte) bool { return bytes.HasSuffix(start, []byte("\n\n")) }} {
		if resp, err := web.Fetch(t.Context(), fetch.Request{URL: url, Partial: true, Enough: enough}); err != nil || string(resp.Body) != "data: 1\n\n" || !resp.Partial {
			t.Errorf("got %+v, %v", resp, err)
		}
	}
}

func TestAProbeKeepsOurName(t *testing.T) {
	web, url := loopback(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(w, r.Method, r.UserAgent(), r.Header.Get("Content-Type"), r.Header.Get("Mcp-Method"), string(body))
	})
	req := fetch.Request{URL: url, Method: "POST", UserAgent: "GPTBot", Header: http.Header{"Mcp-Method": {"ping"}}, Body: []byte("{}")}
	if _, err := web.Fetch(t.Context(), req); fetch.CauseOf(err) != fetch.CauseBadRequest {
		t.Errorf("without Probe: %v", err)
	}
	req.Probe = true
	if resp, err := web.Fetch(t.Context(), req); err != nil || string(resp.Body) != "POST GPTBot ours application/json ping {}\n" {
		t.Errorf("got %+v, %v", resp, err)
	}
}
