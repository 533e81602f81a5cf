package fix

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/agentready/agentready/formats/sitemap"
)

// writeSitemap lists the pages in sitemap.xml, or in parts of which that is the
// index. It gives no dates, as a build's files have only the time of the build.
func writeSitemap(base string, pages []entry) map[string][]byte {
	const frame = 200 // bytes, around the entries
	parts, count := [][]byte{nil}, 0
	for _, p := range pages {
		line := element("url", p.url)
		if count == sitemap.MaxEntries || len(parts[len(parts)-1])+len(line)+frame > sitemap.MaxBytes {
			parts, count = append(parts, nil), 0
		}
		parts[len(parts)-1], count = append(parts[len(parts)-1], line...), count+1
	}
	if len(parts) == 1 {
		return map[string][]byte{"sitemap.xml": document("urlset", parts[0])}
	}
	files := map[string][]byte{}
	var index []byte
	for i, part := range parts {
		name := fmt.Sprintf("sitemap-%d.xml", i+1)
		files[name], index = document("urlset", part), append(index, element("sitemap", base+name)...)
	}
	files["sitemap.xml"] = document("sitemapindex", index)
	return files
}

func element(name, url string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(url)) // a builder takes all
	return fmt.Sprintf("  <%s><loc>%s</loc></%[1]s>\n", name, &escaped)
}

func document(root string, elements []byte) []byte {
	return fmt.Appendf([]byte(xml.Header), "<%s xmlns=%q>\n%s</%[1]s>\n", root, "http://www.sitemaps.org/schemas/sitemap/0.9", elements)
}
