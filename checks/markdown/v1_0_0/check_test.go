package markdown

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const story = "Each morning two bakers weigh flour, water and salt, fold their dough by hand, leave it to rise slowly " +
	"under linen, then slide every loaf onto hot stone until its crust sings."

// web puts head on line 2.
func web(head string) fetchtest.Reply {
	return fetchtest.HTML("<!doctype html><title>Bread</title>\n" + head + "<nav>Menu</nav><main><h1>Bread</h1><p>" + story + "</main>")
}

func linking(href string) fetchtest.Reply {
	return web(`<link rel="alternate" type="text/markdown" href="` + href + `">`)
}

func served(label, body string, header ...string) fetchtest.Reply {
	reply := fetchtest.Reply{ContentType: label, Body: body, Header: http.Header{}}
	for i := 0; i < len(header); i += 2 {
		reply.Header.Add(header[i], header[i+1])
	}
	return reply
}

func md(header ...string) fetchtest.Reply {
	return served("text/markdown", "# Bread\n\n"+story, header...)
}

func negotiating(form fetchtest.Reply) fetchtest.Reply {
	return web("").When("Accept", "text/markdown", form)
}

// shop lists /a and /b, and offers no Markdown until changes are laid over it.
func shop(changes fetchtest.Routes) fetchtest.Routes {
	routes := fetchtest.Routes{"/": web(""), "/a": web("<!--a-->"), "/b": web("<!--b-->"), "/llms.txt": fetchtest.Text("# Shop\n\n## Pages\n\n- [A](/a)\n- [B](/b)\n")}
	for path, reply := range changes {
		routes[path] = reply
	}
	return routes
}

// cached answers each URL with whatever it answered first.
func cached(origin fetchtest.Reply) fetchtest.Reply {
	var stored sync.Map
	return fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
		reply, _ := stored.LoadOrStore(req.URL, origin.Answer(req))
		return reply.(fetchtest.Reply)
	}}
}

func answering(answer func(req fetch.Request) bool, yes, no fetchtest.Reply) fetchtest.Reply {
	return fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
		if answer(req) {
			return yes
		}
		return no
	}}
}

func TestRules(t *testing.T) {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	var cases []checktest.Case
	add := func(name string, changes fetchtest.Routes, status evidence.Status, want ...string) {
		cases = append(cases, checktest.Case{Name: name, Routes: shop(changes), Status: status, Want: want})
	}
	type routes = fetchtest.Routes
	varied := md("Vary", "Origin, Accept")

	add("none", nil, warn, "absent")
	add("a web page for any path", routes{"*": web("<p>Sorry")}, warn, "absent")
	add("Markdown for any path", routes{"*": served("text/markdown", "# Not found")}, warn, "absent")
	add("the site is down", routes{"/": {Status: 503}, "/llms.txt": {Status: 503}}, evidence.StatusError, "unreadable")
	cases = append(cases, checktest.Case{Name: "none, and none demanded", Routes: shop(nil), Status: evidence.StatusNotApplicable, Options: []checktest.Option{checktest.AsOptional()}})

	add("a link", routes{"/": linking("/x.md"), "/x.md": md()}, pass)
	add("a link with a query", routes{"/": linking("?format=md"), "/?format=md": md()}, pass)
	add("a link to the page itself", routes{"/": linking("/").When("Accept", "text/markdown", varied)}, pass)
	add("a link to a page that does not negotiate", routes{"/": linking("/")}, fail, "twin-broken :2")
	add("a dead link on every page", routes{"/": linking("/x.md"), "/a": linking("/x.md")}, fail, "twin-broken :2")
	add("a dead link in a header", routes{"/": served("text/html", web("").Body, "Link", `</x.md>; rel=alternate; type="text/markdown; charset=utf-8"`)}, fail, "twin-broken")
	add("a link to a web page", routes{"/": linking("/x.md"), "/x.md": web("")}, fail, "twin-broken :2")
	add("a link to an empty file", routes{"/": linking("/x.md"), "/x.md": served("text/markdown", "\n")}, fail, "twin-broken :2")
	add("a link to a local file", routes{"/": linking("file:///x.md")}, fail, "twin-broken :2")
	add("one dead link of two", routes{"/": linking("/x.md"), "/a": linking("/a.md"), "/a.md": md()}, warn, "some-broken :2")
	add("a link to another site", routes{"/": linking("https://example.org/x.md")}, evidence.StatusNotApplicable, "unverified :2")
	add("a link that is busy", routes{"/": linking("/x.md"), "/x.md": {Status: 503}}, evidence.StatusNotApplicable, "unverified :2")

	add("twins", routes{"/a.md": md(), "/b.md": served("text/plain", story)}, pass)
	add("a twin that starts with HTML", routes{"/index.md": served("text/markdown", "<script setup>\n</script>\n\n# Bread\n"+story)}, pass)
	add("twins of an unknown type", routes{"/a.md": served("application/octet-stream", story), "/b.md": served("application/octet-stream", story)}, warn, "media-type")
	add("listed Markdown", routes{"/a": md()}, pass)
	add("a stub", routes{"/index.md": served("text/markdown", "# Bread\n\nSee the website.")}, warn, "twin-differs")

	const imports, code = "import Prices from './Prices'\n\n", "<pre>client.reserve(loaf, quantity)</pre>"
	more := func(html string) fetchtest.Reply {
		return fetchtest.HTML(strings.Replace(linking("/x.md").Body, "</main>", html+"</main>", 1))
	}
	twin := func(before, after string) fetchtest.Reply {
		return served("text/markdown", before+md().Body+"\n\n"+after)
	}
	add("a logo and a heading in HTML", routes{"/": linking("/x.md"), "/x.md": served("text/markdown", "<img src=a.png>\n\n<h1>Bread</h1>\n\n"+story)}, pass)
	add("MDX", routes{"/": more("<p>Spelt costs four"), "/x.md": twin(imports, "<Prices of={bread} />")}, warn, "twin-unrendered :7")
	add("MDX as an example", routes{"/": more("<p>Spelt"), "/x.md": twin("", "```\n"+imports+"<Prices />\n```")}, pass)
	add("MDX that hides nothing", routes{"/": more(""), "/x.md": twin(imports, "<Prices />")}, pass)
	add("no code", routes{"/": more(code), "/x.md": md()}, warn, "twin-lacks-code")
	add("the code, laid out anew", routes{"/": more(code), "/x.md": twin("", "    1 client.reserve(\n    2   loaf, quantity)")}, pass)
	add("a link into the source", routes{"/": linking("/x.md"), "/x.md": twin("", "[A](a) [B](../20-b/index.mdx) `[C](c)`")}, warn, "twin-dead-link :5")
	add("a dead link that the page has too", routes{"/": more("<a href=/c></a>"), "/x.md": twin("", "[C](c)")}, pass)
	add("llms.txt for home", routes{"/": linking("/llms.txt")}, pass)

	add("negotiation", routes{"/": negotiating(varied), "/a": negotiating(md("Vary", "*"))}, pass)
	add("negotiation by a redirect", routes{"/": negotiating(fetchtest.Redirect("/x.md")), "/x.md": md()}, pass)
	add("robots.txt closes queries", routes{"/": negotiating(varied), "/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /*?")}, warn, "absent")
	add("no Vary", routes{"/": negotiating(md("Vary", "Accept-Encoding")), "/a": negotiating(md())}, warn, "no-vary")
	add("no Vary, and no caching", routes{"/": negotiating(md("Cache-Control", "max-age=0, private"))}, pass)
	add("HTML labelled as Markdown", routes{"/": negotiating(served("text/markdown", web("").Body))}, fail, "twin-broken")
	add("Markdown labelled as HTML", routes{"/": negotiating(served("text/html", md().Body, "Vary", "Accept"))}, warn, "media-type")
	add("a cache mixes the forms", routes{"/": cached(negotiating(md()))}, fail, "twin-to-browser")
	add("HTML wins a tie", routes{"/": negotiating(varied).When("Accept", "text/html", web(""))}, pass, "html-on-a-tie")
	add("406", routes{"/": negotiating(fetchtest.Reply{Status: 406}), "/a": negotiating(fetchtest.Reply{Status: 406}), "/b": negotiating(fetchtest.Reply{Status: 406})}, fail, "accept-refused")
	add("any query is refused", routes{"/": answering(func(req fetch.Request) bool { return strings.Contains(req.URL, "?") }, fetchtest.Reply{Status: 404}, web(""))}, warn, "absent")
	add("a passing fault", routes{"/": answering(func(req fetch.Request) bool { return strings.Contains(req.Accept, "markdown") && req.Repeat == 0 }, fetchtest.Reply{Status: 500}, web(""))}, warn, "absent")
	checktest.Cases(t, New(Options{}), cases)
}

func TestNoCacheCanBePoisoned(t *testing.T) {
	dropsQuery := answering(func(req fetch.Request) bool { return strings.Contains(req.URL, "?") }, fetchtest.Redirect("/"), web(""))
	fake := fetchtest.New(shop(fetchtest.Routes{"/": dropsQuery, "/a": negotiating(md()), "/b": negotiating(md())}))
	checktest.Run(t, New(Options{}), fake).Want(t, "no-vary")
	read := map[string]bool{}
	for _, req := range fake.Requests() {
		address, _, queried := strings.Cut(req.URL, "?")
		if !strings.Contains(req.Accept, "markdown") {
			read[req.URL] = true
		} else if !queried || !read[address] {
			t.Errorf("asked for Markdown at %s; the HTML was read before: %v", req.URL, read[address])
		}
	}
}

func TestASiteWithNoneIsAskedLittle(t *testing.T) {
	var asked []string
	for _, req := range checktest.Run(t, New(Options{}), fetchtest.New(shop(nil))).Requests {
		if strings.Contains(req.URL, "?") || strings.HasSuffix(req.URL, ".md") {
			asked = append(asked, req.URL)
		}
	}
	if len(asked) != 5 {
		t.Errorf("asked for %v", asked)
	}
}

func TestEvidence(t *testing.T) {
	got := checktest.Run(t, New(Options{}), fetchtest.New(fetchtest.Routes{"/docs/x.html": web(""), "/docs/x.md": md()}), checktest.WithOrigin(checktest.Origin+"/docs/x.html"))
	offer, _ := evidence.As[Offer](got.Step(stepDiscover).Evidence)
	want := []Form{{checktest.Origin + "/docs/x.html", RouteTwin, checktest.Origin + "/docs/x.md", "text/markdown", len(md().Body)}}
	if diff := cmp.Diff(want, offer.Forms); diff != "" || len(offer.Tables()) != 1 {
		t.Error(diff, offer.Tables())
	}
}

func TestEveryTwinOfAFolderIsJudged(t *testing.T) {
	files, menu := fstest.MapFS{}, ""
	for i := range 60 {
		name := fmt.Sprint("p", i)
		menu += "<a href=" + name + ".html></a>"
		files[name+".html"], files[name+".md"] = &fstest.MapFile{Data: []byte(web("<!--" + name + "-->").Body)}, &fstest.MapFile{Data: []byte(md().Body)}
	}
	files["index.html"], files["p57.md"].Data = &fstest.MapFile{Data: []byte(web(menu).Body)}, []byte("# Bread")
	checktest.Run(t, New(Options{}), fetch.FS(files)).Want(t, "twin-differs")
}
