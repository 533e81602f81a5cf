package executability

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/formats/actions"
)

// A gatherer makes every request of one run.
type gatherer struct {
	*survey
	target *check.Target
	opts   Options
}

// gather asks for the fixed paths at once. It reads the manifests before it
// follows a redirect or link to any other path, so that the site's routes are
// known by then.
func gather(ctx context.Context, target *check.Target, opts Options) *survey {
	origin := target.URL()
	fixed := []check.Resource{page.Resource(target.Home()), robots.Resource()}
	for _, r := range slices.Concat(fixed, textFiles(target, llmsTxt), textFiles(target, aiTxt)) {
		r.AllowRedirect = actions.InPlace(origin, r.URL)
		target.Prefetch(ctx, r)
	}
	g := &gatherer{&survey{origin: origin, base: target.Base(), Routes: actions.Find(ctx, target), forms: map[*record]form{}}, target, opts}
	g.readManifests(ctx)
	g.reads = indexOf(g.records, func(r *record) bool { return r.Reads && !r.ChangesOnGet })
	g.readPosts = indexOf(g.records, func(r *record) bool { return r.Reads && r.isPost() })
	g.unsafeGets = indexOf(g.records, (*record).changesOnGet)

	forms := g.planForms(ctx)
	g.readSitemaps(ctx)
	g.readHome(ctx)
	g.readTexts(ctx)
	g.readForms(ctx, forms)
	g.readAPI(ctx)
	return g.survey
}

// allows admits a plain address on the site that is not declared.
func (g *gatherer) allows(url string) bool {
	_, objection := g.Resolve(url)
	return objection == nil
}

// nearby admits the given paths in place, and what is not declared, on any host
// of the site's domain.
func (g *gatherer) nearby(paths ...string) func(string) bool {
	return func(url string) bool {
		a := g.Site.Address(url)
		return (a.Host == "" || weburl.Site(url) == weburl.Site(g.origin)) &&
			(!g.Has(url) || slices.ContainsFunc(paths, func(path string) bool { return g.Site.Address(path).Path == a.Path }) && !a.HasActionKey())
	}
}

func (g *gatherer) readHome(ctx context.Context) {
	home := page.Resource(g.target.Home())
	home.AllowRedirect = g.nearby(home.URL)
	doc, err := g.target.Get(ctx, home)
	if err == nil && page.Is(doc) {
		g.home, err = page.Read(ctx, doc)
	}
	g.homeUnread = g.noteUnread(err)
}

func (g *gatherer) readSitemaps(ctx context.Context) {
	g.sitemaps = sitemap.Find(ctx, g.target, g.nearby(append(g.target.Upwards("sitemap.xml"), "/robots.txt")...))
	err := g.sitemaps.Err()
	tried := slices.ContainsFunc(g.sitemaps.Sources, func(s sitemap.Source) bool { return s.Via == sitemap.ViaRobotsTxt })
	if err == nil && g.sitemaps.Declared > 0 && !tried && g.listing() == nil {
		err = &fetch.Error{URL: g.origin + "/sitemap.xml", Cause: fetch.CauseOther, Err: errors.New("robots.txt names only sitemaps that this check does not request")}
	}
	g.sitemapUnread = g.noteUnread(err)
}

const llmsTxt, aiTxt = "llms.txt", "ai.txt"

// textFiles returns the places of a file, from the site's base upwards.
func textFiles(target *check.Target, name string) (files []check.Resource) {
	for _, path := range target.Upwards(name) {
		r := llmstxt.Resource()
		r.URL = path
		files = append(files, r)
	}
	return files
}

func (g *gatherer) readTexts(ctx context.Context) {
	llms, err := g.findText(ctx, llmsTxt)
	if g.llmsUnread = g.noteUnread(err); llms != nil {
		g.llms = llms.Doc
		g.readLinks(ctx, g.Site, llms)
	}
	_, err = g.findText(ctx, aiTxt)
	if err = g.noteUnread(err); isRefusal(err) {
		err = nil
	}
	g.proseUnread = cmp.Or(g.llmsUnread, err)
}

// findText reads the first file of a name that is not absent.
func (g *gatherer) findText(ctx context.Context, name string) (file *llmstxt.File, err error) {
	for _, r := range textFiles(g.target, name) {
		if file, err = g.readText(ctx, r); !errors.Is(err, check.ErrAbsent) {
			break
		}
	}
	return file, err
}

func (g *gatherer) readText(ctx context.Context, r check.Resource) (*llmstxt.File, error) {
	doc, err := g.Get(ctx, g.target, r)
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

// noteUnread returns err if it says that a document could not be read, and nil
// if it was read or is absent.
func (g *gatherer) noteUnread(err error) error {
	if err == nil || errors.Is(err, check.ErrAbsent) {
		return nil
	}
	g.Unread = append(g.Unread, err)
	return err
}

// isRefusal reports whether err is an answer such as 401, which some hosts give
// for every file that they lack, and not a fault that may pass.
func isRefusal(err error) bool {
	return fetch.CauseOf(err) == fetch.CauseStatus && !fetch.Transient(err)
}

func overLimit(url, limit, most string) error {
	return &fetch.Error{URL: url, Cause: fetch.CauseLimit, Err: &fetch.LimitError{Limit: limit, Max: most}}
}
