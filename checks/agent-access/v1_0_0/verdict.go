package agentaccess

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/formats/sitemap"
	"github.com/agentready/agentready/internal/formats/agents"
	"github.com/agentready/agentready/site"
)

// maxMatches bounds the pages that are held against each agent's rules, times those rules.
const maxMatches = 200_000

// A verdict is what robots.txt comes to for one agent.
type verdict struct {
	agents.Agent
	// reach is how much of the site it may read. What is refused to everyone, which the
	// lists' checks report, does not count against it.
	reach evidence.Verdict
	// home says whether it may read the home page.
	home bool
	// by is the line that decides, and path what it was held against.
	by   *robots.Rule
	path string
	// open counts the known pages that it may read.
	open int
}

// A held page is one that the site is known to have. None is requested for that.
type held struct {
	path   string
	listed bool
}

// heldPages returns the path of home, and the other pages on its origin.
func heldPages(s *site.Site, file *robots.File) (home string, pages []held) {
	origin, rules := weburl.Origin(s.Home.URL), file.RuleCount
	home = strings.TrimPrefix(s.Home.URL, origin)
	seen := map[string]bool{home: true}
	add := func(url string, listed bool) {
		if path, ok := strings.CutPrefix(url, origin); ok && !seen[path] && len(path) <= sitemap.MaxURL && len(pages) < max(24, maxMatches/(rules+1)) {
			seen[path], pages = true, append(pages, held{path, listed})
		}
	}
	for _, url := range s.Files {
		add(url, true)
	}
	for i, list := range [...]site.Survey{s.Sitemap, s.LLMSTxt, s.Links} {
		for _, link := range list.Links {
			if link.Page != nil {
				link.URL = link.Page.URL
			}
			if link.IsPage && rules > 0 && !site.SamePage(link.URL, s.Home.URL) {
				add(link.URL, i < 2)
			}
		}
	}
	if len(s.Files) > 0 && len(pages) > 0 { // an API host has no home
		return pages[0].path, pages[1:]
	}
	return home, pages
}

// decide holds home and the known pages against what file says to a.
func decide(a agents.Agent, file *robots.File, home, base string, known []held) verdict {
	policy, everyone := a.Policy(file), file.For("*")
	v := verdict{Agent: a, reach: evidence.VerdictAllowed, path: home}
	v.home, v.by = policy.Decide(home)
	var refusal *robots.Rule
	var refused string
	singledOut, listed := false, 0
	for _, page := range known {
		if page.listed {
			listed++
		}
		if allowed, by := policy.Decide(page.path); allowed {
			v.open++
		} else if toOthers, _ := everyone.Decide(page.path); refusal == nil || toOthers && !singledOut {
			refusal, refused, singledOut = by, page.path, toOthers
		}
	}
	unlisted, _ := policy.Decide(base + "\x00") // only a rule for every path matches this one
	noneOpen := len(known) > 0 && v.open == 0
	switch {
	case noneOpen && (!v.home || !unlisted), len(known) == 0 && !v.home && !unlisted && !opensPages(policy, base, v.by):
		v.reach = evidence.VerdictRefused
	case !v.home, singledOut, noneOpen && listed > 2:
		v.reach = evidence.VerdictPartly
	}
	if v.home && v.reach != evidence.VerdictAllowed {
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

func (v verdict) allowed() bool { return v.home && v.reach != evidence.VerdictRefused }

// access spells v as evidence. Listed is the number of pages that it was held against.
func (v verdict) access(file *robots.File, listed int) evidence.AgentAccess {
	a := evidence.AgentAccess{Name: v.Token, Operator: v.Operator, Purpose: v.Purpose, Verdict: v.reach, Allowed: v.allowed()}
	if v.by != nil {
		a.Rule, a.Line = v.by.String(), file.Doc.At(v.by.Offset).Line
	}
	var notes []string
	if listed > 0 && v.reach == evidence.VerdictPartly {
		notes = append(notes, fmt.Sprintf("may read %d of %s", v.open, prose.Count(listed, "known page")))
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
