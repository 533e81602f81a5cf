package check

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/agentready/agentready/fetch"
)

// A quota divides a scan's requests among its checks so that who runs out never
// depends on timing. Each check has a share. One that needs more waits until
// every other has finished or used its share, and then, after the checks before
// it, draws on what is left.
type quota struct {
	limit int

	mu      sync.Mutex
	spare   int
	shares  []share
	changed chan struct{} // made by a waiter; closed when a share changes
}

type share struct {
	left     int
	finished bool
}

func newQuota(limit int, checks []Check) *quota {
	q := &quota{limit: limit, spare: limit, shares: make([]share, len(checks))}
	needs, total := make([]float64, len(checks)), 0.0
	for i, c := range checks {
		needs[i] = float64(cmp.Or(max(c.Meta().Requests, 0), 10))
		total += needs[i]
	}
	for i, need := range needs {
		q.shares[i].left = min(int(float64(min(limit, 1<<30))*need/total), q.spare)
		q.spare -= q.shares[i].left
	}
	return q
}

func (q *quota) take(ctx context.Context, check int) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	own := &q.shares[check]
	for own.left == 0 && !q.mayOverdraw(check) {
		if q.changed == nil {
			q.changed = make(chan struct{})
		}
		changed := q.changed
		q.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		if q.mu.Lock(); ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	switch {
	case own.left > 0:
		own.left--
		q.announce()
	case q.spare > 0:
		q.spare--
	default:
		return &fetch.LimitError{Limit: "Requests", Max: fmt.Sprintf("%d requests", q.limit)}
	}
	return nil
}

func (q *quota) mayOverdraw(check int) bool {
	for other, s := range q.shares {
		if !s.finished && (other < check || s.left > 0) {
			return false
		}
	}
	return true
}

func (q *quota) finish(check int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.spare += q.shares[check].left
	q.shares[check] = share{finished: true}
	q.announce()
}

func (q *quota) announce() {
	if q.changed != nil {
		close(q.changed)
		q.changed = nil
	}
}
