package fix

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/site"
)

// maxGuide is the bytes of links that leave an llms.txt within what every measured client reads at once.
const maxGuide = 40_000

// optional is the section that llmstxt.org lets an agent skip.
const optional = "Optional"

// These match a page's path under the base, as [pageKey] gives it.
var (
	// signpost is a page that only helps a person to others, or shows source code.
	signpost = lazy.Regexp(`/page/\d+$|^(/[\w-]+)?/tags?(/|$)|^(/\w\w(-\w+)?)?/(search|print)$|` +
		`/(genindex(-\w+)?|py-modindex)$|/_(modules|sources)(/|$)`)
	minor = lazy.Regexp(`(?i)^(/[\w-]+)?/(categor(y|ies)|archives?|authors?)(/|$)|^(/blog)?/\d{4}(/\d\d)?$|` +
		`/(privacy|terms|cookies?|legal|imprint|impressum|datenschutz|licen[cs]e|disclaimer|cart|checkout|log-?in|sign-?(in|up))` +
		`(-(policy|notice|of-\w+|and-conditions))?$`)
	dated   = lazy.Regexp(`/\d{4}[/-]\d\d[/-]`)
	version = lazy.Regexp(`(/versions?)?/(v\d+|v?\d+(\.(\d+|x))+|next|dev)/`)
)

// A link is a page with its place in the guide.
type link struct {
	entry
	below, section, line string
}

// writeGuide returns an llms.txt with the pages in their order.
func writeGuide(base string, pages []entry) map[string][]byte {
	_, host, _ := strings.Cut(strings.TrimSuffix(base, "/"), "://")
	name, links := siteName(pages), linksTo(base, pages)
	guide := fmt.Appendf(nil, "# %s\n", cmp.Or(markdown(name, maxTitle), markdown(host, maxTitle)))
	summary := firstOf(pages[0].notes, maxNote, func(note string) bool { return !placeholder().MatchString(note) && note != name })
	if summary != "" && links[0].below == "/" {
		guide = fmt.Appendf(guide, "\n> %s\n", summary)
	}
	assignSections(links, describe(links, name))
	kept := fitting(links)
	if len(kept) < len(links) {
		guide = fmt.Appendf(guide, "\nThese are %d of the site's %d pages.\n", len(kept), len(pages))
	}
	var sections []string
	lines := map[string][]string{}
	for _, l := range kept {
		if lines[l.section] == nil && l.section != optional {
			sections = append(sections, l.section)
		}
		lines[l.section] = append(lines[l.section], l.line)
	}
	for _, section := range append(sections, optional) {
		if lines[section] != nil {
			guide = fmt.Appendf(guide, "\n## %s\n\n%s", section, strings.Join(lines[section], ""))
		}
	}
	return map[string][]byte{"llms.txt": guide}
}

// linksTo leaves out the signposts. Of another version or language of the site it keeps
// the first page, which is optional, as the minor pages are.
func linksTo(base string, pages []entry) (links []link) {
	belowOf := func(e entry) string { return path.Clean("/" + strings.TrimPrefix(pageKey(e.url), pageKey(base))) }
	// An edition is another version if it has a page that stands outside any, or in an earlier one.
	editions, others := map[string]string{}, map[string]bool{}
	for _, e := range pages {
		editions[belowOf(e)] = ""
	}
	for _, e := range pages {
		if edition := version().FindString(belowOf(e)); edition != "" {
			common := strings.Replace(belowOf(e), edition, "/", 1)
			if first, met := editions[common]; !met {
				editions[common] = edition
			} else if first != edition {
				others[edition] = true
			}
		}
	}
	met := map[string]bool{}
	for i, e := range pages {
		l := link{entry: e, below: belowOf(e)}
		variant := version().FindString(l.below + "/")
		if !others[variant] {
			variant = ""
		}
		if top, _, _ := strings.Cut(l.below[1:], "/"); language(top) == language(e.lang) && language(e.lang) != language(pages[0].lang) {
			variant = top
		}
		if variant != "" || minor().MatchString(l.below) {
			l.section = optional
		}
		if i == 0 || !signpost().MatchString(l.below) && !pageNumber().MatchString(e.url) && (variant == "" || !met[variant]) {
			links, met[variant] = append(links, l), true
		}
	}
	return links
}

// pageNumber is Jekyll's pagination. A file of that name is a page of its own.
var pageNumber = lazy.Regexp(`/page\d+/$`)

func language(tag string) string {
	first, _, _ := strings.Cut(strings.ToLower(tag), "-")
	return first
}

// describe gives each link its line, with the first title and note that no other page
// has in that place. It returns the titles by path.
func describe(links []link, site string) map[string]string {
	type place struct {
		rank  int
		words string
	}
	count, titles := map[place]int{}, map[string]string{}
	for i, l := range links {
		links[i].titles = append([]string{withoutName(l.titles[0], site)}, l.titles[1:]...)
		if l.below == "/" && strings.HasPrefix(l.titles[0], site) {
			links[i].titles[0] = site // what follows is a slogan
		}
		for rank, words := range slices.Concat(l.notes, links[i].titles) {
			count[place{rank, words}]++
		}
	}
	for i, l := range links {
		all := slices.Concat(l.notes, l.titles)
		isOwn := func(words string) bool { return words != site && count[place{slices.Index(all, words), words}] == 1 }
		title, shared := firstOf(l.titles, maxTitle, isOwn), firstOf(l.titles[:1], maxTitle, func(title string) bool { return title != site })
		note := firstOf(l.notes, maxNote, func(note string) bool {
			return isOwn(note) && !placeholder().MatchString(note) && !slices.Contains(l.titles, note)
		})
		switch {
		case l.below == "/": // its note is the summary
			title, note = cmp.Or(shared, "Home"), ""
		case title == "" && shared != "":
			title = shared + " (" + markdown(l.below[1:], maxTitle) + ")"
		default:
			titles[l.below], title = title, cmp.Or(title, markdown(heading(l.below[1:]), maxTitle))
		}
		address := cmp.Or(l.twin, l.url)
		if weburl.IsLocal(address) {
			address = weburl.Path(address)
		}
		line := fmt.Sprintf("- [%s](%s): %s", title, strings.NewReplacer("(", "%28", ")", "%29", "&", "&amp;").Replace(address), note)
		links[i].line = strings.TrimSuffix(line, ": ") + "\n"
	}
	return titles
}

// firstOf returns, as Markdown, the first of some texts that is good.
func firstOf(texts []string, limit int, good func(string) bool) string {
	for _, text := range texts {
		if written := markdown(text, limit); written != "" && good(text) {
			return written
		}
	}
	return ""
}

// assignSections makes one of each top folder that has several pages, or of the folders
// in one that has most of them. The title of a folder's own page names it.
func assignSections(links []link, titles map[string]string) {
	count := map[string]int{}
	for _, l := range links {
		for folder := l.below; folder != "/" && l.section == ""; folder = path.Dir(folder) {
			count[folder]++
		}
	}
	for i, l := range links {
		folder := ""
		for part := range strings.SplitSeq(l.below[1:], "/") {
			if count[folder+"/"+part] < 2 || strings.Trim(part, "0123456789") == "" || folder != "" && 2*count[folder] <= len(links) {
				break
			}
			folder += "/" + part
		}
		switch {
		case l.section != "":
		case titles[folder] == "" && dated().MatchString(l.below):
			links[i].section = "Posts"
		default:
			links[i].section = cmp.Or(titles[folder], markdown(heading(folder[strings.LastIndex(folder, "/")+1:]), maxTitle), "Pages")
		}
	}
}

// fitting returns the links that fit, taking from each section in turn, and the optional ones last.
func fitting(links []link) (kept []link) {
	turns, bytesByTurn, taken := make([]int, len(links)), make([]int, 2*len(links)), map[string]int{optional: len(links)}
	for i, l := range links {
		turns[i] = taken[l.section]
		taken[l.section]++
		bytesByTurn[turns[i]] += len(l.line)
	}
	last, room := 0, maxGuide
	for ; last < len(bytesByTurn) && bytesByTurn[last] <= room; last++ {
		room -= bytesByTurn[last]
	}
	for i, l := range links {
		if turns[i] == last {
			room -= len(l.line)
		}
		if turns[i] < last || turns[i] == last && room >= 0 {
			kept = append(kept, l)
		}
	}
	return kept
}

// reached returns the pages that links from home reach or the sitemap names, as they were met.
func reached(s *site.Site) (pages []*site.Page) {
	seen := map[*site.Page]bool{nil: true}
	for _, link := range slices.Concat([]site.Link{s.Home}, s.Links.Links, s.Sitemap.Links) {
		if p := link.Page; !seen[p] && (p.Linked || p.InSitemap) {
			pages, seen[p] = append(pages, p), true
		}
	}
	return pages
}

// A menu has the children of each page that was linked, all by [pageKey].
type menu map[string][]string

// learn takes the links in a page's navigation. The first page has the top of the
// menu. A folded menu shows the children of another after that page's link to itself.
func (m menu) learn(p *page.Page, links []string) {
	self, isTop, unfolded := pageKey(p.Doc.URL), len(m) == 0, false
	children := m[self]
	for _, href := range links {
		if to, err := p.Resolve(href); err == nil && site.SamePage(weburl.Origin(to), weburl.Origin(p.Doc.URL)) {
			key := pageKey(to)
			_, met := m[key]
			if unfolded = key == self || unfolded && !met; !met {
				m[key] = nil
			}
			if !met && (isTop || unfolded) {
				children = append(children, key)
			}
		}
	}
	m[self] = children
}

// arrange moves each page's children up behind it, and keeps one entry of a file.
func (m menu) arrange(pages []entry) (arranged []entry) {
	byKey, placed := map[string][]entry{}, map[string]bool{}
	for _, e := range pages {
		byKey[pageKey(e.url)] = append(byKey[pageKey(e.url)], e)
	}
	var place func(key string)
	place = func(key string) {
		for _, e := range byKey[key] {
			if !placed[e.name] {
				arranged, placed[e.name] = append(arranged, e), true
				for _, child := range m[key] {
					place(child)
				}
			}
		}
	}
	for _, e := range pages {
		place(pageKey(e.url))
	}
	return arranged
}
