package cli

import (
	"bufio"
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
)

// A console is what every subcommand is given: the streams, and the checks.
type console struct {
	in          io.Reader
	out, err    io.Writer
	registry    *check.Registry
	ownsProcess bool
}

// warn writes one line to standard error. File names and list entries may hold
// anything, so what is not printable is escaped.
func (c console) warn(format string, args ...any) {
	var line strings.Builder
	for _, r := range fmt.Sprintf(format, args...) {
		if unicode.IsPrint(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	fmt.Fprintln(c.err, "agentready:", line.String())
}

// The soft memory limits. Only huge documents reach them.
const (
	heapOfOne  = 240 << 20
	heapOfMany = 800 << 20
)

// limitHeap makes the collector work harder near a size. Left alone, the heap
// grows to twice what is in use.
func (c console) limitHeap(size int64) {
	if c.ownsProcess && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(size)
	}
}

// spareHeap is counted as in use while the web is scanned. Small sites hold only a
// few MiB, so without it the collector would run every few milliseconds. A
// higher GOGC would do the same, but would also multiply a large heap.
const spareHeap = 24 << 20

// collectLessOften lasts until restore is called.
func (c console) collectLessOften() (restore func()) {
	var spare []byte
	if c.ownsProcess && os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		spare = make([]byte, spareHeap)
	}
	return func() { runtime.KeepAlive(spare) }
}

// isTerminal reports whether w is a terminal that can move its cursor.
func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd()))
}

// isRegular reports whether name is a file that can be read twice.
func isRegular(name string) bool {
	info, err := os.Stat(name)
	return name != "-" && err == nil && info.Mode().IsRegular()
}

// label returns what messages call an input.
func label(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// open returns a named file, or standard input for "-". Opening and reading it
// fail as soon as ctx ends, even on a silent pipe.
func (c console) open(ctx context.Context, name string) (io.ReadCloser, error) {
	in := io.NopCloser(c.in)
	if name != "-" {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a folder, not a file", name)
		}
		f, err := await(ctx, func() (*os.File, error) { return os.Open(name) })
		if err != nil {
			return nil, err
		}
		in = f
	}
	return struct {
		io.Reader
		io.Closer
	}{interruptible(ctx, in), in}, nil
}

// read returns all of a small input, and refuses one of more than limit bytes.
func (c console) read(ctx context.Context, name string, limit int64) ([]byte, error) {
	in, err := c.open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	content, err := io.ReadAll(io.LimitReader(in, limit+1))
	if int64(len(content)) > limit {
		err = fmt.Errorf("%s is larger than %s", label(name), prose.Bytes(limit))
	}
	return content, err
}

func interruptible(ctx context.Context, r io.Reader) *bufio.Reader {
	const size = 64 << 10
	own := make([]byte, size) // a read that is left behind may still fill it
	return bufio.NewReaderSize(readerFunc(func(p []byte) (int, error) {
		n, err := await(ctx, func() (int, error) { return r.Read(own[:min(len(p), size)]) })
		return copy(p, own[:n]), err
	}), size)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// await returns the results of a call that may block, or leaves it behind when
// ctx ends.
func await[T any](ctx context.Context, call func() (T, error)) (T, error) {
	var value, none T
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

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
