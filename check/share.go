package check

import (
	"context"
	"reflect"
	"sync/atomic"
)

// Share returns the result of find, which the checks of a scan that ask for a T
// under one name may then have in common. It is for a search that several checks
// make, as [Parse] is for one document.
//
// It changes only how much work is done. Each check is charged for the requests
// that find makes, and one that might get another result calls find itself. So
// find must read only through the Target that it is given, and must not keep it.
// The result must not be modified.
//
// Nothing is shared for a local target, or unless ctx is the one that the step was
// given. At a host, the requests have the place of the scan's first check.
func Share[T any](ctx context.Context, t *Target, name string, find func(*Target) T) T {
	s := t.scan
	if ctx != s.ctx || t.Local() { // a step's own deadline, and a count of files, are not the scan's
		return find(t)
	}
	key := resultKey{name, reflect.TypeFor[T]()}
	s.mu.Lock()
	work, begun := s.searches[key]
	if !begun {
		work = &search{payer: t, done: make(chan struct{})}
		s.searches[key] = work
	}
	s.mu.Unlock()
	if !begun {
		return lead(work, find)
	}
	select {
	case <-work.done:
		if work.result != nil && t.adopt(ctx, work) {
			return *work.result.(*T)
		}
	case <-s.quota.strained: // its leader may be waiting for this check to spend its share
	}
	return find(t)
}

// A search is one check's call of a function that others wait for.
type search struct {
	done     chan struct{}
	payer    *Target     // of the check that leads it
	target   *Target     // that it lends, which holds the answers
	asked    []*entry    // in order; guarded by target.counting
	result   any         // a *T, unless it panicked or is personal
	personal atomic.Bool // it has asked something about the check
}

func lead[T any](work *search, find func(*Target) T) T {
	defer close(work.done)
	t := work.payer
	work.target = newTarget(t.scan, t.check)
	work.target.search = work
	defer func() { t.mayQuote(work.target.answers...) }()
	defer work.target.settle()
	result := find(work.target)
	if !work.personal.Load() {
		work.result = &result
	}
	return result
}

// adopt makes a finished search's requests and answers t's own, if the quota allows.
func (t *Target) adopt(ctx context.Context, work *search) bool {
	if isClosed(t.scan.quota.strained) { // it may have been refused what t would not be
		return false
	}
	for _, e := range work.asked {
		if _, err := t.count(ctx, e, false); err != nil {
			return false
		}
	}
	t.mayQuote(work.target.answers...)
	return true
}

// rank orders requests at a host. Those of a search go first, whoever leads it.
func (t *Target) rank() int {
	if t.search != nil {
		return 0
	}
	return t.check
}

// meta returns the Meta of t's check. What depends on it is not shared.
func (t *Target) meta() *Meta {
	for at := t; at.search != nil; at = at.search.payer {
		at.search.personal.Store(true)
	}
	return &t.scan.metas[t.check]
}
