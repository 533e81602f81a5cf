package llmstxt

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func parse(t testing.TB, text string) *File {
	t.Helper()
	f, err := Parse(t.Context(), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

const sample = `---
layout: none
---
<!-- generated -->

Tide tables
===========

> Tides for
> every port.

Base URL: https://example.com/docs/

## Ports

- [North ` + "`quay`" + `](north.md?a=1&amp;b=\_ "Title"): notes
  - <https://example.com/auto>
- [South][s] ![chart](chart.png)
- Bare https://example.com/bare ` + "`code`" + `

~~~
# Not a title
[no](link)
~~~

[s]: /south
`

func TestParse(t *testing.T) {
	for name, end := range map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"} {
		text := strings.ReplaceAll(sample, "\n", end)
		at := func(s string) int { return strings.Index(text, s) }
		got := parse(t, text)
		want := &File{
			Start:    at("Tide tables"),
			Headings: []Heading{{1, "Tide tables", at("Tide tables")}, {2, "Ports", at("## Ports")}},
			Summary:  "Tides for every port.",
			Base:     Link{URL: "https://example.com/docs/", Offset: at("Base URL")},
			Links: []Link{
				{"North quay", "north.md?a=1&b=_", at("[North")},
				{"https://example.com/auto", "https://example.com/auto", at("<https")},
				{"South", "/south", at("[South")},
			},
			Unlinked: []Item{{"Bare https://example.com/bare", at("Bare")}},
			text:     got.text,
		}
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(File{})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLines(t *testing.T) {
	got := slices.Collect(parse(t, "a\r\n\n# B\nc \n## D").Lines)
	if diff := cmp.Diff([]Line{{"a", 0, -1}, {"# B", 4, 0}, {"c", 8, 0}, {"## D", 11, 1}}, got); diff != "" {
		t.Error(diff)
	}
}

// However a long file falls into pieces, each of its links is found once.
func TestPiecesLoseNoLink(t *testing.T) {
	forms := []string{
		"- [a](/%d): note\n", "- x\n  - y\n    - [a](/%d)\n", "\n## S\n\n[a](/%d)\n", "1. [a](</%d>) `[b](c)`\n", "\n> [a](/%d)\n\n",
		"\n```\n" + strings.Repeat("[in](code)\n", 300) + "```\n[a](/%d)\n", "[a](/%d) ", "- [a][last] [a](/%d)\n",
	}
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 60 {
		var b strings.Builder
		var want []string
		for i := range 400 {
			form := forms[round%len(forms)]
			if round >= len(forms) {
				form = "\n" + forms[random.IntN(len(forms))]
			}
			if strings.Contains(form, "[last]") {
				want = append(want, "/last")
			}
			fmt.Fprintf(&b, form, i)
			want = append(want, fmt.Sprint("/", i))
		}
		var got []string
		for _, link := range parse(t, b.String()+"\n\n[last]: /last\n").Links {
			got = append(got, link.URL)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("round %d: %s", round, diff)
		}
	}
}

func TestOneDefinitionCannotFillMemory(t *testing.T) {
	text := "[a]: /" + strings.Repeat("x", 10_000) + "\n\n" + strings.Repeat("[a] \n", 10_000)
	if f := parse(t, text); !f.Truncated || len(f.Links) > 200 {
		t.Errorf("kept %d links; truncated: %v", len(f.Links), f.Truncated)
	}
}

func TestParseEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Parse(ctx, []byte("# A")); err == nil {
		t.Error("no error")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("-\t\t[a](\n>\t- ```\n1.\n#")
	f.Fuzz(func(t *testing.T, text string) {
		file := parse(t, text)
		offsets := []int{file.Start, file.Base.Offset}
		for _, link := range file.Links {
			offsets = append(offsets, link.Offset)
		}
		for line := range file.Lines {
			offsets = append(offsets, line.Offset+len(line.Text))
		}
		if slices.Max(offsets) > len(text) {
			t.Fatalf("offsets %v pass the end", offsets)
		}
	})
}

// All but the first are what a hostile site would serve.
func BenchmarkParse(b *testing.B) {
	for name, unit := range map[string]string{
		"ordinary":     "- [Getting started](https://example.com/docs/start.md): how to install it and make a first request\n",
		"open links":   "[a](" + strings.Repeat("x", 60),
		"brackets":     "[",
		"quotes":       ">",
		"nested lists": "- ",
		"items":        "- a\n",
		"definitions":  "[a]: b\n",
		"one block":    "[a]\n" + strings.Repeat("b\n", 40),
		"comments":     "a <!--" + strings.Repeat("x\n", 40),
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(unit, 4<<20/len(unit))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				parse(b, text)
			}
		})
	}
}
