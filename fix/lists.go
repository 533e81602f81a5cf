package fix

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// An llms.txt is read whole, so it keeps to what fits a model's context. These
// also hold it under the 4 MiB that a scan reads.
const (
	maxLinks       = 500
	maxTitle       = 150
	maxDescription = 300
)

// A link is a page with its place in the site.
type link struct {
	entry
	below, folder string // its path under the base, and the first part of that
	depth, turn   int    // turn counts the pages before it in its folder
}

// choose returns the pages that lie nearest the top, taking from each folder in
// turn, and how many pages each folder has.
func choose(base string, pages []entry) (links []link, inFolder map[string]int) {
	inFolder = map[string]int{}
	for _, p := range pages {
		l := link{entry: p, below: strings.TrimRight(strings.TrimPrefix(p.url+"/", base), "/")}
		if l.folder, _, _ = strings.Cut(l.below, "/"); l.below != "" {
			l.depth = 1 + strings.Count(l.below, "/")
		}
		l.turn = inFolder[l.folder]
		inFolder[l.folder]++
		links = append(links, l)
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Or(a.depth-b.depth, a.turn-b.turn) })
	return links[:min(len(links), maxLinks)], inFolder
}

// writeGuide returns an llms.txt with a section for each top folder that has
// several pages.
func writeGuide(base string, pages []entry) map[string][]byte {
	kept, inFolder := choose(base, pages)
	var home entry
	if kept[0].depth == 0 {
		home = kept[0].entry
	}
	name := siteName(home, pages)
	sections := map[string][]byte{}
	for _, p := range kept {
		folder := p.folder
		if inFolder[folder] < 2 {
			folder = ""
		}
		address := p.url
		if weburl.IsLocal(address) {
			address = strings.TrimPrefix(address, weburl.Origin(address))
		}
		title := cmp.Or(markdown(withoutName(p.title, name), maxTitle), markdown(unescape(p.below), maxTitle), "Home")
		line := fmt.Sprintf("- [%s](%s)", title, strings.NewReplacer("(", "%28", ")", "%29", "&", "&amp;").Replace(address))
		// Generators give the site's description to each page that has none.
		if note := markdown(p.description, maxDescription); note != "" && p.description != home.description {
			line += ": " + note
		}
		sections[folder] = append(sections[folder], line+"\n"...)
	}

	_, host, _ := strings.Cut(strings.TrimSuffix(base, "/"), "://")
	guide := fmt.Appendf(nil, "# %s\n", cmp.Or(markdown(name, maxTitle), markdown(host, maxTitle)))
	if summary := markdown(home.description, maxDescription); summary != "" {
		guide = fmt.Appendf(guide, "\n> %s\n", summary)
	}
	if len(kept) < len(pages) {
		guide = fmt.Appendf(guide, "\nThese are %d of the site's %d pages.\n", len(kept), len(pages))
	}
	for _, folder := range slices.Sorted(maps.Keys(sections)) {
		guide = fmt.Appendf(guide, "\n## %s\n\n%s", cmp.Or(markdown(heading(folder), maxTitle), "Pages"), sections[folder])
	}
	return map[string][]byte{"llms.txt": guide}
}

func unescape(path string) string {
	text, _ := url.PathUnescape(path) // it was escaped here
	return text
}

// heading turns "getting-started" into "Getting started".
func heading(folder string) string {
	words := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(unescape(folder)))
	if len(words) > 0 {
		words[0] = unicode.ToTitle(words[0])
	}
	return string(words)
}

// separators stand between the parts of a title.
func separators() []string { return []string{" | ", " - ", " – ", " — ", " · ", " • "} }

func firstPart(title string) string {
	for _, separator := range separators() {
		title, _, _ = strings.Cut(title, separator)
	}
	return title
}

// siteName returns the last part of most titles, or else the home page's title.
func siteName(home entry, pages []entry) string {
	ending := map[string]int{}
	for _, p := range pages {
		for _, separator := range separators() {
			if at := strings.LastIndex(p.title, separator); at >= 0 {
				last := p.title[at+len(separator):]
				if ending[last]++; ending[last] > max(1, len(pages)/2) {
					return last
				}
			}
		}
	}
	return home.title
}

func withoutName(title, name string) string {
	for _, separator := range separators() {
		title = strings.TrimSuffix(title, separator+name)
	}
	return title
}

// markdown returns a page's words as one line that Markdown reads as plain text,
// or "" if they hold a credential.
func markdown(words string, limit int) string {
	words = strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if plain.Unsafe(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, words)), " ")
	if secret.Contains(words) {
		return ""
	}
	words = plain.Clip(words, limit)
	number := len(words) - len(strings.TrimLeft(words, "0123456789"))
	var escaped strings.Builder
	for i, r := range words {
		endsWord := i+1 == len(words) || words[i+1] == ' '
		switch {
		case strings.ContainsRune("\\`*_[]<>~", r),
			r == '&' && !endsWord,
			r == '#' && (i == 0 || words[i-1] == ' '),
			i == 0 && (r == '-' || r == '+'),
			i == number && i > 0 && endsWord && (r == '.' || r == ')'):
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// writeSitemap lists the pages in sitemap.xml, or in parts of which that is the
// index. It gives no dates, as a build's files have only the time of the build.
func writeSitemap(base string, pages []entry) map[string][]byte {
	const frame = 200 // bytes, around the entries
	parts, count := [][]byte{nil}, 0
	for _, p := range pages {
		line := element("url", p.url)
		if count == sitemap.MaxEntries || len(parts[len(parts)-1])+len(line)+frame > sitemap.MaxBytes {
			parts, count = append(parts, nil), 0
		}
		parts[len(parts)-1], count = append(parts[len(parts)-1], line...), count+1
	}
	if len(parts) == 1 {
		return map[string][]byte{"sitemap.xml": document("urlset", parts[0])}
	}
	files := map[string][]byte{}
	var index []byte
	for i, part := range parts {
		name := fmt.Sprintf("sitemap-%d.xml", i+1)
		files[name], index = document("urlset", part), append(index, element("sitemap", base+name)...)
	}
	files["sitemap.xml"] = document("sitemapindex", index)
	return files
}

func element(name, url string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(url)) // a builder takes all
	return fmt.Sprintf("  <%s><loc>%s</loc></%[1]s>\n", name, &escaped)
}

func document(root string, elements []byte) []byte {
	return fmt.Appendf([]byte(xml.Header), "<%s xmlns=%q>\n%s</%[1]s>\n", root, "http://www.sitemaps.org/schemas/sitemap/0.9", elements)
}
