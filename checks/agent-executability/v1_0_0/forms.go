package executability

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
)

type formState int

const (
	formUndeclared formState = iota
	formFound
	formBroken   // its page is missing, or holds no form
	formUnopened // not safe to request
	formUnread
)

// A form is what was found at a write's browser_form_equivalent.
type form struct {
	state   formState
	reason  string   // why it does not count
	err     error    // why it could not be read
	lacking []string // the required fields that it has no input for
}

func (f form) isBroken() bool { return f.state == formBroken }

func (s *survey) formOf(r *record) form {
	if f, judged := s.forms[r]; judged || r.link(fieldBrowserForm) == "" {
		return f
	}
	return form{state: formUnopened} // only the forms of writes are opened
}

// A formPage is one page that some writes name as their form.
type formPage struct {
	resource check.Resource
	writes   []*record
}

func (g *gatherer) readForms(ctx context.Context, pages []*formPage) {
	for _, p := range pages {
		inputs, failure := g.formInputs(ctx, p.resource)
		for _, r := range p.writes {
			if ctx.Err() != nil {
				return
			}
			g.forms[r] = failure
			if failure.state == formUndeclared {
				g.forms[r] = inputs.compare(r)
			}
		}
	}
}

// planForms starts fetching the pages that may be opened, and rules on the rest.
func (g *gatherer) planForms(ctx context.Context) []*formPage {
	var pages []*formPage
	byPath := map[string]*formPage{}
	for _, r := range filter(g.records, (*record).isWrite) {
		link := r.link(fieldBrowserForm)
		if link == "" {
			continue
		}
		url, objection := g.Resolve(link)
		switch {
		case objection != nil:
			g.forms[r] = form{state: formUnopened, reason: link + " " + objection.Error()}
		case byPath[url] != nil:
			byPath[url].writes = append(byPath[url].writes, r)
		case len(pages) == g.opts.FormPages:
			err := overLimit(url, "FormPages", prose.Count(len(pages), "form page"))
			g.forms[r] = form{state: formUnread, reason: err.Error(), err: err}
		default:
			p := &formPage{page.Resource(url), []*record{r}}
			p.resource.AllowRedirect = g.Redirects(url)
			byPath[url], pages = p, append(pages, p)
			g.target.Prefetch(ctx, p.resource)
		}
	}
	return pages
}

// pageInputs holds the folded input names of each form on a page.
type pageInputs struct {
	forms []map[string]bool
	// standIn is set if another path was asked for and the home page came.
	standIn bool
}

// The most forms of one page, and required fields of one write, that are compared.
const (
	maxForms    = 32
	maxCompared = 200
)

// formInputs reads a page, or says why no form there can count.
func (g *gatherer) formInputs(ctx context.Context, resource check.Resource) (pageInputs, form) {
	name := pathOf(resource.URL)
	doc, err := g.target.Get(ctx, resource)
	var content *page.Page
	if err == nil {
		content, err = page.Read(ctx, doc)
	}
	switch {
	case errors.Is(err, check.ErrAbsent):
		return pageInputs{}, form{state: formBroken, reason: err.Error()}
	case err != nil && fetch.CauseOf(err) == fetch.CauseRedirect:
		return pageInputs{}, form{state: formUnopened, reason: err.Error()}
	case err != nil:
		return pageInputs{}, form{state: formUnread, reason: err.Error(), err: g.noteUnread(err)}
	case len(content.Forms) == 0 || !page.Is(doc):
		return pageInputs{}, form{state: formBroken, reason: name + " has no <form> in its static HTML"}
	}
	inputs := pageInputs{standIn: name != "/" && g.home != nil && bytes.Equal(doc.Body, g.home.Doc.Body)}
	for _, f := range content.Forms[:min(len(content.Forms), maxForms)] {
		names := map[string]bool{}
		for _, input := range f.Inputs {
			for _, part := range nameParts(input) {
				names[part] = true
			}
		}
		inputs.forms = append(inputs.forms, names)
	}
	return inputs, form{}
}

// nameParts splits a name such as "order[book_id]" or "order.bookId".
func nameParts(name string) []string {
	return strings.FieldsFunc(prose.Fold(name), func(r rune) bool { return r == '[' || r == ']' || r == '.' })
}

// compare judges r by the form that lacks the fewest of its required fields.
func (p pageInputs) compare(r *record) form {
	required := r.inputs()
	required = required[:min(len(required), maxCompared)]
	fewest := required
	for _, names := range p.forms {
		lacking := slices.DeleteFunc(slices.Clone(required), func(field string) bool {
			parts := nameParts(field)
			return len(parts) == 0 || names[parts[len(parts)-1]]
		})
		if len(lacking) < len(fewest) {
			fewest = lacking
		}
	}
	if p.standIn && len(required) > 0 && len(fewest) == len(required) {
		return form{state: formBroken, reason: r.link(fieldBrowserForm) + " answers with the home page, whose forms are for something else"}
	}
	return form{state: formFound, lacking: fewest}
}
