package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/settings"
)

// A verdict turns what became of each target into an exit status.
type verdict struct {
	closedBy   int    // targets
	first      string // why the first of them closed the gate
	unassessed bool
}

func (v *verdict) close(site, why string) {
	if v.closedBy++; v.closedBy == 1 {
		v.first = site + ": " + why
	}
}

// conclude returns the exit status, and says why a closed gate is closed.
func (v *verdict) conclude(c console) int {
	switch {
	case v.closedBy == 1:
		c.warn("the gate is closed by %s", v.first)
	case v.closedBy > 1:
		c.warn("the gate is closed by %d targets, first by %s", v.closedBy, v.first)
	case v.unassessed:
		return exitUnassessed
	default:
		return exitHeld
	}
	return exitFailed
}

// A gate holds the reports of one run to the owner's rules.
type gate struct {
	verdict
	rules        settings.Gate
	baselinePath string
	baseline     *archive // nil for none
	// single is set for a run of one target, to which the one report of a
	// baseline applies if either site may be a preview of the other.
	single bool

	borrowed  string // the other site whose report was the baseline
	unmatched int    // targets that the baseline lacks
	used      map[settings.Ignore]bool
	looked    map[string]bool // by check id
}

func (g *gate) register(flags flagSet) {
	flags.Func("fail-on", "exit 1 on a check with this `STATUS` or worse: warn or fail (default fail)", func(value string) error {
		if g.rules.FailOn = evidence.Status(value); value != "warn" && value != "fail" {
			return errors.New("it is neither warn nor fail")
		}
		return nil
	})
	flags.Func("min-score", "exit 1 on a score below `N`", func(value string) (err error) {
		if g.rules.MinScore, err = strconv.Atoi(value); err != nil || g.rules.MinScore < 0 || g.rules.MinScore > 100 {
			return errors.New("it is not a whole number from 0 to 100")
		}
		return nil
	})
	flags.StringVar(&g.baselinePath, "baseline", "", "exit 1 only on what the stored reports in `FILE` do not have")
}

// load takes from the settings file what the flags leave open, and opens the baseline.
func (g *gate) load(ctx context.Context, c console, flags flagSet, file settings.Gate) (err error) {
	if flags.has("fail-on") {
		file.FailOn = g.rules.FailOn
	}
	if flags.has("min-score") {
		file.MinScore = g.rules.MinScore
	}
	g.rules, g.used, g.looked = file, map[settings.Ignore]bool{}, map[string]bool{}
	if g.baselinePath == "" {
		return nil
	}
	if g.baseline, err = openArchive(ctx, c, g.baselinePath); err != nil {
		return fmt.Errorf("--baseline: %w", err)
	}
	return nil
}

// add marks the ignored findings of r, and judges it.
func (g *gate) add(r *report.Report) error {
	for _, ignore := range g.rules.Mark(r) {
		g.used[ignore] = true
	}
	for _, c := range r.Checks {
		g.looked[c.ID] = g.looked[c.ID] || !c.Incomplete()
	}
	before, err := g.before(r)
	if err != nil {
		return fmt.Errorf("--baseline: %w", err)
	}
	if reasons := g.rules.Judge(r, before); len(reasons) > 0 {
		g.close(r.Site(), strings.Join(reasons, "; "))
	}
	g.unassessed = g.unassessed || r.Incomplete
	return nil
}

func (g *gate) before(r *report.Report) (*report.Report, error) {
	if g.baseline == nil {
		return nil, nil
	}
	site := r.Site()
	if only := g.baseline.sites[0]; g.single && len(g.baseline.sites) == 1 && only != site && mayBeOneSite(r, only) {
		site, g.borrowed = only, only
	}
	before, err := g.baseline.report(site)
	if before == nil {
		g.unmatched++
	}
	return before, err
}

// mayBeOneSite reports whether r may be of a preview of other, or the reverse: they
// share a domain, one is local or at a hosting service, or r's lists name the other.
func mayBeOneSite(r *report.Report, other string) bool {
	previews := func(site string) bool {
		suffix, icann := publicsuffix.PublicSuffix(weburl.Site(site))
		return weburl.IsLocal(site) || !icann && strings.Contains(suffix, ".")
	}
	origin := weburl.Origin(other)
	for _, f := range r.Findings() {
		if origin != "" && strings.Contains(f.Message, origin) {
			return true
		}
	}
	return weburl.Site(r.Target) == weburl.Site(other) || previews(r.Target) || previews(other)
}

// conclude also mentions the settings that had no effect.
func (g *gate) conclude(c console) int {
	for _, ignore := range g.rules.Ignore {
		if g.looked[ignore.Check] && !g.used[ignore] {
			c.warn("%s: the ignore of %s/%s matches no finding", ignore.At, ignore.Check, ignore.Rule)
		}
	}
	if g.borrowed != "" {
		c.warn("the baseline is of %s, and is taken to be of the same site", g.borrowed)
	}
	if g.unmatched > 0 {
		c.warn("the baseline has no report of %s, so all that was found there is new", prose.Count(g.unmatched, "target"))
	}
	return g.verdict.conclude(c)
}
