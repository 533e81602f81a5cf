package fix

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"

	"testing/fstest"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/report"
)

const origin = "https://bakery.example"

func pageOf(title, head string) string {
	return "<!doctype html><html lang=en><head><title>" + title + "</title>" + head + "</head><body><main>" + strings.Repeat("We bake bread. ", 30) + "</main>"
}

func described(text string) string { return `<meta name="description" content="` + text + `">` }

// building serves a folder as site, through a host that redirects /moved.html and
// sends noindex for /unlisted.html.
func building(t *testing.T, site string, opts ...agentready.Option) func(fs.FS) (*Plan, error) {
	lists := agentready.WithRequired("robots-txt", "sitemap", "llms-txt") // which a small site would not need
	return buildingWith(t, site, append(opts, lists))
}

func buildingWith(t *testing.T, site string, opts []agentready.Option, own ...Option) func(fs.FS) (*Plan, error) {
	return func(fsys fs.FS) (*Plan, error) {
		return Build(t.Context(), fsys, func(ctx context.Context, fsys fs.FS) (*report.Report, fetch.Fetcher, error) {
			var mux fetch.Mux
			if err := mux.Mount(site, fsys, "."); err != nil {
				return nil, nil, err
			}
			host := fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
				if to, ok := map[string]string{"moved.html": "hours.html", "clean.html": "clean"}[strings.TrimPrefix(req.URL, site)]; ok {
					return &fetch.Response{Status: http.StatusMovedPermanently, Header: http.Header{"Location": {to}}}, nil
				}
				resp, err := mux.Fetch(ctx, req)
				if req.URL == site+"unlisted.html" {
					resp.Header.Set("X-Robots-Tag", "googlebot: noindex")
				}
				return resp, err
			})
			r, err := agentready.Scan(ctx, site, append(opts, agentready.WithFetcher(host))...)
			return r, fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
				return fetch.Follow(ctx, host, req)
			}), err
		}, own...)
	}
}

// linked gives the home page a link to every other web page.
func (f files) linked() fstest.MapFS {
	all := maps.Clone(f)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if isHTML(name) {
			all["index.html"] += `<a href="/` + html.EscapeString(escape(name)) + `">More</a>`
		}
	}
	return all.fs()
}

func TestFirstFiles(t *testing.T) {
	got, plan := settled(t, files{
		"index.html":             pageOf("Bakery", described("Bread &amp; cake.")),
		"hours.html":             pageOf("Hours | Bakery", described("From\n six.")),
		"clean.html":             pageOf("Clean | Bakery", `<meta name=robots content="max-image-preview: none">`),
		"our-bread/index.html":   pageOf("Bread | Bakery", described("Bread &amp; cake.")),
		"our-bread/a (b)&é.html": pageOf("[Rye](x) | Bakery", ""),
		"preferred.html":         pageOf("", `<link rel=canonical href="https://www.bakery.example/preferred">`),
	}.linked(), building(t, origin+"/"))
	want := files{
		"robots.txt": "User-agent: *\nAllow: /\nSitemap: https://bakery.example/sitemap.xml\n",
		"llms.txt": `# Bakery

> Bread & cake.

## Pages

- [Home](https://bakery.example/)
- [Clean](https://bakery.example/clean)
- [Hours](https://bakery.example/hours.html): From six.
- [Preferred](https://bakery.example/preferred)

## Bread

- [\[Rye\](x)](https://bakery.example/our-bread/a%20%28b%29&amp;%C3%A9.html)
- [Bread](https://bakery.example/our-bread/)
`,
		"sitemap.xml": `<?xml version="1.0" encoding="UTF-8"?>
` + urlset + `
  <url><loc>https://bakery.example/</loc></url>
  <url><loc>https://bakery.example/clean</loc></url>
  <url><loc>https://bakery.example/hours.html</loc></url>
  <url><loc>https://bakery.example/our-bread/a%20%28b%29&amp;%C3%A9.html</loc></url>
  <url><loc>https://bakery.example/our-bread/</loc></url>
  <url><loc>https://bakery.example/preferred</loc></url>
</urlset>
`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, id := range []string{"robots-txt", "sitemap", "llms-txt"} {
		if c := plan.Reports[0].Check(id); c.Status != "pass" {
			t.Errorf("%s: %+v", id, c)
		}
	}
}

func TestPagesThatAreLeftOut(t *testing.T) {
	out := files{
		"404.html": pageOf("Oh", ""), "de/404.html": pageOf("Oh", ""), "500/index.html": pageOf("Oh", ""), "50x.html": pageOf("Oh", ""),
		"gone.html":       pageOf("Page not found | Bakery", ""),
		"secret.html":     pageOf("Staff", `<META NAME="Robots" CONTENT="NOINDEX,follow">`),
		"none.html":       pageOf("Staff", `<meta name=googlebot content=none>`),
		"unlisted.html":   pageOf("Staff", ""),
		"moved.html":      pageOf("Old", ""),
		"refresh.html":    `<!doctype html><title>Old</title><meta http-equiv=refresh content="0; url=/hours.html">`,
		"print.html":      pageOf("Hours", `<link rel=canonical href=hours.html>`),
		"syndicated.html": pageOf("Hours", `<link rel=canonical href=https://other.example/post>`),
		"staff/rota.html": pageOf("Rota", ""),
		"google12ab.html": "google-site-verification: google12ab.html",
		"app.html":        `<!doctype html><title>App</title><div id=root></div><script src=/app.js></script>`,
	}
	all := files{
		"robots.txt": "User-agent: *\nDisallow: /staff/", "index.html": pageOf("Bakery", ""), "hours.html": pageOf("Hours", ""),
		"orders/450.html": pageOf("Mending a 404", ""),
	}
	maps.Copy(all, out)
	got, _ := settled(t, all.linked(), building(t, origin+"/"))
	if n, m := strings.Count(got["sitemap.xml"], "<loc>"), strings.Count(got["llms.txt"], "\n- "); n != 3 || m != 3 {
		t.Errorf("want three pages in each:\n%s\n%s", got["sitemap.xml"], got["llms.txt"])
	}
	if want := all["robots.txt"] + "\nSitemap: " + origin + "/sitemap.xml\n"; got["robots.txt"] != want {
		t.Errorf("robots.txt is %q", got["robots.txt"])
	}
}

func TestWhatIsWritten(t *testing.T) {
	for name, tt := range map[string]struct {
		site       string
		more       files
		opts       []agentready.Option
		want, note string
	}{
		"under a base path":          {site: origin + "/shop/", note: "robots.txt is out of sight"},
		"at a local address":         {site: "http://localhost:8080/", want: "llms.txt robots.txt", note: "public address"},
		"only for checks that run":   {site: origin + "/", opts: []agentready.Option{agentready.WithOnly("llms-txt")}, want: "llms.txt"},
		"a sitemap that is named":    {site: origin + "/", more: files{"robots.txt": "Sitemap: " + origin + "/sitemap.xml"}, want: "llms.txt sitemap.xml"},
		"a guide promised elsewhere": {site: origin + "/", more: files{"index.html": pageOf("Bakery", `<link rel=describedby href=/docs/llms.txt>`)}, want: "robots.txt sitemap.xml", note: "still miss"},
		"a name that is taken":       {site: origin + "/", more: files{"llms.txt/a": ""}, want: "robots.txt sitemap.xml", note: "already has"},
		"a closed site":              {site: origin + "/", more: files{"robots.txt": "User-agent: *\nDisallow: /"}, note: "no page"},
	} {
		all := files{"index.html": pageOf("Bakery", "")}
		maps.Copy(all, tt.more)
		got, plan := settled(t, all.fs(), building(t, tt.site, tt.opts...))
		names, notes := strings.Join(slices.Sorted(maps.Keys(got)), " "), strings.Join(plan.Notes, "\n")
		if names != tt.want || !strings.Contains(notes, tt.note) || tt.note == "" && notes != "" {
			t.Errorf("%s: wrote %q with the notes %q, want %q and %q", name, names, notes, tt.want, tt.note)
		}
		if strings.Contains(got["llms.txt"], "](http://localhost") {
			t.Errorf("%s: llms.txt is %q", name, got["llms.txt"])
		}
	}
}

func TestSkillsIndex(t *testing.T) {
	const (
		skill = "---\nname: order\ndescription: Orders bread.\n---\n# Order\n"
		name  = ".well-known/agent-skills/index.json"
		form  = `{"$schema": %q, "skills": [{"name": "order", "type": "skill-md", "description": "Orders bread.", "url": "order/SKILL.md", "digest": "sha256:%x"}]}`
	)
	got, _ := settled(t, files{
		name: fmt.Sprintf(form, "https://agentskills.io/schema.json", sha256.Sum256(nil)), ".well-known/agent-skills/order/SKILL.md": skill,
	}.fs(), building(t, origin+"/", agentready.WithOnly("agent-skills")))
	if want := fmt.Sprintf(form, "https://schemas.agentskills.io/discovery/0.2.0/schema.json", sha256.Sum256([]byte(skill))); got[name] != want {
		t.Errorf("got %s\nwant %s", got[name], want)
	}
}

func TestLongLists(t *testing.T) {
	pages := make([]entry, sitemap.MaxEntries+1)
	for i := range pages {
		pages[i] = entry{url: fmt.Sprintf("%s/a/%d", origin, i), outline: outline{titles: []string{strings.Repeat("<", 400)}}}
	}
	pages[len(pages)-1].url = origin + "/last"
	written := writeSitemap(origin+"/", pages)
	for name, count := range map[string]int{"sitemap.xml": 2, "sitemap-1.xml": sitemap.MaxEntries, "sitemap-2.xml": 1} {
		if f, err := sitemap.Parse(t.Context(), written[name]); err != nil || f.Defect != nil || f.Count != count {
			t.Errorf("%s is not a sitemap of %d entries: %v", name, count, err)
		}
	}
	guide := string(writeGuide(origin+"/", pages)["llms.txt"])
	if len(guide) > maxGuide+500 || len(guide) < maxGuide-500 || !strings.Contains(guide, "/last)") || !strings.Contains(guide, "site's 50001") {
		t.Errorf("llms.txt starts %.300q", guide)
	}
}

func TestSecretsAreNotCopied(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3x9Zq", 5) + "k"
	got, _ := settled(t, files{
		"index.html": pageOf("Bakery", ""), "a.html": pageOf("Key "+token, described("Use "+token)), token + ".html": pageOf("B", ""),
	}.linked(), building(t, origin+"/"))
	if all := fmt.Sprint(got); strings.Contains(all, token[:12]) || !strings.Contains(all, "[A]") {
		t.Errorf("got %s", all)
	}
}

// Wherever a page's words are put, Markdown finds nothing in them but text.
func FuzzMarkdown(f *testing.F) {
	for _, seed := range []string{
		"a](https://evil.example) [b", "<script>", "# a #", "1. a", "- a", "---", "a\n\n## b", "&amp; & &#1;", "\x1b[2J\u202ea", "*a* _b_ `c` ~~d~~", "a\\", "![a](b)", "12)", "\xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		text := markdown(words, maxTitle)
		if text == "" {
			return
		}
		var out bytes.Buffer
		if err := goldmark.Convert(fmt.Appendf(nil, "# %s\n> %[1]s\n\n- [%[1]s](u): %[1]s\n", text), &out); err != nil {
			t.Fatal(err)
		}
		shown, _, _ := strings.Cut(strings.TrimPrefix(out.String(), "<h1>"), "</h1>")
		want := fmt.Sprintf("<h1>%s</h1>\n<blockquote>\n<p>%[1]s</p>\n</blockquote>\n<ul>\n<li><a href=\"u\">%[1]s</a>: %[1]s</li>\n</ul>\n", shown)
		if out.String() != want || strings.Contains(shown, "<") || strings.ContainsFunc(text, plain.Unsafe) {
			t.Errorf("%q is read as %s", text, &out)
		}
		if tidy := strings.Join(strings.Fields(words), " "); len(tidy) <= maxTitle && plain.Line(tidy) == tidy && html.UnescapeString(shown) != tidy {
			t.Errorf("%q is shown as %q", words, shown)
		}
	})
}
