package internal

import (
	"context"
	"errors"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

// maxFiles is the most other files of a site that references may bring in, for
// all descriptions together.
const maxFiles = 16

// A problemReporter reports each missing definition once, however many
// references name it.
type problemReporter struct {
	seen  map[string]bool
	files *fileGuard
}

// report raises broken for a reference that leads nowhere, and malformed for any
// other defect.
func (p *problemReporter) report(out *check.Outcome, malformed, broken check.Rule, problems []schema.Problem) {
	for _, problem := range problems {
		rule := malformed
		if problem.At.Key().Text() == "$ref" && problem.At.Kind() == tree.String {
			rule = broken.WithFix("%s", ruleBrokenReference.Fix)
			key := problem.At.Resource() + " " + problem.Message
			if problem.Kind == schema.Unchecked || fetch.Unseen(problem.Err) && p.files.excusesUnseen {
				rule, key, problem.Fix = ruleUnverified, "", ""
			} else if problem.Kind == schema.Unreadable {
				continue // see fileGuard.unreadable
			}
			if p.seen[key] {
				continue
			}
			p.seen[key] = true
		} else if problem.Kind == schema.Unreadable { // the budget's end, which is the step's error
			continue
		}
		if problem.Fix != "" {
			rule = rule.WithFix("%s", problem.Fix)
		}
		out.Report(rule, problem.At, "%s", problem.Message)
	}
}

// A fileGuard decides which other files references may bring in.
type fileGuard struct {
	most          int
	excusesUnseen bool
	followed      map[string]bool
	order         []string
}

func newFileGuard(target *check.Target) *fileGuard {
	g := &fileGuard{most: maxFiles, excusesUnseen: target.Has(ruleOtherFormat), followed: map[string]bool{}}
	if target.Local() {
		g.most = target.Limits().Files - 1
	}
	return g
}

func (g *fileGuard) allow(url, from string) bool {
	if !g.followed[url] && len(g.order) < g.most && weburl.Site(url) == weburl.Site(from) {
		g.followed[url], g.order = true, append(g.order, url)
	}
	return g.followed[url]
}

// unreadable returns the error of the first file that could not be read. The
// scan already holds each answer.
func (g *fileGuard) unreadable(ctx context.Context, target *check.Target) error {
	for _, url := range g.order {
		doc, err := target.Get(ctx, check.Resource{URL: url, Large: true})
		if err == nil {
			_, err = doc.Tree(ctx)
		}
		_, malformed := errors.AsType[*tree.SyntaxError](err)
		if err != nil && !malformed && !errors.Is(err, check.ErrAbsent) && (!g.excusesUnseen || !fetch.Unseen(err)) {
			return err
		}
	}
	return nil
}
