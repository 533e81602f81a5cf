package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Suite is a named, versioned list of checks, with their versions and weights.
// Its methods return changed copies.
type Suite struct {
	Name    string
	Version string
	// Modified is set by the methods that change a suite. Reports carry it, as
	// their scores no longer compare with the named suite's.
	Modified bool
	Entries  []Entry
	// Questions gives, for some categories, the question that their checks answer.
	// If it is nil, a Scanner takes those of the default suite.
	Questions map[string]string
}

// An Entry is one check in a [Suite]. Only ID is required.
type Entry struct {
	ID string
	// Version is "1.0.0", a prefix such as "1", or empty for the newest.
	Version string
	// Category and Weight default to the check's own, so for a weight of 0 set Unscored.
	Category string
	Weight   float64
	// Unscored runs and reports the check, but gives it no weight.
	Unscored bool
	// Role is how the check counts. The default is [RoleExpected].
	Role Role
}

// With returns s with entries added. For an id that s already has, the fields
// that are set replace the old ones, so Entry{ID: "sitemap", Weight: 3} reweighs.
func (s Suite) With(entries ...Entry) Suite {
	s.Entries, s.Modified = slices.Clone(s.Entries), true
	for _, e := range entries {
		i := slices.IndexFunc(s.Entries, func(old Entry) bool { return old.ID == e.ID })
		if i < 0 {
			s.Entries = append(s.Entries, e)
			continue
		}
		old := &s.Entries[i]
		old.Version, old.Category, old.Role = cmp.Or(e.Version, old.Version), cmp.Or(e.Category, old.Category), cmp.Or(e.Role, old.Role)
		if e.Weight != 0 || e.Unscored {
			old.Weight, old.Unscored = e.Weight, e.Unscored
		}
	}
	return s
}

// Without returns s less the checks with these ids, of those that it has. To
// have a mistyped id refused, use [Suite.Skip].
func (s Suite) Without(ids ...string) Suite {
	kept := slices.DeleteFunc(slices.Clone(s.Entries), func(e Entry) bool { return slices.Contains(ids, e.ID) })
	s.Entries, s.Modified = kept, s.Modified || len(kept) < len(s.Entries)
	return s
}

// Skip is like [Suite.Without], but an id that s lacks is an error.
func (s Suite) Skip(ids ...string) (Suite, error) {
	var has []string
	for _, e := range s.Entries {
		has = append(has, e.ID)
	}
	for _, id := range ids {
		if !slices.Contains(has, id) {
			return s, fmt.Errorf("suite %q has no check %q; it has %s", s.Name, id, strings.Join(has, ", "))
		}
	}
	return s.Without(ids...), nil
}

// Validate reports an error if an id is repeated, or a weight or role is not usable.
func (s Suite) Validate() error {
	seen := map[string]bool{}
	for _, e := range s.Entries {
		switch {
		case seen[e.ID]:
			return fmt.Errorf("score: suite %q lists %q twice", s.Name, e.ID)
		case !(e.Weight >= 0) || math.IsInf(e.Weight, 0):
			return fmt.Errorf("score: suite %q gives %q the weight %v", s.Name, e.ID, e.Weight)
		case !slices.Contains([]Role{"", RoleExpected, RoleOptional, RoleEssential, RoleMajor}, e.Role):
			return fmt.Errorf("score: suite %q gives %q the unknown role %q", s.Name, e.ID, e.Role)
		}
		seen[e.ID] = true
	}
	return nil
}
