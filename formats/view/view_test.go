package view_test

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/view"
)

var claude, opencode = view.Profiles()[0], view.Profiles()[1]

func document(label, body string) *check.Document {
	return &check.Document{Header: http.Header{"Content-Type": {label + "; charset=utf-8"}}, Body: []byte(body)}
}

func shown(t testing.TB, p view.Profile, body string) view.View {
	t.Helper()
	v, err := p.Of(t.Context(), document("text/html", "<!doctype html>"+body))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestConversion(t *testing.T) {
	for source, want := range map[string][2]string{ // the second is opencode's, where it differs
		"<h1>Rye</h1><h3>Dark</h3><p>a\n  <b> b </b>c":                                         {"Rye\n===\n\n### Dark\n\na **b** c", "# Rye\n\n### Dark\n\na **b** c"},
		`<a href="/a(1)" title=T>x</a> <a>y</a> <img alt=z src=s>`:                             {`[x](/a\(1\) "T") y ![z](s)`},
		"<ul><li>a<li>b<ol start=9><li>c<li>d</ol></ul>":                                       {"*   a\n*   b\n    9.  c\n    10.  d", "-   a\n-   b\n    9.  c\n    10.  d"},
		"<blockquote><p>a<p>b</blockquote>c<br>d":                                              {"> a\n> \n> b\n\nc  \nd"},
		"a<pre><code class=language-go>x *<b>y</b>\n z</code></pre>":                           {"a\n\n    x *y\n     z", "a\n\n```go\nx *y\n z\n```"},
		"<p>1. a_b [c]<p>- <code>*d</code>":                                                    {"1\\. a\\_b \\[c\\]\n\n\\- `*d`"},
		"<table><tr><td>a<td>b<tr><td>c<td>d</table>":                                          {"| a | b |\n| --- | --- |\n| c | d |", "a\n\nb\n\nc\n\nd"},
		"<p hidden>a<noscript><p>b</p></noscript>":                                             {"a", "a\n\nb"},
		"a<script>b</script><template>c<template>d</template>e</template><svg><style/></svg>f": {"af"},
		"<s>30</s>25":                    {"3025"},
		"a\x1b[2J&#7;<pre>b&#13;c</pre>": {"a�\\[2J�\n\nb�c"},
	} {
		for i, p := range view.Profiles() {
			if want[i] == "" {
				want[i] = want[0]
			}
			if got := shown(t, p, source); got.Text != want[i] || got.Cut != nil {
				t.Errorf("%s: %q gives %q, %v; want %q", p.Name, source, got.Text, got.Cut, want[i])
			}
		}
	}
	if diff := cmp.Diff([]string{"noscript", "script"}, shown(t, claude, "<noscript>a</noscript><script></script><script></script>").Dropped); diff != "" {
		t.Error(diff)
	}
}

func TestKept(t *testing.T) {
	text := func(n int) string { return strings.Repeat("<p>"+strings.Repeat("loaf ", 19)+"rye", n/100) }
	script, picture := "<script>"+strings.Repeat("x", 1<<20)+"</script>", `<img src="data:`+strings.Repeat("A", 60_000)+`">`
	for name, c := range map[string]struct {
		profile view.Profile
		body    string
		share   float64
		limit   string
	}{
		"small":                {claude, text(5000), 1, ""},
		"behind a script":      {claude, script + text(5000), 0, "characters of HTML"},
		"before a script":      {claude, text(5000) + script, 1, "characters of HTML"},
		"around a script":      {claude, text(5000) + script + text(15_000), 0.25, "characters of HTML"},
		"no cut of HTML":       {opencode, script + text(5000), 1, ""},
		"behind a picture":     {opencode, picture + text(5000), 0, "50 KiB of text"},
		"room for the picture": {claude, picture + text(5000), 1, ""},
		"long":                 {claude, text(400_000), 0.25, "characters of text"},
		"one long text":        {claude, strings.Repeat("хлеб ", 80_000), 0.25, "characters of text"},
		"behind a menu":        {claude, "<nav>" + strings.Repeat("<a href=/>Shop</a> ", 12_000) + "</nav>" + text(5000), 0, "characters of text"},
		"main comes first":     {claude, "<main>" + text(5000) + "</main>" + text(300_000), 1, "characters of text"},
		"many short lines":     {opencode, strings.Repeat("<p>rye", 4000), 0.25, "lines"},
	} {
		whole, err := page.Read(t.Context(), document("text/html", "<!doctype html>"+c.body))
		if err != nil {
			t.Fatal(err)
		}
		share, cut, err := c.profile.Kept(t.Context(), whole)
		if err != nil || share < c.share-0.01 || share > c.share+0.01 || (cut == nil) != (c.limit == "") || cut != nil && !strings.HasSuffix(cut.Limit, c.limit) {
			t.Errorf("%s: %v, %+v, %v", name, share, cut, err)
		}
	}
}

func TestMarkdownThatStartsWithATagIsNotConverted(t *testing.T) {
	const text = "<h1>Rye</h1>\n\n**Dark**"
	if v, err := claude.Of(t.Context(), document("text/markdown", text)); err != nil || v.Text != text {
		t.Errorf("%q, %v", v.Text, err)
	}
}

func TestMarkdownIsOnlyCut(t *testing.T) {
	text := "# A_b <i>\n" + strings.Repeat("é", 100_000)
	v, err := claude.Of(t.Context(), document("text/markdown", text))
	if err != nil || v.Cut == nil || v.Text != text[:v.Cut.Offset] || len([]rune(v.Text)) != 100_000 {
		t.Errorf("%d bytes, %+v, %v", len(v.Text), v.Cut, err)
	}
}

func TestAnyNestingKeepsTheWordsWithinTheLimits(t *testing.T) {
	tags := strings.Fields("a h1 h2 b i ul ol li blockquote pre code p table td tr br")
	for seed := range uint64(200) {
		random, source, words := rand.New(rand.NewPCG(seed, 1)), "", 0
		for range 300 {
			tag := tags[random.IntN(len(tags))]
			switch random.IntN(4) {
			case 0:
				source, words = source+" rye\x9b ", words+1
			case 1:
				source += "</" + tag + ">"
			default:
				source += "<" + tag + " href=/x>"
			}
		}
		for _, p := range view.Profiles() {
			v := shown(t, p, source)
			control := strings.ContainsFunc(v.Text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' })
			if control || len([]rune(v.Text)) > max(p.Characters, p.Bytes) || v.Cut == nil && strings.Count(v.Text, "rye") != words {
				t.Fatalf("%s, seed %d: %q", p.Name, seed, v.Text)
			}
		}
	}
}

func BenchmarkOf(b *testing.B) {
	for name, body := range map[string]string{
		"prose":  strings.Repeat(`<div class="a b"><p>Rye is <b>dark</b>, and <a href="/rye">sour</a>.</p></div>`, 2000),
		"nested": strings.Repeat("<blockquote>", 400) + strings.Repeat("<p>rye", 130_000),
		"empty":  strings.Repeat("<b><ul><li></li></ul></b>", 40_000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				shown(b, claude, body)
			}
		})
	}
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		`<title>T</title><nav>Menu</nav><p>Banner<main><h1>Rye<a href="#rye">¶</a></h1><p>Dark</main><p>Legal`: "# Rye\n\nDark",
		`<p>Banner<div role=main><div>a</div>b</div>c`:                                                         "a\n\nb",
		`<title>T</title><header><nav>Home</nav><h1>Rye</h1></header>Dark<aside>a</aside><footer>b`:            "# Rye\n\nDark",
		`<main><aside>Note</aside><ul class="x toc"><li>a</ul><button>Copy</button><svg><text>b</text></svg>c`: "Note\n\nc",
		`See <a href="../a b#c" title=T>x</a>, <a href="#d">y</a> <a href="mailto:a@b.c">z</a>`:                "See [x](https://example.com/a%20b#c), y [z](mailto:a@b.c)",
		`<a href="javascript:go()">a</a><img src="data:,x"> <img alt=b src=b.png>`:                             "a ![b](https://example.com/docs/b.png)",
		`<a href=/><h2>Rye</h2><p>Dark</p></a>`:                                                                "[Rye Dark](https://example.com/)",
		"<pre><span></span>a_b\n  c</pre><pre class=language-go><code>d<br><div>e</div><div>```</div></pre>":   "```\na_b\n  c\n```\n\n``````go\nd\ne\n```\n``````",
		`<table><tr><th>a<th>b|c<tr><td><p>d<p>e<td></table>`:                                                  "| a | b\\|c |\n| --- | --- |\n| d e | |",
		`<table><tr><td><div class=linenodiv><pre>1</pre></div><td><pre>x</pre></table>`:                       "```\nx\n```",
		"&lt;script&gt; <b>a</b> - b <code>`c</code>":                                                          "\\<script> **a** - b `` `c ``",
		`<details><summary>Why?</summary>Because.</details><dl><dt>a<dd>b</dl>`:                                "Why?\n\nBecause.\n\na\n\nb",
	} {
		doc := document("text/html", "<!doctype html>"+source)
		doc.URL = "https://example.com/docs/rye"
		whole, err := page.Read(t.Context(), doc)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := view.Markdown(t.Context(), whole); err != nil || got != want+"\n" {
			t.Errorf("%s\n gives %q, %v\n  want %q", source, got, err, want)
		}
	}
}
