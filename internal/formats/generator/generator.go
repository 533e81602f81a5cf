// Package generator tells which program built a site, and what to change in that
// program's source. A change in the build folder lasts only until the next build.
package generator

import (
	"bytes"
	"slices"
	"strings"

	"github.com/agentready/agentready/formats/page"
)

// Docsify is the name of the generator whose shell draws Markdown files that are served as they are.
const Docsify = "docsify"

type generator struct {
	name string
	// scripts has what its script elements hold, for when it writes no meta element.
	scripts []string
	// These say how it learns the site's address, writes a sitemap, and publishes a file as it is.
	address, sitemap, file string
}

// known is as each generator's own manual has it.
var known = []generator{
	{
		name: "MkDocs", scripts: []string{"search/main.js"},
		address: "set site_url in mkdocs.yml to the site's whole address",
		file:    "put the file in docs_dir, which is docs/ by default",
	},
	{
		name:    "Docusaurus",
		address: "set url and baseUrl in docusaurus.config.js",
		sitemap: "use @docusaurus/plugin-sitemap, which the classic preset has and noIndex turns off",
		file:    "put the file in static/",
	},
	{
		name:    "VitePress",
		address: "set base in .vitepress/config",
		sitemap: "set sitemap.hostname to the site's whole address",
		file:    "put the file in public/ of the source folder",
	},
	{
		name:    "Astro",
		address: "set site and base in astro.config",
		sitemap: "add the @astrojs/sitemap integration",
		file:    "put the file in public/",
	},
	{
		name:    "Hugo",
		address: "set baseURL in the configuration to the site's whole address",
		sitemap: "keep sitemap out of disableKinds",
		file:    "put the file in static/",
	},
	{
		name:    "Jekyll",
		address: "set url and baseurl in _config.yml",
		sitemap: "add jekyll-sitemap to the Gemfile and to plugins",
		file:    "put the file in the source folder, without front matter",
	},
	{
		name: "Next.js", scripts: []string{"/_next/static/"},
		address: "set basePath in next.config.js if the site lies under a path",
		sitemap: "return each page's whole URL from app/sitemap.ts",
		file:    "put the file in public/",
	},
	{
		name: "Sphinx", scripts: []string{"_static/documentation_options.js", "_static/doctools.js"},
		address: "set html_baseurl in conf.py to the site's whole address",
		sitemap: "install sphinx-sitemap and add sphinx_sitemap to extensions",
		file:    "name the file in html_extra_path in conf.py",
	},
	{
		name: Docsify, scripts: []string{"$docsify"},
		file: "put the file beside index.html, and link to the Markdown files in place of #/ routes",
	},
}

// Of returns the generator that a page names, or "". One that is not known goes by
// the page's own words. The page must come from [page.Read].
func Of(p *page.Page) (name string) {
	for _, meta := range p.Metas {
		if meta.Name != "generator" {
			continue
		}
		word, _, _ := strings.Cut(strings.ReplaceAll(meta.Content, "-", " "), " ")
		if at := slices.IndexFunc(known, func(g generator) bool { return strings.EqualFold(g.name, word) }); at >= 0 {
			return known[at].name
		} else if name == "" {
			name = meta.Content
		}
	}
	scripts := bytes.Split(p.Doc.Text(), []byte("<script"))[1:]
	for i := range scripts {
		scripts[i], _, _ = bytes.Cut(scripts[i], []byte("</script"))
	}
	for _, g := range known {
		for _, sign := range g.scripts {
			if slices.ContainsFunc(scripts, func(script []byte) bool { return bytes.Contains(script, []byte(sign)) }) {
				return g.name
			}
		}
	}
	return name
}

// Advice returns a sentence on how to mend a finding in the source of a generator, or "".
func Advice(name, check, rule string) string {
	at := slices.IndexFunc(known, func(g generator) bool { return g.name == name })
	if at < 0 {
		return ""
	}
	var steps []string
	switch g := known[at]; check + "/" + rule {
	case "sitemap/absent", "sitemap/empty", "sitemap/no-usable-url", "sitemap/bad-url", "sitemap/other-host", "sitemap/all-links-dead":
		steps = []string{g.address, g.sitemap}
	case "links/other-base", "links/local-host":
		steps = []string{g.address}
	case "llms-txt/absent", "llms-txt/missing-file", "robots-txt/absent":
		steps = []string{g.file}
	case "page-content/empty-shell":
		if name == Docsify {
			steps = []string{`the pages are Markdown files already, so list them in llms.txt, as "agentready fix" does`}
		}
	}
	if steps = slices.DeleteFunc(steps, func(step string) bool { return step == "" }); len(steps) == 0 {
		return ""
	}
	return "In " + name + ", " + strings.Join(steps, "; ") + "."
}
