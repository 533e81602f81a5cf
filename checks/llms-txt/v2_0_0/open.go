package llmstxt

import (
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/links"
)

func (r *run) openLinks(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if target.Local() {
		out.NotApplicable()
		return nil
	}
	origins := []string{target.URL(), weburl.Origin(r.file.Doc.URL)}
	own := func(origin string) bool { return slices.Contains(origins, origin) }
	var pages []links.Link
	adverts := r.adverts
	for link := range links.OfLLMSTxt(r.file) {
		if !isFullText(link.URL) || !own(weburl.Origin(link.URL)) {
			pages = append(pages, link)
		} else if len(adverts) < 2*maxAdverts {
			adverts = append(adverts, advert{link.URL, link.At.Locate()})
		}
	}
	judgeFullTexts(ctx, target, adverts, out)
	return listed.NewRules(stepOpen).Judge(ctx, target, "llms.txt", slices.Values(pages), own, out)
}

// judgeFullTexts reads the start of each llms-full.txt that is linked, whatever
// the sample. It is never asked for otherwise.
func judgeFullTexts(ctx context.Context, target *check.Target, adverts []advert, out *check.Outcome) {
	var gate *links.Gate
	asked := map[string]bool{}
	for _, ad := range adverts {
		if !isFullText(ad.url) || asked[ad.url] {
			continue
		}
		if gate == nil {
			gate = links.NewGate(ctx, target)
		}
		asked[ad.url] = true
		if why, _ := gate.Refuses(ctx, ad.url); why != "" {
			continue
		}
		switch doc, err := target.Visit(ctx, check.Resource{URL: ad.url, AllowRedirect: func(next string) bool {
			why, _ := gate.Refuses(ctx, next)
			return why == ""
		}}); {
		case errors.Is(err, check.ErrAbsent):
			out.Report(ruleFullText.WithLink(ad.url), ad.at, "the linked llms-full.txt is not there: %v", err)
		case err == nil && doc.MediaType() == "text/html":
			out.Report(ruleFullText.WithLink(ad.url), ad.at, "the linked llms-full.txt is served as a web page: %s", doc.URL)
		}
	}
}

// Opened is the evidence of the step open-links: how many links were opened of
// how many, and the first 50 results.
type Opened listed.Opened

// Kind returns "opened-links", which another check's evidence has too.
func (o Opened) Kind() string { return listed.Opened(o).Kind() }

// CheckID returns [ID].
func (Opened) CheckID() string { return ID }

// An OpenedLink is what became of one link.
type OpenedLink = listed.Link
