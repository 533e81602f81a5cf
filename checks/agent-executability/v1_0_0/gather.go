package executability

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
)

// A gatherer makes every request of one run.
type gatherer struct {
	*survey
	target *check.Target
	opts   Options
	guard  guard

	asked    map[string]bool // the linked documents
	bodies   [][]byte        // of the manifests
	apiLinks []mention
}

// gather asks for the fixed paths at once. It reads the manifests before it
// follows a redirect or link to any other path, so that the guard knows the
// site's routes by then.
func gather(ctx context.Context, target *check.Target, opts Options) *survey {
	origin := target.URL()
	g := &gatherer{
		survey: &survey{origin: origin, site: newSite(origin), forms: map[*record]form{}},
		target: target, opts: opts, asked: map[string]bool{},
	}
	g.guard = guard{origin: origin, site: g.site}
	for _, r := range slices.Concat([]check.Resource{page.Resource("/"), robots.Resource(), llmstxt.Resource(), aiTxt()}, manifestGuesses(ctx)) {
		r.AllowRedirect = g.guard.inPlace(r.URL)
		target.Prefetch(ctx, r)
	}
	g.findMove(ctx)
	g.readManifests(ctx)
	g.records = distinct(g.records)
	g.reads = indexOf(g.records, func(r *record) bool { return r.isRead() && !r.changesOnGet() })
	g.readPosts = indexOf(g.records, func(r *record) bool { return r.isRead() && r.isPost() })
	g.unsafeGets = indexOf(g.records, (*record).changesOnGet)

	forms := g.planForms(ctx)
	g.planAPI(ctx)
	g.readSitemaps(ctx)
	g.readHome(ctx)
	g.readTexts(ctx)
	g.readForms(ctx, forms)
	g.readAPI(ctx)
	return g.survey
}

// findMove makes the host that the home page has moved to part of the site.
func (g *gatherer) findMove(ctx context.Context) {
	home := page.Resource("/")
	home.AllowRedirect = func(url string) bool {
		a := g.site.address(url)
		if a.path != "/" || a.query != "" {
			return false
		}
		g.site = g.site.with(url)
		return true
	}
	_, _ = g.target.Get(ctx, home) // readHome judges the answer
	g.guard.site = g.site
}

func (g *gatherer) readHome(ctx context.Context) {
	home, guard := page.Resource("/"), g.guard
	home.AllowRedirect = func(url string) bool { return guard.inPlace("/")(url) || guard.allowsNearby(url) }
	doc, err := g.target.Get(ctx, home)
	if err == nil && page.Is(doc) {
		g.home, err = page.Read(ctx, doc)
	}
	g.homeUnread = g.noteUnread(err)
}

func (g *gatherer) readSitemaps(ctx context.Context) {
	guard := g.guard
	g.sitemaps = sitemap.Find(ctx, g.target, func(url string) bool {
		return guard.inPlace("/robots.txt")(url) || guard.inPlace("/sitemap.xml")(url) || guard.allowsNearby(url)
	})
	err := g.sitemaps.Err()
	tried := slices.ContainsFunc(g.sitemaps.Sources, func(s sitemap.Source) bool { return s.Via == sitemap.ViaRobots })
	if err == nil && g.sitemaps.Declared > 0 && !tried && g.listing() == nil {
		err = &fetch.Error{URL: g.origin + "/sitemap.xml", Cause: fetch.CauseOther, Err: errors.New("robots.txt names only sitemaps that this check does not request")}
	}
	g.sitemapUnread = g.noteUnread(err)
}

func aiTxt() check.Resource {
	r := llmstxt.Resource()
	r.URL = "/ai.txt"
	return r
}

func (g *gatherer) readTexts(ctx context.Context) {
	llms, err := g.readText(ctx, llmstxt.Resource())
	if g.llmsUnread = g.noteUnread(err); llms != nil {
		g.llms = llms.Doc
		g.readLinks(ctx, g.site, llms)
	}
	_, err = g.readText(ctx, aiTxt())
	if err = g.noteUnread(err); g.isRefusal(ctx, err) {
		err = nil
	}
	g.proseUnread = cmp.Or(g.llmsUnread, err)
}

func (g *gatherer) readText(ctx context.Context, r check.Resource) (*llmstxt.File, error) {
	doc, err := g.get(ctx, g.guard, r)
	if err != nil {
		return nil, err
	}
	if _, err := doc.JSON(ctx); err == nil { // an API's answer, which may well echo the path
		return nil, check.ErrAbsent
	}
	file, err := llmstxt.Read(ctx, doc)
	if err == nil {
		g.readProse(ctx, file)
	}
	return file, err
}

// get reads a file. A redirect that may not be followed, to something that is
// not such a file, is a site sending unknown paths to a page: the file is absent.
func (g *gatherer) get(ctx context.Context, guard guard, r check.Resource) (*check.Document, error) {
	allow, refused := guard.redirectsOf(r.URL), ""
	r.AllowRedirect = func(url string) bool {
		if !allow(url) {
			refused = url
		}
		return refused == ""
	}
	doc, err := g.target.Get(ctx, r)
	if err != nil && refused != "" && path.Ext(g.site.address(refused).path) != path.Ext(g.site.address(r.URL).path) {
		return nil, &check.AbsentError{URL: refused, Reason: evidence.LookupWebPage}
	}
	return doc, err
}

// admit returns the URL of an address that the site names, or why it may not be requested.
func (g *gatherer) admit(written string) (url, objection string) {
	if objection := g.guard.objection(written); objection != "" {
		return "", objection
	}
	u, err := weburl.Resolve(g.origin, written)
	if err != nil {
		return "", "is not a usable URL: " + err.Error()
	}
	return u.String(), ""
}

// maxUnread bounds the list of unread documents in evidence.
const maxUnread = 20

// noteUnread returns err if it says that a document could not be read, and nil
// if it was read or is absent.
func (g *gatherer) noteUnread(err error) error {
	if err == nil || errors.Is(err, check.ErrAbsent) {
		return nil
	}
	if len(g.unread) < maxUnread {
		g.unread = append(g.unread, err)
	}
	return err
}

// isRefusal reports whether err is an answer such as 403, which many hosts give
// for every file that they lack, and not a fault that may pass.
func (g *gatherer) isRefusal(ctx context.Context, err error) bool {
	failed, ok := errors.AsType[*fetch.Error](err)
	if !ok || failed.Cause != fetch.CauseStatus {
		return false
	}
	resp, err := g.target.Fetch(ctx, fetch.Request{URL: failed.URL, NoRedirect: true}) // the scan has this answer already
	return err == nil && resp.Status/100 == 4 && resp.Status != http.StatusTooManyRequests && resp.Status != http.StatusRequestTimeout
}

func overLimit(url, limit, most string) error {
	return &fetch.Error{URL: url, Cause: fetch.CauseLimit, Err: &fetch.LimitError{Limit: limit, Max: most}}
}
