package fix

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/agentready/agentready/fetch/statichost"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/view"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/secret"
	"github.com/agentready/agentready/site"
)

// twinStart begins each twin, and so tells one that may be written again from a file of the owner's.
const twinStart = "> This is the Markdown form of "

// withdrawn is all that is left of a twin whose page is not to be published.
const withdrawn = twinStart + "a page that is no longer published.\n"

// twinDoubt says why no twin is written, or is "".
func (b *build) twinDoubt() string {
	switch {
	case weburl.IsLocal(b.base()):
		return needsAddress + b.report.Target
	case b.report.Host == string(statichost.GitHubPages) && b.draft.lacks(".nojekyll"):
		return "Jekyll would build it into a web page; add .nojekyll if the folder needs no Jekyll"
	}
	return ""
}

// twinOf returns the address of a page's twin, and its content if fix is to write that.
func (b *build) twinOf(ctx context.Context, e entry, met *site.Page, p *page.Page) (url, content string) {
	if !b.markdown || b.twinDoubt() != "" {
		return "", ""
	}
	if url = strings.TrimSuffix(strings.TrimSuffix(e.url, ".html"), ".htm") + ".md"; strings.HasSuffix(e.url, "/") {
		url = e.url + "index.md"
	}
	name := b.nameOf(url)
	folder, err := fs.Stat(b.draft.base, path.Dir(name))
	isFree := err == nil && folder.IsDir() && b.draft.lacks(name) && met.Twin == ""
	if b.excludes(url) || b.draft.linkIn(name) != "" || !isFree && !bytes.HasPrefix(b.read(name), []byte(twinStart)) {
		return "", ""
	}
	if content, err = view.Markdown(ctx, p); err != nil || strings.TrimSpace(content) == "" || secret.Contains(p.Content+"\n"+content) {
		b.holdBack(name, "the page's content is empty, too large, or holds a credential")
		return "", ""
	}
	if !strings.Contains("\n"+content, "\n# ") && p.Title != "" {
		content = "# " + markdown(p.Title, maxTitle) + "\n\n" + content
	}
	return url, destination().ReplaceAllStringFunc(content, func(link string) string {
		if b.excludes(destination().FindStringSubmatch(link)[1]) {
			return "]"
		}
		return link
	})
}

// destination matches the end of a Markdown link.
var destination = lazy.Regexp(`\]\(<?(https?://[^\s>)#]+)[^)\n]*\)`)

func (b *build) nameOf(url string) string { return unescape(strings.TrimPrefix(url, b.base())) }

// earlierTwins names the files that fix has written as twins.
func (b *build) earlierTwins() (names []string) {
	_ = fs.WalkDir(b.draft.base, ".", func(name string, file fs.DirEntry, err error) error { // what cannot be read is not served
		if err == nil && file.Type().IsRegular() && path.Ext(name) == ".md" && bytes.HasPrefix(b.read(name), []byte(twinStart)) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// writeTwins writes them once, renews those whose pages have changed, and empties
// those whose pages are gone or may no longer be listed.
func (b *build) writeTwins(ctx context.Context) (changed bool, _ error) {
	const check, subject = "markdown", "Markdown"
	if _, tried := b.tried[check]; tried || !b.markdown {
		return false, nil
	}
	b.tried[check] = nil
	l, err := b.list(ctx)
	if err != nil {
		return false, err
	}
	if doubt := cmp.Or(l.doubt, b.twinDoubt()); doubt != "" {
		b.holdBack(subject, doubt)
	}
	pointer := ""
	if !b.draft.lacks("llms.txt") {
		pointer = fmt.Sprintf(" The site's pages are listed in <%sllms.txt>.", b.base())
	}
	twins := map[string][]byte{}
	if l.walked && b.twinDoubt() == "" {
		for _, name := range b.earlierTwins() {
			twins[name] = []byte(withdrawn)
		}
	}
	for _, e := range l.pages {
		if e.content != "" {
			twins[b.nameOf(e.twin)] = fmt.Appendf(nil, "%s<%s>.%s\n\n%s", twinStart, e.url, pointer, e.content)
		}
	}
	for name, text := range twins {
		if old := b.read(name); old == nil {
			b.draft.create(name, text, check+"/absent")
			changed = true
		} else if !bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), text) {
			b.draft.replace(name, old, text, []string{check + "/twin-differs"})
			changed = true
		}
	}
	return changed, nil
}
