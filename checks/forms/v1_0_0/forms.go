// Package forms is the forms check. It asks whether an agent could fill in and send the
// forms on a site's pages, and read its e-mail addresses. It sends none.
//
// It judges the controls of form elements, less those under hidden, aria-hidden or an inline
// display:none. A label, ARIA, a title or a placeholder gives a name, and a search field
// is known by its role. A form that many pages share is judged once. Only in a folder is
// an action opened, since on the web that may act.
//
// A form that needs scripts, lies in a frame or has a CAPTCHA is a note: an agent in a
// browser can use the first two, and the third is the owner's choice.
package forms

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/checks/internal/ruletable"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
)

// ID is the check's id.
const ID = "forms"

const (
	stepForms = "read-forms"
	ours      = "This check's own."
)

var rules ruletable.Table

var (
	ruleUnnamed = rules.Warn(stepForms, "unnamed-control", "WCAG 2.2, 4.1.2, and Accessible Name Computation 1.2.",
		"A visible control of a form has no accessible name, so an agent cannot tell what it is for.",
		"Give the control a label element, or an aria-label. A button needs text, or an image with alt.")
	ruleDeadAction = rules.Warn(stepForms, "dead-action", ours,
		"In a build folder, no file, rule or function answers a form's action.",
		"Send the form to an address that takes it, or remove it. If a server that the folder does not show takes it, scan a preview.")
	ruleHiddenAddress = rules.Warn(stepForms, "hidden-address", ours,
		"An e-mail address is hidden from all but scripts. It is raised once.",
		"Turn off Email Address Obfuscation in Cloudflare, or put <!--email_off--> around the address that people should write to.")
	ruleBrowserOnly = rules.Info(stepForms, "browser-only", ours,
		"A form needs scripts, lies in a frame, or has a CAPTCHA. It is raised once for each.",
		"For agents without a browser, give the form an action and named fields, or say how else to get in touch.")
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "Forms",
		Summary:  "An agent can tell what the controls of the site's forms are for, and something answers the forms.",
		Spec:     "The HTML Standard, section 4.10",
		Category: "Actions", Maturity: "Established",
		Rules: rules,
	}, func() []check.Step {
		r := &run{byShape: map[string]*form{}}
		return []check.Step{{ID: stepForms, Title: "Read the forms of the pages", Weight: 1, Page: r.readPage, Run: r.judge}}
	})
}

// maxForms is the most distinct forms that are judged.
const maxForms = 1000

type run struct {
	forms   []*form
	byShape map[string]*form
	// hidden is the first hidden address, and hiding counts the pages with one.
	hidden evidence.Location
	hiding int
}

// A form stands for all that have the same action and controls.
type form struct {
	Form
	at, unnamedAt evidence.Location
	unnamed       string // the first such control
	lastOn        string
}

var formFrame = lazy.Regexp(`(?i)^(https:)?//(forms\.|docs\.google\.com/forms|[^/]*\b(typeform|jotform|calendly|hsforms|tally|wufoo)\.)`)

func (r *run) readPage(ctx context.Context, doc *check.Document, _ *check.Outcome) error {
	p, err := page.Read(ctx, doc)
	if err != nil {
		return err
	}
	for _, f := range p.Forms {
		if visible := xslices.Filter(f.Controls, func(c page.Control) bool { return !c.Hidden }); len(visible) > 0 {
			r.readForm(p, f, visible)
		}
	}
	for _, frame := range p.Frames {
		if formFrame().MatchString(frame.Href) {
			r.note(frame.Href, doc, frame.Offset, Form{Action: prose.Name(frame.Href), Needs: NeedsFrame})
		}
	}
	if len(p.HiddenAddresses) > 0 {
		if r.hiding++; r.hiding == 1 {
			r.hidden = doc.At(p.HiddenAddresses[0])
		}
	}
	return nil
}

func (r *run) readForm(p *page.Page, f page.Form, visible []page.Control) {
	row := Form{Method: prose.Name(f.Method), ControlCount: len(visible)}
	if action, _, _ := strings.Cut(f.Action, "#"); action != "" && !strings.Contains(action, "{") {
		row.Action, _ = p.Resolve(action) // a script's or a mailto: address is none
	}
	fields := slices.ContainsFunc(visible, func(c page.Control) bool { return !c.IsButton() })
	switch toItself := f.Action == "" && !p.Doc.Static; {
	case f.Captcha:
		row.Needs = NeedsCaptcha
	case row.Action == "" && !toItself && !strings.HasPrefix(f.Action, "mailto:"), fields && len(f.Inputs) == 0:
		row.Needs = NeedsScripts
	}
	unnamed := xslices.Filter(visible, func(c page.Control) bool { return !c.Labelled && c.Type != "search" })
	row.UnnamedCount = len(unnamed)
	shape := fmt.Sprint(row.Method, row.Action, row.Needs, row.UnnamedCount)
	for _, c := range xslices.Take(visible, 20) {
		shape += " " + c.Type + " " + prose.Name(c.Name)
	}
	if first := r.note(shape, p.Doc, f.Offset, row); first != nil && len(unnamed) > 0 {
		first.unnamedAt, first.unnamed = p.Doc.At(unnamed[0].Offset), strings.TrimSpace(unnamed[0].Type+" "+prose.Name(unnamed[0].Name))
	}
}

// note counts a form, and returns it if it is the first of its shape.
func (r *run) note(shape string, doc *check.Document, offset int, row Form) *form {
	if known := r.byShape[shape]; known != nil && known.lastOn != doc.URL {
		known.PageCount, known.lastOn = known.PageCount+1, doc.URL
	} else if known == nil && len(r.forms) < maxForms {
		row.Page, row.PageCount = doc.URL, 1
		r.byShape[shape] = &form{Form: row, at: doc.At(offset), lastOn: doc.URL}
		r.forms = append(r.forms, r.byShape[shape])
		return r.byShape[shape]
	}
	return nil
}

func (r *run) judge(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if err := site.Walk(ctx, target, out); err != nil {
		return err
	} else if len(r.forms)+r.hiding == 0 {
		out.Absent()
		out.NotApplicable()
		return nil
	}
	dead, sound, soundBy := r.deadActions(ctx, target), 0, map[Need]int{}
	for _, f := range r.forms {
		link, isDead := dead[f.Action]
		if isDead {
			out.Report(ruleDeadAction.WithLink(f.Action), f.at, "nothing answers a form on %s: %s", prose.Count(f.PageCount, "page"), link.Fault())
		}
		if f.UnnamedCount > 0 {
			out.Report(ruleUnnamed, f.unnamedAt, "a form on %s, such as %s, has %s with no label: %q%s",
				prose.Count(f.PageCount, "page"), weburl.Path(f.Page), prose.Count(f.UnnamedCount, "control"), f.unnamed, prose.More(f.UnnamedCount-1))
		}
		if !isDead && f.UnnamedCount == 0 {
			sound++
			soundBy[f.Needs]++
		}
	}
	for need, what := range map[Need]string{NeedsScripts: "is sent only by a script", NeedsFrame: "lies in a frame", NeedsCaptcha: "has a CAPTCHA"} {
		if forms := xslices.Filter(r.forms, func(f *form) bool { return f.Needs == need }); len(forms) > 0 {
			out.Report(ruleBrowserOnly, forms[0].at, "a form on %s %s%s", weburl.Path(forms[0].Page), what, prose.More(len(forms)-1))
		}
	}
	if r.hiding > 0 {
		out.Report(ruleHiddenAddress, r.hidden, "without JavaScript, an e-mail address on %s reads [email protected]%s", weburl.Path(r.hidden.Resource), prose.More(r.hiding-1))
	}
	found := Found{FormCount: len(r.forms), FillableCount: sound - soundBy[NeedsCaptcha], PlainCount: soundBy[""]}
	found.Forms = xslices.Map(xslices.Take(r.forms, maxListed), func(f *form) Form { return f.Form })
	out.Record(found)
	out.Share(sound, len(r.forms)+min(r.hiding, 1))
	out.Conclude("a browser agent can fill in %d of %s, and %d without scripts", found.FillableCount, prose.Count(found.FormCount, "form"), found.PlainCount)
	return context.Cause(ctx)
}

func (r *run) deadActions(ctx context.Context, target *check.Target) map[string]site.Link {
	var actions []site.Link
	for _, f := range r.forms {
		if target.Folder() != nil && f.Needs != NeedsFrame && weburl.SameOrigin(f.Action, target.URL()) {
			actions = append(actions, site.Link{URL: f.Action})
		}
	}
	dead := map[string]site.Link{}
	for _, link := range site.Of(target).Open(ctx, target, slices.Values(actions)).With(site.Dead) {
		dead[link.URL] = link
	}
	return dead
}

// maxListed is the most forms in evidence.
const maxListed = 50

// Found is the evidence of the step read-forms. A form that many pages share counts once.
type Found struct {
	FormCount int `json:"form_count"`
	// FillableCount counts those that a browser agent can use, and PlainCount those of
	// them that work without scripts too.
	FillableCount int `json:"fillable_count"`
	PlainCount    int `json:"plain_count"`
	// Forms holds the first 50.
	Forms []Form `json:"forms,omitempty"`
}

// A Form is one that PageCount pages have, of which Page is the first.
type Form struct {
	Page      string `json:"page"`
	PageCount int    `json:"page_count"`
	Method    string `json:"method,omitempty"`
	// Action is empty if the form names no URL.
	Action string `json:"action,omitempty"`
	// ControlCount counts its visible controls, and UnnamedCount those with no accessible name.
	ControlCount int  `json:"control_count"`
	UnnamedCount int  `json:"unnamed_count"`
	Needs        Need `json:"needs,omitempty"`
}

// A Need is what it takes to send a form, beyond an HTTP client.
type Need string

// The needs.
const (
	NeedsScripts Need = "scripts"
	NeedsFrame   Need = "frame"
	NeedsCaptcha Need = "captcha"
)

// Kind returns "forms/found".
func (Found) Kind() string { return ID + "/found" }

// Tables shows the forms.
func (f Found) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Forms", Rows: "forms", Columns: []evidence.Column{
		{Heading: "First on", Member: "page"}, {Heading: "Pages", Member: "page_count"}, {Heading: "Action", Member: "action"},
		{Heading: "Controls", Member: "control_count"}, {Heading: "Unnamed", Member: "unnamed_count"}, {Heading: "Needs", Member: "needs"},
	}}}
}
