// Package view_test holds formats/view to turndown, which the clients that it imitates use.
package view_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/view"
	"github.com/agentready/agentready/internal/e2e/node"
)

var options = map[string]map[string]string{
	"claude-code": {},
	"opencode":    {"headingStyle": "atx", "hr": "---", "bulletListMarker": "-", "codeBlockStyle": "fenced", "emDelimiter": "*"},
}

// compare calls judge with each client's text of each page, ours and turndown's.
func compare(t *testing.T, pages []string, judge func(p view.Profile, i int, ours view.View, theirs string)) {
	node.Modules(t, "turndown")
	for _, p := range view.Profiles() {
		var theirs []string
		node.Ask(t, "turndown.mjs", map[string]any{"options": options[p.Name], "drops": p.Drops, "pages": pages}, &theirs)
		for i, source := range pages {
			ours, err := p.Of(t.Context(), &check.Document{Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}, Body: []byte(source)})
			if err != nil {
				t.Fatal(err)
			}
			judge(p, i, ours, theirs[i])
		}
	}
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) inline() string {
	words := g.pick("rye", "dark  rye", "a_b", "2 * 3", "[sic]", "1. first", "хлеб", "fish &amp; chips", "# one")
	return fmt.Sprintf(g.pick("%s", "<b>%s</b>", "<em>%s</em>", "<code>%s</code>", `<a href="/a(1)" title="T">%s</a>`, `<a href="/a b">%s</a>`,
		`<img alt="%s" src="x.png">`, "<span hidden>%s</span>", "<a>%s</a>", "loaf<script>%s</script>"), words)
}

func (g generator) blocks(depth int) (source string) {
	for range 1 + g.IntN(3) {
		if depth > 0 && g.IntN(2) == 0 {
			form := g.pick("<div>%s</div>", "<blockquote>%s</blockquote>", "<ul><li>%s</li><li>b</li></ul>", `<ol start="9"><li>a</li><li>%s</li></ol>`)
			source += fmt.Sprintf(form, g.blocks(depth-1))
			continue
		}
		form := g.pick("<p>%s</p>", "<h1>%s</h1>", "<h2>%s</h2>", "<h4>%s</h4>", "<p>%s<br>more</p><hr>", "<dl><dt>a</dt><dd>%s</dd></dl>",
			"<p>%s</p><pre><code class=\"language-go\">a *b\n  c</code></pre>")
		source += fmt.Sprintf(form, g.inline()+" "+g.inline())
	}
	return source
}

// lines leaves out those that only part two blocks.
func lines(text string) (kept []string) {
	for line := range strings.Lines(text) {
		if strings.Trim(line, "> \n") != "" {
			kept = append(kept, strings.TrimRight(line, " \n"))
		}
	}
	return kept
}

func TestGeneratedPagesGiveTheSameLines(t *testing.T) {
	var pages []string
	for seed := range uint64(300) {
		pages = append(pages, generator{rand.New(rand.NewPCG(seed, 1))}.blocks(3))
	}
	compare(t, pages, func(p view.Profile, i int, ours view.View, theirs string) {
		if diff := cmp.Diff(lines(theirs), lines(ours.Text)); diff != "" {
			t.Fatalf("%s: %s\n%s", p.Name, pages[i], diff)
		}
	})
}

// The size decides where a cut falls. AGENTREADY_PAGES is a pattern for files of real pages.
func TestRealPagesGiveTheSameSize(t *testing.T) {
	names, _ := filepath.Glob(os.Getenv("AGENTREADY_PAGES"))
	if len(names) == 0 {
		t.Skip("AGENTREADY_PAGES matches no file")
	}
	var pages []string
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, string(source))
	}
	compare(t, pages, func(p view.Profile, i int, ours view.View, theirs string) {
		keepsRows := p.Name == "claude-code" && strings.Contains(pages[i], "<table") // which turndown alone does not
		if ratio := float64(len(ours.Text)) / float64(len(theirs)); ours.Cut == nil && !keepsRows && (ratio < 0.95 || ratio > 1.05) {
			t.Errorf("%s: %s has %d bytes, and %d by turndown", p.Name, names[i], len(ours.Text), len(theirs))
		}
	})
}
