package statichost_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/statichost"
)

type answers = map[string]string

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func badLines(lines ...int) (problems []string) {
	for _, line := range lines {
		problems = append(problems, fmt.Sprint("bad-rule public/_redirects:", line))
	}
	return problems
}

func TestCloudflare(t *testing.T) {
	runCases(t, statichost.CloudflarePages, map[string]hostCase{
		"clean URLs": {answers: answers{
			"/a": "200 a.html", "/a/": "308 /a", "/a.html?q": "308 /a?q", "/d": "308 /d/", "/d/": "200 d/index.html",
			"/d/index.html": "308 /d/", "/index.html": "308 /", "/d/index": "308 /d/", "/gone": "200 index.html", "/.well-known/card": "200 .well-known/card",
		}},
		"error pages": {files: files{"404.html": "top", "d/404.html": "near", "_headers": "#"}, answers: answers{"/x/y": "404 top", "/d/y/z": "404 near", "/_headers": "404 top"}},
		"redirects": {
			files:   files{"404.html": "", "_redirects": "/a /d/ # why\n/n/*/z /d/:splat 301\n/u/:name https://b.example/:name?x\n/r /d/x.md 200\n/caf%C3%A9 /a"},
			answers: answers{"/a?q": "302 /d/?q", "/n/b/c%20d/z": "301 /d/b/c%20d", "/u/b?q": "302 https://b.example/b?x", "/u/b/": "404", "/r": "200 d/x.md", "/R": "404", "/café": "302 /a"},
		},
		"bad lines": {
			files:    files{"404.html": "", "_redirects": "/b /a 301!\n/b /a 404\n/b /a 301 x\n/b /a\n/b /d/\n/c https://b.example 200\n/* /index.html 200\nhttps://b.example/ /a"},
			answers:  answers{"/b": "302 /a", "/gone": "404"},
			problems: badLines(1, 2, 3, 5, 6, 7, 8),
		},
		"an app's needless rule": {files: files{"_redirects": "/* /index.html 200"}, answers: answers{"/gone": "200 index.html", "/a": "200 a.html"}},
		"too many after a pattern": {
			files:   files{"404.html": "", "_redirects": "/p/* /a\n" + numbered("/%d /a\n", 120)},
			answers: answers{"/98": "302 /a", "/99": "404"}, problems: badLines(101),
		},
		"headers": {
			files:   files{"_headers": "/*\n X: 1\n Y: 1\n/d/:name\n X: :name\n ! Y\n Content-Type: a/b\nhttps://:p.pages.dev/*\n Z: 1\nhttps://:p.example/a\n Z: 2\nnonsense"},
			answers: answers{"/d/x.md X": "1, x.md", "/d/x.md Y": "", "/d/x.md Content-Type": "a/b", "/ Z": "", "/a Z": "2"}, problems: []string{"bad-rule public/_headers:12"},
		},
		"functions": {files: files{"404.html": "", "../functions/mcp.ts": "", "../functions/api/[id].js": ""}, answers: answers{"/mcp": "dynamic", "/api/1": "dynamic", "/mcpx": "404", "/a": "200 a.html"}},
		"a Worker":  {files: files{"404.html": "", "_worker.js": "", "_routes.json": `{"include":["/*"],"exclude":["/d/*"]}`}, answers: answers{"/x": "dynamic", "/d/y": "404"}},
		"not uploaded": {
			files:   files{"404.html": "", "functions/a.html": "", "d/functions/a.html": "kept", "d/node_modules/index.html": ""},
			answers: answers{"/functions/a": "404", "/d/functions/a": "200 kept", "/d/node_modules/": "404"},
		},
		"an error page below only": {files: files{"d/404.html": "near"}, answers: answers{"/d/gone": "404 near", "/gone": "200 index.html"}},
		"destinations": {
			files:   files{"404.html": "", "_redirects": "/b a\n/c http://b.example/\n/e /a.html 200\n/f /" + strings.Repeat("a", 2000) + "\n/a /gone 200\n/g /a?" + strings.Repeat("é", 1500)},
			answers: answers{"/b": "404", "/c": "404", "/e": "308 /a", "/a": "404", "/f": "404"}, problems: badLines(1, 2, 4),
		},
		"refused headers": {
			files:   files{"_headers": "/*\n X: " + strings.Repeat("a", 2000) + "\n Y: 1\n/*/*\n Y: 2"},
			answers: answers{"/ X": "", "/d/x.md Y": "1"}, problems: []string{"bad-rule public/_headers:2", "bad-rule public/_headers:4"},
		},
		"no HTML handling": {
			files:   files{"../wrangler.jsonc": `{"assets": {"html_handling": "none"}}`, "_redirects": "/e/ /d/index.html 200\n/f/* /d/index.html 200"},
			answers: answers{"/a": "404", "/a.html": "200 a.html", "/d/": "404", "/e/": "200 d/index.html"}, problems: badLines(2),
		},
		"a forced slash": {
			files:   files{"../wrangler.toml": "[assets]\nhtml_handling = 'force-trailing-slash'"},
			answers: answers{"/": "200 index.html", "/a": "307 /a/", "/a/": "200 a.html", "/d/index.html": "307 /d/", "/d/x.md": "200 d/x.md"},
		},
		"a dropped slash": {
			files:   files{"../wrangler.toml": "[assets]\nhtml_handling = 'drop-trailing-slash'"},
			answers: answers{"/": "200 index.html", "/a/": "307 /a", "/d/": "307 /d", "/d": "200 d/index.html"},
		},
		"ignored assets": {
			files:   files{"../wrangler.toml": "[assets]", ".assetsignore": "*.md\n!/y.md\n.well-known/", "y.md": "", "functions/a.html": "kept"},
			answers: answers{"/d/x.md": "404", "/y.md": "200", "/.well-known/card": "404", "/functions/a": "200 kept", "/.assetsignore": "404"},
		},
		"assets": {files: files{"../wrangler.toml": "[assets]\ndirectory = 'public'"}, answers: answers{"/gone": "404"}},
	})
}

func TestNetlify(t *testing.T) {
	runCases(t, statichost.Netlify, map[string]hostCase{
		"clean URLs": {files: files{"404.html": "lost", ".env": ""}, answers: answers{
			"/a": "200 a.html", "/A": "200 a.html", "/a/": "301 /a", "/a.html": "200 a.html", "/d": "301 /d/", "/.env": "404 lost", "/.well-known/card": "200 .well-known/card",
		}},
		"redirects": {
			files: files{"_redirects": "/a /d/\n/d/x.md /a 302!\n/n/* /d/:splat\n/s id=:id /p/:id\n/g /a.html 410\n/api/* https://b.example/:splat 200\n" +
				"/c /a 302 Country=de\n/l /a 302 Language=de\nhttps://old.example/* https://bakery.example/:splat 301!\n/f /.netlify/functions/f 200"},
			answers: answers{
				"/a": "200 a.html", "/d/x.md": "302 /a", "/n": "301 /d/", "/n/b/c": "301 /d/b/c", "/nx": "404", "/s?id=7": "301 /p/7?id=7", "/s": "404",
				"/g/": "410 a.html", "/api/x": "dynamic", "/c": "404", "/l": "404", "/f": "dynamic",
			},
		},
		"bad lines": {
			files:   files{"_redirects": "/b\n/b a\n/b /a soon\n/b /a"},
			answers: answers{"/b": "301 /a"}, problems: badLines(1, 2, 3),
		},
		"TOML": {
			files: files{"_redirects": "/b /a", "../netlify.toml": "[[redirects]]\nfrom = '/c'\n\n[[redirects]] # app\nfrom = '/*'\nto = '/index.html'\nstatus = 200\n" +
				"[[headers]]\nfor = '/*.MD'\n[headers.values]\nX = ['1', '2']\n[[edge_functions]]\npath = '/edge/*'"},
			answers:  answers{"/b": "301 /a", "/x/y": "200 index.html", "/d/x.md X": "1, 2", "/a X": "", "/edge/x": "dynamic"},
			problems: []string{"bad-rule netlify.toml:1"},
		},
		"capitals": {files: files{"API/Client.html": "client", "_headers": "#"}, answers: answers{"/api/client": "200 client", "/D": "301 /D/", "/_HEADERS": "404"}},
		"a framework": {
			files: files{"_redirects": "/b /a", "../.netlify/v1/config.json": `{"redirects": [{"from": "/b", "to": "/d/"}, {"from": "/c", "to": "/a", "status": 302}],
				"headers": [{"for": "/a", "values": {"X": "1"}}]}`},
			answers: answers{"/b": "301 /a", "/c": "302 /a", "/a X": "1", "/gone": "404"},
		},
		"www": {
			files:   files{"_redirects": "/b https://www.bakery.example/c\nhttps://bakery.example/* https://www.bakery.example/:splat 301!"},
			answers: answers{"/": "200 index.html", "/a": "200 a.html", "/b": "301 https://www.bakery.example/c"},
		},
		"not TOML":  {files: files{"../netlify.toml": "[build]\npublish = public\n"}, answers: answers{"/a": "200 a.html"}, problems: []string{"bad-rule netlify.toml:2"}},
		"functions": {files: files{"../netlify/functions/m.mts": `export const config = { path: ["/mcp", "/v1/:id"] }`}, answers: answers{"/mcp": "dynamic", "/v1/2": "dynamic", "/gone": "404"}},
		"a base": {
			base: "/docs/", files: files{"_redirects": "/b /a\n/docs/c /top\n/e /docs/a 200"},
			answers: answers{"/docs": "301 /docs/", "/docs/d": "301 /docs/d/", "/docs/b": "301 /docs/a", "/docs/c": "301 /top", "/docs/e": "200 a.html", "/a": "offline"},
		},
	})
}

func TestVercel(t *testing.T) {
	config := func(text string) files { return files{"../vercel.json": text} }
	runCases(t, statichost.Vercel, map[string]hostCase{
		"plain": {files: files{"_redirects": "/b /a"}, answers: answers{"/": "200 index.html", "/a": "404", "/a.html": "200 a.html", "/d": "200 d/index.html", "/b": "404"}, problems: []string{"unused-file public/_redirects:0"}},
		"clean": {files: config(`{"cleanUrls": true}`), answers: answers{"/a": "200 a.html", "/a/": "200 a.html", "/a.html": "308 /a", "/d/index.html": "308 /d", "/index.html": "308 /"}},
		"slash": {files: config(`{"trailingSlash": true}`), answers: answers{"/d": "308 /d/", "/d/x.md/": "308 /d/x.md", "/.well-known/card": "200 .well-known/card"}},
		"rules": {
			files: config(`{"redirects": [{"source": "/a.html", "destination": "/d", "permanent": false}, {"source": "/n/:p*", "destination": "/d/:p*"}],
				"rewrites": [{"source": "/p/(.*)", "destination": "https://b.example/$1"}, {"source": "/:x", "destination": "/none"}, {"source": "/((?!api/).*)", "destination": "/"}],
				"headers": [{"source": "/(.*)", "headers": [{"key": "x", "value": "1"}]}, {"source": "/d/:n", "headers": [{"key": "X", "value": ":n"}]}]}`),
			answers: answers{"/a.html": "307 /d", "/n/b/c": "308 /d/b/c", "/p/x": "dynamic", "/x": "200 index.html", "/api/x": "404", "/d/x.md": "200 d/x.md", "/ X": "1", "/d/x.md X": "x.md"},
		},
		"conditions": {
			files: config(`{"redirects": [{"source": "/(.*)", "destination": "/www", "has": [{"type": "host", "value": "www\\..*"}]},
				{"source": "/q", "destination": "/:id", "has": [{"type": "query", "key": "id"}], "missing": [{"type": "cookie", "key": "c"}]},
				{"source": "/geo", "destination": "/de", "has": [{"type": "header", "key": "x-vercel-ip-country", "value": "DE"}]}]}`),
			answers: answers{"/": "200 index.html", "/q?id=7": "308 /7?id=7", "/q": "404", "/geo": "404"},
		},
		"bad rules": {
			files:    config("{\"rewrites\": [\n{\"source\": \"/*\", \"destination\": \"/\"},\n{\"source\": 1},\n{\"source\": \"/b/([z-a])\", \"destination\": \"/\"},\n{\"source\": \"/c\", \"destination\": \"/\"}]}"),
			answers:  answers{"/c": "200 index.html", "/b/x": "unread vercel.json:4", "/x": "404"},
			problems: []string{"bad-rule vercel.json:2", "bad-rule vercel.json:3", "unfollowed vercel.json:4"},
		},
		"a rewrite under clean URLs": {
			files:   config(`{"cleanUrls": true, "rewrites": [{"source": "/b", "destination": "/a.html?q"}, {"source": "/c", "destination": "/a"}]}`),
			answers: answers{"/b": "404", "/c": "200 a.html"}, problems: []string{"bad-rule vercel.json:1"},
		},
		"reserved": {
			files:   config(`{"rewrites": [{"source": "/.well-known/x", "destination": "/a.html"}]}`),
			answers: answers{"/.well-known/x": "200 a.html"}, problems: []string{"unfollowed vercel.json:1"},
		},
		"TypeScript": {
			files:   files{"../vercel.ts": "export const config = {}", "../api/x.js": ""},
			answers: answers{"/a": "200 a.html", "/b": "unread vercel.ts", "/api/x": "dynamic"}, problems: []string{"unfollowed vercel.ts:0"},
		},
		"bulk":     {files: config(`{"bulkRedirectsPath": "old.csv"}`), answers: answers{"/b": "unread old.csv"}, problems: []string{"unfollowed old.csv:0"}},
		"not JSON": {files: config("{\n\"cleanUrls\": true,\n}"), answers: answers{"/a": "404"}, problems: []string{"bad-rule vercel.json:3"}},
		"code":     {files: files{"../api/x.js": "", "../next.config.js": ""}, answers: answers{"/api/x": "dynamic", "/x": "404", "/a": "200 a.html"}},
		"a huge pattern": {
			files:   config(`{"redirects": [{"source": "/b/(a{999}b{999})", "destination": "/"}, {"source": "/c", "destination": "/", "statusCode": 301.0}]}`),
			answers: answers{"/b/x": "unread vercel.json:1", "/c": "301 /"}, problems: []string{"unfollowed vercel.json:1"},
		},
		"too many": {
			files:   config(`{"redirects": [` + numbered(`{"source": "/%d", "destination": "/"},`, 2048) + "\n{}]}"),
			answers: answers{"/2047": "308 /", "/x": "unread vercel.json:2"}, problems: []string{"unfollowed vercel.json:2"},
		},
		"a backreference": {
			files:   config(`{"rewrites": [{"source": "/b/(\\w+)/(\\1)", "destination": "/"}]}`),
			answers: answers{"/b/x/x": "unread vercel.json:1", "/c": "404"}, problems: []string{"unfollowed vercel.json:1"},
		},
		"a costly pattern": {
			files:   config(`{"rewrites": [{"source": "/((?:(?!.*z).*)*)b", "destination": "/"}]}`),
			answers: answers{"/aab": "200 index.html", "/" + strings.Repeat("a/", 2000): "unread vercel.json:1", "/" + strings.Repeat("a", 5000): "414"},
		},
	})
}

func TestVercelNegotiates(t *testing.T) {
	site := newSite(t, statichost.Vercel, "", files{"vercel.json": `{"rewrites": [{"source": "/x", "destination": "/d/x.md", "has": [{"type": "header", "key": "Accept", "value": ".*markdown.*"}]}]}`})
	for accept, want := range map[string]int{"text/markdown, */*": 200, "": 404} {
		if resp, err := site.Fetch(t.Context(), fetch.Request{URL: origin + "/x", Accept: accept}); err != nil || resp.Status != want {
			t.Errorf("Accept %q: got %+v, %v", accept, resp, err)
		}
	}
}

func TestGitHubPages(t *testing.T) {
	const upload = "- uses: actions/upload-pages-artifact@"
	workflow := func(steps string) files { return files{"../.github/workflows/pages.yml": steps, "_next/a.js": ""} }
	all, undotted := answers{"/.well-known/card": "200 .well-known/card", "/_next/a.js": "200"}, answers{"/.well-known/card": "404", "/_next/a.js": "200"}
	unknown, dropped := []string{"unfollowed public/.well-known:0"}, []string{"upload-drops .github/workflows/pages.yml:1"}
	runCases(t, statichost.GitHubPages, map[string]hostCase{
		"Jekyll": {
			files:    files{"_next/a.js": "", ".git/config": ""},
			answers:  answers{"/a": "200 a.html", "/a/": "404", "/d": "301 /d/", "/.well-known/card": "404", "/_next/a.js": "404", "/d/x": "dynamic"},
			problems: []string{"jekyll-drops public/.well-known/card:0"},
		},
		"no Jekyll":        {files: files{".nojekyll": "", "404.html": "lost"}, answers: answers{"/.well-known/card": "200 .well-known/card", "/d/x": "404 lost"}, problems: unknown},
		"included":         {files: files{"_config.yml": "include: [.well-known]\n", "_data/a.yml": ""}, answers: answers{"/.well-known/card": "200 .well-known/card", "/_data/a.yml": "404"}, problems: unknown},
		"an old upload":    {files: workflow(upload + "v3"), answers: all},
		"an old pin":       {files: workflow(upload + "56afc60 # v3.0.1"), answers: all},
		"hidden files":     {files: workflow(upload + "v5\n  with: {include-hidden-files: true}"), answers: all},
		"a marked branch":  {files: workflow("- uses: peaceiris/actions-gh-pages@v4"), answers: all},
		"an unseen upload": {files: workflow("- uses: actions/deploy-pages@v4"), answers: all, problems: unknown},
		"no hidden files":  {files: workflow(upload + "v5\n  # include-hidden-files: true"), answers: undotted, problems: dropped},
		"no such input":    {files: workflow(upload + "v4\n  with: {include-hidden-files: true}"), answers: undotted, problems: dropped},
		"Jekyll in a workflow": {
			files: workflow("- uses: actions/jekyll-build-pages@v1\n" + upload + "v3"), answers: answers{"/_next/a.js": "404"},
			problems: []string{"jekyll-drops public/.well-known/card:0"},
		},
	})
}

func TestJekyllTakesFrontMatter(t *testing.T) {
	const page = "--- \r\ntitle: A\n---\n"
	site := newSite(t, statichost.GitHubPages, "", files{
		"_config.yml": "include: [.well-known]", ".well-known/s/SKILL.md": page, "g.md": page, "t.html": page, "rule.md": "----\n",
	})
	for path, want := range (answers{"/.well-known/s/SKILL.md": "404", "/g.md": "404", "/g.html": "dynamic", "/t": "dynamic", "/rule.md": "200 ----"}) {
		if got := ask(t.Context(), site, path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	if p := site.Problems()[0]; p.Kind != statichost.KindConverted || p.File != "public/.well-known/s/SKILL.md" {
		t.Errorf("got %v", p)
	}
}
