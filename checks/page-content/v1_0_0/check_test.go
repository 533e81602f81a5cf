package pagecontent

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const sentence = "Everything is mixed, shaped and baked before dawn. "

// web puts body on line 2.
func web(title, body string) fetchtest.Reply {
	return fetchtest.HTML("<!doctype html><html lang=en><title>" + title + "</title><script src=/app.js></script>\n" + body)
}

func article(title, more string) fetchtest.Reply {
	return web(title, more+"<main><h1>"+title+"</h1><p>"+strings.Repeat(sentence, 5)+"</main>")
}

// shop has a sound home page, and lists /a and /b. Changes are laid over it.
func shop(changes fetchtest.Routes) fetchtest.Routes {
	routes := fetchtest.Routes{
		"/": article("Home", ""), "/a": article("Apples", ""), "/b": article("Bread", ""),
		"/llms.txt": fetchtest.Text("# Shop\n\n## Pages\n\n- [A](/a)\n- [B](/b)\n"),
	}
	for path, reply := range changes {
		routes[path] = reply
	}
	return routes
}

func home(more string) fetchtest.Routes { return shop(fetchtest.Routes{"/": article("Home", more)}) }

var (
	shell    = web("Shop", `<div id="root"></div>`)
	markdown = fetchtest.Reply{ContentType: "text/markdown", Body: "# Shop\n\n" + sentence}
	missing  = fetchtest.Reply{Status: http.StatusNotFound}
	busy     = fetchtest.Reply{Status: http.StatusServiceUnavailable}
	long     = strings.Repeat(sentence, 2100)
	menu     = strings.Repeat(`<a href="/a">A page with a long name</a> `, 1000)
)

const (
	pass = evidence.StatusPass
	warn = evidence.StatusWarn
	fail = evidence.StatusFail
)

func jsonLD(text string) string { return `<script type="application/ld+json">` + text + "</script>" }

func TestRules(t *testing.T) {
	var cases []checktest.Case
	add := func(name string, routes fetchtest.Routes, status evidence.Status, want ...string) {
		cases = append(cases, checktest.Case{Name: name, Routes: routes, Status: status, Want: want})
	}
	add("sound", shop(nil), pass)
	add("a short page", fetchtest.Routes{"/": web("Shop", "<h1>店</h1><p>毎日営業")}, pass)
	add("a page of links", fetchtest.Routes{"/": web("Shop", "<nav><a href=/en>English</a></nav>")}, pass)
	add("a dead listed page is the list's fault", shop(fetchtest.Routes{"/a": missing}), pass)

	add("a shell for every path", fetchtest.Routes{"*": shell, "/llms.txt": shop(nil)["/llms.txt"]}, fail, "empty-shell")
	add("one shell", shop(fetchtest.Routes{"/a": shell}), warn, "some-shells")
	add("a shell for a home page", shop(fetchtest.Routes{"/": shell}), fail, "empty-shell")
	add("a link to an app's sign-in", shop(fetchtest.Routes{"/a": fetchtest.Redirect("/login?next=a"), "/login": shell}), pass)
	add("over half are shells", shop(fetchtest.Routes{"/a": shell, "/b": shell}), fail, "empty-shell")
	add("a shell that only a link leads to", shop(fetchtest.Routes{"/": article("Home", "<a href=/c>C</a>"), "/c": shell}), warn, "some-shells")
	add("a shell that lists Markdown", shop(fetchtest.Routes{"/": shell, "/a": markdown, "/b": markdown}), warn, "some-shells")
	add("a shell that negotiates", fetchtest.Routes{"/": shell.When("Accept", "text/markdown", markdown)}, warn, "some-shells")
	add("a shell with a twin", fetchtest.Routes{"/": shell, "/index.md": markdown}, warn, "some-shells")
	add("a shell with a dead link to a twin", fetchtest.Routes{"/": web("Shop", `<link rel=alternate type=text/markdown href=/x.md><div id=app></div>`)}, fail, "empty-shell")
	add("only noscript", shop(fetchtest.Routes{"/a": web("A", "<div id=root></div><noscript>"+long[:300]+"</noscript>")}), warn, "only-noscript")
	add("noscript beside the text", home("<noscript>"+long[:600]+"</noscript>"), pass)
	add("closed tabs", home("<div role=tabpanel>Open</div>\n<div role=tabpanel hidden> </div>"), warn, "empty-panels :3")
	add("closed tabs with a picture", home("<div role=tabpanel hidden><img src=map.png></div>"), pass)

	consent := web("Privacy", "<p>We use cookies.<form><button>Accept all</button></form>")
	add("only a picture", shop(fetchtest.Routes{"/a": web("Shop", "<img src=menu.png>")}), warn, "no-text")
	add("a gallery", shop(fetchtest.Routes{"/a": web("Shop", `<img src=a.png alt="A rye loaf"><img src=b.png alt="A bun">`)}), pass)
	banner := "<p>We use cookies.<form><button>Accept</button></form><h1>The Inn</h1><p>Ten rooms by the sea."
	add("a short page under a banner", shop(fetchtest.Routes{"/a": web("Inn", banner)}), pass)
	add("an empty body", fetchtest.Routes{"/": {}}, fail, "no-content")
	add("packed ahead, unsaid", shop(fetchtest.Routes{"/a": fetchtest.HTML("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\xb3\xc9 words")}), warn, "not-a-page")
	add("PHP that was not run", fetchtest.Routes{"/": {ContentType: "application/octet-stream", Body: "<?php echo 'Shop';"}}, fail, "no-content")
	add("consent before a page", shop(fetchtest.Routes{"/a": consent}), warn, "consent-wall")
	add("consent before home", shop(fetchtest.Routes{"/": consent}), fail, "no-content")
	add("a script redirect", shop(fetchtest.Routes{"/": web("", `<script>location.replace("/a")</script>`)}), warn, "script-redirect :2:9")
	add("a refresh with a link", shop(fetchtest.Routes{"/": web("", `<meta http-equiv=refresh content="0;url=/a"><a href=/a>Go on</a>`)}), pass, "linked-redirect :2:1")
	add("a refresh to a shell", fetchtest.Routes{"/": web("", `<meta http-equiv=refresh content="0;url=/a">`), "/a": shell}, fail, "script-redirect", "empty-shell")

	signIn := web("Sign in", "<form><input type=password></form>")
	add("a folder with no index", shop(fetchtest.Routes{"/": missing}), warn, "no-home-page")
	add("nothing at all", nil, fail, "no-content")
	add("only data", fetchtest.Routes{"*": fetchtest.JSON(`{"ok": true}`)}, fail, "no-content")
	add("an API host", fetchtest.Routes{"/openapi.json": fetchtest.JSON(`{"openapi": "3.1.0"}`)}, evidence.StatusNotApplicable)
	add("Markdown that starts with a tag", fetchtest.Routes{"/": {ContentType: "text/markdown", Body: "<script setup></script>\n\n# Shop"}}, pass)
	add("plain text", fetchtest.Routes{"/": fetchtest.Text("Shop")}, pass)
	add("the home page is down", shop(fetchtest.Routes{"/": busy}), evidence.StatusError)
	add("all is behind a sign-in", fetchtest.Routes{"*": signIn}, evidence.StatusError)
	add("only home is", shop(fetchtest.Routes{"/": signIn}), pass, "unread-page")

	buried := article("Apples", "<script>"+strings.Repeat("x", 1<<20)+"</script>")
	add("behind a script", shop(fetchtest.Routes{"/a": buried}), warn, "content-late")
	add("home behind a script", shop(fetchtest.Routes{"/": buried}), fail, "no-content")
	add("behind a script, but sent as Markdown", shop(fetchtest.Routes{"/a": buried.When("Accept", "text/markdown", markdown)}), pass)
	add("before a script", fetchtest.Routes{"/": web("Shop", long[:200]+"<script>"+strings.Repeat("x", 5<<20))}, pass)
	add("after more than is read", fetchtest.Routes{"/": article("Home", "<script>"+strings.Repeat("x", 5<<20)+"</script>")}, fail, "no-content")
	add("long", fetchtest.Routes{"/": web("Shop", long+long)}, warn, "page-long")
	add("long for one client", fetchtest.Routes{"/": web("Shop", long)}, pass, "first-answer-cut")
	add("menus first", fetchtest.Routes{"/": article("Home", menu)}, pass)

	listing := fetchtest.Text("https://example.com/a\nhttps://example.com/b")
	canonical := func(href string) fetchtest.Reply { return article("Apples", "<link rel=canonical href="+href+">") }
	add("a copy of home", shop(fetchtest.Routes{"/sitemap.xml": listing, "/a": canonical("/")}), warn, "canonical-home :2")
	add("a copy of home, unlisted", shop(fetchtest.Routes{"/a": canonical("/")}), pass)
	add("a copy of another page", shop(fetchtest.Routes{"/sitemap.xml": listing, "/a": canonical("/b")}), pass)

	add("the home page for any path", shop(fetchtest.Routes{"*": article("Home", "")}), warn, "soft-404")
	add("a shell for unknown paths", shop(fetchtest.Routes{"*": shell}), warn, "soft-404")
	add("an error page", shop(fetchtest.Routes{"*": web("Laden", "<h1>Seite nicht gefunden</h1>")}), warn, "soft-404")
	add("a wildcard route", shop(fetchtest.Routes{"*": article("A profile", "")}), pass)
	add("a sign-in page", fetchtest.Routes{"*": fetchtest.Redirect("/login"), "/login": article("Welcome", "")}, pass)
	add("a made-up path breaks the server", shop(fetchtest.Routes{"/agentready-no-such-file": busy}), pass)

	add("sound JSON-LD", home(jsonLD(`[{"@graph": [], "a": 1, "a": 2}]`)+jsonLD(" ")+jsonLD("//<![CDATA[\n{}\n//]]>")), pass)
	add("JSON-LD, first line", home(jsonLD(` {"a" 1}`)), warn, "json-ld-malformed :2:42")
	broken := jsonLD("{\n\"a\": x}")
	add("JSON-LD from a template", shop(fetchtest.Routes{"/": article("Home", broken), "/a": article("Apples", broken)}), warn, "json-ld-malformed :3:6")
	const tool = `<form toolname=find tooldescription=Finds><input name=q required></form>`
	add("a tool, twice, and a plain form", home(tool+tool+"<form><input required></form>"), pass)
	add("half a tool", home("<form toolname=a></form>\n<form tooldescription=B></form>"), warn, "webmcp-incomplete :2", "webmcp-incomplete :3")
	add("an unnamed control", home("<form toolname=a tooldescription=A>\n<input required></form>"), warn, "webmcp-incomplete :3")
	add("a bad name", home(`<form toolname="a b" tooldescription=A></form>`), warn, "webmcp-name :2")
	add("a name that is taken", home(tool+"\n<form toolname=find tooldescription=Orders></form>"), warn, "webmcp-name :3")
	checktest.Cases(t, New(Options{}), cases)
}

func TestTheStartOfAPageIsNoShell(t *testing.T) {
	routes := fetchtest.Routes{"/": article("Home", "<script>"+long+"</script>")}
	got := checktest.Run(t, New(Options{}), fetchtest.New(routes), checktest.WithLimits(check.Limits{DocumentBytes: 1 << 10}))
	got.Want(t, "unreadable")
}

func TestEncodingsGiveOneResult(t *testing.T) {
	clean := article("Café", jsonLD("{\n\"é\": x}")).Body
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, body := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", " \r\n"), utf16} {
		got := checktest.Run(t, New(Options{}), fetchtest.New(fetchtest.Routes{"/": fetchtest.HTML(body)}))
		got.Want(t, "json-ld-malformed :3:6")
		if reading, _ := evidence.As[Reading](got.Step(stepText).Evidence); reading.Pages[0].Title != "Café" {
			t.Errorf("%q: %+v", body[:20], reading)
		}
	}
}

func TestEvidence(t *testing.T) {
	got := checktest.Run(t, New(Options{}), fetchtest.New(shop(fetchtest.Routes{"/a": shell, "/b": missing})))
	reading, _ := evidence.As[Reading](got.Step(stepText).Evidence)
	results := map[string]Result{}
	for _, p := range reading.Pages {
		results[strings.TrimPrefix(p.URL, checktest.Origin)] = p.Result
	}
	if diff := cmp.Diff(map[string]Result{"/": ResultText, "/a": ResultShell}, results); diff != "" {
		t.Fatal(diff)
	}
	if want := (Page{checktest.Origin + "/", ResultText, len("Home") + 5*len(sentence), "text/html", "Home", "en"}); reading.Pages[0] != want {
		t.Errorf("got %+v, want %+v", reading.Pages[0], want)
	}
	if said := got.Step(stepText).Conclusion; !strings.Contains(said, "1 of 2") || len(reading.Tables()) != 1 {
		t.Errorf("concluded %q, with the tables %v", said, reading.Tables())
	}
}

// BenchmarkLargePage runs the whole check on a page of 2 MB, beside a tokenizer
// that does nothing with its tokens.
func BenchmarkLargePage(b *testing.B) {
	const row = `<li class="item"><h2><a href="/loaves/rye">Rye loaf</a></h2><p>` + sentence + `It keeps for a <em>week</em>.</p></li>` + "\n"
	reply := web("Shop", "<main><ul>"+strings.Repeat(row, 2_000_000/len(row))+"</ul></main>")
	body := []byte(reply.Body) // both sides start from the bytes
	b.Run("page-content", func(b *testing.B) {
		c, server := New(Options{}), fetch.Func(func(_ context.Context, req fetch.Request) (*fetch.Response, error) {
			if url, _, _ := strings.Cut(req.URL, "?"); !strings.HasSuffix(url, "/") {
				return &fetch.Response{Status: http.StatusNotFound}, nil
			}
			return &fetch.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: body}, nil
		})
		b.SetBytes(int64(len(body)))
		for b.Loop() {
			checktest.Run(b, c, server).Want(b, "page-long")
		}
	})
	b.Run("tokenizer", func(b *testing.B) {
		b.SetBytes(int64(len(body)))
		for b.Loop() {
			for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
				continue
			}
		}
	})
}
