package sitemap_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready/formats/sitemap"
)

func Example() {
	file, err := sitemap.Parse(context.Background(), []byte(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://example.com/ports</loc><lastmod>2026-03-14</lastmod></url>
</urlset>`))
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range file.Entries {
		fmt.Println(entry.Loc.Line, entry.Loc.Text, entry.LastMod.Text)
	}
	// Output: 2 https://example.com/ports 2026-03-14
}
