package executability

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/formats/route"
	"github.com/agentready/agentready/internal/xslices"
)

// manifestPath is where advice puts a manifest. The matrix fixes no place.
const manifestPath = "/.well-known/uaix-agent-access.json"

// A survey is all that was read of a site. Judging it makes no request.
type survey struct {
	origin, base string
	local        bool // it is of a file, and so of no page
	names        prose.Speller
	*actions.Routes

	home     *page.Page // nil unless / is a web page
	llms     *check.Document
	sitemaps *sitemap.Site
	// These are what the manifests say, taken together.
	records        []*record
	cues           sightings
	claimed        map[Level]bool
	routeList      tree.Node // the first sign that routes are listed
	writeAuthority tree.Node // says that discovery grants a right to write

	guidance
	api apiFacts

	reads, readPosts, unsafeGets *route.Index[*record]

	// Each is the first reason why a document of its kind, which a verdict could
	// turn on, was not read. Err is that of the manifests. Unread has them all, and
	// those that cannot matter.
	homeUnread, sitemapUnread, llmsUnread, proseUnread error
}

// place returns the location of a path on the site.
func (s *survey) place(path string) evidence.Location {
	return evidence.Location{Resource: s.origin + path}
}

// mainManifest returns the manifest in which something that is missing belongs.
func (s *survey) mainManifest() check.Locator {
	switch {
	case len(s.records) > 0:
		return s.records[0].Node.Root()
	case len(s.Manifests) > 0:
		return s.Manifests[0]
	}
	return s.place(manifestPath)
}

// listing returns the first sitemap that lists a URL, or nil.
func (s *survey) listing() *sitemap.File {
	return xslices.First(s.sitemaps.Sources, func(source sitemap.Source) bool {
		return source.File != nil && slices.ContainsFunc(source.File.Entries, func(e sitemap.Entry) bool { return e.Loc.Text != "" })
	}).File
}

// offersAnything reports whether the site shows an agent any record or link.
func (s *survey) offersAnything() bool {
	return len(s.Manifests) > 0 || s.llms != nil || s.listing() != nil || s.home != nil && len(s.home.Anchors) > 0
}

// followsMatrix reports whether a manifest is meant for the matrix. Other formats
// share most of the paths, and list endpoints with a method too.
func (s *survey) followsMatrix() bool {
	return len(s.claimed) > 0 ||
		slices.ContainsFunc(s.Manifests, func(root tree.Node) bool {
			return containsAny(weburl.Path(root.Resource()), "uaix", "agent-compatibility")
		}) ||
		slices.ContainsFunc(s.records, func(r *record) bool { return r.sets(fieldSideEffectStatus) || slices.ContainsFunc(ownFields, r.sets) })
}

// undeclaredWrite returns a write that the site shows, if it has a record for none.
func (s *survey) undeclaredWrite() mention {
	switch {
	case slices.ContainsFunc(s.records, (*record).isWrite):
		return mention{}
	case s.api.write.at != nil:
		return s.api.write
	}
	return xslices.First(s.writes, func(call mention) bool {
		verb, path, _ := strings.Cut(call.text, " ")
		return !s.isDeclaredRead(verb, path)
	})
}

func (s *survey) isDeclaredRead(verb, path string) bool {
	r, _ := s.readPosts.Find(s.Site.Address(path))
	return verb == "POST" && r != nil
}

// changesOnGet reports whether opening a would change state on this site.
func (s *survey) changesOnGet(a route.Address) bool {
	unsafe, _ := s.unsafeGets.Find(a)
	if isAction := a.Host == "" && a.HasActionKey(); unsafe == nil && !isAction {
		return false
	}
	// As in a router, a read at this very path wins over a template.
	read, _ := s.reads.Find(a)
	return read == nil || unsafe != nil && (read.Address.IsTemplate() || !unsafe.Address.IsTemplate())
}

// A gatherer makes every request of one run.
type gatherer struct {
	*survey
	target *check.Target
	opts   Options
	pages  map[string]func() namedPage // by URL
}

// gather reads the manifests before it follows a redirect or link to any other path, so
// that the site's routes are known by then.
func gather(ctx context.Context, target *check.Target, opts Options) *survey {
	s := &survey{origin: target.URL(), base: target.Base(), local: target.Local()}
	s.sitemaps, s.cues, s.claimed = new(sitemap.Site), sightings{}, map[Level]bool{}
	g := &gatherer{s, target, opts, map[string]func() namedPage{}}
	g.findManifests(ctx)
	g.readManifests(ctx)
	g.reads = indexOf(g.records, func(r *record) bool { return r.Reads && !r.ChangesOnGet })
	g.readPosts = indexOf(g.records, func(r *record) bool { return r.Reads && r.isPost() })
	g.unsafeGets = indexOf(g.records, (*record).changesOnGet)
	for _, r := range g.records {
		if link := r.link(fieldBrowserForm); r.Writes && link != "" {
			g.open(ctx, link)
		}
	}
	if !s.local {
		g.readSitemaps(ctx)
		g.readHome(ctx)
		g.readTexts(ctx)
	}
	g.readForms(ctx)
	g.readAPI(ctx)
	for i := 0; i < len(g.records) && ctx.Err() == nil; i++ {
		g.holdToAPI(g.records[i])
	}
	return s
}

// findManifests asks for the site's other fixed paths meanwhile.
func (g *gatherer) findManifests(ctx context.Context) {
	if g.local {
		g.Routes = actions.Read(ctx, g.target)
		return
	}
	fixed := []check.Resource{page.Resource(g.target.Home()), robots.Resource()}
	for _, r := range slices.Concat(fixed, textFiles(g.target, llmsTxt), textFiles(g.target, aiTxt)) {
		r.AllowRedirect = actions.InPlace(g.origin, r.URL)
		g.target.Prefetch(ctx, r)
	}
	g.Routes = actions.Find(ctx, g.target)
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
func (g *gatherer) findText(ctx context.Context, name string) (*llmstxt.File, error) {
	for _, r := range textFiles(g.target, name) {
		doc, err := g.Get(ctx, g.target, r)
		if errors.Is(err, check.ErrAbsent) {
			continue
		} else if err != nil {
			return nil, err
		} else if _, err := doc.JSON(ctx); err == nil { // an API's answer, which may well echo the path
			continue
		}
		file, err := llmstxt.Read(ctx, doc)
		if err == nil {
			g.readProse(ctx, file)
		}
		return file, err
	}
	return nil, nil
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
