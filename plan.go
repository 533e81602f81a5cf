package agentready

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks"
	"github.com/agentready/agentready/score"
)

// A planned check has its place in the score. Its entry leaves nothing to a default.
type planned struct {
	score.Entry
	check check.Check
	meta  check.Meta
}

// A described check has its Meta at hand, which many checks build on every call.
type described struct {
	check.Check
	meta *check.Meta
}

func (d described) Meta() check.Meta { return *d.meta }

func (c *config) plan(chosen check.Check, e score.Entry) planned {
	meta := chosen.Meta()
	e.ID, e.Version, e.Category, e.Weight = meta.ID, meta.Version, cmp.Or(e.Category, meta.Category), cmp.Or(e.Weight, meta.Weight, 1)
	if e.Unscored {
		e.Weight = 0
	}
	demanded := meta.Required || c.only != nil || slices.Contains(c.required, e.ID)
	if e.Role == score.RoleExpected || e.Role == score.RoleOptional && demanded {
		e.Role = ""
	}
	return planned{e, chosen, meta}
}

// pins reports whether suite has a check at a version, or a prefix of one.
func pins(suite score.Suite, id, version string) bool {
	return slices.ContainsFunc(suite.Entries, func(e score.Entry) bool { return e.ID == id && strings.HasPrefix(e.Version+".", version+".") })
}

// A lineup is the checks that a Scanner chooses from.
type lineup struct {
	suite score.Suite
	site  []planned // what Scan runs
	files []planned // what Validate picks from
	paths []string  // of all the suite's checks, whether they run or not
}

// chooseSuite returns the suite that was given, or else the default.
func (c *config) chooseSuite(registry *check.Registry) score.Suite {
	if c.suite != nil {
		suite := *c.suite
		if builtIn, err := checks.Suite(suite.Name + "@" + suite.Version); err == nil && builtIn.Version == suite.Version {
			suite.Modified = suite.Modified || !slices.Equal(suite.Entries, builtIn.Entries)
		}
		return suite
	}
	first, newest := checks.SuiteV1(), checks.SuiteV2()
	pinned := c.only != nil && !slices.ContainsFunc(c.only, func(ref string) bool {
		id, version, _ := strings.Cut(ref, "@")
		return !pins(first, id, version)
	})
	lacking := slices.ContainsFunc(newest.Entries, func(e score.Entry) bool {
		_, err := registry.Lookup(e.ID + "@" + e.Version)
		return err != nil
	})
	if pinned || lacking {
		return first
	}
	return newest
}

func (c *config) lineup() (lineup, error) {
	registry := c.registry
	if registry == nil {
		registry = checks.Registry()
	}
	suite := c.chooseSuite(registry)
	if err := cmp.Or(suite.Validate(), new(check.Registry).Register(c.given...)); err != nil {
		return lineup{}, err
	}
	entries, err := c.entries(registry, suite)
	if err != nil {
		return lineup{}, err
	}
	l := lineup{suite: suite}
	l.suite.Modified = l.suite.Modified || !slices.Equal(entries, suite.Entries)
	for _, e := range entries {
		chosen, given := c.find(e)
		if !given {
			if chosen, err = lookup(registry, e); err != nil {
				return lineup{}, err
			}
		}
		p := c.plan(chosen, e)
		l.add(p, true)
		l.suite.Modified = l.suite.Modified || given && p.meta.Scope != check.ScopeDocument || e.Role == score.RoleOptional && p.Role == ""
	}
	for _, e := range suite.Entries {
		if member, err := lookup(registry, e); err == nil {
			l.paths = append(l.paths, member.Meta().Paths...)
		}
	}
	if c.only != nil {
		return l, nil
	}
	// A file may call for a check that the suite lacks, but not for another
	// version of one that it has.
	for _, candidate := range slices.Backward(slices.Concat(registry.All(), c.given)) {
		if id := candidate.Meta().ID; !slices.ContainsFunc(slices.Concat(l.site, l.files), func(p planned) bool { return p.ID == id }) {
			l.add(c.plan(candidate, score.Entry{}), false)
		}
	}
	return l, nil
}

func lookup(registry *check.Registry, e score.Entry) (check.Check, error) {
	return registry.Lookup(strings.TrimSuffix(e.ID+"@"+e.Version, "@"))
}

func (l *lineup) add(p planned, inSuite bool) {
	if inSuite && p.meta.Scope != check.ScopeDocument {
		l.site = append(l.site, p)
	}
	if p.Role = ""; len(p.meta.Files) > 0 || p.meta.Scope == check.ScopeDocument {
		l.files = append(l.files, p)
	}
}

// entries returns the suite's entries, after WithCheck, WithRequired and WithOnly.
func (c *config) entries(registry *check.Registry, suite score.Suite) ([]score.Entry, error) {
	suite.Entries = slices.Clone(suite.Entries)
	for _, given := range c.given {
		if meta := given.Meta(); meta.Scope != check.ScopeDocument {
			suite = suite.With(score.Entry{ID: meta.ID})
		}
	}
	for _, id := range c.required {
		suite = suite.With(score.Entry{ID: id})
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
