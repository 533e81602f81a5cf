package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/negotiate"
	"github.com/agentready/agentready/internal/lazy"
)

// A visit is what one request showed.
type visit struct {
	verdict Verdict
	err     error
	wall    page.Wall
	next    string // where it redirects or forwards to
	doc     *check.Document
	page    *page.Page // if doc is HTML
	kept    bool
}

// visit makes one request. It changes nothing in w, so several can be under way.
func (w *walker) visit(ctx context.Context, url string, keep bool) visit {
	if w.namesFolder(url) {
		return visit{verdict: Alive, next: url + "/"}
	}
	var next string
	doc, err := w.target.Visit(ctx, check.Resource{URL: url, HTML: MayBePage(url), Transient: !keep, AllowRedirect: func(to string) bool {
		next = to
		return false
	}})
	if next != "" {
		return visit{verdict: Alive, next: next}
	}
	if absent, ok := errors.AsType[*check.AbsentError](err); ok && absent.Answer != nil {
		return w.judgeCatchAll(ctx, url, absent)
	}
	v := w.judge(ctx, url, doc, err)
	if v.kept = keep; v.verdict == Alive && w.isErrorPage(ctx, doc) {
		return visit{verdict: Dead, err: &check.AbsentError{URL: url, Status: doc.Status, Reason: evidence.LookupCatchAll}}
	}
	return v
}

func (w *walker) judge(ctx context.Context, url string, doc *check.Document, err error) visit {
	failed, _ := errors.AsType[*fetch.Error](err)
	switch absent := errors.Is(err, check.ErrAbsent); {
	case err == nil:
		return read(ctx, doc)
	case check.Exhausted(err):
		return visit{verdict: NotOpened, err: err}
	case fetch.CauseOf(err) == fetch.CauseSecret:
		return visit{verdict: NotOpened}
	case absent && isRoute(url) && w.isAppFolder(ctx):
		return visit{verdict: Unverified, err: errors.New(url + " has no file, but a host may answer it with the app's shell")}
	case absent && w.isEndpoint(ctx, url):
		return visit{verdict: Unverified, err: errors.New(url + " is an endpoint that the site declares, and need not answer a GET")}
	case absent, errors.Is(err, fetch.ErrRedirectLoop):
		return visit{verdict: Dead, err: err}
	case fetch.CauseOf(err) == fetch.CauseChallenge:
		return visit{verdict: Walled, wall: page.WallChallenge, err: err}
	case failed != nil && (failed.Status == http.StatusUnauthorized || failed.Status == http.StatusForbidden):
		return visit{verdict: Walled, wall: page.WallSignIn, err: err}
	}
	return visit{verdict: Unverified, err: err}
}

// read tells a page from a stub and from a wall.
func read(ctx context.Context, doc *check.Document) visit {
	v := visit{verdict: Alive, doc: doc}
	if negotiate.IsMarkdown(doc) || !page.Is(doc) {
		return v
	}
	p, err := page.Read(ctx, doc)
	if err != nil {
		return visit{verdict: NotOpened, err: err}
	}
	if v.page, v.wall = p, p.Wall; v.wall != "" {
		v.verdict, v.err = Walled, wallError(doc.URL, v.wall)
	} else if p.Redirect != nil && p.Redirect.Href != "" {
		v.next, _ = p.Resolve(p.Redirect.Href) // what is no URL leads no further
	}
	return v
}

func wallError(url string, wall page.Wall) error {
	cause := fetch.CauseSignIn
	if wall == page.WallChallenge {
		cause = fetch.CauseChallenge
	}
	return &fetch.Error{URL: url, Cause: cause, Err: fmt.Errorf("a %s page stands in its place", wall)}
}

// judgeCatchAll judges a link that got what a made-up path gets. That is a page all the
// same if it is an app's shell, or the one to which all unknown paths lead.
func (w *walker) judgeCatchAll(ctx context.Context, url string, absent *check.AbsentError) visit {
	v := read(ctx, absent.Answer)
	isApp := v.page != nil && v.page.IsShell() && isRoute(url)
	if v.verdict != Alive || isApp || w.isHome(url) || w.takesTheLost(ctx, url) && !w.isErrorPage(ctx, v.doc) {
		return v
	}
	absent.Answer = nil // it would be kept with the error
	return visit{verdict: Dead, err: absent}
}

// madeUp returns what a path that cannot exist, of the same kind as url, gets with status 200, or nil.
func (w *walker) madeUp(ctx context.Context, url string) *check.Document {
	like := check.Resource{URL: w.target.Base(), Partial: true}
	if strings.HasSuffix(url, ".md") {
		like.URL += ".md"
	}
	doc, err := w.target.MadeUp(ctx, like)
	if err != nil || doc.Status != http.StatusOK {
		return nil
	}
	return doc
}

// takesTheLost reports whether unknown paths redirect to url.
func (w *walker) takesTheLost(ctx context.Context, url string) bool {
	doc := w.madeUp(ctx, url)
	return doc != nil && doc.URL == url
}

// isErrorPage reports whether doc has the headline of the site's page for what is
// missing, which may go on with suggestions of its own.
func (w *walker) isErrorPage(ctx context.Context, doc *check.Document) bool {
	other := w.madeUp(ctx, doc.URL)
	return other != nil && headline(ctx, doc) == headline(ctx, other) && page.NamesAnError(headline(ctx, doc))
}

func headline(ctx context.Context, doc *check.Document) string {
	if p := read(ctx, doc).page; p != nil {
		return p.Title
	}
	first, _, _ := bytes.Cut(doc.Text()[:min(len(doc.Text()), 200)], []byte("\n"))
	return string(first)
}

// isAppFolder reports whether the site is the build folder of a single-page app.
func (w *walker) isAppFolder(ctx context.Context) bool {
	if w.home == nil || !w.home.Static {
		return false
	}
	p := read(ctx, w.home).page
	return p != nil && p.IsShell()
}

// namesFolder reports whether any server would add a slash to url, which a folder without a host does not.
func (w *walker) namesFolder(url string) bool {
	folder := w.target.Folder()
	if folder == nil || folder.Host != fetch.NoHost || !isRoute(url) || strings.HasSuffix(url, "/") || strings.HasSuffix(url, ".html") {
		return false
	}
	file, _ := folder.File(url)
	return path.Base(file) == "index.html" && !strings.Contains(url, "?")
}

// smallSite is the most pages that an agent finds as quickly by links as by a list.
const smallSite = 10

func (c *crawl) isSmall(ctx context.Context) bool {
	s := c.site
	if s.Home.Page == nil || s.Home.Page.State != Readable {
		return false
	}
	reached := map[string]bool{pageKey(s.Home.Page.URL): true}
	for i, list := range [...]Survey{s.Links, s.Sitemap, s.LLMSTxt} {
		for _, link := range list.Links {
			if !link.IsPage || link.Page == nil && !c.Admits(ctx, link.URL) {
				continue
			}
			key := pageKey(link.URL)
			if link.Page != nil {
				key = pageKey(link.Page.URL)
			}
			if isListed := i > 0; !reached[key] && (isListed || len(reached) == smallSite) {
				return false
			}
			reached[key] = true
		}
	}
	return !c.hasPages(len(reached) + smallSite) // to which a menu made by scripts may lead
}

// hasPages reports whether the site is a folder with more than n web pages.
func (c *crawl) hasPages(n int) bool {
	if c.target.Folder() == nil {
		return false
	}
	_ = fs.WalkDir(c.target.Folder().Files, ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be read is not counted
		if strings.HasSuffix(name, ".html") && !strings.HasPrefix(name, "404") {
			if n--; n < 0 {
				return fs.SkipAll
			}
		}
		return nil
	})
	return n < 0
}

var (
	apiFile   = lazy.Regexp(`openapi|swagger|api-docs|/agent(s|-card)\.json`)
	apiViewer = lazy.Regexp(`swagger-ui|redoc|api-reference|rapidoc`)
)

// apiFiles returns what a host with no page publishes about its API. A viewer of that
// description, at its home, is no page.
func (c *crawl) apiFiles(ctx context.Context) (urls []string) {
	s := c.site
	viewer := len(s.Pages) == 1 && s.Home.Page != nil && s.Home.Page.State == Shell && apiViewer().Match(c.home.Text())
	refusal, _ := errors.AsType[*fetch.Error](c.homeErr)
	if len(s.Pages) > 0 && !viewer || s.Home.Verdict == Walled && refusal == nil ||
		refusal != nil && refusal.Status != http.StatusUnauthorized && !fetch.Rejected(refusal) {
		return nil
	}
	candidates := slices.DeleteFunc(c.target.Paths(), func(path string) bool { return !apiFile().MatchString(path) })
	if home, err := c.target.Fetch(ctx, fetch.Request{URL: c.homeURL, Partial: true}); err == nil {
		for _, link := range page.HeaderLinks(home.Header) {
			if url, err := weburl.Join(home.URL, link.Href); err == nil && link.Has("service-desc") && c.owns(url) {
				candidates = append(candidates, url)
			}
		}
	}
	for _, url := range append(candidates, c.target.Base()+"openapi.json") {
		doc, err := c.target.Get(ctx, check.Resource{URL: url, Large: true, Plausible: func(*check.Document) bool { return false }})
		if err == nil && !slices.Contains(urls, doc.URL) {
			urls = append(urls, doc.URL)
		}
	}
	return append(urls, mcpEndpoints(ctx, c.target)...)
}
