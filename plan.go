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
	check    check.Check
	meta     check.Meta
	demanded bool
}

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
	return planned{e, check.New(meta, chosen.Steps), meta, demanded} // as a check may build its Meta on every call
}

// A lineup is the checks that a Scanner chooses from.
type lineup struct {
	suite score.Suite
	site  []planned // what Scan runs
	files []planned // what Validate picks from
	paths []string  // of all the suite's checks, whether they run or not
}

// chooseSuite returns the suite that was given, or else the default, less the
// built-in checks that the Scanner does not have.
func (c *config) chooseSuite() score.Suite {
	builtIn := checks.SuiteV2()
	suite := *cmp.Or(c.suite, &builtIn)
	if suite.Questions == nil {
		suite.Questions = builtIn.Questions
	}
	if suite.Name != builtIn.Name {
		return suite
	}
	for _, e := range builtIn.Entries {
		_, given := c.find(score.Entry{ID: e.ID})
		if _, err := c.registry.Lookup(e.ID); err != nil && !given {
			suite = suite.Without(e.ID)
		}
	}
	suite.Modified = suite.Modified || suite.Version == builtIn.Version && !slices.Equal(suite.Entries, builtIn.Entries)
	return suite
}

func (c *config) choose() (lineup, error) {
	if err := new(check.Registry).Register(c.given...); err != nil {
		return lineup{}, err
	}
	registry, suite := c.registry, c.chooseSuite()
	if err := suite.Validate(); err != nil {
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
		_, unknown := registry.Lookup(e.ID)
		replaces := given && unknown == nil && p.meta.Scope != check.ScopeDocument
		l.suite.Modified = l.suite.Modified || replaces || e.Role == score.RoleOptional && p.Role == ""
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
