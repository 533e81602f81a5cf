package agentaccess

import (
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/links"
	"github.com/agentready/agentready/formats/llmstxt"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/formats/agents"
)

// heldPages is how many listed pages are held against each agent's rules. None
// is requested for that.
const heldPages = 24

// A reach is how much of the site an agent may read.
type reach int

const (
	reachAll reach = iota // or all but what is refused to everyone, which the lists' checks report
	reachPart
	reachNothing
)

// A verdict is what robots.txt comes to for one agent.
type verdict struct {
	agents.Agent
	reach reach
	// home says whether it may read the home page.
	home bool
	// by is the line that decides, and path what it was held against.
	by   *robots.Rule
	path string
	// open counts the listed pages that it may read.
	open int
}

// listedPaths returns a steady sample of the paths below the base that the site lists.
func listedPaths(ctx context.Context, target *check.Target) []string {
	site := sitemap.Find(ctx, target, nil)
	lists := []iter.Seq[links.Link]{links.OfSitemaps(site), slices.Values([]links.Link{{URL: target.Home()}})}
	if guide, err := llmstxt.Get(ctx, target); err == nil {
		lists = append(lists, links.OfLLMSTxt(guide))
	}
	sample, _ := links.Sample(ctx, func(yield func(links.Link) bool) {
		for _, list := range lists {
			for link := range list {
				if isBelowBase(link.URL, site, target.Base()) && !yield(link) {
					return
				}
			}
		}
	}, heldPages)
	var paths []string
	for _, link := range sample {
		paths = append(paths, strings.TrimPrefix(link.URL, weburl.Origin(link.URL)))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func isBelowBase(url string, site *sitemap.Site, base string) bool {
	_, rest, _ := strings.Cut(url, "//")
	host, path, _ := strings.Cut(rest, "/")
	name, below := strings.CutPrefix("/"+path, base)
	return below && name != "" && len(url) <= sitemap.MaxURL && site.Owns(url[:len(url)-len(rest)+len(host)])
}

// decide holds the base and the listed paths against what file says to a.
func decide(a agents.Agent, file *robots.File, base string, listed []string) verdict {
	policy, everyone := a.Policy(file), file.For("*")
	v := verdict{Agent: a, path: base}
	v.home, v.by = policy.Decide(base)
	var refusal *robots.Rule
	var refused string
	singledOut := false
	for _, path := range listed {
		allowed, by := policy.Decide(path)
		if allowed {
			v.open++
			continue
		}
		if toOthers, _ := everyone.Decide(path); refusal == nil || toOthers && !singledOut {
			refusal, refused, singledOut = by, path, toOthers
		}
	}
	unlisted, _ := policy.Decide(base + "\x00") // only a rule for every path matches this one
	noneOpen := len(listed) > 0 && v.open == 0
	switch {
	case noneOpen && (!v.home || !unlisted), len(listed) == 0 && !v.home && !unlisted && !opensPages(policy, base, v.by):
		v.reach = reachNothing
	case !v.home, singledOut, noneOpen && len(listed) > 2:
		v.reach = reachPart
	}
	if v.home && v.reach != reachAll {
		v.by, v.path = refusal, refused
	}
	return v
}

// opensPages reports whether an Allow line beats the rule that closes base, for
// more than a file such as /sitemap.xml.
func opensPages(policy robots.Policy, base string, closing *robots.Rule) bool {
	for rule := range policy.Rules {
		extension := path.Ext(strings.TrimRight(rule.Value, "$*"))
		isPage := slices.Contains([]string{"", ".html", ".htm", ".md"}, extension) && !strings.HasPrefix(rule.Value, "/.")
		if rule.Allows() && isPage && len(rule.Value) >= len(closing.Value) && (strings.HasPrefix(rule.Value, base) || strings.Contains(rule.Value, "*")) {
			return true
		}
	}
	return false
}

func (v verdict) allowed() bool { return v.home && v.reach != reachNothing }

// access spells v as evidence. Listed is the number of pages that it was held against.
func (v verdict) access(file *robots.File, listed int) evidence.AgentAccess {
	a := evidence.AgentAccess{Name: v.Token, Operator: v.Operator, Purpose: v.Purpose, Allowed: v.allowed()}
	if v.by != nil {
		a.Rule, a.Line = v.by.String(), file.Doc.At(v.by.Offset).Line
	}
	var notes []string
	if v.reach != reachNothing && listed > 0 && (v.open < listed || !v.home) {
		notes = append(notes, fmt.Sprintf("may read %d of %s", v.open, prose.Count(listed, "sampled page")))
	}
	if v.ControlOnly {
		notes = append(notes, "a control token: it sends no request")
	}
	if v.MayIgnoreRobots && !a.Allowed {
		notes = append(notes, "it does not always heed robots.txt")
	}
	a.Note = strings.Join(notes, "; ")
	return a
}
