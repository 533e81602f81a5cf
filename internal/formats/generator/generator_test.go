package generator_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/formats/generator"
)

func TestAScanNamesTheGenerator(t *testing.T) {
	meta := func(content string) string { return `<meta name="Generator" content="` + content + `">` }
	for head, want := range map[string]struct{ name, advice string }{
		meta("mkdocs-1.6.1, mkdocs-material-9.5.0"):                {"MkDocs", "site_url"},
		meta("Docusaurus v3.5.2"):                                  {"Docusaurus", "baseUrl"},
		meta("VitePress v1.6.3"):                                   {"VitePress", "sitemap.hostname"},
		meta("Starlight v0.30") + meta("Astro v5"):                 {"Astro", "@astrojs/sitemap"},
		meta("Hugo 0.140.0"):                                       {"Hugo", "baseURL"},
		meta("Jekyll v4.4.1"):                                      {"Jekyll", "jekyll-sitemap"},
		meta("Docutils 0.19") + `<script src=_static/doctools.js>`: {"Sphinx", "html_baseurl"},
		`<script src="/a/_next/static/b.js"></script>`:             {"Next.js", "app/sitemap.ts"},
		`<script>window.$docsify = {}</script>`:                    {"docsify", ""},
		meta("WordPress\x1b 6.4"):                                  {`WordPress\u001b 6.4`, ""},
		meta("Hugoesque"):                                          {"Hugoesque", ""},
		`<script></script><p>Set $docsify and /_next/static/`:      {},
	} {
		folder := fstest.MapFS{
			"index.html":  {Data: []byte("<!doctype html><title>Bakery</title>" + head)},
			"sitemap.xml": {Data: []byte(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"/>`)},
		}
		r, err := agentready.Scan(t.Context(), "bakery.example", agentready.WithFetcher(fetch.FS(folder)), agentready.WithOnly("sitemap"))
		if err != nil {
			t.Fatal(err)
		}
		var fixes string
		for _, f := range r.Findings() {
			fixes += f.Fix
		}
		if r.Generator != want.name || !strings.Contains(fixes, want.advice) || strings.Contains(fixes, ". In ") != (want.advice != "") {
			t.Errorf("%s: the generator is %q, with the advice %q", head, r.Generator, fixes)
		}
	}
}

func TestAdviceIsForRulesThatExist(t *testing.T) {
	advised := 0
	for _, c := range checks.Registry().All() {
		for _, rule := range c.Meta().Rules {
			if generator.Advice("Hugo", c.Meta().ID, rule.ID)+generator.Advice(generator.Docsify, c.Meta().ID, rule.ID) != "" {
				advised++
			}
		}
	}
	if advised != 12 {
		t.Errorf("%d rules get advice, want 12", advised)
	}
}
