package speed

import (
	"fmt"
	"strings"
)

// placeholder stands for a site's own origin in its files.
const placeholder = "https://ferries.example"

// bakery returns a plain, sound site of so many pages, by path.
func bakery(pages int) map[string][]byte {
	var sitemap, guide strings.Builder
	sitemap.WriteString("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n")
	guide.WriteString("# Bakery\n\n> Bread and cakes.\n\n## Loaves\n\n")
	files := map[string][]byte{"/": article("Bakery")}
	for n := range pages {
		path := fmt.Sprintf("/loaves/%d.html", n)
		files[path] = article(fmt.Sprint("Loaf ", n))
		fmt.Fprintf(&sitemap, "<url><loc>%s%s</loc></url>\n", placeholder, path)
		fmt.Fprintf(&guide, "- [Loaf %d](%s%s): how it is made\n", n, placeholder, path)
	}
	files["/sitemap.xml"], files["/llms.txt"] = []byte(sitemap.String()+"</urlset>\n"), []byte(guide.String())
	files["/robots.txt"] = []byte("User-agent: *\nAllow: /\n\nSitemap: " + placeholder + "/sitemap.xml\n")
	return files
}

// article is a page of about 4 KB.
func article(title string) []byte {
	return fmt.Appendf(nil, `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>%s</title><link rel="stylesheet" href="/site.css"></head>
<body><nav>%s</nav><main><h1>%[1]s</h1>%[3]s</main></body></html>
`, title, strings.Repeat(`<a class="item" href="/">Home</a> `, 8),
		strings.Repeat("<p>The dough is mixed in the evening, left to rise <em>slowly</em> through the night, and baked on stone before the first boat comes in. It keeps for three days in paper.</p>\n", 20))
}
