package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/xslices"
)

// A sight is what inspect.js found. The page can tamper with it, so it is a site's text.
type sight struct {
	Controls  int        `json:"controls"`
	Obstacles []obstacle `json:"obstacles"`
	HTML      string     `json:"html"`
	Tools     []string   `json:"tools"`
	BadTools  []string   `json:"badTools"`
	OldPlace  string     `json:"oldPlace"`
}

// An obstacle is a control that cannot be used. Kind is one of obstacleKinds.
type obstacle struct {
	Kind    string `json:"kind"`
	Control string `json:"control"`
	// Cause names what covers it, or what must be hovered over.
	Cause string `json:"cause"`
}

// obstacleKinds says how each is reported.
var obstacleKinds = []struct {
	name, words string
	rule        check.Rule
}{
	{"covered", "cannot be clicked, as nothing dismisses what lies on top:", ruleCovered},
	{"unnamed", "has no name", ruleUnnamed},
	{"aria-hidden", "is inside aria-hidden, so Chrome's accessibility tree lacks it", ruleNotInTree},
	{"closed", "is in a closed shadow root, where Playwright does not look", ruleNotInTree},
	{"textless", "takes clicks, but has neither text nor a role, so agents are not shown it", ruleNotInTree},
	{"hover", "appears only while the pointer is over", ruleHoverOnly},
	{"moving", "never stops moving, so a click on it times out", ruleMoving},
}

const (
	// littleText is the most characters of a page that has next to no content.
	littleText = 200
	maxTools   = 50
)

// usePage opens a page in the browser, and reports what stops an agent there.
func (r *run) usePage(ctx context.Context, via *relay, out *check.Outcome) (Page, error) {
	doc, err := via.target.Get(ctx, page.Resource(via.url))
	if err != nil {
		return Page{}, err
	}
	seen, err := r.chromium.look(ctx, via)
	if err != nil {
		return Page{}, err
	}
	served, servedErr := page.Read(ctx, doc)
	rendered, err := page.Parse(ctx, []byte(seen.HTML))
	if err := cmp.Or(servedErr, err); err != nil {
		return Page{}, err
	}
	row := Page{
		URL: via.url, ControlCount: seen.Controls, ObstacleCount: len(seen.Obstacles), Tools: prose.Names(seen.Tools, maxTools),
		Served: utf8.RuneCountInString(served.Content), Rendered: utf8.RuneCountInString(rendered.Content),
	}
	if via.posted.Load() && (rendered.Content == "" || rendered.IsShell()) {
		why := errors.New("it has no content without a POST, which a scan never sends")
		return Page{}, &fetch.Error{URL: via.url, Cause: fetch.CauseBadRequest, Err: why}
	}

	at := evidence.Location{Resource: via.url}
	r.judgeControls(seen.Obstacles, at, via.missed.Load(), out)
	if gain := row.Rendered - row.Served; gain > max(row.Served, littleText) {
		out.Report(ruleScriptText, at, "scripts bring %d of the page's %d characters of content", gain, row.Rendered)
	}
	if seen.OldPlace != "" && r.isNew(obstacle{Cause: seen.OldPlace}) {
		out.Report(ruleOldPlace, at, "a script looks for %s, which the browser does not have, so its tools are not registered", seen.OldPlace)
	}
	for _, fault := range seen.BadTools {
		if r.isNew(obstacle{Cause: fault}) {
			out.Report(ruleBadTool, at, "the WebMCP tool %s", fault)
		}
	}
	return row, nil
}

func (r *run) isNew(o obstacle) bool {
	defer func() { r.said[o] = true }()
	return !r.said[o]
}

// judgeControls gives one finding for each kind of obstacle. Any may be due to what was missed.
func (r *run) judgeControls(all []obstacle, at evidence.Location, missed *fetch.Error, out *check.Outcome) {
	if missed != nil && r.isNew(obstacle{Cause: missed.URL}) {
		out.Incomplete(missed)
		out.Report(ruleUnconfirmed, at, "the page was drawn without a script or style: %v", missed)
	}
	for _, kind := range obstacleKinds {
		rule := kind.rule
		if missed != nil {
			rule = ruleUnconfirmed
		}
		fresh := xslices.Filter(all, func(o obstacle) bool {
			return o.Kind == kind.name && r.isNew(obstacle{o.Kind + rule.ID, o.Control, o.Cause})
		})
		if len(fresh) > 0 {
			out.Report(rule, at, "%s %s%s", fresh[0].Control, strings.TrimSpace(kind.words+" "+prose.Name(fresh[0].Cause)), likewise(fresh[1:]))
		}
	}
}

func likewise(others []obstacle) string {
	const named = 2
	words := xslices.Map(xslices.Take(others, named), func(o obstacle) string { return prose.Name(o.Control) })
	switch {
	case len(others) == 0:
		return ""
	case len(others) > named:
		words = append(words, prose.Count(len(others)-named, "other"))
	}
	return "; likewise " + strings.Join(words, ", ")
}
