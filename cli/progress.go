package cli

import (
	"fmt"
	"os"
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

func newProgress(c console, input string, typed, before int) *progress {
	p := &progress{console: c, live: c.isTerminal(c.err) && (input != "" || typed > 1), before: before, start: time.Now()}
	if input == "" {
		p.total = typed
	} else if listed := p.countSites(input); listed > 0 {
		p.total = typed + listed
	}
	return p
}

// countSites reads a list ahead of the scan, if it can be read twice.
func (p *progress) countSites(name string) int {
	if info, err := os.Stat(name); !p.live || name == "-" || err != nil || !info.Mode().IsRegular() {
		return 0
	}
	in, err := p.open(name)
	if err != nil {
		return 0
	}
	defer in.Close()
	seen := map[string]bool{}
	for origin := range (&siteList{r: in}).origins(func(string, ...any) {}) {
		seen[origin] = true
	}
	return len(seen)
}

// around counts one finished site, and keeps the line out of the way of write.
func (p *progress) around(write func() error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	due := time.Since(p.last) > 100*time.Millisecond || p.live && p.isTerminal(p.out)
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
