package llmstxt_test

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/checks/internal/ruletest"
	llmstxt "github.com/agentready/agentready/checks/llms-txt/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	head  = "# Tides\n> Tide tables.\n\n## Pages\n" // four lines
	clean = head + "- [Ports](/ports): all of them\n"
)

func site(text string) fetchtest.Routes { return fetchtest.Routes{"/llms.txt": fetchtest.Text(text)} }

type testCase struct {
	name   string
	routes fetchtest.Routes
	status evidence.Status
	want   []string
}

func cases() []testCase {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	return []testCase{
		{"clean", site(clean), pass, nil},
		{"links of every kind", site(clean + "- [a](a.md) [b](#top) [c](mailto:a@example.com) [d](https://{id}.example.com) [e](https://other.example) <http://localhost:8080>\n- [x] done\n- `[a](b c)`"), pass, nil},
		{"front matter, comment and underline", site("\ufeff---\r\na: b\r\n---\r\n<!-- c -->\r\nTides\r\n===\r\n> Tables.\r\n\r\n[a](a)"), pass, nil},
		{"examples in code", site(clean + "```\n# comment\nUser-agent: *\n- [a]()\n```"), pass, nil},
		{"URLs in the introduction", site("# Tides\n> Tables.\n\n- Endpoint: https://example.com/api\n\n## Pages\n- [a](a)"), pass, nil},

		{"404", nil, warn, []string{"absent"}},
		{"app shell", site("<!doctype html><div id=app>"), warn, []string{"absent"}},
		{"catch-all in Markdown", fetchtest.Routes{"*": fetchtest.Text("# Page not found\n[Home](/)")}, warn, []string{"absent"}},
		{"429", fetchtest.Routes{"*": {Status: http.StatusTooManyRequests}}, evidence.StatusError, []string{"unreadable"}},
		{"served as a download", fetchtest.Routes{"/llms.txt": {ContentType: "application/octet-stream", Body: clean}}, pass, []string{"media-type"}},
		{"Latin-1", site(clean + "\ncaf\xe9"), pass, []string{"encoding :7:4"}},

		{"only a title", site("# Tides"), pass, []string{"no-summary :1", "no-links"}},
		{"empty", site(""), fail, []string{"no-title"}},
		{"prose", site("\nTide tables."), fail, []string{"no-title :2"}},
		{"no space", site("#Tides"), fail, []string{"no-title :1"}},
		{"H2", site("## Tides"), fail, []string{"no-title :1"}},
		{"empty H1", site("#\nTides"), fail, []string{"no-title :1"}},
		{"indented", site("    # Tides"), fail, []string{"no-title :1"}},
		{"all in a fence", site("```markdown\n" + clean + "```"), fail, []string{"no-title"}},
		{"preamble", site("Generated.\n\n" + clean), pass, []string{"title-not-first :1"}},
		{"more titles", site(clean + "# Two\n# Three"), pass, []string{"second-title :6"}},
		{"crawl rules", site(clean + "\nUser-Agent: *\nDisallow: /"), pass, []string{"crawl-rules :7"}},

		{"bad links", site(head + "- [a]()\n- [b](https://)\n- [c](file:///a)\n- [d](/my page)\n- [e] (/e)"), warn, []string{"bad-link :5:3", "bad-link :6", "bad-link :7", "bad-link :8", "bad-link :9"}},
		{"bad base", site("# Tides\n> Tables.\n\nBase URL: example.com\n\n[a](a)"), warn, []string{"bad-link :4"}},
		{"only bare URLs", site(head + "- https://example.com/a\n- B: https://example.com/b"), warn, []string{"only-bare-urls :5"}},
		{"one bare URL", site(clean + "- https://example.com/a"), pass, []string{"bare-url :6"}},
		{"built for localhost", site(head + "- [a](http://localhost:3000/a)\n- [b](http://localhost:3000/b)\n- [c](https://other.example)"), warn, []string{"local-host :5"}},
		{"preview", site(head + "- [a](https://live.example/a)\n- [b](https://live.example/b)"), pass, []string{"other-host :5"}},
		{"preview by its base", site("# Tides\n> Tables.\n\nBase URL: https://live.example\n\n[a](a) [b](/b)"), pass, []string{"other-host :6"}},
	}
}

func TestRules(t *testing.T) {
	table := ruletest.New(llmstxt.New(llmstxt.Options{}))
	for _, tt := range cases() {
		table.Run(t, tt.name, tt.routes, tt.status, tt.want...)
	}
	table.WantEveryRule(t)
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

func FuzzRequestsNoLink(f *testing.F) {
	for _, tt := range cases() {
		f.Add(tt.routes["/llms.txt"].Body)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, request := range checktest.Run(t, llmstxt.New(llmstxt.Options{}), fetchtest.New(site(text))).Requests {
			if request.URL != checktest.Origin+"/llms.txt" && request.URL != checktest.Origin+"/agentready-no-such-file.txt" {
				t.Errorf("requested %s", request.URL)
			}
		}
	})
}
