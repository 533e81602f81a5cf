package fix

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/charmap"
)

func linking(paths ...string) string {
	return pageOf("Bakery", "") + `<a href="` + strings.Join(paths, `">More</a><a href="`) + `">More</a>`
}

func sitemapOf(paths ...string) string {
	return urlset + "<url><loc>" + origin + strings.Join(paths, "</loc></url><url><loc>"+origin) + "</loc></url></urlset>"
}

func TestPrivatePagesAreLeftOut(t *testing.T) {
	const pay = "staff/pay.html"
	wages := pageOf("Wages", "")
	headed := func(head string) files { return files{pay: pageOf("Wages", head)} }
	beside := func(name, text string) files { return files{pay: wages, name: text} }
	for name, more := range map[string]files{
		"a password":         beside("_headers", "/staff/*\n  Basic-Auth: a:b"),
		"an .htaccess":       beside("staff/.htaccess", "Require valid-user"),
		"a search agent":     beside("robots.txt", "User-agent: OAI-SearchBot\nDisallow: /staff/"),
		"a search engine":    beside("robots.txt", "User-agent: GPTBot\nUser-agent: Googlebot\nDisallow: /staff/"),
		"a misspelt refusal": beside("robots.txt", "User-agent: *\nDisalow: /staff/"),
		"a stray refusal":    beside("robots.txt", "Disallow /staff/"),
		"a refused spelling": {"clean.html": wages, "robots.txt": "User-agent: *\nDisallow: /clean.html"},
		"a draft":            {"_drafts/sale.html": wages},
		"an engine's name":   headed(`<meta name=baiduspider content=none>`),
		"an agent's name":    headed(`<meta name="ChatGPT-User" content="noindex">`),
		"http-equiv":         headed(`<meta http-equiv="X-Robots-Tag" content="noindex">`),
		"a slash":            headed(`<meta name=robots content="NoIndex/nofollow">`),
		"late in the head":   headed("<style>" + strings.Repeat("a{} ", 300_000) + "</style><meta name=robots content=noindex>"),
	} {
		all := files{"index.html": pageOf("Bakery", ""), "hours.html": pageOf("Hours", "")}
		maps.Copy(all, more)
		got, plan := settled(t, all.linked(), building(t, origin+"/"))
		if guide := got["llms.txt"]; strings.Count(guide, "\n- ") != 2 || strings.Contains(guide, "Wages") || strings.Count(got["sitemap.xml"], "<loc>") > 2 {
			t.Errorf("%s: wrote %v", name, got)
		}
		if !strings.Contains(fmt.Sprint(plan.Notes), "leaves out 1 of 3 pages") {
			t.Errorf("%s: the notes are %q", name, plan.Notes)
		}
	}
}

func TestOnlyWhatThePublicReachesIsListed(t *testing.T) {
	wages := pageOf("Wages", "")
	for name, more := range map[string]files{
		"no link":              {"index.old.html": wages},
		"by a guarded page":    {"pay.html": wages, "staff/index.html": linking("/pay.html"), "staff/.htaccess": "Require valid-user"},
		"by a draft":           {"pay.html": wages, "drafts/index.html": linking("/pay.html")},
		"by a link that acts":  {"pay.html": wages, "hours.html": pageOf("Hours", "") + "<a rel=nofollow href=pay.html>Pay</a>"},
		"from the sitemap's":   {"pay.html": wages, "a.html": linking("/pay.html"), "sitemap.xml": sitemapOf("/", "/a.html")},
		"the same path abroad": {"pay.html": wages, "hours.html": linking("https://other.example/pay.html")},
	} {
		all := files{"index.html": linking("/hours.html", "/staff/", "/drafts/"), "hours.html": pageOf("Hours", "")}
		maps.Copy(all, more)
		got, plan := settled(t, all.fs(), building(t, origin+"/"))
		if written := fmt.Sprint(got); !strings.Contains(got["llms.txt"], "/hours") || strings.Contains(written, "pay") || strings.Contains(written, "old") {
			t.Errorf("%s: wrote %v", name, got)
		}
		if !strings.Contains(fmt.Sprint(plan.Notes), "leaves out") {
			t.Errorf("%s: the notes are %q", name, plan.Notes)
		}
	}
}

func TestExcluded(t *testing.T) {
	all := files{
		"index.html": linking("/staff/"), "staff/index.html": linking("/hours.html", "pay%20day.html"), "staff/pay day.html": pageOf("Wages", ""),
		"hours.html": strings.Replace(pageOf("Hours", ""), "<main>", `<main><a href="/staff/#rota">Rota</a> <a href=/>Up</a>`, 1),
	}
	got, _ := settled(t, all.fs(), buildingWith(t, origin+"/", nil, WithMarkdown(), WithExcluded("/staff/$", "*pay day", "/sitemap.xml")))
	if written := fmt.Sprint(got); strings.Contains(written, "staff") || len(got) != 3 || !strings.Contains(got["hours.md"], "[Up]("+origin) {
		t.Errorf("wrote %v", got)
	}
	for _, pattern := range []string{"", "staff/", "/a\nAllow: /", "/a#b"} {
		if _, err := buildingWith(t, origin+"/", nil, WithExcluded(pattern))(all.fs()); err == nil {
			t.Errorf("%q is taken for a pattern", pattern)
		}
	}
}

func TestShells(t *testing.T) {
	shell := func(script string) string {
		return `<!doctype html><title>Ovens</title><div id=app></div><script>` + script + `</script><script src=/app.js></script>`
	}
	for script, want := range map[string]string{
		"window.$docsify = {loadSidebar: true}": "README.md care/README.md fuel.md steam.md",
		"window.$docsify = {}":                  "README.md steam.md",
		"window.$docsify = {basePath: '/v2/'}":  "",
		"start()":                               "",
	} {
		got, _ := settled(t, files{
			"index.html": shell(script), "README.md": "# Ovens\n\nSee [steam](#/steam?id=top) and [more](https://other.example/notes.md).",
			"_sidebar.md":    "- [Home](/)\n- [Care](care/)\n- [Fuel](/fuel)\n- [Pay](staff/pay.md)\n- [Gone](gone.md)",
			"care/README.md": "# Care", "fuel.md": "# Fuel", "steam.md": "# Steam", "notes.md": "# Notes", "staff/pay.md": "# Wages",
			"robots.txt": "User-agent: *\nDisallow: /staff/\n", "terms.html": pageOf("Terms", ""),
		}.fs(), buildingWith(t, origin+"/", nil))
		if listed := pathsIn(got["llms.txt"]); listed != want {
			t.Errorf("%s: lists %q, want %q", script, listed, want)
		}
	}
}

func TestPublicPagesAreListed(t *testing.T) {
	const rye = "shop/rye.html"
	page := pageOf("Рожь", "")
	legacy, _ := charmap.Windows1251.NewEncoder().String(pageOf("Рожь", `<meta charset="windows-1251">`))
	for name, more := range map[string]files{
		"closed to training":    {rye: page, "robots.txt": "User-agent: GPTBot\nDisallow: /shop/"},
		"an agent is shut out":  {rye: page, "robots.txt": "User-agent: OAI-SearchBot\nDisallow: /"},
		"in the sitemap":        {rye: page, "index.html": linking(), "sitemap.xml": sitemapOf("/" + rye)},
		"two links away":        {rye: page, "sitemap.xml": sitemapOf("/"), "index.html": linking("/shop/"), "shop/index.html": linking("rye.html#top")},
		"linked, however named": {"backups/index.html": page, "index.html": linking("backups/")},
		"about noindex":         {rye: pageOf("Рожь", described("On noindex")+`<meta name=referrer content=none>`)},
		"in a legacy charset":   {rye: legacy},
	} {
		all := files{"index.html": linking(rye)}
		maps.Copy(all, more)
		if got, _ := settled(t, all.fs(), building(t, origin+"/")); !strings.Contains(got["llms.txt"], "[Рожь]") {
			t.Errorf("%s: wrote %v", name, got)
		}
	}
}

func TestNoSecondSitemap(t *testing.T) {
	got, _ := settled(t, files{"index.html": pageOf("Bakery", ""), "sitemap-0.xml": sitemapOf("/")}.fs(), building(t, origin+"/"))
	if got["sitemap.xml"] != "" || got["llms.txt"] == "" {
		t.Errorf("wrote %v", got)
	}
}

func TestNeedsJekyll(t *testing.T) {
	for name, needs := range map[string]bool{
		"_next/static/_manifest.js": false, "docs/_static/a.css": false, ".well-known/skills/SKILL.md": false, ".git/config": false, "README.md": false,
		"api/.env": true, ".htpasswd": true, "_private/customers.csv": true, "_next/.env": true, "a.html~": true, "node_modules/a/a.js": true,
		"about.md": true, "feed.xml": true, "_config.yml": true,
	} {
		fsys := files{
			"index.html": `<script src="/_next/a.js"></script><link rel=stylesheet href=docs/_static/a.css><a href="/_private/customers.csv">`,
			"feed.xml":   "<feed/>",
		}.fs()
		fsys[name] = &fstest.MapFile{Data: []byte("---\n---\n")}
		if err := needsJekyll(fsys); (err != nil) != needs || needs && !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
