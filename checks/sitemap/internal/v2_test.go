package internal_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/edittest"
	v2 "github.com/agentready/agentready/checks/sitemap/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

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

func TestVersion2(t *testing.T) {
	var all []checktest.Case
	for _, c := range cases() {
		all = append(all, alive(c))
	}
	const ports, tides, gone = home + "/ports", home + "/tides", home + "/gone"
	linking := func(href string) fetchtest.Reply {
		return fetchtest.HTML("<!doctype html>\n<link rel=sitemap href=" + href + ">")
	}
	checktest.Cases(t, v2.New(v2.Options{}), append(all,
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
		row("some entries are nested", altered("</urlset>", "<urlset/></urlset>"), warn, "nested-urlset :3"),
		row("all entries are nested", site(fetchtest.Text("<urlset xmlns='/schemas/sitemap/0.9'>\n"+urlset(ports).Body+"</urlset>")), fail, "no-usable-url :2"),
		row("Latin-1", altered("", "<?xml version='1.0' encoding='ISO-8859-1'?><!-- \xe9 -->"), pass, "encoding"),
		alive(row("a space", site(urlset(home+"/a b")), warn, "unescaped-url :2")),
		row("outside its folder", plus(fetchtest.Routes{"/robots.txt": fetchtest.Text("Sitemap: " + home + "/ports/map"), "/ports/map": urlset(ports, tides)}, nil), pass, "out-of-scope :3"),

		row("a dead page", plus(site(urlset(ports, gone)), nil), warn, "dead-link :3"),
		row("only dead pages", site(urlset(gone, gone+"/too")), fail, "all-links-dead :2"),
		row("a dead page and a busy one", site(urlset(gone, home+"/down")), warn, "dead-link :2", "unverified-link :3"),
		row("a disallowed page", plus(site(urlset(ports, tides, tides+"/2")), rules("User-agent: *\nDisallow: /tides")), warn, "disallowed-link :3"),
		row("disallowed to this scan alone", plus(site(urlset(ports, tides)), rules("User-agent: agentready\nDisallow: /tides")), pass),
		alive(row("the whole site is closed", plus(site(urlset(home+"/", ports, tides)), rules("User-agent: *\nDisallow: /")), pass)),

		row("a preview", plus(site(urlset(live+"/ports", live+"/tides")), nil), pass, "preview :2"),
		row("a preview with a dead page", plus(site(urlset(live+"/ports", live+"/tides", live+"/gone")), nil), warn, "preview :2", "dead-link :4"),
		row("a preview whose pages are not live yet", plus(site(urlset("https://www.example.com/ports")), fetchtest.Routes{"https://www.example.com/ports": {Status: http.StatusNotFound}}), pass, "preview :2"),
		row("another site's pages", plus(site(urlset(live+"/", live+"/gone")), fetchtest.Routes{"/": fetchtest.HTML("<h1>Home</h1>")}), pass, "preview :2"),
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
		{"<urlset/>", root + "/>"},
		{root + "><xhtml:link/><own:link/></urlset>", `<urlset xmlns:xhtml="http://www.w3.org/1999/xhtml"` + root[len("<urlset"):] + "><xhtml:link/><own:link/></urlset>"},
	} {
		got := checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(site(fetchtest.Text(tt.text))))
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
		got := checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(site(fetchtest.Text(text))))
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
		got := checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(fetchtest.Routes{"/robots.txt": fetchtest.Text(text), "/sitemap.xml": urlset(home + "/")}))
		if mended := edittest.Apply(text, got.Findings()); mended != want {
			t.Errorf("%q became %q", text, mended)
		}
	}
}

func TestEvidenceCountsWhatWasOpened(t *testing.T) {
	got := checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(site(urlset(home+"/1", home+"/2", home+"/3", home+"/4"))), checktest.WithSample(2))
	step := got.Step("open-pages")
	if opened, _ := evidence.As[v2.Opened](step.Evidence); opened.ListedCount != 4 || opened.OpenedCount != 2 || opened.DeadCount != 2 || len(opened.Links) != 2 || len(step.Tables) != 1 {
		t.Errorf("got %+v", step)
	}
}

func TestOnlyBusyPagesLeaveTheStepIncomplete(t *testing.T) {
	got := checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(site(urlset(home+"/down"))))
	if step := got.Step("open-pages"); !step.Incomplete || step.Status != evidence.StatusNotApplicable {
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
		c, web := v2.New(v2.Options{}), fetchtest.New(nil)
		checktest.RunFile(t, c, fstest.MapFS{"sitemap.xml": {Data: []byte(text)}}, "sitemap.xml", checktest.WithWeb(web)).Want(t, want...)
		if c.(check.Recognizer).Recognize([]byte(text)) == strings.HasPrefix(text, "<html") || len(web.Requests()) > 0 {
			t.Errorf("%q is mistaken, or led to %v", text, web.Requests())
		}
	}
}

func FuzzVersion2(f *testing.F) {
	f.Add("\n<?xml version='1.0'?><urlset><url><loc>" + home + "/a b</loc><image:a/></url><urlset/></urlset>x")
	f.Add(urlset(live+"/ports", home+"/?a&b").Body)
	f.Fuzz(func(t *testing.T, text string) {
		if got := checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(site(fetchtest.Text(text)))); len(got.Requests) > 60 {
			t.Errorf("made %d requests", len(got.Requests))
		}
	})
}
