package page

import (
	"strings"
	"testing"
)

const (
	head   = `<!doctype html><html><head><title>Harbour Bakery</title><script type="module" src="/app.js"></script></head><body>`
	menu   = `<header><a href="/">Home</a><nav><a href="/bread">Bread</a></nav></header>`
	footer = `<footer>Harbour Bakery is a trading name of a firm whose very long legal notice fills the foot of every single page.</footer>`
	card   = `<h1>Harbour Bakery</h1><p>Bread and cakes by the harbour.</p>`
)

var article = strings.Repeat("Everything is baked before dawn. ", 20)

func TestShells(t *testing.T) {
	for name, body := range map[string]string{
		"React":                `<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>`,
		"Vue":                  `<noscript><strong>We're sorry but it doesn't work properly without JavaScript enabled. Please enable it to continue.</strong></noscript><div id=app></div>`,
		"Angular":              menu + `<app-root></app-root>` + footer,
		"AngularJS":            menu + `<div ng-view></div>`,
		"SvelteKit":            `<div style="display: contents"><script>kit.start(app, element)</script></div>`,
		"Next, pages":          `<div id="__next">` + menu + `<div><p>Loading...</p></div>` + footer + `</div><script type="application/json">{"props":{}}</script>`,
		"Next, app":            menu + `<main><template data-dgst="BAILOUT_TO_CLIENT_SIDE_RENDERING"></template></main>`,
		"Nuxt":                 `<div id="__nuxt"><svg><title>Spinner</title></svg></div><div id="teleports"></div>`,
		"Ember":                `<script src="/assets/vendor.js"></script>`,
		"Flutter":              `<picture id="splash"><img src="splash.png" alt=""></picture><script src="flutter_bootstrap.js" async></script>`,
		"Blazor":               `<div id="app">Loading</div><div id="blazor-error-ui">An unhandled error has occurred. <a href="">Reload</a></div>`,
		"custom element":       `<bakery-shop></bakery-shop>`,
		"static heading":       `<h1>Shop</h1><div id="root"></div>`,
		"splash with the name": `<div id="root"><img src="logo.svg"><p>Harbour Bakery</p></div>`,
		"Finnish spinner":      `<div id="app"><p class="boot-spinner">Ladataan</p></div>`,
		"loading something":    `<app-root>Loading your basket</app-root>`,
		"Japanese placeholder": `<div class="spinner">読み込み中</div>`,
		"tag manager":          `<noscript><iframe src="https://tags.example/"></iframe></noscript><div id="shop"></div>`,
		"plea alone":           `<img src="a.png"><img src="b.png"><noscript>Bitte aktivieren Sie JavaScript.</noscript>`,
		"upgrade to https":     `<script>if (insecure) location.href = secure</script><div id="root"></div>`,
		"fallback":             `<noscript><meta http-equiv="refresh" content="0; url=/no-script"></noscript><div id="root"></div>`,
	} {
		if p := parse(t, head+body); !p.IsShell() || p.Redirect != nil {
			t.Errorf("%s is no shell: content %q, redirect %v", name, p.Content, p.Redirect)
		}
	}
}

func TestNotShells(t *testing.T) {
	for name, text := range map[string]string{
		"no script":           `<div id="root"></div><script type="application/ld+json">{}</script>`,
		"name card":           head + card,
		"rendered and short":  head + `<div id="__next"><div>Call 555 0100</div></div>`,
		"widgets":             head + card + `<div id="fb-root"></div><cookie-banner></cookie-banner>`,
		"comments":            head + card + `<noscript>Please enable JavaScript to view the comments.</noscript>`,
		"island":              head + article + `<div id="app"></div>`,
		"hero in the header":  head + `<header>` + article + `</header><div id="app"></div>`,
		"menu left open":      head + `<div id="app"><nav><a href="/">Home</a><p>` + article + `</div>`,
		"content in noscript": head + `<div id="app"></div><noscript>` + article + `Best viewed with JavaScript.</noscript>`,
		"a developer's card":  head + `<div id="app">Jane Doe, JavaScript developer</div>`,
		"only a name":         head + `<main><h1>Harbour Bakery</h1></main>`,
		"coming soon":         head + `<div id="__next"><h1>Coming soon...</h1></div>`,
		"card, empty main":    head + `<div id="splash"></div>` + card + `<main></main>`,
		"card that upgrades":  head + card + `<script>if (insecure) location.href = secure</script>`,
		"a button":            head + `<button>Enter</button><script>b.onclick = () => location.href = "/in"</script>`,
		"session ends":        head + `<meta http-equiv="refresh" content="900; url=/bye">` + card,
		"only a menu":         head + menu,
		"photograph":          head + menu + `<main><img src="loaf.jpg"></main>`,
		"gallery":             head + `<div id="__next"><img src="a.jpg"><img src="b.jpg"></div>`,
		"frames":              head + `<frameset><frame src="a.html"></frameset>`,
		"loading dock":        head + `<p>Loading dock for hire.</p>`,
		"Chinese":             head + `<div id="app"><h1>港口面包店</h1><p>每天清晨现烤。</p></div>`,
		"streamed":            head + `<main>Loading…</main><div hidden id="S:0">` + article + `</div>`,
		"reloads itself":      head + `<meta http-equiv="refresh" content="30">` + card,
		"compares a location": head + card + `<script>if (location.href == home) count()</script>`,
	} {
		if p := parse(t, text); p.IsShell() || p.Redirect != nil {
			t.Errorf("%s: shell %v, redirect %v, content %q", name, p.IsShell(), p.Redirect, p.Content)
		}
	}
}

func TestRedirect(t *testing.T) {
	for text, want := range map[string]string{
		`<meta http-equiv=Refresh content="0; URL='/en/'">`:                "/en/",
		`<meta http-equiv=refresh content="2,/a?b=c"><p>Moved.`:            "/a?b=c",
		`<script>window.location.href = "/en/";</script>`:                  "/en/",
		`<script>location.replace('/en/')</script><p>Redirecting…`:         "/en/",
		`<script>location = "/" + navigator.language</script>`:             "",
		`<noscript><meta http-equiv=refresh content="0;url=a"></noscript>`: "a",
	} {
		if p := parse(t, text); p.Redirect == nil || p.Redirect.Href != want || p.IsShell() {
			t.Errorf("%s: redirect %v, shell %v", text, p.Redirect, p.IsShell())
		}
		if p := parse(t, text+"<p>"+article); p.Redirect != nil {
			t.Errorf("%s: a page with content redirects", text)
		}
	}
}
