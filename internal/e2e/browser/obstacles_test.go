// Package browser_test holds the check browser to Playwright MCP, and to its promises, in a real Chromium.
package browser_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check/checktest"
	browser "github.com/agentready/agentready/checks/browser/v1_0_0"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/e2e/node"
)

func chromium(t *testing.T) string {
	t.Helper()
	path, err := browser.Find()
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return path
}

// ferry returns a page on which book() takes a seat.
func ferry(body string) string {
	return `<!doctype html><meta charset=utf-8><title>Ferries</title><script>function book() { seat.textContent = "Seat " + "taken" }</script>
<nav><a href="/">Home</a></nav><main><h1>Ferries</h1><p id=seat>No seat yet.</p><p>` + strings.Repeat("The boat leaves at noon. ", 20) + "</p>" + body + "</main>"
}

const (
	book      = `<button onclick="book()">Book a seat</button>`
	icon      = `<svg width=24 height=24><circle cx=12 cy=12 r=9 /></svg>`
	sheet     = `position: fixed; inset: 0; z-index: 5`
	delegated = `<script>document.addEventListener("click", (e) => e.target.closest(".book") && book())</script>`
	hovering  = `<style>.menu > div { display: none } .menu:hover > div { display: block }</style>`
	bootstrap = `<link rel=stylesheet href=/lib/bootstrap/dist/css/bootstrap.min.css><script src=/lib/bootstrap/dist/js/bootstrap.bundle.min.js></script>`
)

// A task is a page, the rule that it must raise, and what an agent clicks before "Book a seat".
type task struct{ body, rule, first string }

var tasks = map[string]task{
	"a button":               {body: book},
	"a div with text":        {body: `<div class=book>Book a seat</div>` + delegated},
	"an icon with a label":   {body: `<button onclick="book()" aria-label="Book a seat">` + icon + `</button>`},
	"an open shadow root":    {body: `<div><template shadowrootmode=open>` + book + `</template></div>`},
	"a sticky header":        {body: `<header style="position: fixed; inset: 40px 0 40%; background: white">Ferries</header><p style="height: 150vh"></p>` + book},
	"a cover that lets pass": {body: book + `<div style="` + sheet + `; pointer-events: none"></div>`},
	"a loader that goes":     {body: book + `<div id=wait style="` + sheet + `"></div><script>setTimeout(() => wait.remove(), 1200)</script>`},
	"an entrance":            {body: `<style>@keyframes in { from { translate: 200px } } button { animation: in 1s }</style>` + book},
	"a glow":                 {body: `<style>@keyframes glow { to { box-shadow: 0 0 9px red } } button { animation: glow 1s infinite }</style>` + book},
	"a fade on hover":        {body: `<style>.row button { opacity: 0 } .row:hover button { opacity: 1 }</style><p class=row>Noon ` + book},
	"a hover under a button": {body: hovering + `<div class=menu><button>Tickets</button><div>` + book + `</div></div>`, first: "Tickets"},
	"a backdrop and its banner": {first: "Fine", body: book + `<div id=dim style="` + sheet + `"></div>
		<div style="position: fixed; bottom: 0; z-index: 6"><button onclick="dim.remove()">Fine</button></div>`},
	"a banner closed by a div": {first: "Fine", body: book + `<div style="` + sheet + `"><p>Cookies?</p><div onclick="this.parentNode.remove()">Fine</div></div>`},
	"CookieConsent": {first: `button "Accept`, body: book + `<link rel=stylesheet href=/lib/vanilla-cookieconsent/dist/cookieconsent.css>
		<script src=/lib/vanilla-cookieconsent/dist/cookieconsent.umd.js></script><script>CookieConsent.run({ hideFromBots: false,
		disablePageInteraction: true, categories: { necessary: {} }, language: { default: "en", translations: { en: { preferencesModal: { sections: [] },
		consentModal: { title: "Cookies", description: "May we?", acceptAllBtn: "Accept" } } } } })</script>`},
	"Bootstrap's dropdown": {first: "Tickets", body: bootstrap + `<div class=dropdown><button class="btn dropdown-toggle" data-bs-toggle=dropdown>Tickets</button>
		<ul class=dropdown-menu><li>` + book + `</ul></div>`},
	"Bootstrap's modal": {first: "Close", body: bootstrap + book + `<div class=modal id=news><div class=modal-dialog><div class=modal-content>News
		<button class=btn-close data-bs-dismiss=modal aria-label=Close></button></div></div></div><script>new bootstrap.Modal(news).show()</script>`},
	"Bootstrap's card and carousel": {body: bootstrap + book + `<div class=card><a href=/a>Noon</a><a href=/b class=stretched-link>More</a></div>
		<div class="carousel slide" data-bs-ride=carousel><div class=carousel-inner><div class="carousel-item active"><button>One</button></div>
		<div class=carousel-item><button>Two</button></div></div></div><input type=checkbox class=btn-check id=car><label class=btn for=car>Car</label>`},
	"Alpine's menu": {first: "Tickets", body: `<script defer src=/lib/alpinejs/dist/cdn.min.js></script>
		<div x-data="{ on: false }" @mouseenter="on = true"><button @click="on = true">Tickets</button><div x-show=on>` + book + `</div></div>`},

	"a forgotten backdrop":  {rule: "covered", body: bootstrap + book + `<div class="modal-backdrop fade"></div>`},
	"a loader that stays":   {rule: "covered", body: book + `<div style="` + sheet + `; background: white">Loading</div>`},
	"an ornament on top":    {rule: "covered", body: `<div style="position: relative">` + book + `<i style="position: absolute; inset: 0"></i></div>`},
	"icons for buttons":     {rule: "unnamed", body: `<button>` + icon + `</button><button onclick="book()">` + icon + `</button>`},
	"a glyph for a name":    {rule: "unnamed", body: `<style>i::before { content: "\f145" }</style><button onclick="book()"><i></i></button>`},
	"an empty div":          {rule: "not-in-tree", body: `<div onclick="book()" style="width: 40px; height: 40px; background: red"></div>`},
	"a delegated icon":      {rule: "not-in-tree", body: `<div class=book style="cursor: pointer; width: 24px">` + icon + `</div>` + delegated},
	"a canvas":              {rule: "not-in-tree", body: `<canvas id=map onclick="book()"></canvas><script>map.getContext("2d").fillText("Book", 9, 9)</script>`},
	"a closed shadow root":  {rule: "not-in-tree", body: `<div id=host></div><script>host.attachShadow({ mode: "closed" }).innerHTML = '` + book + `'</script>`},
	"a hover":               {rule: "hover-only", body: hovering + `<div class=menu>Tickets<div>` + book + `</div></div>`},
	"a hover in nested CSS": {rule: "hover-only", body: `<style>.x { visibility: hidden; &:is(:where(.row):hover *) { visibility: visible } }</style><p class=row><a href=/a>Noon</a> <span class=x>` + book},
	"a hover by Alpine": {rule: "hover-only", body: `<script defer src=/lib/alpinejs/dist/cdn.min.js></script>
		<div x-data="{ on: false }" @mouseenter="on = true">Tickets<div x-show=on>` + book + `</div></div>`},
	"a pulse":             {rule: "moving", body: `<style>@keyframes beat { to { scale: 1.3 } } button { animation: beat 1s linear infinite alternate }</style>` + book},
	"a script that rolls": {rule: "moving", body: book + `<script>(function roll(t) { document.querySelector("button").style.marginLeft = t / 9 % 300 + "px"; requestAnimationFrame(roll) })(0)</script>`},
}

// serve gives each page a server of its own, with the libraries under /lib.
func serve(t *testing.T, home string) (*http.ServeMux, string) {
	mux := http.NewServeMux()
	mux.Handle("/lib/", http.StripPrefix("/lib", http.FileServer(http.Dir("../node_modules"))))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, home) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return mux, server.URL
}

func scan(t *testing.T, origin string) *checktest.Result {
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{origin}})
	if err != nil {
		t.Fatal(err)
	}
	return checktest.Run(t, browser.New(browser.Options{Chromium: chromium(t)}), web, checktest.WithOrigin(origin))
}

func TestWarnsOfJustWhatStopsPlaywrightMCP(t *testing.T) {
	node.Modules(t, "@playwright/mcp", "bootstrap", "alpinejs", "vanilla-cookieconsent")
	names, errands := slices.Sorted(maps.Keys(tasks)), []map[string]any{}
	for _, name := range names {
		task := tasks[name]
		_, origin := serve(t, ferry(task.body))
		errands = append(errands, map[string]any{"url": origin + "/", "steps": strings.Split(strings.TrimPrefix(task.first+"|Book a seat", "|"), "|")})
		t.Run(name, func(t *testing.T) { scan(t, origin).Want(t, strings.Fields(task.rule)...) })
	}
	t.Run("the agent", func(t *testing.T) {
		var booked []bool
		node.Ask(t, "testdata/agent.mjs", map[string]any{"chromium": chromium(t), "tasks": errands}, &booked)
		for i, name := range names {
			if booked[i] != (tasks[name].rule == "") {
				t.Errorf("%s: the agent booked: %t", name, booked[i])
			}
		}
	})
}

func TestRules(t *testing.T) {
	const tool = `{ name: "book", description: "Books a seat.", execute() {} }`
	for name, c := range map[string]task{
		"aria-hidden":                       {rule: "not-in-tree", body: `<div aria-hidden=true>` + book + `</div>`},
		"a hidden twin of a link":           {body: `<a href=/a aria-hidden=true>` + icon + `</a><a href=/a>Noon</a><a href=#seat aria-hidden=true>¶</a>`},
		"fields with words by them":         {body: `<form><input placeholder=Name><p>Age <input></p><button>` + icon + `</button></form>`},
		"a placeholder link":                {body: `<a href="#">` + icon + `</a>`},
		"a hover under a link that toggles": {body: hovering + `<div class=menu><a href="#!">Tickets</a><div>` + book + `</div></div>`},
		"text by scripts":                   {rule: "script-text", body: `<script>seat.textContent = "Rough seas ahead. ".repeat(99)</script>`},
		"a tool":                            {body: `<script>(navigator.modelContext ?? document.modelContext).registerTool(` + tool + `)</script>`},
		"the old place":                     {rule: "webmcp-old-place", body: `<script>if ("modelContext" in navigator) navigator.modelContext.registerTool(` + tool + `)</script>`},
		"the old method":                    {rule: "webmcp-old-place", body: `<script>document.modelContext.provideContext?.({ tools: [` + tool + `] })</script>`},
		"words about the old place":         {body: `<code>navigator.modelContext</code>`},
		"no description":                    {rule: "webmcp-malformed", body: `<script>document.modelContext.registerTool({ name: "book", execute() {} })</script>`},
		"half a form tool":                  {rule: "webmcp-malformed", body: `<form toolname=book><input name=day placeholder=Day></form>`},
		"a script out of reach":             {rule: "unconfirmed unconfirmed", body: book + `<div style="` + sheet + `"></div><script src=/busy.js></script>`},
		"dialogs and a move":                {body: book + `<script>alert(1); confirm(2); open("/a"); onload = () => location = "/b"</script>`},
	} {
		t.Run(name, func(t *testing.T) {
			site := fetchtest.New(fetchtest.Routes{"/": fetchtest.HTML(ferry(c.body)), "/busy.js": {Status: http.StatusBadGateway}})
			checktest.Run(t, browser.New(browser.Options{Chromium: chromium(t)}), site).Want(t, strings.Fields(c.rule)...)
		})
	}
}
