package internal_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	v1 "github.com/agentready/agentready/checks/sitemap/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	home = checktest.Origin
	live = "https://live.example"
)

var (
	offline = fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
		return fetchtest.Reply{Err: &fetch.Error{URL: req.URL, Cause: fetch.CauseOffline}}
	}}
	namesLive = fetchtest.Text("Sitemap: " + live + "/map")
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

const pass, warn, fail, unread = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusError

func row(name string, routes fetchtest.Routes, status evidence.Status, want ...string) checktest.Case {
	return checktest.Case{Name: name, Routes: routes, Status: status, Want: want}
}

func with(c checktest.Case, opts ...checktest.Option) checktest.Case {
	c.Options = opts
	return c
}

// cases holds those on which the versions agree.
func cases() []checktest.Case {
	return []checktest.Case{
		row("clean", site(urlset(home+"/", "HTTPS://EXAMPLE.com:443/é?a=1&amp;b=2")), pass),
		row("text", site(fetchtest.Text(home+"/a\n"+home+"/b\n")), pass),
		row("feed", site(fetchtest.Text("<rss><channel><item><link>"+home+"/a</link></item></channel></rss>")), pass),
		row("index", site(index(home+"/a")), pass),
		row("good dates", site(tagged("lastmod", "2026", "2026-03", "2026-03-14", "2026-03-14T09:30+01:00", "2026-03-14T09:30:00.123Z", "2026-03-14T09:30:00", "")), pass),
		row("good priorities", site(tagged("priority", "0", ".5", "1.00")), pass),
		row("the site redirects to www", fetchtest.Routes{
			home + "/robots.txt": fetchtest.Redirect("https://www.example.com/robots.txt"),
			"/robots.txt":        fetchtest.Text("Sitemap: https://www.example.com/map"), "/map": urlset("https://www.example.com/"),
		}, pass),
		row("kept on another host", fetchtest.Routes{"/robots.txt": namesLive, live + "/map": urlset(home + "/")}, pass),
		row("a sister site has its own", fetchtest.Routes{
			"/robots.txt": fetchtest.Text("Sitemap: " + home + "/map\nSitemap: " + live + "/map"), home + "/map": urlset(home + "/"), live + "/map": urlset(live + "/"),
		}, pass),

		row("404", nil, warn, "absent"),
		row("app shell", fetchtest.Routes{"*": fetchtest.HTML("<!doctype html><div id=app>")}, warn, "absent"),
		row("catch-all", fetchtest.Routes{"*": fetchtest.JSON(`{"ok": true}`)}, warn, "absent"),
		row("declared and absent", site(fetchtest.Reply{Status: http.StatusNotFound}), warn, "absent :1:10"),
		row("unreadable", site(fetchtest.Reply{Status: http.StatusBadGateway}), unread, "unreadable"),
		row("robots.txt may name one", fetchtest.Routes{"/robots.txt": {Status: http.StatusBadGateway}}, unread, "unreadable"),
		row("found without robots.txt", fetchtest.Routes{"/robots.txt": {Status: http.StatusBadGateway}, "/sitemap.xml": urlset(home)}, pass),

		row("bare ampersand", site(urlset(home, home+"/?a&b")), fail, "malformed :3"),
		row("empty file", site(fetchtest.Text("")), fail, "malformed"),
		row("too many", site(fetchtest.Text(strings.Repeat(home+"\n", 50_001))), fail, "too-large", "repeated-url :2"),
		row("too deep", site(urlset(strings.Repeat("<a>", 300))), unread, "unreadable"),
		row("another namespace", site(fetchtest.Text("<urlset xmlns='x'><url><loc>"+home+"</loc></url></urlset>")), warn, "namespace"),

		row("no entries", site(urlset()), fail, "no-usable-url :1"),
		row("empty index", site(index()), fail, "no-usable-url :1"),
		row("all relative", site(urlset("/a", "/b")), fail, "no-usable-url :2"),
		row("some unusable", site(urlset(home, "<lastmod/>", "ftp://example.com", home+"/"+strings.Repeat("a", 2048))), warn, "bad-url :3:1"),
		row("some elsewhere", site(urlset(home, "http://example.com/a", live)), warn, "other-host :3"),
		row("built for localhost", site(urlset("http://localhost:3000/a", "http://localhost:3000/b")), warn, "other-host :2"),
		row("a preview is judged by its own file", fetchtest.Routes{
			"/robots.txt": namesLive, home + "/map": urlset(live + "/<"), live + "/map": urlset(live),
		}, fail, "malformed :2"),

		row("bad dates", site(tagged("lastmod", "2026-03-14", "14/03/2026", "2026-02-30", "2026-03-14 09:30:00")), warn, "bad-lastmod :3"),
		row("bad frequency", site(tagged("changefreq", "Daily", "often")), warn, "bad-hint :3"),
		row("bad priority", site(tagged("priority", "0,8", "NaN", "5")), warn, "bad-hint :2"),
		row("build time", site(tagged("lastmod", strings.Fields(strings.Repeat("2026-03-14T09:30:00Z ", 10))...)), pass, "lastmod-is-build-time :2"),

		row("a child is missing", site(index(home+"/a", home+"/gone")), warn, "missing-sitemap :3"),
		row("all children are missing", site(index(home+"/gone", home+"/lost")), fail, "dead-index :2"),
		row("a child is unreadable", site(index(home+"/a", home+"/down")), unread, "unreadable"),
		row("nested index", site(index(home+"/inner")), warn, "nested-index :2"),
		row("an index of itself", site(index(home+"/map")), fail, "no-usable-url"),
		row("sample", site(index(home+"/a", home+"/x", home+"/a?2", home+"/y", home+"/a?3")), pass, "sampled"),
	}
}

func TestVersion1(t *testing.T) {
	checktest.Cases(t, v1.New(v1.Options{}), append(cases(),
		row("undeclared", fetchtest.Routes{"/sitemap.xml": urlset(home)}, pass, "undeclared"),
		row("no namespace", site(fetchtest.Text("\n<urlset><url><loc>"+home+"</loc></url></urlset>")), warn, "namespace :2:1"),
		row("preview", fetchtest.Routes{
			"/robots.txt": namesLive, home + "/map": index(live + "/a"), home + "/a": urlset(live+"/1", live+"/2"), "*": offline,
		}, warn, "other-host :2"),
	))
}

func TestRequestsASampleAndNoPage(t *testing.T) {
	got := checktest.Run(t, v1.New(v1.Options{}), fetchtest.New(site(index(home+"/a?1", home+"/a?2", home+"/a?3", home+"/a?4", home+"/a?5"))))
	var paths []string
	for _, request := range got.Requests {
		paths = append(paths, strings.TrimPrefix(request.URL, home))
	}
	if diff := cmp.Diff([]string{"/a?1", "/a?3", "/a?5", "/map", "/robots.txt"}, paths); diff != "" {
		t.Error(diff)
	}
	if found, _ := evidence.As[v1.Discovery](got.Step("discover-sitemap").Evidence); found.ChildCount != 5 || len(found.Candidates) != 4 || found.Candidates[0].Format != "index" {
		t.Errorf("got %+v", found)
	}
}

func TestDatesAreComparedAsInstants(t *testing.T) {
	got := checktest.Run(t, v1.New(v1.Options{}), fetchtest.New(site(tagged("lastmod", "2026-03-14T01:00+09:00", "2026-03-13T23:00Z", "2026-03-13T20:00Z"))))
	dates, _ := evidence.As[v1.Dates](got.Step("validate-dates").Evidence)
	if want := (v1.Dates{DatedCount: 3, Oldest: "2026-03-14T01:00+09:00", Newest: "2026-03-13T23:00Z"}); dates != want {
		t.Errorf("got %+v, want %+v", dates, want)
	}
}

func FuzzCheck(f *testing.F) {
	for _, tt := range cases() {
		if body := tt.Routes["/map"].Body; len(body) < 1000 {
			f.Add(body)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := checktest.Run(t, v1.New(v1.Options{}), fetchtest.New(site(fetchtest.Text(text)))); len(got.Requests) > 16 {
			t.Errorf("made %d requests", len(got.Requests))
		}
	})
}
