package fetch_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/agentready/agentready/fetch"
)

func TestAHeaderGoesToOneOriginAndIsNeverGivenBack(t *testing.T) {
	const key = "r8Tq2mVx91LkPd40"
	var sent []string
	echo := func(w http.ResponseWriter, r *http.Request) {
		sent = append(sent, r.Header.Get("Authorization"))
		w.Header().Set("X-Seen", r.Header.Get("Authorization"))
		_, _ = w.Write([]byte("<p>" + r.Header.Get("Authorization") + " on " + r.Header.Get("X-Stage")))
	}
	other := httptest.NewServer(http.HandlerFunc(echo))
	defer other.Close()
	preview := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			w.Header().Set("Location", other.URL)
			w.WriteHeader(http.StatusFound)
		}
		echo(w, r)
	}))
	defer preview.Close()
	h := mustHTTP(t, fetch.HTTPOptions{
		Allow: []string{preview.URL, other.URL}, HeaderOrigin: preview.URL + "/docs/",
		Header: http.Header{"authorization": {"Bearer " + key}, "X-Stage": {"staging"}},
	})
	resp, err := h.Fetch(t.Context(), fetch.Request{URL: preview.URL})
	if err != nil || string(resp.Body) != "<p>Bearer xxxxxxxxxxxxxxxx on staging" || strings.Contains(resp.Header.Get("X-Seen"), key) {
		t.Errorf("got %+v, %v", resp, err)
	}
	if _, err := h.Fetch(t.Context(), fetch.Request{URL: preview.URL + "/away"}); err != nil {
		t.Fatal(err)
	}
	if want := "Bearer " + key; strings.Join(sent, ",") != want+","+want+"," {
		t.Errorf("the servers were sent %q", sent)
	}
}

func TestABadHeaderIsRefusedWithoutItsValue(t *testing.T) {
	const value = "r8Tq2mVx91LkPd40"
	for _, opts := range []fetch.HTTPOptions{
		{Header: http.Header{"X-Key": {value}}},
		{HeaderOrigin: "https://a.example", Header: http.Header{"Host": {value}}},
		{HeaderOrigin: "https://a.example", Header: http.Header{"X-Key": {value + "\n"}}},
		{HeaderOrigin: "https://a.example", Header: http.Header{"Bearer " + value: {""}}},
	} {
		if _, err := fetch.NewHTTP(opts); err == nil || strings.Contains(err.Error(), value) {
			t.Errorf("%v: %v", opts.Header, err)
		}
	}
}

func TestAProxysFaultIsNotTheSites(t *testing.T) {
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	defer refusing.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	for _, proxy := range []string{refusing.URL, closed.URL} {
		for _, site := range []string{"https://shop.example", "http://shop.example"} {
			through, _ := url.Parse(proxy)
			through.User = url.UserPassword("clerk", "r8Tq2mVx")
			h := mustHTTP(t, fetch.HTTPOptions{Allow: []string{site}, Client: &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(through)}}})
			_, err := h.Fetch(t.Context(), fetch.Request{URL: site})
			wantCause(t, err, fetch.CauseLocal)
			if said := err.Error(); !strings.Contains(said, through.Host) || strings.Contains(said, "r8Tq2mVx") || !strings.Contains(fetch.AdviceOn(err), "proxy") {
				t.Errorf("%s through %s: %v; %s", site, proxy, err, fetch.AdviceOn(err))
			}
		}
	}
}
