package actions

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/route"
)

const (
	maxHops    = 3
	maxLinked  = 12
	maxEntries = 20_000 // records, pages and links, of all manifests
)

// Find reads the manifests at [Paths], and up to 12 that they link to within
// three hops. It follows no link or redirect to a route that has been declared
// by then. What could not be read is in the result, which is never nil.
// Its records and nodes are shared, and must not be modified.
func Find(ctx context.Context, target *check.Target) *Routes {
	own := *check.Share(ctx, target, "actions.Find", func(target *check.Target) *Routes { return find(ctx, target) })
	own.Skipped, own.Unread = slices.Clip(own.Skipped), slices.Clip(own.Unread)
	return &own
}

// Read is [Find] for a local manifest. Its links lead to files, whatever host they name.
func Read(ctx context.Context, target *check.Target) *Routes {
	f := &finder{Routes: new(Routes), target: target, asked: map[string]bool{}}
	if f.file, f.Err = target.Get(ctx, check.Resource{URL: target.URL(), HTML: true}); f.Err == nil {
		f.read(ctx, f.file)
		f.follow(ctx)
	}
	return f.Routes
}

func find(ctx context.Context, target *check.Target) *Routes {
	origin := target.URL()
	f := &finder{Routes: &Routes{origin: origin, Site: route.Site{}.With(origin)}, target: target, asked: map[string]bool{}}
	var guesses []check.Resource
	for _, path := range Paths() {
		guesses = append(guesses, check.Resource{URL: path, AllowRedirect: InPlace(origin, path), Plausible: func(doc *check.Document) bool {
			root, _ := doc.JSON(ctx)
			return isPlausible(root)
		}})
	}
	target.Prefetch(ctx, guesses...)
	f.findMove(ctx)
	f.readGuesses(ctx, guesses)
	return f.Routes
}

func isPlausible(root tree.Node) bool {
	for name := range root.Names() {
		name = prose.Fold(name)
		if slices.ContainsFunc([]string{"routes", "pages", "endpoints", "manifest", "inventory"}, func(word string) bool { return strings.Contains(name, word) }) {
			return true
		}
	}
	return false
}

type finder struct {
	*Routes
	target  *check.Target
	asked   map[string]bool // the linked documents
	bodies  [][]byte        // of the manifests
	links   []tree.Node     // to manifests, not yet followed
	entries int             // records, pages and links, kept or not
}

// findMove makes the host that the home page has moved to part of the site.
func (f *finder) findMove(ctx context.Context) {
	home := page.Resource(f.target.Home())
	asked := f.Site.Address(home.URL).Path
	home.AllowRedirect = func(url string) bool {
		a := f.Site.Address(url)
		if a.Path != asked || a.Query != "" {
			return false
		}
		f.Site = f.Site.With(url)
		return true
	}
	_, _ = f.target.Get(ctx, home) // only the redirects matter
}

// readGuesses reads those that are in place, and then those that have moved.
func (f *finder) readGuesses(ctx context.Context, guesses []check.Resource) {
	var moved []check.Resource
	var refusal error
	take := func(doc *check.Document, err error) {
		switch {
		case err == nil:
			f.read(ctx, doc)
		case errors.Is(err, check.ErrAbsent):
		case fetch.CauseOf(err) == fetch.CauseStatus && !fetch.Transient(err):
			f.Unread, refusal = append(f.Unread, err), cmp.Or(refusal, err)
		default:
			f.fail(err)
		}
	}
	for _, guess := range guesses {
		guess.AllowRedirect = inPlace(f.origin, f.Site, guess.URL)
		if doc, err := f.target.Get(ctx, guess); err != nil && fetch.CauseOf(err) == fetch.CauseRedirect {
			moved = append(moved, guess)
		} else {
			take(doc, err)
		}
	}
	f.follow(ctx)

	for i := range moved {
		moved[i].AllowRedirect = f.Redirects(moved[i].URL)
	}
	f.target.Prefetch(ctx, moved...)
	for _, guess := range moved {
		take(f.get(ctx, f.target, guess, guess.AllowRedirect))
	}
	f.follow(ctx)

	// Once the site has shown where its manifest is, a refused guess hides nothing.
	if len(f.Manifests) == 0 {
		f.Err = cmp.Or(f.Err, refusal)
	}
}

// follow reads linked manifests one at a time, as each may declare that the next
// is a route.
func (f *finder) follow(ctx context.Context) {
	for range maxHops {
		links := f.links
		f.links = nil
		for _, link := range links {
			if ctx.Err() == nil {
				f.readLink(ctx, link)
			}
		}
	}
	f.links = nil
}

func (f *finder) readLink(ctx context.Context, link tree.Node) {
	written := strings.TrimSpace(link.Text())
	url, objection := f.Resolve(written)
	switch {
	case objection != nil:
		f.Skipped = append(f.Skipped, SkippedLink{link, prose.Name(written) + " was not read, as it " + objection.Error()})
	case f.asked[url] || len(f.asked) > maxLinked:
	case len(f.asked) == maxLinked:
		f.asked[url] = true
		f.fail(overLimit(url, prose.Count(maxLinked, "linked document")))
	default:
		f.asked[url] = true
		switch doc, err := f.Get(ctx, f.target, check.Resource{URL: url}); {
		case errors.Is(err, check.ErrAbsent):
			f.Skipped = append(f.Skipped, SkippedLink{link, "the linked document is not there: " + err.Error()})
		case err != nil:
			f.fail(err)
		case looksLikeJSON(doc):
			f.read(ctx, doc)
		}
	}
}

// looksLikeJSON tells a broken manifest from a link to a file of another kind.
func looksLikeJSON(doc *check.Document) bool {
	return strings.HasSuffix(doc.URL, ".json") || strings.HasSuffix(doc.MediaType(), "json") ||
		bytes.HasPrefix(bytes.TrimSpace(doc.Text()), []byte("{"))
}

// read takes in a manifest, unless it is a copy of one already read.
func (f *finder) read(ctx context.Context, doc *check.Document) {
	if slices.ContainsFunc(f.bodies, func(body []byte) bool { return bytes.Equal(body, doc.Body) }) {
		return
	}
	f.bodies = append(f.bodies, doc.Body)
	root, err := doc.JSON(ctx)
	if malformed, ok := errors.AsType[*tree.SyntaxError](err); ok {
		f.Malformed = append(f.Malformed, malformed)
		return
	} else if err != nil {
		f.fail(err)
		return
	}
	f.Manifests = append(f.Manifests, root)
	known := len(f.Records)
	f.value(ctx, root, false)
	f.guard(f.Records[known:])
	if f.entries > maxEntries && !f.Truncated {
		f.Truncated = true
		f.fail(overLimit(doc.URL, prose.Count(maxEntries, "route")))
	}
}

func (f *finder) fail(err error) { f.Unread, f.Err = append(f.Unread, err), cmp.Or(f.Err, err) }

func overLimit(url, most string) error {
	return &fetch.Error{URL: url, Cause: fetch.CauseLimit, Err: &fetch.LimitError{Limit: "fixed for manifests", Max: most}}
}
