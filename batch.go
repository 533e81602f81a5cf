package agentready

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"sync"
	"time"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/report"
)

// Batch paces the scanning of many targets. A zero field has its default.
type Batch struct {
	// Concurrency is the most scans that [Scanner.ScanAll] runs at once: 16.
	Concurrency int
	// PerDomain is the most of those on one registrable domain: 1. An IP
	// address with its port counts as a domain.
	PerDomain int
	// MemoryBytes is what all the scans of one [Scanner] may hold in bodies and
	// in parsing them, beyond up to 1 MiB each: 256 MiB. A scan that needs more
	// waits, except that one at a time may go on regardless, so that all can
	// finish. The wait is never reported as the site's.
	MemoryBytes int64
	// PerHost is the most requests that all the scans of one [Scanner] have open
	// to one host: 8. A 429 or a Retry-After lowers it for that host.
	PerHost int
}

func (b Batch) withDefaults() Batch {
	return Batch{cmp.Or(b.Concurrency, 16), cmp.Or(b.PerDomain, 1), cmp.Or(b.MemoryBytes, 256<<20), cmp.Or(b.PerHost, guest.PerHost)}
}

func (b Batch) validate() error {
	if b.Concurrency < 0 || b.PerDomain < 0 || b.MemoryBytes < 0 || b.PerHost < 0 {
		return errors.New("a field of Batch is negative")
	}
	return nil
}

// ScanAll scans a stream of targets and yields each report as it finishes,
// which is not in the order given. It takes targets only as it can use them, and
// starts no scan while the caller is busy with a report. Targets that wait for
// their domain are set aside, so a slow site holds up no other. Repeats are
// scanned again.
//
// A target that is no origin yields a [*TargetError], and the rest go on. When
// ctx ends, its error is the last thing yielded. Breaking out of the loop cancels
// the scans under way and waits for them.
//
// Targets is ranged over in a goroutine of its own. If it is blocked when the
// loop ends, as on a pipe, that goroutine ends when it next yields.
func (s *Scanner) ScanAll(ctx context.Context, targets iter.Seq[string]) iter.Seq2[*report.Report, error] {
	return func(yield func(*report.Report, error) bool) {
		if len(s.lineup.site) == 0 {
			yield(nil, errNoSiteChecks)
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		b := batchRun{
			scanner: s, queue: &domainQueue{perDomain: s.batch.PerDomain, domains: map[string]*domainLoad{}},
			jobs: make(chan domainTarget), results: make(chan batchResult),
		}
		incoming, fed := feed(ctx, targets)
		defer func() {
			cancel()
			close(b.jobs)
			b.workers.Wait()
			select {
			case <-fed:
			case <-time.After(feedGrace):
			}
		}()
		b.run(ctx, incoming, yield)
	}
}

const (
	// maxWaiting is how many targets may be set aside for busy domains.
	maxWaiting = 10_000
	// feedGrace is how long a source of targets gets to return at the end.
	feedGrace = 100 * time.Millisecond
)

func feed(ctx context.Context, targets iter.Seq[string]) (incoming <-chan string, done <-chan struct{}) {
	out, finished := make(chan string), make(chan struct{})
	go func() {
		defer close(finished)
		defer close(out)
		for target := range targets {
			select {
			case out <- target:
			case <-ctx.Done():
				return
			}
		}
	}()
	return out, finished
}

type batchRun struct {
	scanner          *Scanner
	queue            *domainQueue
	jobs             chan domainTarget
	results          chan batchResult
	workers          sync.WaitGroup
	started, running int
}

type batchResult struct {
	domain string
	report *report.Report
	err    error
}

func (b *batchRun) run(ctx context.Context, incoming <-chan string, yield func(*report.Report, error) bool) {
	for (incoming != nil || b.running > 0) && ctx.Err() == nil {
		wanted := incoming
		if b.running >= b.scanner.batch.Concurrency || b.queue.waiting >= maxWaiting {
			wanted = nil
		}
		select {
		case target, more := <-wanted:
			if !more {
				incoming = nil
			} else if site, err := b.scanner.Site(target); err != nil {
				if !yield(nil, err) {
					return
				}
			} else if job, ready := b.queue.add(site); ready {
				b.start(ctx, job)
			}
		case result := <-b.results:
			b.running--
			if (result.err == nil || ctx.Err() == nil) && !yield(result.report, result.err) {
				return
			}
			if job, ready := b.queue.finish(result.domain); ready {
				b.start(ctx, job)
			}
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		yield(nil, context.Cause(ctx))
	}
}

// start hands job to a worker. Workers are kept, as their stacks are grown.
func (b *batchRun) start(ctx context.Context, job domainTarget) {
	if b.running++; b.running > b.started {
		b.started++
		b.workers.Go(func() {
			for job := range b.jobs {
				rep, err := b.scanner.scan(ctx, job.site)
				select {
				case b.results <- batchResult{job.domain, rep, err}:
				case <-ctx.Done():
				}
			}
		})
	}
	b.jobs <- job
}

// A domainQueue holds back the targets whose domain has its fill of scans.
type domainQueue struct {
	perDomain int
	domains   map[string]*domainLoad // only those with a scan running
	waiting   int
}

type domainLoad struct {
	running int
	sites   []string
}

type domainTarget struct{ domain, site string }

// add reports whether site may start now. If not, it is kept.
func (q *domainQueue) add(site string) (domainTarget, bool) {
	domain := weburl.Site(site)
	load := q.domains[domain]
	if load == nil {
		load = new(domainLoad)
		q.domains[domain] = load
	}
	if load.running >= q.perDomain {
		load.sites = append(load.sites, site)
		q.waiting++
		return domainTarget{}, false
	}
	load.running++
	return domainTarget{domain, site}, true
}

// finish ends a scan on domain, and returns the target that takes its place.
func (q *domainQueue) finish(domain string) (domainTarget, bool) {
	load := q.domains[domain]
	if len(load.sites) > 0 {
		site := load.sites[0]
		load.sites = load.sites[1:]
		q.waiting--
		return domainTarget{domain, site}, true
	}
	if load.running--; load.running == 0 {
		delete(q.domains, domain)
	}
	return domainTarget{}, false
}
