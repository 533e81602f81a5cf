// Package llmstxt reads llms.txt (https://llmstxt.org) as CommonMark, and keeps
// its outline and links with their positions.
package llmstxt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
)

// maxElements is the most headings, links or items, each, that are kept.
const maxElements = 50_000

// A File is a parsed llms.txt. It must not be modified. Offsets are positions
// in the text, for [check.Document.At].
type File struct {
	// Doc is nil for the result of [Parse].
	Doc *check.Document
	// Start is the offset of the first block that a reader sees, or -1.
	Start int
	// Headings are those outside lists and quotations.
	Headings []Heading
	// Summary is the first blockquote before any H2.
	Summary string
	// Base is the value of a "Base URL:" line before any H2, or has no URL.
	Base Link
	// Links are the Markdown links, without images and without those in code.
	Links []Link
	// Unlinked are the list items that hold no link.
	Unlinked []Item
	// Truncated is set if there were more elements than are kept.
	Truncated bool

	text []byte
}

// A Heading is a title at a level from 1 to 6.
type Heading struct {
	Level  int
	Text   string
	Offset int
}

// A Link is a name and a destination, as written; see [File.Resolve].
type Link struct {
	Name, URL string
	Offset    int
}

// An Item is the first paragraph of a list item, without its markup and code.
type Item struct {
	Text   string
	Offset int
}

// A Line is one line as it is written.
type Line struct {
	Text   string
	Offset int
	// Heading is the index of the heading that it is, or stands under, or -1.
	Heading int
}

const fileName = "llms.txt"

// Paths returns the paths that [Get] asks for, for [check.Meta].
func Paths() []string { return []string{fileName} }

// Resource is how every check asks for the file at the root.
func Resource() check.Resource {
	return check.Resource{URL: "/" + fileName, Plausible: func(doc *check.Document) bool {
		text := bytes.TrimSpace(doc.Text())
		first, _, _ := strings.Cut(strings.ToLower(string(text[:min(len(text), 200)])), "\n")
		// Some sites write their error page in Markdown.
		return strings.HasPrefix(first, "# ") && !strings.Contains(first, "not found") && !strings.Contains(first, "404")
	}}
}

// Get returns the llms.txt that is nearest to [check.Target.Base], from there upwards,
// or else the first of the [Adverts]. Its errors are those of [check.Target.Get]; if
// there is no file at all, the error is about the nearest path.
func Get(ctx context.Context, target *check.Target) (*File, error) {
	var nearest error
	r := Resource()
	for _, r.URL = range target.Upwards(fileName) {
		f, err := GetAs(ctx, target, r)
		if !errors.Is(err, check.ErrAbsent) {
			return f, err
		}
		nearest = cmp.Or(nearest, err)
	}
	adverts, _ := Adverts(ctx, target) // without a home page there are none
	for _, ad := range adverts {
		if r.URL = ad.URL; !IsFullText(ad.URL) {
			if doc, err := target.Get(ctx, r); err == nil {
				return Read(ctx, doc)
			}
		}
	}
	return nil, nearest
}

// GetAs is like [Get] for the one file that r names.
func GetAs(ctx context.Context, target *check.Target, r check.Resource) (*File, error) {
	doc, err := target.Get(ctx, r)
	if err != nil {
		return nil, err
	}
	return Read(ctx, doc)
}

// Read parses doc, once in a scan. It fails only when ctx ends.
func Read(ctx context.Context, doc *check.Document) (*File, error) {
	return check.Parse(doc, "llmstxt", func() (*File, error) {
		f, err := Parse(ctx, doc.Text())
		if err == nil {
			f.Doc = doc
		}
		return f, err
	})
}

// Resolve returns the http or https URL that a reference in f names, minding
// the file's Base URL line.
func (f *File) Resolve(ref string) (string, error) {
	base := ""
	if f.Doc != nil {
		base = f.Doc.URL
	}
	if _, err := weburl.Parse(f.Base.URL); err == nil {
		base = f.Base.URL
	}
	return weburl.Join(base, ref)
}

// Lines yields every line that is not blank, code included.
func (f *File) Lines(yield func(Line) bool) {
	heading, offset := -1, 0
	for line := range bytes.Lines(f.text) {
		end := offset + len(line)
		for heading+1 < len(f.Headings) && f.Headings[heading+1].Offset < end {
			heading++
		}
		if text := strings.TrimRight(string(line), " \t\r\n"); text != "" && !yield(Line{text, offset, heading}) {
			return
		}
		offset = end
	}
}

// maxAdverts is the most links of the home page that are followed.
const maxAdverts = 3

func nameOf(url string) string {
	address, _, _ := strings.Cut(url, "?")
	return path.Base(address)
}

// IsFullText reports whether url names an llms-full.txt.
func IsFullText(url string) bool { return nameOf(url) == "llms-full.txt" }

// Adverts returns up to three of the home page's links, of any relation, to a file named
// llms.txt or llms-full.txt: those in its header, link elements and anchors.
func Adverts(ctx context.Context, target *check.Target) ([]page.Reference, error) {
	home, err := target.Get(ctx, page.Resource(target.Home()))
	if err != nil {
		return nil, err
	}
	var found []page.Reference
	add := func(href string, resolve func(string) (string, error), at func() evidence.Location) {
		if len(found) == maxAdverts || !strings.Contains(href, "llms") {
			return
		}
		url, err := resolve(href)
		own := weburl.SameOrigin(url, home.URL) || weburl.SameOrigin(url, target.URL())
		if err == nil && own && (nameOf(url) == fileName || IsFullText(url)) && !strings.Contains(url, "?") &&
			!slices.ContainsFunc(found, func(ad page.Reference) bool { return ad.URL == url }) {
			found = append(found, page.Reference{URL: url, At: at()})
		}
	}
	for _, link := range page.HeaderLinks(home.Header) {
		add(link.Href, home.Resolve, home.Locate)
	}
	add(home.Header.Get("X-Llms-Txt"), home.Resolve, home.Locate)
	if !page.Is(home) {
		return found, nil
	}
	p, err := page.Read(ctx, home)
	if err != nil {
		return nil, err
	}
	for _, link := range slices.Concat(p.Links, p.Anchors) {
		add(link.Href, p.Resolve, func() evidence.Location { return home.At(link.Offset) })
	}
	return found, nil
}
