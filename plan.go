package agentready

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// A planned check has its place in the score.
type planned struct {
	check    check.Check
	meta     check.Meta
	category string
	weight   float64
}

func plan(c check.Check, e score.Entry) planned {
	meta := c.Meta()
	p := planned{c, meta, cmp.Or(e.Category, meta.Category), cmp.Or(e.Weight, meta.Weight, 1)}
	if e.Unscored {
		p.weight = 0
	}
	return p
}

// A lineup is the checks that a Scanner chooses from.
type lineup struct {
	suite report.Suite
	site  []planned // what Scan runs
	files []planned // what Validate picks from
}

func (c *config) lineup() (lineup, error) {
	registry, suite := c.registry, checks.SuiteV1()
	if registry == nil {
		registry = checks.Registry()
	}
	if builtIn := suite; c.suite != nil {
		if suite = *c.suite; suite.Name == builtIn.Name && suite.Version == builtIn.Version {
			suite.Modified = suite.Modified || !slices.Equal(suite.Entries, builtIn.Entries)
		}
	}
	if err := cmp.Or(suite.Validate(), new(check.Registry).Register(c.given...)); err != nil {
		return lineup{}, err
	}
	entries, err := c.entries(registry, suite)
	if err != nil {
		return lineup{}, err
	}
	l := lineup{suite: report.Suite{Name: suite.Name, Version: suite.Version, Modified: suite.Modified}}
	l.suite.Modified = l.suite.Modified || !slices.Equal(entries, suite.Entries)
	for _, e := range entries {
		chosen, given := c.find(e)
		if !given {
			if chosen, err = registry.Lookup(strings.TrimSuffix(e.ID+"@"+e.Version, "@")); err != nil {
				return lineup{}, err
			}
		}
		l.add(plan(chosen, e), true)
		l.suite.Modified = l.suite.Modified || given && chosen.Meta().Scope != check.ScopeDocument
	}
	if c.only != nil {
		return l, nil
	}
	// A file may call for a check that no site suite has.
	for _, candidate := range slices.Backward(slices.Concat(registry.All(), c.given)) {
		id := candidate.Meta().ID
		if !slices.ContainsFunc(l.files, func(p planned) bool { return p.meta.ID == id }) {
			l.add(plan(candidate, score.Entry{}), false)
		}
	}
	return l, nil
}

func (l *lineup) add(p planned, inSuite bool) {
	if inSuite && p.meta.Scope != check.ScopeDocument {
		l.site = append(l.site, p)
	}
	if len(p.meta.Files) > 0 || p.meta.Scope == check.ScopeDocument {
		l.files = append(l.files, p)
	}
}

// entries returns the suite's entries, after WithCheck and WithOnly.
func (c *config) entries(registry *check.Registry, suite score.Suite) ([]score.Entry, error) {
	suite.Entries = slices.Clone(suite.Entries)
	for _, given := range c.given {
		if meta := given.Meta(); meta.Scope != check.ScopeDocument {
			suite = suite.With(score.Entry{ID: meta.ID})
		}
	}
	for i, e := range suite.Entries {
		_, fits := c.find(e)
		if _, given := c.find(score.Entry{ID: e.ID}); given && !fits {
			suite.Entries[i].Version = "" // the given check takes the place of the pinned one
		}
	}
	if c.only == nil {
		return suite.Entries, nil
	}
	var chosen score.Suite
	for _, ref := range c.only {
		id, version, pinned := strings.Cut(ref, "@")
		entry := score.Entry{ID: id}
		if i := slices.IndexFunc(suite.Entries, func(e score.Entry) bool { return e.ID == id }); i >= 0 {
			entry = suite.Entries[i]
		}
		if pinned {
			entry.Version = version
		}
		if _, given := c.find(entry); !given {
			if _, err := registry.Lookup(ref); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(chosen.Entries, func(e score.Entry) bool { return e.ID == id && e != entry }) {
			return nil, fmt.Errorf("two versions of check %q are chosen, and a scan runs only one", id)
		}
		chosen = chosen.With(entry)
	}
	return chosen.Entries, nil
}

// find returns the check given by WithCheck that fits e.
func (c *config) find(e score.Entry) (check.Check, bool) {
	for _, given := range slices.Backward(c.given) {
		if meta := given.Meta(); meta.ID == e.ID && (e.Version == "" || strings.HasPrefix(meta.Version+".", e.Version+".")) {
			return given, true
		}
	}
	return nil, false
}
