package check

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/agentready/agentready/fetch"
)

// A quota divides a scan's requests among its checks, so that a shared request
// counts once and who runs out never depends on timing. It works in rounds. In
// each, a check pays from its share for whatever no earlier round asked for.
// When every check has finished or spent its share, what the distinct requests
// leave of the limit is dealt out again; if that is little, the first check
// that needs it gets it all.
type quota struct {
	limit int
	// strained is closed when a check first has to wait or is refused.
	strained chan struct{}

	mu      sync.Mutex
	round   int
	asked   int // distinct requests
	retries int
	shares  []share
	dealt   chan struct{} // made by a waiter; closed at the next round
}

type share struct {
	need              float64
	left              int
	waiting, finished bool
}

func newQuota(limit int, needs []int) *quota {
	q := &quota{limit: limit, strained: make(chan struct{}), shares: make([]share, len(needs))}
	for i, need := range needs {
		q.shares[i].need = float64(need)
	}
	return q
}

// begin deals the first shares. Until then, requests are paid for by nobody.
func (q *quota) begin(common []*entry) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(common) > q.spare()/2 {
		common = nil
	}
	for _, e := range common {
		e.common = true
	}
	q.deal(len(common))
}

func (q *quota) spare() int { return q.limit - q.asked - q.retries }

func (q *quota) deal(setAside int) {
	q.round++
	spare, total := min(q.spare()-setAside, math.MaxInt32), 0.0
	for _, s := range q.shares {
		if !s.finished {
			total += s.need
		}
	}
	scarce := q.round > 1 && float64(spare) < total
	for i := range q.shares {
		if s := &q.shares[i]; !s.finished {
			part := spare
			if !scarce {
				part = min(int(math.Ceil(float64(spare)*s.need/total)), spare)
			}
			s.left, s.waiting = max(part, 0), false
			spare, total = spare-s.left, total-s.need
		}
	}
	if q.dealt != nil {
		close(q.dealt)
		q.dealt = nil
	}
}

// take admits a request that the check has not made before.
func (q *quota) take(ctx context.Context, check int, e *entry) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for own := &q.shares[check]; ; {
		switch {
		case e.asked && (e.round < q.round || q.spare() <= 0):
			return nil
		case q.spare() <= 0:
			q.strain()
			return &fetch.LimitError{Limit: "Requests", Max: fmt.Sprintf("%d requests", q.limit)}
		case q.round == 0, q.round == 1 && e.common:
		case own.left > 0:
			own.left--
		default:
			q.strain()
			if err := q.await(ctx, own); err != nil {
				return err
			}
			continue
		}
		if !e.asked {
			q.asked++
		}
		e.asked, e.round = true, q.round
		return nil
	}
}

func (q *quota) strain() {
	if !isClosed(q.strained) {
		close(q.strained)
	}
}

// await waits for the next round, with q.mu released.
func (q *quota) await(ctx context.Context, own *share) error {
	if q.dealt == nil {
		q.dealt = make(chan struct{})
	}
	dealt := q.dealt
	own.waiting = true
	q.dealIfIdle()
	q.mu.Unlock()
	select {
	case <-dealt:
	case <-ctx.Done():
	}
	q.mu.Lock()
	own.waiting = false
	return context.Cause(ctx)
}

func (q *quota) dealIfIdle() {
	for _, s := range q.shares {
		if !s.finished && !s.waiting {
			return
		}
	}
	q.deal(0)
}

// retry reports whether the limit has room for a request to be made again.
func (q *quota) retry() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.spare() <= 0 {
		return false
	}
	q.retries++
	return true
}

func (q *quota) finish(check int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.shares[check].finished = true
	q.dealIfIdle()
}
