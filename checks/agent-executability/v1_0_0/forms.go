package executability

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/route"
	"github.com/agentready/agentready/internal/xslices"
)

type formState int

const (
	formUndeclared formState = iota
	formFound
	formBroken   // its page is missing, or holds no form
	formUnopened // not safe to request
	formUnread
)

// A form is what was found at a page that a write names, as its form or as its fallback.
type form struct {
	state   formState
	reason  string   // why it does not count
	err     error    // why it could not be read
	lacking []string // the required fields that it has no input for
}

// readForms opens the form of each write, and then its fallbacks if L2 turns on them.
func (g *gatherer) readForms(ctx context.Context) {
	writes := xslices.Filter(g.records, (*record).isWrite)
	for _, r := range writes {
		if link := r.link(fieldBrowserForm); link != "" && ctx.Err() == nil {
			r.form = g.open(ctx, link)().formFor(r)
		}
	}
	for _, r := range writes {
		for _, f := range [...]*field{fieldPostBlocked, fieldHumanReviewURL} {
			for _, link := range route.All(r.text(f)) {
				if r.lacksWayOut() && ctx.Err() == nil {
					link, _, _ = strings.Cut(link, "?")
					r.exit = g.open(ctx, link)().exit(link)
				}
			}
		}
	}
}

// lacksWayOut reports whether no form, fallback or no-op statement is known for r.
func (r *record) lacksWayOut() bool {
	return r.form.state != formFound && r.exit.state != formFound && !r.noOp
}

// A namedPage is one that a record names.
type namedPage struct {
	// failure is zero if it answered.
	failure form
	// forms holds the folded input names of each form on it.
	forms []map[string]bool
	// standIn is set if another path was asked for and the home page came.
	standIn bool
}

// open starts fetching a page, if that is safe, and returns the way to what comes of it.
func (g *gatherer) open(ctx context.Context, link string) func() namedPage {
	refuse := func(state formState, reason string, err error) func() namedPage {
		return func() namedPage { return namedPage{failure: form{state: state, reason: reason, err: err}} }
	}
	url, objection := g.Resolve(link)
	switch {
	case g.local:
		return refuse(formUnopened, "only a scan of the site opens "+link, nil)
	case objection != nil:
		return refuse(formUnopened, link+" "+objection.Error(), nil)
	case g.pages[url] != nil:
	case len(g.pages) == g.opts.FormPages:
		passed := &fetch.LimitError{Limit: "FormPages", Max: prose.Count(len(g.pages), "form page")}
		err := &fetch.Error{URL: url, Cause: fetch.CauseLimit, Err: passed}
		return refuse(formUnread, err.Error(), err)
	default:
		resource := page.Resource(url)
		resource.AllowRedirect = g.Redirects(url)
		resource.Plausible = func(doc *check.Document) bool { return bytes.Contains(doc.Body, []byte("<form")) }
		g.target.Prefetch(ctx, resource)
		g.pages[url] = sync.OnceValue(func() namedPage { return g.readPage(ctx, resource) })
	}
	return g.pages[url]
}

func (g *gatherer) readPage(ctx context.Context, resource check.Resource) namedPage {
	doc, err := g.target.Get(ctx, resource)
	content := new(page.Page)
	if err == nil && page.Is(doc) {
		content, err = page.Read(ctx, doc)
	}
	switch {
	case errors.Is(err, check.ErrAbsent):
		return namedPage{failure: form{state: formBroken, reason: err.Error()}}
	case err != nil && fetch.CauseOf(err) == fetch.CauseRedirect:
		return namedPage{failure: form{state: formUnopened, reason: err.Error()}}
	case err != nil:
		return namedPage{failure: form{state: formUnread, reason: err.Error(), err: g.noteUnread(err)}}
	}
	p := namedPage{standIn: weburl.Path(resource.URL) != g.base && g.home != nil && bytes.Equal(doc.Body, g.home.Doc.Body)}
	for _, f := range xslices.Take(content.Forms, maxForms) {
		p.forms = append(p.forms, partsOf(f.Inputs))
	}
	return p
}

// The most forms of one page, and required fields of one write, that are compared.
const (
	maxForms    = 32
	maxCompared = 200
)

// nameParts splits a name such as "order[book_id]" or "order.bookId".
func nameParts(name string) []string {
	return strings.FieldsFunc(prose.Fold(name), func(r rune) bool { return r == '[' || r == ']' || r == '.' })
}

func partsOf(names []string) map[string]bool {
	parts := map[string]bool{}
	for _, name := range names {
		for _, part := range nameParts(name) {
			parts[part] = true
		}
	}
	return parts
}

// without returns the fields that have none of the names.
func without(fields []string, names map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(field string) bool {
		parts := nameParts(field)
		return len(parts) == 0 || names[parts[len(parts)-1]]
	})
}

// exit judges p as a fallback, which need only be alive.
func (p namedPage) exit(link string) form {
	switch {
	case p.failure.state != formUndeclared:
		return p.failure
	case p.standIn:
		return form{state: formBroken, reason: link + " answers with the home page"}
	}
	return form{state: formFound}
}

// formFor judges r by the form that lacks the fewest of its required fields.
func (p namedPage) formFor(r *record) form {
	required := r.inputs()
	required = required[:min(len(required), maxCompared)]
	fewest := required
	for _, names := range p.forms {
		if lacking := without(required, names); len(lacking) < len(fewest) {
			fewest = lacking
		}
	}
	switch link := r.link(fieldBrowserForm); {
	case p.failure.state != formUndeclared:
		return p.failure
	case p.forms == nil:
		return form{state: formBroken, reason: link + " has no <form> in its static HTML"}
	case p.standIn && len(required) > 0 && len(fewest) == len(required):
		return form{state: formBroken, reason: link + " answers with the home page, whose forms are for something else"}
	}
	return form{state: formFound, lacking: fewest}
}
