// Package hosts holds fetch/statichost to Jekyll, and to the packages of Cloudflare, Netlify and Vercel.
package hosts

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/statichost"
	"github.com/agentready/agentready/internal/e2e/node"
)

const (
	origin   = "https://bakery.example"
	sites    = 500
	requests = 30
)

// A trial is a folder, and the paths to ask it for.
type trial struct {
	Files map[string]string `json:"files"`
	Paths []string          `json:"paths"`
}

type answer struct {
	Status         int
	Location, Mark string
}

type verdict struct {
	Refused int
	Answers []answer
}

type generator struct{ *rand.Rand }

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g generator) path(segments ...string) (path string) {
	for range 1 + g.IntN(3) {
		path += "/" + g.pick(segments...)
	}
	return path + g.pick("", "", "", "/")
}

func (g generator) trial(files map[string]string, queries ...string) trial {
	paths := []string{"/"}
	for len(paths) < requests {
		paths = append(paths, g.path("a", "a", "b", "b", "A", "api", "a-b", "12", "a.md", "b.html", "index", "index.html", ".well-known")+g.pick(queries...))
	}
	return trial{files, paths}
}

// numbered makes the names of a pattern's placeholders distinct, and returns a
// destination that shows them all.
func numbered(pattern, to string) (string, string) {
	for i := 0; strings.Contains(pattern, ":_"); i++ {
		pattern, to = strings.Replace(pattern, ":_", fmt.Sprint(":p", i), 1), fmt.Sprint(to, "/:p", i)
	}
	return pattern, to
}

func TestNetlify(t *testing.T) {
	node.Modules(t, "netlify-redirector", "@netlify/redirect-parser", "@netlify/headers-parser")
	g := generator{rand.New(rand.NewPCG(1, 2))}
	compare(t, statichost.Netlify, "testdata/netlify.mjs", func() trial {
		files := map[string]string{}
		for i := range 4 {
			from, to := numbered(g.path("a", "b", "api", "a.md", ":_", ":_"), fmt.Sprint("/to", i))
			if splat := g.pick("", "", "", "/*", "/*", "/a*", "/*/b"); splat != "" {
				from, to = strings.TrimSuffix(from, "/")+splat, to+"/:splat"
			}
			from = g.pick("", "", "", "", origin, "https://other.example") + from
			header := g.path("a", "b", "API", ":x", "*", "*.md")
			switch g.IntN(12) {
			case 0:
				files["_redirects"] += from + g.pick("", " to", " 301", " /to soon") + "\n"
			case 1, 2, 3:
				files["netlify.toml"] += fmt.Sprintf("[[redirects]]\nfrom = %q\nto = %q\nstatus = 307\n[[headers]]\nfor = %q\nvalues = {X-Mark = 'toml%d'}\n", from, to, header, i)
			default:
				query := g.pick("", "", "", " id=:id")
				if query != "" {
					to += "/:id"
				}
				files["_redirects"] += from + query + "  " + to + g.pick(" 301", " 302", " 302!", "\t308 # why", " 302 Language=de") + "\n"
				files["_headers"] += fmt.Sprintf("%s\n  X-Mark: %d\n%s", header, i, g.pick("", "", "  X-Mark: again\n"))
			}
		}
		return g.trial(files, "", "", "?id=7")
	})
}

func TestVercel(t *testing.T) {
	node.Modules(t, "@vercel/routing-utils")
	g := generator{rand.New(rand.NewPCG(3, 4))}
	type object = map[string]any
	source := func() (string, string) {
		from := g.path("a", "b", "api", ":_", ":_", ":_*", ":_+", ":_?", "(.*)", `:_(\d+)`, "(a|b)", ":_.md", "a.:_", ":_-:_", "a{-:_}?", "{:_/}*b",
			"((?!api/).*)", ":_((?!a|b)[^/]+)", `((?:(?!\.md).)*)`, `(.*(?<!\.html))`, "((?=a).+)", `a\-b`)
		if g.IntN(25) == 0 {
			from += g.pick("*", "/*", "/(a", "/((a))", "/:", "/(?:a)", "/{a", "/()", "/a?", "}")
		}
		return numbered(from, "/to")
	}
	compare(t, statichost.Vercel, "testdata/vercel.mjs", func() trial {
		var redirects []object
		for range 2 {
			from, to := source()
			if to == "/to" && strings.Contains(from, "(") {
				to += "/$1"
			}
			redirects = append(redirects, object{"source": from, "destination": to, "permanent": g.IntN(2) == 0})
		}
		from, mark := source()
		config := object{
			"redirects": redirects, "cleanUrls": g.IntN(3) == 0,
			"headers": []object{{"source": from, "headers": []object{{"key": "X-Mark", "value": mark}}}},
		}
		if n := g.IntN(5); n < 2 {
			config["trailingSlash"] = n == 0
		}
		text, err := json.Marshal(config)
		if err != nil {
			t.Fatal(err)
		}
		return g.trial(map[string]string{"vercel.json": string(text)}, "")
	})
}

func TestCloudflarePages(t *testing.T) {
	node.Modules(t, "@cloudflare/pages-shared", "miniflare")
	g := generator{rand.New(rand.NewPCG(5, 6))}
	compare(t, statichost.CloudflarePages, "testdata/cloudflare.mjs", func() trial {
		files := map[string]string{"404.html": ""}
		for range 8 {
			files[g.pick("", "", "a/", "b/", "a/b/")+g.pick("index.html", "a.html", "b.html", "a.md", "404.html")] = ""
		}
		for i := range 3 {
			from, to := numbered(g.path("a", "b", "api", "a.md", "b.html", ":_"), fmt.Sprint("/to", i))
			if g.IntN(3) == 0 {
				from, to = from+"*", to+"/:splat"
			}
			switch g.IntN(12) {
			case 0:
				to = g.pick("to", "http://b.example/", "/to 404", "/to 301!", "https://b.example/ 200", "/to 301 x", "/"+strings.Repeat("a", 2000))
			case 1, 2, 3:
				to = g.pick("/a", "/b.html", "/a/", "/a.md", "/gone") + " 200"
			}
			files["_redirects"] += from + " " + to + "\n"
			files["_headers"] += fmt.Sprintf("%s%s\n  X-Mark: %d\n", fmt.Sprint(strings.Repeat("/:x", i%2), strings.Repeat("/b", i/2), g.path("a", "api")), g.pick("", "*"), i)
		}
		if g.IntN(2) == 0 {
			delete(files, "404.html")
		}
		return g.trial(files, "")
	})
}

func TestAssetsIgnore(t *testing.T) {
	node.Modules(t, "miniflare")
	g := generator{rand.New(rand.NewPCG(7, 8))}
	trials := make([]trial, sites)
	for i := range trials {
		trials[i].Files = map[string]string{}
		for range 3 {
			pattern := g.path("a", "b", "*", "**", "?", "[ab]", "*.md", "A", "x.md")[g.IntN(2):]
			if pattern == "/**" || strings.HasSuffix(pattern, "**/") || strings.Contains(pattern, "**/**") { // Wrangler's library departs from Git on these
				continue
			}
			trials[i].Files[".assetsignore"] += g.pick("", "", "!") + pattern + "\n"
		}
		for range requests {
			trials[i].Paths = append(trials[i].Paths, g.pick("", "a/", "b/", "c/a/", "a/b/")+g.pick("x.md", "y.md", "z", "z.txt"))
		}
	}
	var ignored [][]bool
	node.Ask(t, "testdata/assetsignore.mjs", trials, &ignored)
	for i, c := range trials {
		build := fstest.MapFS{".assetsignore": {Data: []byte(c.Files[".assetsignore"])}}
		for _, name := range c.Paths {
			build[name] = &fstest.MapFile{}
		}
		site, err := statichost.New(build, origin, statichost.Options{
			Host: statichost.CloudflarePages, Project: fstest.MapFS{"wrangler.toml": {Data: []byte("[assets]")}},
		})
		if err != nil {
			t.Fatal(err)
		}
		for j, name := range c.Paths {
			if _, served := site.File(origin + "/" + name); served == ignored[i][j] {
				t.Fatalf("%s is served: %v, with %q", name, served, c.Files)
			}
		}
	}
}

func compare(t *testing.T, host statichost.Host, script string, generate func() trial) {
	trials := make([]trial, sites)
	for i := range trials {
		trials[i] = generate()
	}
	var verdicts []verdict
	if node.Ask(t, script, trials, &verdicts); len(verdicts) != sites {
		t.Fatalf("%d verdicts", len(verdicts))
	}
	var asked, moved, marked, refused, wrong int
	differ := func(c trial, format string, args ...any) {
		if wrong++; wrong <= 12 {
			t.Errorf("%s\n%q", fmt.Sprintf(format, args...), c.Files)
		}
	}
	for i, c := range trials {
		build := fstest.MapFS{}
		for name, text := range c.Files {
			build[name] = &fstest.MapFile{Data: []byte(text)}
		}
		site, err := statichost.New(build, origin, statichost.Options{Host: host})
		if err != nil {
			t.Fatal(err)
		}
		if refused += min(verdicts[i].Refused, 1); (len(site.Problems()) > 0) != (verdicts[i].Refused > 0) {
			differ(c, "the host refuses %d rules, and we %v", verdicts[i].Refused, site.Problems())
		}
		for j, want := range verdicts[i].Answers {
			resp, err := site.Fetch(t.Context(), fetch.Request{URL: origin + c.Paths[j], NoRedirect: true})
			if err != nil {
				t.Fatal(err)
			}
			got := answer{resp.Status, resp.Header.Get("Location"), resp.Header.Get("X-Mark")}
			// The packages leave the query, and a redirect's other fields, to the host's servers.
			if got.Location, _, _ = strings.Cut(got.Location, "?"); want.Location != "" {
				got.Mark, want.Mark, moved = "", "", moved+1
			}
			if asked++; want.Mark != "" {
				marked++
			}
			if got != want {
				differ(c, "%s: got %v, want %v", c.Paths[j], got, want)
			}
		}
	}
	t.Logf("%d folders, %d with a refused rule; %d requests, %d redirected, %d with a header; %d differences", sites, refused, asked, moved, marked, wrong)
	if min(refused, moved, marked) < sites/20 {
		t.Error("the rules that were generated show too little")
	}
}
