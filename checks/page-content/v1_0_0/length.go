package pagecontent

import (
	"context"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/twin"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/view"
	"github.com/agentready/agentready/site"
)

// A loss is what a client's cut takes of a page's content, if that is over half.
type loss struct {
	Cut
	at evidence.Location
	// whole is set if nothing is left, and mild if the client can read on, or the page is an index.
	whole, mild bool
}

// maxMild is on how many pages a loss that is only a note is sought.
const maxMild = 200

func (r *run) measure(ctx context.Context, doc *check.Document, _ *check.Outcome) error {
	p, err := page.Read(ctx, doc)
	if r.pages++; err != nil {
		return err
	}
	for i, client := range view.Profiles() {
		mild := i > 0
		if mild && r.pages > maxMild {
			break
		}
		kept, cut, err := client.Kept(ctx, p)
		if doc.Partial && p.Content == "" { // it may follow what was read
			kept = 0
		}
		if err != nil {
			return err
		} else if cut != nil && kept < 0.5 {
			whole := !mild && kept*float64(len(p.Content)) < 100
			r.losses[doc.URL] = loss{Cut{doc.URL, client.Client, int(100 * kept), cut.Limit}, doc.At(cut.Offset), whole, mild || !whole && isIndex(p)}
			break
		}
	}
	return nil
}

// isIndex reports whether most of a page is the text of links, so that what is cut off stands elsewhere.
func isIndex(p *page.Page) bool {
	linked := 0
	for _, anchor := range p.Anchors {
		linked += utf8.RuneCountInString(anchor.Text)
	}
	return 2*linked > p.TextLength
}

// excuseLosses drops those of pages whose HTML a client never meets, as it is sent Markdown.
func (r *run) excuseLosses(ctx context.Context, target *check.Target) {
	twins, misses := twin.NewFinder(target), 0
	for _, p := range site.Of(target).Pages {
		if lost, ok := r.losses[p.URL]; !ok || lost.mild || misses == maxGuesses {
			continue
		}
		client := view.Profiles()[0]
		if doc := twins.Sent(ctx, p); doc == nil {
			misses++
		} else if kept := 100 * client.Characters / utf8.RuneCount(doc.Text()); kept < 50 {
			r.losses[p.URL] = loss{Cut: Cut{p.URL, client.Client, kept, prose.Count(client.Characters, "character") + " of text"}, at: doc.Locate()}
		} else {
			delete(r.losses, p.URL)
		}
	}
}

func (r *run) validateLength(_ context.Context, target *check.Target, out *check.Outcome) error {
	const message = "%s gives its model %d%% of the content of %s, as it cuts after %s%s"
	var cuts Cuts
	var mild []loss
	pages, long := site.Of(target).Pages, 0
	for _, p := range pages {
		lost, ok := r.losses[p.URL]
		if ok && len(cuts.Cuts) < maxPages {
			cuts.Cuts = append(cuts.Cuts, lost.Cut)
		}
		if lost.mild {
			mild = append(mild, lost)
		} else if ok && !lost.whole {
			long++
			out.Report(ruleLong, lost.at, message, lost.Client, lost.Percent, weburl.Path(p.URL), lost.Limit, "")
		}
	}
	if len(mild) > 0 {
		first := mild[0]
		out.Report(ruleFirstAnswer, first.at, message, first.Client, first.Percent, weburl.Path(first.URL), first.Limit, prose.More(len(mild)-1))
	}
	if out.Share(len(pages)-long, len(pages)); r.pages == 0 {
		out.NotApplicable()
	}
	out.Record(cuts)
	return nil
}
