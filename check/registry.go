package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/internal/xslices"
)

// A Registry holds checks by id and version, several versions of one id side by
// side. The zero Registry is empty and ready. It is safe for concurrent use.
type Registry struct {
	mu      sync.RWMutex
	entries []registered // by id, then oldest first
}

type registered struct {
	id, version string
	check       Check
}

// Register adds checks. It stops with an error at one whose definition is
// faulty, or whose id and version are taken.
func (r *Registry) Register(checks ...Check) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range checks {
		if err := validate(c); err != nil {
			return err
		}
		meta := c.Meta()
		entry := registered{meta.ID, meta.Version, c}
		at, taken := slices.BinarySearchFunc(r.entries, entry, func(a, b registered) int {
			return cmp.Or(cmp.Compare(a.id, b.id), semver.Compare("v"+a.version, "v"+b.version))
		})
		if taken {
			return fmt.Errorf("check %s@%s is already registered", meta.ID, meta.Version)
		}
		r.entries = slices.Insert(r.entries, at, entry)
	}
	return nil
}

// Lookup returns the newest check that ref fits: "id", "id@1", "id@1.0" or
// "id@1.0.0". A pre-release fits only its whole version, or when there is no
// other. If none fits, it is the newest later version of the same major number.
// The error says what there is instead.
func (r *Registry) Lookup(ref string) (Check, error) {
	id, version, pinned := strings.Cut(ref, "@")
	r.mu.RLock()
	defer r.mu.RUnlock()
	var found, later Check
	var ids, versions []string
	for _, e := range r.entries {
		if ids = append(ids, e.id); e.id != id {
			continue
		}
		versions = append(versions, e.version)
		fits := !pinned || e.version == version || strings.HasPrefix(e.version, version+".")
		if fits && (found == nil || isPrerelease(found.Meta().Version) || !isPrerelease(e.version)) {
			found = e.check
		}
		if semver.Major("v"+e.version) == semver.Major("v"+version) && semver.Compare("v"+e.version, "v"+version) > 0 && !isPrerelease(e.version) {
			later = e.check
		}
	}
	switch {
	case found != nil:
		return found, nil
	case later != nil:
		return later, nil
	case versions != nil:
		return nil, fmt.Errorf("check %q has no version %q; it has %s", id, version, strings.Join(versions, ", "))
	}
	if meant, ok := new(prose.Speller).Find(id, slices.Values(ids)); ok {
		return nil, fmt.Errorf("no check is called %q; did you mean %q?", id, meant)
	}
	return nil, fmt.Errorf("no check is called %q; there are: %s", id, strings.Join(slices.Compact(ids), ", "))
}

func isPrerelease(version string) bool { return semver.Prerelease("v"+version) != "" }

// All returns every check, by id and then oldest version first.
func (r *Registry) All() []Check {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return xslices.Map(r.entries, func(e registered) Check { return e.check })
}
