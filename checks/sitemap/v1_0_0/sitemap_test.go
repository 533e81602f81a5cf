package sitemap_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/ruletest"
	sitemap "github.com/agentready/agentready/checks/sitemap/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	home = checktest.Origin
	live = "https://live.example"
)

// list puts entry i on line i+2. An entry is a loc, or markup.
func list(root, element string, entries []string) fetchtest.Reply {
	text := "<" + root + ` xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + "\n"
	for _, entry := range entries {
		if !strings.HasPrefix(entry, "<") {
			entry = "<loc>" + entry + "</loc>"
		}
		text += "<" + element + ">" + entry + "</" + element + ">\n"
	}
	return fetchtest.Reply{ContentType: "application/xml", Body: text + "</" + root + ">"}
}

func urlset(entries ...string) fetchtest.Reply { return list("urlset", "url", entries) }
func index(entries ...string) fetchtest.Reply  { return list("sitemapindex", "sitemap", entries) }

// tagged returns pages that have these values of one optional tag.
func tagged(tag string, values ...string) fetchtest.Reply {
	for i, value := range values {
		values[i] = "<loc>" + home + "/" + strings.Repeat("p", i) + "</loc><" + tag + ">" + value + "</" + tag + ">"
	}
	return urlset(values...)
}

// site declares its sitemap, and has a sound one at /a and a broken server at /down.
func site(main fetchtest.Reply) fetchtest.Routes {
	return fetchtest.Routes{
		"/robots.txt": fetchtest.Text("Sitemap: " + home + "/map"), "/map": main,
		"/a": urlset(home + "/page"), "/inner": index(home + "/a"), "/down": {Status: http.StatusBadGateway},
	}
}

type testCase struct {
	name   string
	routes fetchtest.Routes
	status evidence.Status
	want   []string
}

func cases() []testCase {
	const pass, warn, fail, unread = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusError
	offline := fetchtest.Reply{Err: &fetch.Error{Cause: fetch.CauseOffline}}
	namesLive := fetchtest.Text("Sitemap: " + live + "/map")
	return []testCase{
		{"clean", site(urlset(home+"/", "HTTPS://EXAMPLE.com:443/é?a=1&amp;b=2")), pass, nil},
		{"text", site(fetchtest.Text(home + "/a\n" + home + "/b\n")), pass, nil},
		{"feed", site(fetchtest.Text("<rss><channel><item><link>" + home + "/a</link></item></channel></rss>")), pass, nil},
		{"index", site(index(home + "/a")), pass, nil},
		{"good dates", site(tagged("lastmod", "2026", "2026-03", "2026-03-14", "2026-03-14T09:30+01:00", "2026-03-14T09:30:00.123Z", "2026-03-14T09:30:00", "")), pass, nil},
		{"good priorities", site(tagged("priority", "0", ".5", "1.00")), pass, nil},
		{"the site redirects to www", fetchtest.Routes{
			home + "/robots.txt": fetchtest.Redirect("https://www.example.com/robots.txt"),
			"/robots.txt":        fetchtest.Text("Sitemap: https://www.example.com/map"), "/map": urlset("https://www.example.com/"),
		}, pass, nil},
		{"kept on another host", fetchtest.Routes{"/robots.txt": namesLive, live + "/map": urlset(home + "/")}, pass, nil},
		{"a sister site has its own", fetchtest.Routes{
			"/robots.txt": fetchtest.Text("Sitemap: " + home + "/map\nSitemap: " + live + "/map"), home + "/map": urlset(home + "/"), live + "/map": urlset(live + "/"),
		}, pass, nil},

		{"404", nil, warn, []string{"absent"}},
		{"app shell", fetchtest.Routes{"*": fetchtest.HTML("<!doctype html><div id=app>")}, warn, []string{"absent"}},
		{"catch-all", fetchtest.Routes{"*": fetchtest.JSON(`{"ok": true}`)}, warn, []string{"absent"}},
		{"declared and absent", site(fetchtest.Reply{Status: http.StatusNotFound}), warn, []string{"absent :1:10"}},
		{"unreadable", site(fetchtest.Reply{Status: http.StatusBadGateway}), unread, []string{"unreadable"}},
		{"robots.txt may name one", fetchtest.Routes{"/robots.txt": {Status: http.StatusBadGateway}}, unread, []string{"unreadable"}},
		{"found without robots.txt", fetchtest.Routes{"/robots.txt": {Status: http.StatusBadGateway}, "/sitemap.xml": urlset(home)}, pass, nil},
		{"undeclared", fetchtest.Routes{"/sitemap.xml": urlset(home)}, pass, []string{"undeclared"}},

		{"bare ampersand", site(urlset(home, home+"/?a&b")), fail, []string{"malformed :3"}},
		{"empty file", site(fetchtest.Text("")), fail, []string{"malformed"}},
		{"too many", site(fetchtest.Text(strings.Repeat(home+"\n", 50_001))), fail, []string{"too-large", "repeated-url :2"}},
		{"too deep", site(urlset(strings.Repeat("<a>", 300))), unread, []string{"unreadable"}},
		{"no namespace", site(fetchtest.Text("\n<urlset><url><loc>" + home + "</loc></url></urlset>")), warn, []string{"namespace :2:1"}},
		{"another namespace", site(fetchtest.Text("<urlset xmlns='x'><url><loc>" + home + "</loc></url></urlset>")), warn, []string{"namespace"}},

		{"no entries", site(urlset()), fail, []string{"no-usable-url :1"}},
		{"empty index", site(index()), fail, []string{"no-usable-url :1"}},
		{"all relative", site(urlset("/a", "/b")), fail, []string{"no-usable-url :2"}},
		{"some unusable", site(urlset(home, "<lastmod/>", "ftp://example.com", home+"/"+strings.Repeat("a", 2048))), warn, []string{"bad-url :3:1"}},
		{"some elsewhere", site(urlset(home, "http://example.com/a", live)), warn, []string{"other-host :3"}},
		{"built for localhost", site(urlset("http://localhost:3000/a", "http://localhost:3000/b")), warn, []string{"other-host :2"}},
		{"preview", fetchtest.Routes{
			"/robots.txt": namesLive, home + "/map": index(live + "/a"), home + "/a": urlset(live+"/1", live+"/2"), "*": offline,
		}, warn, []string{"other-host :2"}},
		{"a preview is judged by its own file", fetchtest.Routes{
			"/robots.txt": namesLive, home + "/map": urlset(live + "/?a&b"), live + "/map": urlset(live),
		}, fail, []string{"malformed :2"}},

		{"bad dates", site(tagged("lastmod", "2026-03-14", "14/03/2026", "2026-02-30", "2026-03-14 09:30:00")), warn, []string{"bad-lastmod :3"}},
		{"bad frequency", site(tagged("changefreq", "Daily", "often")), warn, []string{"bad-hint :3"}},
		{"bad priority", site(tagged("priority", "0,8", "NaN", "5")), warn, []string{"bad-hint :2"}},
		{"build time", site(tagged("lastmod", strings.Fields(strings.Repeat("2026-03-14T09:30:00Z ", 10))...)), pass, []string{"lastmod-is-build-time :2"}},

		{"a child is missing", site(index(home+"/a", home+"/gone")), warn, []string{"missing-sitemap :3"}},
		{"all children are missing", site(index(home+"/gone", home+"/lost")), fail, []string{"dead-index :2"}},
		{"a child is unreadable", site(index(home+"/a", home+"/down")), unread, []string{"unreadable"}},
		{"nested index", site(index(home + "/inner")), warn, []string{"nested-index :2"}},
		{"an index of itself", site(index(home + "/map")), fail, []string{"no-usable-url"}},
		{"sample", site(index(home+"/a", home+"/x", home+"/a?2", home+"/y", home+"/a?3")), pass, []string{"sampled"}},
	}
}

func TestRules(t *testing.T) {
	table := ruletest.New(sitemap.New(sitemap.Options{}))
	for _, tt := range cases() {
		table.Run(t, tt.name, tt.routes, tt.status, tt.want...)
	}
	table.WantEveryRule(t)
}

func TestRequestsASampleAndNoPage(t *testing.T) {
	got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(site(index(home+"/a?1", home+"/a?2", home+"/a?3", home+"/a?4", home+"/a?5"))))
	var paths []string
	for _, request := range got.Requests {
		paths = append(paths, strings.TrimPrefix(request.URL, home))
	}
	if diff := cmp.Diff([]string{"/a?1", "/a?3", "/a?5", "/map", "/robots.txt"}, paths); diff != "" {
		t.Error(diff)
	}
	if found, _ := evidence.As[sitemap.Discovery](got.Step("discover-sitemap").Evidence); found.ChildCount != 5 || len(found.Candidates) != 4 || found.Candidates[0].Format != "index" {
		t.Errorf("got %+v", found)
	}
}

func TestDatesAreComparedAsInstants(t *testing.T) {
	got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(site(tagged("lastmod", "2026-03-14T01:00+09:00", "2026-03-13T23:00Z", "2026-03-13T20:00Z"))))
	dates, _ := evidence.As[sitemap.Dates](got.Step("validate-dates").Evidence)
	if want := (sitemap.Dates{DatedCount: 3, Oldest: "2026-03-14T01:00+09:00", Newest: "2026-03-13T23:00Z"}); dates != want {
		t.Errorf("got %+v, want %+v", dates, want)
	}
}

func FuzzCheck(f *testing.F) {
	for _, tt := range cases() {
		if body := tt.routes["/map"].Body; len(body) < 1000 {
			f.Add(body)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(site(fetchtest.Text(text)))); len(got.Requests) > 16 {
			t.Errorf("made %d requests", len(got.Requests))
		}
	})
}
