package internal_test

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/edittest"
	v2 "github.com/agentready/agentready/checks/llms-txt/v2_0_0"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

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

func TestVersion2(t *testing.T) {
	var all []checktest.Case
	for _, c := range cases() {
		all = append(all, alive(c))
	}
	const root, docs, full = "/llms.txt", "/docs/llms.txt", "- [All](/llms-full.txt)\n"
	underDocs := checktest.WithOrigin(checktest.Origin + "/docs/v2/")
	checktest.Cases(t, v2.New(v2.Options{}), append(all,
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
		if got := edittest.Apply(text, checktest.Run(t, v2.New(v2.Options{}), fetchtest.New(site(text))).Findings()); got != want {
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
		c, web := v2.New(v2.Options{}), fetchtest.New(nil)
		checktest.RunFile(t, c, fstest.MapFS{"llms.txt": {Data: []byte(text)}}, "llms.txt", checktest.WithWeb(web)).Want(t, want...)
		if c.(check.Recognizer).Recognize([]byte(text)) != (text[0] == '#') || len(web.Requests()) > 0 {
			t.Errorf("%q is mistaken, or led to %v", text, web.Requests())
		}
	}
}
