package page

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agentready/agentready/check"
)

func parse(t testing.TB, text string) *Page {
	t.Helper()
	p, err := Parse(t.Context(), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTextLength(t *testing.T) {
	for text, want := range map[string]string{
		"<p>  one \n two </p><p>t<b>h</b>ree ":                            "one two three",
		"<script>if (a<b) x()</script><style>p{}</style>é&amp;":           "é&",
		"<!-- no --><template><p>no<template></template>no</template>yes": "yes",
		`<noscript><img src="/pixel.gif">Call us</noscript>`:              "Call us",
		`<svg><title/><style/></svg><b>yes</b>`:                           "yes",
		"<script>never closed":                                            "",
	} {
		if got := parse(t, text).TextLength; got != len([]rune(want)) {
			t.Errorf("%q: got %d, want the length of %q", text, got, want)
		}
	}
}

func TestContent(t *testing.T) {
	for text, want := range map[string][2]string{
		"<title>T</title><h1>O<b>n</b>e</h1><p>two\u00a0\n three<br/>four":                {"One two three four", ""},
		"<nav>a<nav>b</nav>c</nav>one<svg><text>d</text></svg><footer>e</footer>":         {"one", ""},
		"<header><a href=/>a</a>one</header><main>two<aside>three</aside></main>four":     {"one two three four", "two three"},
		"<div role=navigation><div>a</div>b</div><div role=main><div>one</div>two</div>3": {"one two 3", "one two"},
		"<nav>one<main>two": {"one two", "two"},
	} {
		if p := parse(t, text); [2]string{p.Content, p.Main} != want {
			t.Errorf("%q: got %q and %q, want %q", text, p.Content, p.Main, want)
		}
	}
}

func TestHead(t *testing.T) {
	const text = `<html lang=de><svg><title>Icon</title></svg><title> Brot &amp;
		Kuchen </title><meta name=ROBOTS content="noindex"><meta content=Frisch name=description>` +
		`<script id=a type="Application/LD+JSON">{}</script><nav><h1>Menü</h1></nav><article>`
	p := parse(t, text)
	at := func(s string) int { return strings.Index(text, s) }
	want := &Page{
		Title: "Brot & Kuchen", Description: "Frisch", Lang: "de", TextLength: 23,
		Metas:  []Meta{{"robots", "noindex", at("<meta name")}, {"description", "Frisch", at("<meta content")}},
		JSONLD: []Span{{at("{}"), at("</script")}},
	}
	if diff := cmp.Diff(want, p, cmpopts.IgnoreUnexported(Page{})); diff != "" {
		t.Error(diff)
	}
}

func TestTools(t *testing.T) {
	const text = `<form toolname=order><input required><input><input required disabled><input required name=a></form><form><input required>`
	forms := parse(t, text).Forms
	if diff := cmp.Diff(&Tool{Name: "order"}, forms[0].Tool); diff != "" || forms[1].Tool != nil {
		t.Error(diff, forms[1].Tool)
	}
}

func TestLinks(t *testing.T) {
	const text = `<LINK REL="Next Service-Desc" type=a/b HREF=" /x?a&amp;b " href=/later><a name=top><script>"<a href=/no>"</script><a href=/y>`
	p := parse(t, text)
	want := []Link{{Href: "/x?a&b", Rel: "Next Service-Desc", Type: "a/b"}, {Href: "/y", Offset: strings.Index(text, "<a href=/y")}}
	if diff := cmp.Diff(want, append(p.Links, p.Anchors...)); diff != "" {
		t.Fatal(diff)
	}
	if !p.Links[0].Has("service-desc") || p.Links[0].Has("service") {
		t.Error("relations are whole words, in any case")
	}
}

func TestForms(t *testing.T) {
	p := parse(t, `<input name=early form=b><input name=stray>
		<form action=/a method=post><input name=q><form action=/nested><select name=s></select><input name=moved form=b></form>
		<template><form action=/inert><input name=no></form></template>
		<form id=b><textarea name=t><input name=text></textarea><button name=go></button><input name=lost form=none>`)
	want := []Form{
		{Action: "/a", Method: "POST", Inputs: []string{"q", "s"}},
		{Method: "GET", Inputs: []string{"early", "moved", "t", "go"}},
	}
	if diff := cmp.Diff(want, p.Forms, cmpopts.IgnoreFields(Form{}, "Offset", "Controls")); diff != "" {
		t.Error(diff)
	}
}

func TestResolve(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "https://example.com/a/x",
		"<base href=/b/><base href=/c/>":  "https://example.com/b/x",
		"<base href='file:///somewhere'>": "https://example.com/a/x",
	} {
		p, _ := Read(t.Context(), &check.Document{URL: "https://example.com/a/page", Body: []byte(text)})
		if got, err := p.Resolve("x#top"); got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestParseEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Parse(ctx, []byte("<p>")); err == nil {
		t.Error("no error")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("<a href=x>é\r\n</a><form id=f><input name=a></form><input name=b form=f><script/><template><link href=y>")
	f.Add(`<nav><noscript>a<main></nav><div id=app><header><a>b</main></noscript></a></div><script>location="c"</script>`)
	f.Fuzz(func(t *testing.T, text string) {
		p := parse(t, text)
		for _, link := range append(p.Anchors, p.Links...) {
			if text[link.Offset] != '<' {
				t.Fatalf("%+v is misplaced", link)
			}
		}
		if !strings.Contains(p.Content, p.Main) || p.IsShell() && p.Redirect != nil {
			t.Fatalf("%+v contradicts itself", p)
		}
		if p.TextLength > len(text) {
			t.Fatalf("%d characters in %d bytes", p.TextLength, len(text))
		}
	})
}

func TestAHugeTagKeepsWhatFollowsInPlace(t *testing.T) {
	huge := strings.Repeat(" data-x=1", 2000)
	text := "<a href=/a" + huge + ">A</a><script" + huge + ">'<a href=/no>'</script><a href=/b>B</a>"
	p, err := Parse(t.Context(), []byte(text))
	if err != nil || len(p.Anchors) != 2 || p.Anchors[0].Href != "/a" || p.Anchors[1].Offset != strings.LastIndex(text, "<a") {
		t.Errorf("%v: %+v", err, p.Anchors)
	}
}

func TestFurnitureIsNoContent(t *testing.T) {
	for text, want := range map[string]string{
		`<a href="#main">Skip to content</a><main id=main>Rye</main>`:                "Rye",
		`<div class="cookie-banner"><p>We use cookies.</p></div><p>Rye`:              "Rye",
		`<div class=sr-only>Agents: see <a href=/llms.txt>/llms.txt</a></div><p>Rye`: "Rye",
		`<h1>On llms.txt</h1><p>We publish llms.txt.</p>`:                            "On llms.txt We publish llms.txt.",
		`<div class="cookie-notice"><h1>Cookies</h1><p>Ours are oat.</p></div>`:      "Cookies Ours are oat.",
	} {
		if got := parse(t, text).Content; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestWalls(t *testing.T) {
	const password, captcha = `<form><input name=u><input type=password></form>`, `<div class=cf-turnstile data-sitekey=k></div>`
	prose := "<p>" + strings.Repeat("We bake rye every morning. ", 30)
	for text, want := range map[string]Wall{
		"<h1>Sign in</h1>" + password:                                    WallSignIn,
		prose + password:                                                 "",
		"<header>" + password + "</header><h1>Rye</h1>":                  "",
		"<h1>Are you human?</h1>" + captcha:                              WallChallenge,
		"<h1>Are you human?</h1><form><textarea></textarea>" + captcha:   "",
		"<p>We use cookies.<form><button>Accept all</button></form>":     WallConsent,
		prose + "<p>We use cookies.<form><button>Accept</button></form>": "",
	} {
		if got := parse(t, text).Wall; got != want {
			t.Errorf("%.80s: got %q, want %q", text, got, want)
		}
	}
	for url, want := range map[string]bool{
		"https://a.example/users/sign_in?next=/": true, "https://a.example/wp-login.php": true, "https://login.example/": false,
		"https://a.example/authors": false, "https://a.example/blogin": false, "https://a.example/?to=/login": false,
	} {
		if NamesSignIn(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

func TestLinksThatAct(t *testing.T) {
	for attributes, want := range map[string]bool{
		"": false, "rel='noopener NoFollow'": true, "data-method=delete": true, "data-turbo-method=get": false, "hx-post=/a": true, "hx-get=/a": false,
	} {
		if link := parse(t, "<a href=/a "+attributes+"> Go <b>on</b> </a>").Anchors[0]; link.Acts != want || link.Text != "Go on" {
			t.Errorf("%s: %+v", attributes, link)
		}
	}
}
