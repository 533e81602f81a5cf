package check

import (
	"context"
	"fmt"
	"sync"

	"github.com/agentready/agentready/fetch"
)

// A quota divides a scan's requests among its checks so that who runs out never
// depends on timing. Each check has an equal share. One that needs more waits
// until every other has finished or used its share, and then, after the checks
// before it, draws on what is left.
type quota struct {
	limit, share int

	mu       sync.Mutex
	spare    int
	used     []int
	finished []bool
	changed  chan struct{} // made by a waiter; closed when used or finished changes
}

func newQuota(limit, checks int) *quota {
	share := limit / max(checks, 1)
	return &quota{limit: limit, share: share, spare: limit - share*checks, used: make([]int, checks), finished: make([]bool, checks)}
}

func (q *quota) take(ctx context.Context, check int) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.used[check] >= q.share && !q.mayOverdraw(check) {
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
	if q.used[check] >= q.share {
		if q.spare == 0 {
			return &fetch.LimitError{Limit: "Requests", Max: fmt.Sprintf("%d requests", q.limit)}
		}
		q.spare--
	}
	q.used[check]++
	q.announce()
	return nil
}

func (q *quota) mayOverdraw(check int) bool {
	for other, finished := range q.finished {
		if !finished && (other < check || q.used[other] < q.share) {
			return false
		}
	}
	return true
}

func (q *quota) finish(check int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.finished[check] = true
	q.spare += max(q.share-q.used[check], 0)
	q.announce()
}

func (q *quota) announce() {
	if q.changed != nil {
		close(q.changed)
		q.changed = nil
	}
}
