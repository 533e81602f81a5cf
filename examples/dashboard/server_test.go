package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
)

func TestRefusedRequestsStartNoScan(t *testing.T) {
	web, data := new(fakeWeb), fileOf(t, "")
	server := serve(t, data, web)
	for name, value := range map[string]string{"Sec-Fetch-Site": "cross-site", "Origin": "http://localhost:9"} {
		r := adding(t, server, "new.example")
		r.Header.Set(name, value)
		send(t, r, http.StatusForbidden)
	}
	rebound := adding(t, server, "new.example")
	rebound.Host = "localhost.other.example"
	send(t, rebound, http.StatusForbidden)
	for _, typed := range []string{"", "two words", "books", "https//books.example", "ftp://books.example", strings.Repeat("a", 5000)} {
		post(t, server, typed, http.StatusBadRequest)
	}
	for _, path := range []string{"/reports/-1", "/reports/0", "/reports/x/json", "/site?target=x", "/pages/site.html"} {
		get(t, server+path, http.StatusNotFound)
	}
	get(t, server+"/sites?site=new.example", http.StatusMethodNotAllowed)
	if n := web.asked.Load(); n > 0 {
		t.Errorf("%d requests were made", n)
	}
	wantStored(t, data)
}

func TestPrivateAddressesAreRefused(t *testing.T) {
	private := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the scan reached %s on a private address", r.URL)
	}))
	defer private.Close()
	data := fileOf(t, "")
	server := httptest.NewServer(must(open(data)).handler())
	defer server.Close()
	wantIn(t, post(t, server.URL, private.URL, http.StatusBadRequest), "public")
	wantStored(t, data)

	// The command has scanned it into the file. The dashboard's refusal is no outage.
	known := scanned(t, "a.example", 1, nil)
	known.Target = private.URL
	appendTo(t, data, lines(t, known))
	wantIn(t, post(t, server.URL, private.URL, http.StatusBadRequest), "agentready scan --format json "+private.URL)
	wantStored(t, data, private.URL)
}

func TestSitesUnderOneHostAreApart(t *testing.T) {
	docs := scanned(t, "a.example", 2, nil)
	docs.Base = "/docs/"
	server := serve(t, fileOf(t, lines(t, scanned(t, "a.example", 1, nil), docs)), new(fakeWeb))
	wantIn(t, get(t, server, http.StatusOK), "<b>2</b> sites")
	wantIn(t, get(t, server+siteURL(docs.Site()), http.StatusOK), `value="https://a.example/docs/"`)
}

func TestADoubleClickOutlivesItsFirstRequest(t *testing.T) {
	ctx, drop := context.WithCancel(t.Context())
	web, data := new(fakeWeb), fileOf(t, "")
	d := must(open(data, agentready.WithFetcher(web), agentready.WithHooks(agentready.Hooks{
		CheckStarted: func(context.Context, check.Meta) { drop() },
	})))
	for _, ctx := range []context.Context{ctx, t.Context()} {
		if _, _, err := d.add(ctx, "a.example"); err != nil {
			t.Fatal(err)
		}
	}
	wantStored(t, data, "a.example")
}

func TestAClickIsSharedOnlyForAMoment(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cs clicks
		scans := 0
		press := func(target string, want int) {
			t.Helper()
			must(cs.once(target, func() (string, error) { scans++; return "", nil }))
			if scans != want {
				t.Fatalf("%d scans, want %d", scans, want)
			}
		}
		press("first", 1)
		time.Sleep(160 * time.Millisecond)
		press("first", 1)
		press("second", 2)
		time.Sleep(time.Minute)
		press("first", 3)
	})
}
