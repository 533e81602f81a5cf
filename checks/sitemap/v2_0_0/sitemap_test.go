package sitemap_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/edittest"
	sitemap "github.com/agentready/agentready/checks/sitemap/v2_0_0"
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

// cases holds those that do not turn on what a link leads to.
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

func TestRequestsASampleOfAnIndex(t *testing.T) {
	got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(site(index(home+"/a?1", home+"/a?2", home+"/a?3", home+"/a?4", home+"/a?5"))))
	var paths []string
	for _, request := range got.Requests {
		if path := strings.TrimPrefix(request.URL, home); strings.HasPrefix(path, "/a?") {
			paths = append(paths, path)
		}
	}
	if diff := cmp.Diff([]string{"/a?1", "/a?3", "/a?5"}, paths); diff != "" {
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

// alive lets every page that a case lists be there.
func alive(c checktest.Case) checktest.Case {
	site := fetchtest.New(c.Routes)
	c.Site = fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if req.Partial && !strings.Contains(req.URL, "no-such-file") || req.URL == checktest.Origin+"/" {
			return &fetch.Response{Status: http.StatusOK, Body: []byte(req.URL)}, nil
		}
		return site.Fetch(ctx, req)
	})
	return c
}

// plus adds live pages to routes, and then more.
func plus(routes, more fetchtest.Routes) fetchtest.Routes {
	routes["/ports"], routes["/tides"] = fetchtest.HTML("<h1>Ports</h1>"), fetchtest.HTML("<h1>Tides</h1>")
	maps.Copy(routes, more)
	return routes
}

func rules(text string) fetchtest.Routes {
	return fetchtest.Routes{"/robots.txt": fetchtest.Text(text + "\nSitemap: " + home + "/map")}
}

func altered(old, replacement string) fetchtest.Routes {
	reply := urlset(home + "/ports")
	reply.Body = strings.Replace(reply.Body, old, replacement, 1)
	return plus(site(reply), nil)
}

func TestRules(t *testing.T) {
	var all []checktest.Case
	for _, c := range cases() {
		all = append(all, alive(c))
	}
	const ports, tides, gone = home + "/ports", home + "/tides", home + "/gone"
	linking := func(href string) fetchtest.Reply {
		return fetchtest.HTML("<!doctype html>\n<link rel=sitemap href=" + href + ">")
	}
	checktest.Cases(t, sitemap.New(sitemap.Options{}), append(all,
		row("undeclared", plus(fetchtest.Routes{"/robots.txt": fetchtest.Text(""), "/sitemap.xml": urlset(ports)}, nil), pass, "undeclared"),
		row("no robots.txt to declare it in", plus(fetchtest.Routes{"/sitemap.xml": urlset(ports)}, nil), pass),
		row("robots.txt is withheld", fetchtest.Routes{"/robots.txt": {Status: http.StatusUnauthorized}}, warn, "absent"),
		row("linked", plus(rules(""), fetchtest.Routes{"/": linking("/s.xml"), "/s.xml": urlset(ports)}), warn, "missing-sitemap :2"),
		row("linked and absent", fetchtest.Routes{"/": linking("/s.xml")}, warn, "absent :2"),
		row("a linked page for people", plus(site(urlset(ports)), fetchtest.Routes{"/": linking("/contents")}), pass),
		row("on another host, offline", fetchtest.Routes{"/robots.txt": namesLive, live + "/map": offline}, evidence.StatusNotApplicable, "unseen"),
		with(row("under a base", plus(site(urlset(gone)), fetchtest.Routes{"/docs/sitemap.xml": urlset(home + "/docs/a"), "/docs/a": fetchtest.Text("a")}), pass), checktest.WithOrigin(home+"/docs/")),

		row("late declaration", altered("", "\n<?xml version='1.0'?>"), warn, "ill-formed :2"),
		row("undeclared prefix", altered("</loc>", "</loc><image:image/>"), warn, "ill-formed :2"),
		row("stray text", altered("</urlset>", "</urlset>Warning"), warn, "ill-formed :3:10"),
		row("no namespace", altered("xmlns", "id"), warn, "namespace :1"),
		row("no entries", site(urlset()), warn, "empty :1"),
		row("empty index", site(index()), warn, "empty :1"),
		with(row("a small site", fetchtest.Routes{"/": fetchtest.HTML("<h1>Tides</h1>")}, evidence.StatusNotApplicable, "not-needed"), checktest.AsExpected()),
		row("walled", plus(site(urlset(ports, tides)), fetchtest.Routes{"/ports": {Status: 401}, "/tides": {Status: 401}}), warn, "walled-links :2"),
		with(row("outside its folder, unnamed", plus(fetchtest.Routes{"/ports/sitemap.xml": urlset(ports, tides)}, nil), pass, "out-of-scope :3"), checktest.WithOrigin(home+"/ports/")),
		checktest.Case{Name: "an unread rule", Want: []string{"unread-rule :2"}, Site: fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
			if strings.HasSuffix(req.URL, "/ports") {
				return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseDynamic, Err: fetch.ErrUnreadRule}
			}
			return fetchtest.New(site(urlset(ports))).Fetch(ctx, req)
		})},
		row("some entries are nested", altered("</urlset>", "<urlset/></urlset>"), warn, "nested-urlset :3"),
		row("all entries are nested", site(fetchtest.Text("<urlset xmlns='/schemas/sitemap/0.9'>\n"+urlset(ports).Body+"</urlset>")), fail, "no-usable-url :2"),
		row("Latin-1", altered("", "<?xml version='1.0' encoding='ISO-8859-1'?><!-- \xe9 -->"), pass, "encoding"),
		alive(row("a space", site(urlset(home+"/a b")), warn, "unescaped-url :2")),
		row("outside its folder", plus(fetchtest.Routes{"/robots.txt": fetchtest.Text("Sitemap: " + home + "/ports/map"), "/ports/map": urlset(ports, tides)}, nil), pass),

		row("a dead page", plus(site(urlset(ports, gone)), nil), warn, "dead-link :3"),
		row("only dead pages", site(urlset(gone, gone+"/too")), fail, "all-links-dead :2"),
		row("a dead page and a busy one", site(urlset(gone, home+"/down")), warn, "dead-link :2", "unverified-link :3"),
		row("a disallowed page", plus(site(urlset(ports, tides, tides+"/2")), rules("User-agent: *\nDisallow: /tides")), warn, "disallowed-link :3"),
		row("disallowed to this scan alone", plus(site(urlset(ports, tides)), rules("User-agent: agentready\nDisallow: /tides")), pass),
		alive(row("the whole site is closed", plus(site(urlset(home+"/", ports, tides)), rules("User-agent: *\nDisallow: /")), pass)),

		row("a preview's index, offline", fetchtest.Routes{
			"/robots.txt": namesLive, home + "/map": index(live + "/a"), home + "/a": urlset(live+"/1", live+"/2"), "*": offline,
		}, pass, "preview :2"),
		row("a preview", plus(site(urlset(live+"/ports", live+"/tides")), nil), pass, "preview :2"),
		row("a preview with a dead page", plus(site(urlset(live+"/ports", live+"/tides", live+"/gone")), nil), warn, "preview :2", "dead-link :4"),
		row("a preview whose pages are not live yet", plus(site(urlset("https://www.example.com/ports")), fetchtest.Routes{"https://www.example.com/ports": {Status: http.StatusNotFound}}), pass, "preview :2"),
		row("another site's pages", plus(site(urlset(live+"/", live+"/gone")), fetchtest.Routes{"/": fetchtest.HTML("<h1>Home</h1>")}), warn, "other-host :2"),
		row("another site's pages, beside an app", plus(site(urlset(live+"/a", live+"/b", live+"/c.pdf")), fetchtest.Routes{"*": fetchtest.HTML(`<!doctype html><script src=app.js></script><div id=root></div>`)}), pass, "preview :2"),
		row("http for https", plus(site(urlset("http://example.com/ports")), nil), warn, "other-host :2"),
	))
}

func TestEdits(t *testing.T) {
	const root = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"`
	for _, tt := range []struct{ text, want string }{
		{root + "><!-- a&b -->\n<url><loc>/é?a&b=&amp;&#38;&</loc></url>\r\n<url><loc><![CDATA[/?a&b]]>&c</loc></url></urlset>",
			root + "><!-- a&b -->\n<url><loc>/é?a&amp;b=&amp;&#38;&amp;</loc></url>\r\n<url><loc><![CDATA[/?a&b]]>&amp;c</loc></url></urlset>"},
		{root + ">&nbsp;</urlset>", root + ">&nbsp;</urlset>"},
		{"\n <?xml version='1.0'?>" + root + "/>", "<?xml version='1.0'?>" + root + "/>"},
		{"<urlset><url/></urlset>", root + "><url/></urlset>"},
		{root + "><xhtml:link/><own:link/></urlset>", `<urlset xmlns:xhtml="http://www.w3.org/1999/xhtml"` + root[len("<urlset"):] + "><xhtml:link/><own:link/></urlset>"},
	} {
		got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(site(fetchtest.Text(tt.text))))
		if diff := cmp.Diff(tt.want, edittest.Apply(tt.text, got.Findings())); diff != "" {
			t.Error(diff)
		}
	}
}

func TestEscapingGivesBackEveryURL(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		url := home + "/?"
		for range random.IntN(8) {
			url += []string{"&", "a", "=", "é", "#", "1"}[random.IntN(6)]
		}
		text := urlset(url, url+"&").Body
		got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(site(fetchtest.Text(text))))
		if mended := edittest.Apply(text, got.Findings()); mended != strings.ReplaceAll(text, "&", "&amp;") {
			t.Fatalf("%q became %q", text, mended)
		}
	}
}

func TestTheSitemapLineIsAppended(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "Sitemap: " + home + "/sitemap.xml\n",
		"User-agent: *\r\nAllow: /": "User-agent: *\r\nAllow: /\r\nSitemap: " + home + "/sitemap.xml\r\n",
		"Site-map: /s\n":            "Site-map: /s\n",
	} {
		got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(fetchtest.Routes{"/robots.txt": fetchtest.Text(text), "/sitemap.xml": urlset(home + "/")}))
		if mended := edittest.Apply(text, got.Findings()); mended != want {
			t.Errorf("%q became %q", text, mended)
		}
	}
}

func TestEvidenceCountsWhatWasOpened(t *testing.T) {
	got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(site(urlset(home+"/1", home+"/2", home+"/3", home+"/4"))), checktest.WithSample(2))
	step := got.Step("open-pages")
	if opened, _ := evidence.As[sitemap.Opened](step.Evidence); opened.ListedCount != 4 || opened.OpenedCount != 2 || opened.DeadCount != 2 || len(opened.Links) != 2 || len(step.Tables) != 1 {
		t.Errorf("got %+v", step)
	}
}

func TestOnlyBusyPagesLeaveTheStepIncomplete(t *testing.T) {
	got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(plus(site(urlset(home+"/down", home+"/ports")), fetchtest.Routes{"/ports": {Status: 500}, "/down": {Status: 503}})))
	if step := got.Step("open-pages"); !step.Incomplete || !step.CannotTell || step.Status != evidence.StatusNotApplicable {
		t.Errorf("got %+v", step)
	}
}

func TestLocalFile(t *testing.T) {
	for text, want := range map[string][]string{
		urlset(live+"/a", live+"/b").Body: nil,
		index(live + "/a").Body:           nil,
		urlset(live+"/a", home+"/b").Body: {"other-host :3"},
		urlset(live + "/?a&b").Body:       {"malformed :2"},
		"<html></html>":                   {"malformed :1"},
	} {
		c, web := sitemap.New(sitemap.Options{}), fetchtest.New(nil)
		checktest.RunFile(t, c, fstest.MapFS{"sitemap.xml": {Data: []byte(text)}}, "sitemap.xml", checktest.WithWeb(web)).Want(t, want...)
		if c.Meta().Recognize([]byte(text)) == strings.HasPrefix(text, "<html") || len(web.Requests()) > 0 {
			t.Errorf("%q is mistaken, or led to %v", text, web.Requests())
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, tt := range cases() {
		if body := tt.Routes["/map"].Body; len(body) < 1000 {
			f.Add(body)
		}
	}
	f.Add("\n<?xml version='1.0'?><urlset><url><loc>" + home + "/a b</loc><image:a/></url><urlset/></urlset>x")
	f.Add(urlset(live+"/ports", home+"/?a&b").Body)
	f.Fuzz(func(t *testing.T, text string) {
		if got := checktest.Run(t, sitemap.New(sitemap.Options{}), fetchtest.New(site(fetchtest.Text(text)))); len(got.Requests) > 60 {
			t.Errorf("made %d requests", len(got.Requests))
		}
	})
}
