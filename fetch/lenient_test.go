package fetch_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/agentready/agentready/fetch"
)

func packed[W io.WriteCloser](writer func(io.Writer) W, text string) string {
	var b bytes.Buffer
	w := writer(&b)
	fmt.Fprint(w, text)
	_ = w.Close()
	return b.String()
}

func TestBodiesThatBrowsersRead(t *testing.T) {
	raw := func(w io.Writer) *flate.Writer { f, _ := flate.NewWriter(w, 6); return f }
	for name, body := range map[string]string{
		"gzip and a line feed": packed(gzip.NewWriter, "dark rye") + "\n",
		"gzip in two members":  packed(gzip.NewWriter, "dark ") + packed(gzip.NewWriter, "rye") + "\r\n<!-- cached at noon -->",
		"deflate":              packed(zlib.NewWriter, "dark rye"),
		"deflate without zlib": packed(raw, "dark rye"),
	} {
		web, url := loopback(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", strings.Fields(name)[0])
			fmt.Fprint(w, body)
		})
		if resp, err := web.Fetch(t.Context(), fetch.Request{URL: url}); err != nil || string(resp.Body) != "dark rye" {
			t.Errorf("%s: %+v, %v", name, resp, err)
		}
	}
}

func TestRedirectsThatBrowsersFollow(t *testing.T) {
	for location, want := range map[string]string{"/50%-off%2": "/50%25-off%252", "/a%20b?q=é 5%": "/a%20b?q=%C3%A9%205%"} {
		web, url := loopback(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				w.Header().Set("Location", location)
				w.WriteHeader(http.StatusFound)
			}
			fmt.Fprint(w, r.RequestURI)
		})
		if resp, err := web.Fetch(t.Context(), fetch.Request{URL: url}); err != nil || string(resp.Body) != want {
			t.Errorf("%s: %+v, %v", location, resp, err)
		}
	}
}

func TestALoopThatSetsACookieSaysSo(t *testing.T) {
	web, url := loopback(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "seen=1")
		http.Redirect(w, r, "/", http.StatusFound)
	})
	if _, err := web.Fetch(t.Context(), fetch.Request{URL: url}); errors.Is(err, fetch.ErrRedirectLoop) || !strings.Contains(fetch.AdviceOn(err), "cookies") {
		t.Errorf("%v: %s", err, fetch.AdviceOn(err))
	}
}
