package llmstxt_test

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/edittest"
	llmstxt "github.com/agentready/agentready/checks/llms-txt/v2_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/fetch/weburl"
)

const (
	head  = "# Tides\n> Tide tables.\n\n## Pages\n" // four lines
	clean = head + "- [Ports](/ports): all of them\n"
)

func site(text string) fetchtest.Routes { return fetchtest.Routes{"/llms.txt": fetchtest.Text(text)} }

const pass, warn, fail, unread = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail, evidence.StatusError

func row(name string, routes fetchtest.Routes, status evidence.Status, want ...string) checktest.Case {
	return checktest.Case{Name: name, Routes: routes, Status: status, Want: want}
}

func with(c checktest.Case, opts ...checktest.Option) checktest.Case {
	c.Options = opts
	return c
}

// cases holds those that do not turn on what a link leads to.
func cases() []checktest.Case {
	return []checktest.Case{
		row("clean", site(clean), pass),
		row("links of every kind", site(clean+"- [a](a.md) [b](#top) [c](mailto:a@example.com) [d](https://{id}.example.com) [e](https://other.example) <http://localhost:8080>\n- [x] done\n- `[a](b c)`"), pass),
		row("front matter, comment and underline", site("\ufeff---\r\na: b\r\n---\r\n<!-- c -->\r\nTides\r\n===\r\n> Tables.\r\n\r\n[a](a)"), pass),
		row("examples in code", site(clean+"```\n# comment\nUser-agent: *\n- [a]()\n```"), pass),
		row("URLs in the introduction", site("# Tides\n> Tables.\n\n- Endpoint: https://example.com/api\n\n## Pages\n- [a](a)"), pass),

		row("404", nil, warn, "absent"),
		row("app shell", site("<!doctype html><div id=app>"), warn, "absent"),
		row("catch-all in Markdown", fetchtest.Routes{"*": fetchtest.Text("# Page not found\n[Home](/)")}, warn, "absent"),
		row("429", fetchtest.Routes{"*": {Status: http.StatusTooManyRequests}}, unread, "unreadable"),
		row("served as a download", fetchtest.Routes{"/llms.txt": {ContentType: "application/octet-stream", Body: clean}}, pass, "media-type"),
		row("Latin-1", site(clean+"\ncaf\xe9"), pass, "encoding :7:4"),

		row("garbled", site(clean+"\nGÃ¢teaux Ã©pais"), warn, "garbled :7"),
		row("true accents", site(clean+"\nPÃO, MAÇÃ, « café\u00a0», Âge"), pass),
		row("too long", site(clean+"\n"+strings.Repeat("Tides turn. ", 9000)), warn, "too-long"),
		row("long only in bytes", site(clean+"\n"+strings.Repeat("潮", 50_000)), pass),
		row("backslashes", site(clean+`- [a](/docs\a.md)`), warn, "backslash :6"),
		row("an escape", site(clean+`- [a](/docs\_a.md)`), pass),
		row("only a title", site("# Tides"), pass, "no-summary :1", "no-links"),
		row("empty", site(""), fail, "no-title"),
		row("prose", site("\nTide tables."), fail, "no-title :2"),
		row("no space", site("#Tides"), fail, "no-title :1"),
		row("H2", site("## Tides"), fail, "no-title :1"),
		row("empty H1", site("#\nTides"), fail, "no-title :1"),
		row("indented", site("    # Tides"), fail, "no-title :1"),
		row("all in a fence", site("```markdown\n"+clean+"```"), fail, "no-title"),
		row("preamble", site("Generated.\n\n"+clean), pass, "title-not-first :1"),
		row("more titles", site(clean+"# Two\n# Three"), pass, "second-title :6"),
		row("crawl rules", site(clean+"\nUser-Agent: *\nDisallow: /"), pass, "crawl-rules :7"),

		row("bad links", site(head+"- [a]()\n- [b](https://)\n- [c](file:///a)\n- [d](/my page)\n- [e] (/e)"), warn, "bad-link :5:3", "bad-link :6", "bad-link :7", "bad-link :8", "bad-link :9"),
		row("bad base", site("# Tides\n> Tables.\n\nBase URL: example.com\n\n[a](a)"), warn, "bad-link :4"),
		row("only bare URLs", site(head+"- https://example.com/a\n- B: https://example.com/b"), warn, "only-bare-urls :5"),
		row("one bare URL", site(clean+"- https://example.com/a"), pass, "bare-url :6"),
		row("built for localhost", site(head+"- [a](http://localhost:3000/a)\n- [b](http://localhost:3000/b)\n- [c](https://other.example)"), warn, "local-host :5"),
		row("preview", site(head+"- [a](https://live.example/a)\n- [b](https://live.example/b)"), pass, "other-host :5"),
		row("preview by its base", site("# Tides\n> Tables.\n\nBase URL: https://live.example\n\n[a](a) [b](/b)"), pass, "other-host :6"),
	}
}

func TestEvidence(t *testing.T) {
	got := checktest.Run(t, llmstxt.New(llmstxt.Options{}), fetchtest.New(site(clean+"## More\n- [a](//other.example)\n- [b]()")))
	outline, _ := evidence.As[llmstxt.Outline](got.Step("validate-outline").Evidence)
	if diff := cmp.Diff(llmstxt.Outline{Title: "Tides", Summary: "Tide tables.", SectionCount: 2, Sections: []string{"Pages", "More"}}, outline); diff != "" {
		t.Error(diff)
	}
	if links, _ := evidence.As[llmstxt.Links](got.Step("validate-links").Evidence); links != (llmstxt.Links{OwnCount: 1, OtherCount: 1, InvalidCount: 1}) {
		t.Errorf("got %+v", links)
	}
}

func FuzzRequestsNoOtherSite(f *testing.F) {
	for _, tt := range cases() {
		f.Add(tt.Routes["/llms.txt"].Body)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, request := range checktest.Run(t, llmstxt.New(llmstxt.Options{}), fetchtest.New(site(text))).Requests {
			if weburl.Site(request.URL) != weburl.Site(checktest.Origin) {
				t.Errorf("requested %s", request.URL)
			}
		}
	})
}

// alive lets every page that a case links to be there.
func alive(c checktest.Case) checktest.Case {
	site := fetchtest.New(c.Routes)
	c.Site = fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if req.Partial && !strings.Contains(req.URL, "no-such-file") || req.URL == checktest.Origin+"/" {
			return &fetch.Response{Status: http.StatusOK, Body: []byte(req.URL)}, nil
		}
		return site.Fetch(ctx, req)
	})
	return c
}

// harbour has a live /ports, and serves text at path.
func harbour(path, text string, more fetchtest.Routes) fetchtest.Routes {
	routes := fetchtest.Routes{path: fetchtest.Text(text), "/ports": fetchtest.HTML("<h1>Ports</h1>")}
	maps.Copy(routes, more)
	return routes
}

func homePage(markup string) fetchtest.Routes {
	return fetchtest.Routes{"/": fetchtest.HTML("<!doctype html>\n" + markup)}
}

func TestRules(t *testing.T) {
	var all []checktest.Case
	for _, c := range cases() {
		all = append(all, alive(c))
	}
	const root, docs, full = "/llms.txt", "/docs/llms.txt", "- [All](/llms-full.txt)\n"
	underDocs := checktest.WithOrigin(checktest.Origin + "/docs/v2/")
	checktest.Cases(t, llmstxt.New(llmstxt.Options{}), append(all,
		with(row("a small site", homePage("<h1>Tides</h1>"), evidence.StatusNotApplicable, "not-needed"), checktest.AsExpected()),
		with(row("a title alone is as none", site("# Tides"), warn, "absent"), checktest.AsExpected()),
		row("behind a sign-in", fetchtest.Routes{"*": fetchtest.HTML("<!doctype html><form><input type=password></form>")}, unread),
		row("walled", fetchtest.Routes{root: fetchtest.Text(clean + "- [T](/tides)"), "/ports": {Status: 401}, "/tides": {Status: 401}}, warn, "walled-links :5"),
		row("a dead bare URL", harbour(root, clean+"- Old: https://example.com/old.\n- POST https://example.com/order", nil), warn, "bare-url", "dead-link :6"),
		row("a further index", harbour(root, head+"- [More](/docs/llms.txt)", fetchtest.Routes{docs: fetchtest.Text(clean + "- [Old](old)")}), warn, "dead-link :6"),
		row("a full text is no index", harbour(root, head+"- [More](/llms-small.txt)",
			fetchtest.Routes{"/llms-small.txt": fetchtest.Text(head + "- [Old](old)\n" + strings.Repeat("Tides turn. ", 200))}), pass),
		checktest.Case{Name: "an unread rule", Want: []string{"unread-rule :5"}, Site: fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
			if strings.HasSuffix(req.URL, "/ports") {
				return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseDynamic, Err: fetch.ErrUnreadRule}
			}
			return fetchtest.New(site(clean)).Fetch(ctx, req)
		})},
		with(row("above the base", harbour(docs, clean, site("no title")), pass), underDocs),
		row("found by a link", harbour(docs, clean, homePage("<a href=docs/llms.txt>For models</a>")), pass),
		row("found by a header", harbour(docs, clean, fetchtest.Routes{"/": {Header: http.Header{"Link": {"</docs/llms.txt>; rel=llms-txt"}}}}), pass),
		row("advertised and absent", homePage("<link rel=describedby href=/llms.txt>"), warn, "missing-file :2"),
		row("advertised in the wrong place", harbour(root, clean, homePage("<link rel=describedby href=/docs/llms.txt>")), warn, "missing-file :2"),
		row("a link to another site's", homePage("<a href=https://llmstxt.org/llms.txt>Theirs</a>"), warn, "absent"),

		row("a dead link", harbour(root, clean+"- [Gone](/gone)", nil), warn, "dead-link :6"),
		row("only dead links", site(clean+"- [Gone](/gone)"), fail, "all-links-dead :5"),
		row("a busy link", harbour(root, clean+"- [Busy](/busy)", fetchtest.Routes{"/busy": {Status: http.StatusBadGateway}}), pass, "unverified-link :6"),
		row("a disallowed link", harbour(root, clean+"- [No](/no.md)", fetchtest.Routes{"/robots.txt": fetchtest.Text("User-agent: *\nDisallow: /*.md$")}), warn, "disallowed-link :6"),
		row("links that are not opened", harbour(root, clean+"- [a](/order?now) [b](https://other.example/gone)", nil), pass),
		with(row("another site, when probing", harbour(root, clean+"- [b](https://other.example/gone)", nil), warn, "dead-link :6"), checktest.WithProbe()),
		row("only another site", site(head+"- [a](https://other.example/a)"), pass, "other-host :5"),

		row("full text", harbour(root, clean+full, fetchtest.Routes{"/llms-full.txt": fetchtest.Text("All.")}), pass),
		row("no full text", harbour(root, clean+full+full, nil), warn, "missing-full-text :6"),
		row("a page for a full text", harbour(root, clean+full, fetchtest.Routes{"/llms-full.txt": fetchtest.HTML("<h1>Oh</h1>")}), warn, "missing-full-text :6"),
		row("no full text for the home page's link", harbour(root, clean, homePage("<a href=llms-full.txt>All</a>")), warn, "missing-full-text :2"),
	))
}

func TestASpaceMendsTheTitle(t *testing.T) {
	for text, want := range map[string]string{"\n#Tides\n": "\n# Tides\n", "#!/bin/sh\n": "#!/bin/sh\n"} {
		if got := edittest.Apply(text, checktest.Run(t, llmstxt.New(llmstxt.Options{}), fetchtest.New(site(text))).Findings()); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestLocalFile(t *testing.T) {
	for text, want := range map[string][]string{
		clean:                                 nil,
		head + "- [a](https://example.com/a)": nil,
		clean + "- [a]()":                     {"bad-link :6"},
		"Tides":                               {"no-title :1"},
	} {
		c, web := llmstxt.New(llmstxt.Options{}), fetchtest.New(nil)
		checktest.RunFile(t, c, fstest.MapFS{"llms.txt": {Data: []byte(text)}}, "llms.txt", checktest.WithWeb(web)).Want(t, want...)
		if c.Meta().Recognize([]byte(text)) != (text[0] == '#') || len(web.Requests()) > 0 {
			t.Errorf("%q is mistaken, or led to %v", text, web.Requests())
		}
	}
}
