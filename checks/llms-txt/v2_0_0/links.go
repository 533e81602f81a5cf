package llmstxt

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

func (r *run) validateLinks(_ context.Context, target *check.Target, out *check.Outcome) error {
	f := r.file
	links := &Links{BaseURL: prose.Name(f.Base.URL), Truncated: f.Truncated}
	out.Record(links)
	if _, err := weburl.Parse(f.Base.URL); err != nil && f.Base.URL != "" && !strings.ContainsAny(f.Base.URL, "{[") && !strings.HasPrefix(f.Base.URL, "/") {
		out.Report(ruleBadLink.WithFix("Give a whole URL, with scheme and host."), f.Doc.At(f.Base.Offset), "the base URL %q cannot be used: %v", f.Base.URL, err)
	}

	own := []string{target.URL(), weburl.Origin(f.Doc.URL)}
	base, err := f.Resolve("/")
	if err != nil { // a local file, whose relative links are on a site not known
		base, own = "https://site.invalid/", []string{"https://site.invalid"}
	}
	var elsewhere []llmstxt.Link // with only the origin of each
	for _, link := range f.Links {
		switch origin, err := originOf(base, link.URL); {
		case err != nil:
			links.InvalidCount++
			out.Report(ruleBadLink, f.Doc.At(link.Offset), "the link %q leads nowhere: %v", link.Name, err)
		case origin == "":
		case slices.Contains(own, origin):
			links.OwnCount++
		default:
			elsewhere = append(elsewhere, llmstxt.Link{URL: origin, Offset: link.Offset})
		}
	}
	if i := slices.IndexFunc(f.Links, hasBackslash); i >= 0 {
		out.Report(ruleBackslash, f.Doc.At(f.Links[i].Offset), "the link to %s has a backslash, which only some clients take for a slash", f.Links[i].URL)
	}
	links.OtherCount = len(elsewhere)
	local := xslices.Filter(elsewhere, func(link llmstxt.Link) bool { return weburl.IsLocal(link.URL) })
	switch all := links.OwnCount + links.OtherCount; {
	case 2*len(local) > all && !weburl.IsLocal(target.URL()):
		out.Report(ruleLocalHost, f.Doc.At(local[0].Offset), "the file names %s, which agents cannot reach, in %d of its %s", local[0].URL, len(local), prose.Count(all, "link"))
	case all > 0 && links.OwnCount == 0 && !target.Local():
		out.Report(ruleOtherHost, f.Doc.At(elsewhere[0].Offset), "the file names %s, and no link leads to %s; that is usual in a preview or a local build", elsewhere[0].URL, target.URL())
	}
	links.InvalidCount += judgeItems(f, out)
	out.Conclude("llms.txt has %s", prose.Count(links.OwnCount+links.OtherCount, "link"))
	return nil
}

// originOf returns "" for a link that is fine but names no one web page: a
// mailto: link, say, or a template.
func originOf(base, ref string) (string, error) {
	scheme, _, hasScheme := strings.Cut(strings.ToLower(ref), ":")
	hasScheme = hasScheme && scheme != "" && strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-") == ""
	switch {
	case ref == "":
		return "", errors.New("it has no URL")
	case hasScheme && !slices.Contains([]string{"http", "https", "file", "javascript", "localhost"}, scheme), strings.Contains(ref, "{"):
		return "", nil
	}
	url, err := weburl.Join(base, ref)
	return weburl.Origin(url), err
}

// judgeItems judges the list items without a link, and counts those that tried
// to be one.
func judgeItems(f *llmstxt.File, out *check.Outcome) (mistyped int) {
	sections := slices.IndexFunc(f.Headings, func(h llmstxt.Heading) bool { return h.Level == 2 })
	var bare []llmstxt.Item
	for _, item := range f.Unlinked {
		hasURL := strings.Contains(item.Text, "http://") || strings.Contains(item.Text, "https://")
		switch {
		case strings.HasPrefix(item.Text, "[") && (strings.Contains(item.Text, "](") || strings.Contains(item.Text, "] (/") || strings.Contains(item.Text, "] (http")):
			mistyped++
			out.Report(ruleBadLink, f.Doc.At(item.Offset), "this is not a Markdown link: a space or a missing bracket breaks it")
		case hasURL && sections >= 0 && item.Offset > f.Headings[sections].Offset:
			bare = append(bare, item)
		}
	}
	switch {
	case len(bare) > 0 && len(f.Links) == 0:
		out.Report(ruleOnlyBareURLs, f.Doc.At(bare[0].Offset), "the sections list %s and no Markdown link, so a parser finds no page", prose.Count(len(bare), "bare URL"))
	case len(bare) > 0:
		out.Report(ruleBareURL, f.Doc.At(bare[0].Offset), "a parser passes over %s in the sections", prose.Count(len(bare), "bare URL"))
	case len(f.Links)+mistyped == 0:
		out.Report(ruleNoLinks, f.Doc, "the file has no Markdown link to a page")
	}
	return mistyped
}

func hasBackslash(link llmstxt.Link) bool {
	path, _, _ := strings.Cut(link.URL, "?")
	return strings.Contains(path, `\`)
}

// maxFullTexts is the most links to llms-full.txt that are opened.
const maxFullTexts = 6

func (r *run) openLinks(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if target.Local() {
		out.NotApplicable()
		return nil
	}
	s, texts := site.Of(target), site.LinksOf(r.file)
	for _, ad := range r.adverts {
		texts = append(texts, site.Link{URL: ad.URL, At: ad.At})
	}
	texts = slices.DeleteFunc(texts, func(link site.Link) bool {
		return !llmstxt.IsFullText(link.URL) || !weburl.SameOrigin(link.URL, s.Home.URL) && !weburl.SameOrigin(link.URL, r.file.Doc.URL)
	})
	fullTexts := s.Open(ctx, target, slices.Values(xslices.Take(texts, maxFullTexts)))
	for _, link := range fullTexts.Links {
		if rule := ruleFullText.WithLink(link.URL); link.Verdict == site.Dead {
			out.Report(rule, link.At, "the linked llms-full.txt is not there: %s", link.Fault())
		} else if link.Verdict == site.Alive && link.MediaType == "text/html" {
			out.Report(rule, link.At, "the linked llms-full.txt is served as a web page: %s", link.URL)
		}
	}
	if len(s.LLMSTxt.Links) == 0 && fullTexts.Opened() > 0 {
		return nil
	}
	return rulesOfLinks.Judge(ctx, target, "llms.txt", s.LLMSTxt, out)
}
