package internal_test

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	v1 "github.com/agentready/agentready/checks/llms-txt/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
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

// cases holds those on which the versions agree.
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

func TestVersion1(t *testing.T) {
	checktest.Cases(t, v1.New(v1.Options{}), cases())
}

func TestEvidence(t *testing.T) {
	got := checktest.Run(t, v1.New(v1.Options{}), fetchtest.New(site(clean+"## More\n- [a](//other.example)\n- [b]()")))
	outline, _ := evidence.As[v1.Outline](got.Step("validate-outline").Evidence)
	if diff := cmp.Diff(v1.Outline{Title: "Tides", Summary: "Tide tables.", SectionCount: 2, Sections: []string{"Pages", "More"}}, outline); diff != "" {
		t.Error(diff)
	}
	if links, _ := evidence.As[v1.Links](got.Step("validate-links").Evidence); links != (v1.Links{OwnCount: 1, OtherCount: 1, InvalidCount: 1}) {
		t.Errorf("got %+v", links)
	}
}

func FuzzRequestsNoLink(f *testing.F) {
	for _, tt := range cases() {
		f.Add(tt.Routes["/llms.txt"].Body)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, request := range checktest.Run(t, v1.New(v1.Options{}), fetchtest.New(site(text))).Requests {
			if request.URL != checktest.Origin+"/llms.txt" && request.URL != checktest.Origin+"/agentready-no-such-file.txt" {
				t.Errorf("requested %s", request.URL)
			}
		}
	})
}
