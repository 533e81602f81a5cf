package listed

import (
	"context"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/links"
)

// open opens a sample of list. A preview's list names the production host, which
// lacks its new pages. So a list with no link to the scanned site is tried at the
// same paths there, and is taken for a preview's if most of them are alive.
func open(ctx context.Context, target *check.Target, list iter.Seq[links.Link], own func(string) bool) (survey links.Survey, previewOf string) {
	gate := links.NewGate(ctx, target)
	if origin := foreignOrigin(list, own); origin != "" && saysWhatIsMissing(ctx, target) {
		survey = gate.Open(ctx, func(yield func(links.Link) bool) {
			for link := range list {
				if path, ok := strings.CutPrefix(link.URL, origin+"/"); ok && !yield(links.Link{URL: target.URL() + "/" + path, At: link.At}) {
					return
				}
			}
		})
		alive := withVerdict(survey, links.Alive)
		alive = slices.DeleteFunc(alive, func(r links.Result) bool { return r.URL == target.URL()+"/" }) // every site has that
		if len(alive) > survey.Count(links.Dead) {
			return survey, origin
		}
	}
	return gate.Open(ctx, list), ""
}

// saysWhatIsMissing is false for a site on which any path seems alive.
func saysWhatIsMissing(ctx context.Context, target *check.Target) bool {
	doc, err := target.MadeUp(ctx, check.Resource{URL: target.Base(), Partial: true})
	return err == nil && doc.Status >= http.StatusBadRequest
}

// foreignOrigin returns the origin that most links have, or "" if any is the site's own.
func foreignOrigin(list iter.Seq[links.Link], own func(string) bool) (most string) {
	counts := map[string]int{}
	for link := range list {
		origin := weburl.Origin(link.URL)
		if own(origin) {
			return ""
		}
		if counts[origin]++; counts[origin] > counts[most] {
			most = origin
		}
	}
	return most
}
