package cli

import (
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"sync"
	"time"
)

// A progress keeps one line on a terminal up to date during a scan of several
// sites. Elsewhere it only passes warnings on.
type progress struct {
	console
	live        bool
	total       int // 0 if not known
	before      int // finished by an earlier run
	start, last time.Time

	mu    sync.Mutex
	done  int
	shown bool
}

func newProgress(ctx context.Context, c console, s *sites) *progress {
	p := &progress{console: c, live: isTerminal(c.err) && (s.streamed() || len(s.typed) > 1)}
	if p.live {
		p.before, p.total = countSites(ctx, c, s)
	}
	p.start = time.Now()
	return p
}

// countSites reads the list ahead of the scan. The total is 0 if it cannot be
// read twice.
func countSites(ctx context.Context, c console, s *sites) (finished, total int) {
	var list io.Reader
	if s.list != "" {
		if !isRegular(s.list) {
			return len(s.taken), 0
		}
		in, err := c.open(ctx, s.list)
		if err != nil {
			return len(s.taken), 0
		}
		defer in.Close()
		list = in
	}
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	for site, err := range s.all(list) {
		if hash := maphash.String(seed, site); err == nil && !seen[hash] {
			if seen[hash] = true; s.taken[site] {
				finished++
			}
		}
	}
	return finished, len(seen)
}

// around counts one finished site, and keeps the line out of the way of write.
func (p *progress) around(write func() error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	due := time.Since(p.last) > 100*time.Millisecond || p.live && isTerminal(p.out)
	if due {
		p.erase()
	}
	err := write()
	if p.done++; p.live && due && err == nil {
		p.last, p.shown = time.Now(), true
		fmt.Fprint(p.err, progressLine(p.before, p.done, p.total, time.Since(p.start)))
	}
	return err
}

func progressLine(before, done, total int, elapsed time.Duration) string {
	rate := float64(done) / elapsed.Seconds()
	if total < before+done {
		return fmt.Sprintf("%d sites, %.1f a second", before+done, rate)
	}
	left := time.Duration(float64(total-before-done) / rate * float64(time.Second))
	return fmt.Sprintf("%d of %d sites, %.1f a second, %s left", before+done, total, rate, left.Round(time.Second))
}

func (p *progress) warn(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	p.console.warn(format, args...)
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

func (p *progress) erase() {
	if p.shown {
		p.shown = false
		fmt.Fprint(p.err, "\r\x1b[K")
	}
}
