// Package browser is the browser check. It opens the home page and up to four more, those
// with forms first, in Chromium, and names the controls that an agent which drives a
// browser by its accessibility tree cannot use. It clicks and types nothing, and does not
// look inside frames. It is not in the default suite, and only a program that imports this
// package links its driver.
//
// What such agents cope with gets no warning: a div with text, a placeholder as the only
// name, a link whose address they can read, a banner with buttons, a menu that a click opens
// too. A control counts as covered or moving only if it still is a second and a half later.
// If one of the page's scripts or styles was out of the scan's reach, what is said of its
// controls is only a note.
//
// Chromium reaches no network. The scan's fetcher answers its GET and HEAD requests, up to
// 200 for a page, without cookies. A page gets a Chromium of its own, and 20 seconds.
package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/formats/actions"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

// ID is the check's id.
const ID = "browser"

const (
	stepPages = "use-pages"
	maxPages  = 5
)

// Options configures the check.
type Options struct {
	// Chromium is the program to run, as [Find] returns it. Without one the check
	// starts nothing, and can only be described.
	Chromium string
}

// New returns the check. However many scans share it, it runs one Chromium at a time.
func New(opts Options) check.Check {
	program := &chromium{path: opts.Chromium, turn: make(chan struct{}, 1)}
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "Browser agents",
		Summary:  "An agent that drives a real browser can find and press the controls of the site's pages.",
		Spec:     "Playwright MCP 0.0.86 and Chrome DevTools MCP 1.13.0, as they behave; WebMCP in Chromium 156",
		Category: "Actions", Maturity: "Emerging", Weight: 2, Rules: rules,
	}, func() []check.Step {
		r := &run{chromium: program, withForms: map[string]bool{}, said: map[obstacle]bool{}}
		return []check.Step{{ID: stepPages, Title: "Look at pages in a browser", Weight: 1, Page: r.noteForms, Run: r.usePages}}
	})
}

type run struct {
	chromium  *chromium
	withForms map[string]bool
	said      map[obstacle]bool // so that a control of every page is reported on the first
}

func (r *run) noteForms(ctx context.Context, doc *check.Document, _ *check.Outcome) error {
	p, err := page.Read(ctx, doc)
	if err == nil && len(p.Forms) > 0 && len(r.withForms) < maxPages {
		r.withForms[doc.URL] = true
	}
	return err
}

// choose returns the home page, then pages with forms, then the nearest to home.
func (r *run) choose(all []*site.Page) []*site.Page {
	comesFirst := func(p *site.Page) bool { return p == all[0] || r.withForms[p.URL] }
	first := xslices.Filter(all, func(p *site.Page) bool { return p.HTML && comesFirst(p) })
	rest := xslices.Filter(all, func(p *site.Page) bool { return p.HTML && !comesFirst(p) })
	return xslices.Take(append(first, rest...), maxPages)
}

func (r *run) usePages(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if r.chromium.path == "" {
		const advice = "Scan with --browser, or set browser.Options.Chromium."
		return &fetch.Error{URL: target.URL(), Cause: fetch.CauseLocal, Err: errors.New("no browser was given"), Advice: advice}
	}
	s := site.Of(target)
	chosen, seen := r.choose(s.Pages), &Pages{}
	if len(chosen) == 0 {
		out.NotApplicable()
		return s.Err
	}
	out.Record(seen)
	routes, unseen := actions.Find(ctx, target), error(nil)
	for _, p := range chosen {
		row, err := r.usePage(ctx, &relay{target: target.WithBudget(maxRequests), routes: routes, url: p.URL}, out)
		switch {
		case fetch.CauseOf(err) == fetch.CauseLocal:
			return err
		case err != nil:
			unseen = cmp.Or(unseen, err)
			out.Incomplete(err)
			out.Report(ruleUnseen, evidence.Location{Resource: p.URL}, "%v", err)
		default:
			seen.Pages = append(seen.Pages, row)
		}
	}
	if len(seen.Pages) == 0 {
		return unseen
	}
	if n := len(xslices.Filter(seen.Pages, func(p Page) bool { return p.ObstacleCount > 0 })); n > 0 {
		out.Conclude("controls may stop a browser agent on %d of %s", n, prose.Count(len(seen.Pages), "page"))
	} else {
		out.Conclude("a browser agent can use the controls of %s", prose.Count(len(seen.Pages), "page"))
	}
	return nil
}

// Pages is the check's evidence.
type Pages struct {
	Pages []Page `json:"pages"`
}

// A Page is one that was seen in the browser.
type Page struct {
	URL string `json:"url"`
	// ControlCount counts its visible links, buttons and fields, and ObstacleCount
	// the controls that an agent cannot use.
	ControlCount  int `json:"control_count"`
	ObstacleCount int `json:"obstacle_count"`
	// Served and Rendered count the characters of its content before and after its scripts ran.
	Served   int `json:"served_characters"`
	Rendered int `json:"rendered_characters"`
	// Tools names the WebMCP tools that it offers.
	Tools []string `json:"tools,omitempty"`
}

// Kind returns "browser/pages".
func (Pages) Kind() string { return ID + "/pages" }

// Tables implements [evidence.Tabular].
func (p Pages) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Pages in a browser", Rows: "pages", Columns: []evidence.Column{
		{Heading: "Page", Member: "url"}, {Heading: "Controls", Member: "control_count"}, {Heading: "Out of reach", Member: "obstacle_count"},
		{Heading: "Text as served", Member: "served_characters"}, {Heading: "After scripts", Member: "rendered_characters"},
		{Heading: "WebMCP tools", Member: "tools"},
	}}}
}
