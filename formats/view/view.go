// Package view gives a page as a real client hands it to its model: converted to
// Markdown, less what that client drops, and cut where it cuts. Each [Profile] is
// what one version of a published program did when it was run.
package view

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/negotiate"
)

// A Profile is how one client fetches a page. Get one from [Profiles] or [Named].
type Profile struct {
	// Name is as on a command line, and Client has the version too.
	Name, Client string
	// Measured is the month in which it was run.
	Measured string
	// Accept is the header that it sends.
	Accept string
	// Drops names the elements whose content it leaves out.
	Drops []string
	// HTMLCharacters is how much of a page it converts. The others bound the text
	// that the model then gets. Zero is no limit.
	HTMLCharacters, Characters, Bytes, Lines int

	style style
}

// Profiles returns the clients that were measured. The first is the default.
func Profiles() []Profile {
	return []Profile{{
		Name: "claude-code", Client: "Claude Code 2.1.358", Measured: "December 2026",
		Accept: "text/markdown, text/html, */*", Drops: []string{"script", "style", "template", "noscript", "iframe"},
		HTMLCharacters: 1 << 20, Characters: 100_000,
		style: style{bullet: "*", rule: "* * *", emphasis: "_", underlines: true, rows: true},
	}, {
		Name: "opencode", Client: "opencode 1.19.5", Measured: "December 2026",
		Accept: "text/markdown;q=1.0, text/x-markdown;q=0.9, text/plain;q=0.8, text/html;q=0.7, */*;q=0.1",
		Drops:  []string{"script", "style", "template"},
		Bytes:  50 << 10, Lines: 2000,
		style: style{bullet: "-", rule: "---", emphasis: "*", fences: true},
	}}
}

// Named returns the profile with a name, or the default for "".
func Named(name string) (Profile, error) {
	var names []string
	for _, p := range Profiles() {
		if names = append(names, p.Name); name == p.Name || name == "" {
			return p, nil
		}
	}
	return Profile{}, fmt.Errorf("no client is called %q; there are: %s", prose.Name(name), strings.Join(names, ", "))
}

// A View is what a client's model gets.
type View struct {
	// URL is where the page is, after any redirects.
	URL string
	// Text has U+FFFD in place of each control character but line feed and tab.
	Text string
	// Cut is where the text ends early, or nil.
	Cut *Cut
	// Dropped names those of [Profile.Drops] that the page has before the cut.
	Dropped []string
	// NotAsked is why [Profile.Get] could not learn whether the client is sent Markdown.
	NotAsked error
}

// A Cut is the first limit that a page passes.
type Cut struct {
	// Limit says it in words, such as "100000 characters of text".
	Limit string
	// Offset is about where in the document's text it falls.
	Offset int
}

// Get returns the page at url as p's model gets it. It asks for Markdown as p does,
// but at a throwaway address, so that no cache can keep the answer for visitors.
func (p Profile) Get(ctx context.Context, target *check.Target, url string) (View, error) {
	doc, err := target.Get(ctx, page.Resource(url))
	if err != nil {
		return View{}, err
	}
	url = doc.URL
	var notAsked error
	if isHTML(doc) && !doc.Static {
		asker := negotiate.Asker{Target: target, Admits: func(ctx context.Context, next string) bool {
			return weburl.SameOrigin(next, url) && robotsAllow(ctx, target, next)
		}}
		var other *check.Document
		if other, notAsked = asker.Ask(ctx, url, p.Accept); notAsked == nil && !isHTML(other) {
			doc = other
		}
	}
	v, err := p.Of(ctx, doc)
	v.URL, v.NotAsked = url, notAsked
	return v, err
}

func robotsAllow(ctx context.Context, target *check.Target, url string) bool {
	origin, file := weburl.Origin(url), robots.Resource()
	file.URL = origin + "/robots.txt"
	rules, err := robots.GetAs(ctx, target, file)
	if err != nil {
		return !fetch.Transient(err)
	}
	allowed, _ := rules.For("agentready").Decide(url[len(origin):])
	return allowed
}

// isHTML goes by the label, as the clients do.
func isHTML(doc *check.Document) bool {
	return strings.Contains(doc.MediaType(), "html") || doc.MediaType() == "" && doc.IsHTML()
}

// Of returns doc as p's model gets it. Text that is no web page is only cut. Work
// and memory are linear in doc, however it nests.
func (p Profile) Of(ctx context.Context, doc *check.Document) (View, error) {
	switch {
	case !strings.HasPrefix(http.DetectContentType(doc.Body), "text/"):
		return View{}, fmt.Errorf("%s is not text, but %s", doc.URL, http.DetectContentType(doc.Body))
	case isHTML(doc):
		return p.convert(ctx, doc)
	}
	text, limit := p.clip(doc.Text())
	return View{URL: doc.URL, Text: printable(text), Cut: cutAt(limit, len(text))}, nil
}

func (p Profile) convert(ctx context.Context, doc *check.Document) (View, error) {
	source, cut := doc.Text(), (*Cut)(nil)
	if start := firstCharacters(source, p.HTMLCharacters); len(start) < len(source) {
		source, cut = start, cutAt(prose.Count(p.HTMLCharacters, "character")+" of HTML", len(start))
	}
	wide := min(len(source)-utf8.RuneCount(source), utf8.UTFMax*p.Characters) // bytes beyond one for each character
	c := converter{style: p.style, most: (p.Bytes+p.Characters)*5/4 + wide + 2*bytes.Count(source, []byte("&"))}
	c.drops = func(t html.Token) bool { return slices.Contains(p.Drops, t.Data) }
	if err := c.convert(ctx, source); err != nil {
		return View{}, err
	}
	text, limit := p.clip(bytes.TrimSpace(c.out))
	return View{URL: doc.URL, Text: printable(text), Cut: cmp.Or(cutAt(limit, c.origin(len(text))), cut), Dropped: c.dropped}, nil
}

// fits reports whether at least half of a page's content is plainly within p's limits.
// Most of a page's bytes are markup, so this spares most conversions.
func (p Profile) fits(whole *page.Page) bool {
	const bytesOfALine = 12 // a page with shorter ones is a list, of which the start will do
	source := whole.Doc.Text()
	if small := len(source) <= cmp.Or(p.Lines*bytesOfALine, p.Bytes, p.Characters); small || p.HTMLCharacters > 0 && len(source) > p.HTMLCharacters {
		return small
	}
	size, blocks := whole.TextLength, 0 // the second half leaves room for escapes
	if p.Bytes > 0 {
		size += len(whole.Content) - utf8.RuneCountInString(whole.Content)
	}
	for rest, more := source, true; more; {
		switch _, rest, more = bytes.Cut(rest, []byte("<")); {
		case bytes.HasPrefix(rest, []byte("a ")), bytes.HasPrefix(rest, []byte("img ")):
			tag, _, _ := bytes.Cut(rest[:min(len(rest), p.Bytes+p.Characters)], []byte(">"))
			if size += len(tag); size > p.Bytes+p.Characters {
				return false
			}
		case !bytes.HasPrefix(rest, []byte("/")) && !bytes.HasPrefix(rest, []byte("span")):
			blocks++
		}
	}
	return size <= p.Bytes+p.Characters && (p.Lines == 0 || blocks <= p.Lines)
}

// Kept returns the share of a page's own content that lies before p's cuts, from 0
// to 1, and the cut, if one falls. That content is [page.Page.Main], or else
// [page.Page.Content]. The page must come from [page.Read]. One that plainly
// keeps at least half is not converted, and gives 1.
func (p Profile) Kept(ctx context.Context, whole *page.Page) (share float64, _ *Cut, _ error) {
	if p.fits(whole) {
		return 1, nil, nil
	}
	v, err := p.convert(ctx, whole.Doc)
	if v.Cut == nil || whole.Content == "" {
		return 1, v.Cut, err
	}
	start, err := page.Parse(ctx, whole.Doc.Text()[:v.Cut.Offset])
	if err != nil {
		return 0, nil, err
	}
	all, seen := whole.Main, start.Main
	if all == "" {
		all, seen = whole.Content, start.Content
	}
	// A menu that is cut before its end tag passes for content, so only what the two share counts.
	same := 0
	for same < min(len(all), len(seen)) && all[same] == seen[same] {
		same++
	}
	return float64(same) / float64(len(all)), v.Cut, nil
}

// clip returns as much of text as the model gets, and the limit that ends it, or "".
func (p Profile) clip(text []byte) (_ []byte, limit string) {
	if start := firstCharacters(text, p.Characters); len(start) < len(text) {
		text, limit = start, prose.Count(p.Characters, "character")+" of text"
	}
	if p.Bytes > 0 && len(text) > p.Bytes {
		text, limit = text[:p.Bytes], prose.Bytes(int64(p.Bytes))+" of text"
	}
	if lines := bytes.SplitN(text, []byte("\n"), p.Lines+1); p.Lines > 0 && len(lines) > p.Lines && len(lines[p.Lines]) > 0 {
		text, limit = text[:len(text)-len(lines[p.Lines])], prose.Count(p.Lines, "line")
	}
	return text, limit
}

func cutAt(limit string, offset int) *Cut {
	if limit == "" {
		return nil
	}
	return &Cut{limit, offset}
}

// firstCharacters returns all of text if n is 0.
func firstCharacters(text []byte, n int) []byte {
	end := 0
	for i := 0; i < n && end < len(text); i++ {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return text[:cmp.Or(end, len(text))]
}

func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(string(text), "\r\n", "\n"))
}
