package llmstxt

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
)

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) (err error) {
	promised := false
	if target.Local() {
		r.file, err = get(ctx, target, check.Resource{URL: target.URL(), HTML: true})
	} else if r.file, err = llmstxt.Get(ctx, target); err == nil || errors.Is(err, check.ErrAbsent) {
		promised = r.followAdverts(ctx, target, out)
	}
	if r.file == nil {
		absent, ok := errors.AsType[*check.AbsentError](err)
		if !ok {
			return err
		}
		out.Record(Discovery{URL: absent.URL, Result: check.LookupOf(err)})
		if !promised {
			out.Report(ruleAbsent.WithFix("%s", strings.Replace(ruleAbsent.Fix, "/", target.Base(), 1)), evidence.Location{Resource: absent.URL}, "the site has no llms.txt: %v", absent)
		}
		if !promised || !target.Optional() { // a broken promise is never excused
			out.Absent()
		}
		out.Conclude("no llms.txt")
		out.Stop()
		return nil
	}
	doc := r.file.Doc
	out.Record(Discovery{URL: doc.URL, Result: evidence.LookupFound, ContentType: prose.Name(doc.Header.Get("Content-Type")), Bytes: len(doc.Body)})
	if label := doc.MediaType(); label != "text/plain" && label != "text/markdown" && label != "text/x-markdown" && !target.Local() {
		out.Report(ruleMediaType, doc, "the file is served as %q, which some clients will not show as text", label)
	}
	if offset := firstInvalid(doc.Text()); offset >= 0 {
		out.Report(ruleEncoding, doc.At(offset), "the file is not UTF-8, and declares no other encoding")
	}
	return nil
}

func get(ctx context.Context, target *check.Target, r check.Resource) (*llmstxt.File, error) {
	doc, err := target.Get(ctx, r)
	if err != nil {
		return nil, err
	}
	return llmstxt.Read(ctx, doc)
}

// followAdverts asks for the files that the home page links to, and keeps the
// first if there is none at the usual paths. It reports whether any is missing.
func (r *run) followAdverts(ctx context.Context, target *check.Target, out *check.Outcome) (missing bool) {
	var err error
	if r.adverts, err = findAdverts(ctx, target); r.file == nil {
		out.Incomplete(err)
	}
	resource := llmstxt.Resource()
	for _, ad := range r.adverts {
		if resource.URL = ad.url; isFullText(ad.url) {
			continue
		}
		switch file, err := get(ctx, target, resource); {
		case errors.Is(err, check.ErrAbsent):
			missing = true
			out.Report(ruleMissingFile.WithLink(ad.url), ad.at, "the home page points to an llms.txt that is not there: %v", err)
		case r.file == nil:
			r.file = file
			out.Incomplete(err)
		}
	}
	return missing
}

// firstInvalid returns the offset of the first byte that is not UTF-8, or -1.
func firstInvalid(text []byte) int {
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return offset
		}
		offset += size
	}
	return -1
}

// maxAdverts is the most links of the home page that are followed.
const maxAdverts = 3

// An advert is a link to one of the site's own files for models.
type advert struct {
	url string
	at  evidence.Location
}

func fileName(url string) string {
	address, _, _ := strings.Cut(url, "?")
	return path.Base(address)
}

func isFullText(url string) bool { return fileName(url) == "llms-full.txt" }

// findAdverts returns the home page's links, of any relation, to a file named
// llms.txt or llms-full.txt: those in its header, link elements and anchors.
func findAdverts(ctx context.Context, target *check.Target) ([]advert, error) {
	home, err := target.Get(ctx, page.Resource(target.Home()))
	if err != nil {
		return nil, err
	}
	var found []advert
	add := func(href string, resolve func(string) (string, error), at func() evidence.Location) {
		if len(found) == maxAdverts || !strings.Contains(href, "llms") {
			return
		}
		url, err := resolve(href)
		own := weburl.SameOrigin(url, home.URL) || weburl.SameOrigin(url, target.URL())
		if err == nil && own && (fileName(url) == "llms.txt" || isFullText(url)) && !strings.Contains(url, "?") &&
			!slices.ContainsFunc(found, func(ad advert) bool { return ad.url == url }) {
			found = append(found, advert{url, at()})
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
