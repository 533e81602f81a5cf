package llmstxt

import (
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/site"
)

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
	fullTexts := s.Open(ctx, target, slices.Values(texts[:min(len(texts), maxFullTexts)]))
	for _, link := range fullTexts.With(site.Dead) {
		out.Report(ruleFullText.WithLink(link.URL), link.At, "the linked llms-full.txt is not there: %s", link.Fault())
	}
	for _, link := range fullTexts.With(site.Alive) {
		if link.MediaType == "text/html" {
			out.Report(ruleFullText.WithLink(link.URL), link.At, "the linked llms-full.txt is served as a web page: %s", link.URL)
		}
	}
	if len(s.LLMSTxt.Links) == 0 && fullTexts.Opened() > 0 {
		return nil
	}
	return rulesOfLinks.Judge(ctx, target, "llms.txt", s.LLMSTxt, out)
}
