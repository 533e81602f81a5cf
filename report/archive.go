package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"
	"unique"

	"golang.org/x/sync/errgroup"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// An Archive knows where each report of a file lies, and holds none of them. It
// never changes, and is safe for concurrent use if its file is.
type Archive struct {
	// Entries are in the order of the file.
	Entries []Entry

	file io.ReaderAt
	end  cursor // just after the last entry
}

// An Entry is the head of one report in an [Archive].
type Entry struct {
	// Number is its place in [Archive.Entries].
	Number int
	// Site, StartedAt and CappedBy are as in the [Report].
	Site      string
	StartedAt time.Time
	CappedBy  string
	Verdict

	offset int64
	size   int
	sum    uint32
}

// Index finds the reports in file, which may have any form that [Read] takes. Only
// a file in UTF-16 is copied to memory. Beside the archive of the whole reports, it
// returns the error that Read would end with.
//
// Earlier may be nil. If it is the archive of a file that has since been added to,
// only the addition is read.
func Index(file io.ReaderAt, earlier *Archive) (*Archive, error) {
	a := &Archive{file: file, end: cursor{line: 1}}
	if in, wide := asUTF8(io.NewSectionReader(file, 0, math.MaxInt64)); wide {
		text, err := io.ReadAll(in)
		if err != nil {
			return a, err
		}
		a.file = bytes.NewReader(text)
	}
	if earlier != nil && len(earlier.Entries) > 0 {
		if _, err := a.text(earlier.Entries[len(earlier.Entries)-1]); err == nil {
			a.Entries, a.end = slices.Clip(earlier.Entries), earlier.end
		}
	}
	w := window{in: io.NewSectionReader(a.file, a.end.offset, math.MaxInt64), cursor: a.end}
	for s, err := range w.reports(onlyHead) {
		if err != nil {
			return a, err
		}
		r, size := s.report, len(s.object)
		a.end, a.Entries = w.cursor, append(a.Entries, Entry{
			Number: len(a.Entries), Site: r.Site(), StartedAt: r.StartedAt, CappedBy: r.CappedBy, Verdict: *r.verdict(),
			offset: w.offset - int64(size), size: size, sum: crc32.ChecksumIEEE(s.object),
		})
	}
	return a, nil
}

// End returns the offset just after the last whole report.
func (a *Archive) End() int64 { return a.end.offset }

// Report reads the report of e. It is an error if the file no longer holds it.
func (a *Archive) Report(e Entry) (*Report, error) { return a.read(e, everything) }

// WithoutRequests is [Archive.Report] less the requests, which no comparison or summary reads.
func (a *Archive) WithoutRequests(e Entry) (*Report, error) { return a.read(e, noRequests) }

func (a *Archive) read(e Entry, d depth) (*Report, error) {
	object, err := a.text(e)
	if err != nil {
		return nil, err
	}
	r, _, err := decode(object, 1, d)
	return r, err
}

func (a *Archive) text(e Entry) ([]byte, error) {
	object := make([]byte, e.size)
	n, err := a.file.ReadAt(object, e.offset)
	switch {
	case n == e.size && crc32.ChecksumIEEE(object) == e.sum:
		return object, nil
	case errors.Is(err, io.EOF):
		err = nil
	}
	return nil, cmp.Or(err, errors.New("the file changed while it was read"))
}

// A History is what the stored reports of one site come to, in about a kilobyte.
type History struct {
	// Scans are oldest first. There is at least one.
	Scans []Scan
	// Latest is the last of them, but for one with at most half of the checks,
	// which says too little to stand for the site.
	Latest Scan
	// Fall is nil unless the site is still worse than it was.
	Fall *Fall

	statuses unique.Handle[string] // of Latest; most sites share theirs with others
}

// A Scan is one report of a [History].
type Scan struct {
	Entry
	Yardstick Yardstick
}

// A Fall is a regression, as [Diff.Regressed] has it, that no higher score outweighs.
type Fall struct {
	// Before is the last scan without it. First and Last are those that showed it.
	Before, First, Last Scan
	// Checks names those that are worse in Last.
	Checks []string
}

// A Yardstick is what a scan measured with. Only scores by equal ones compare.
type Yardstick struct {
	Suite  Suite
	Checks int

	host    string
	details unique.Handle[string]
}

// String returns a phrase such as "16 checks of default 2.1.0".
func (y Yardstick) String() string {
	return commas(plain.Count(y.Checks, "check")+" of "+y.Suite.label(), unless0(len(y.host), "on a build folder"))
}

func (r *Report) yardstick() Yardstick {
	details := []byte(r.Policy.Name)
	for _, c := range r.Checks {
		details = fmt.Appendln(details, c.ID, c.Version, c.Weight, c.Role)
	}
	return Yardstick{r.Suite, len(r.Checks), r.Host, unique.Make(string(details))}
}

// Histories returns one for each site, by [Report.Site]. It takes from earlier,
// which may be nil, those of the sites whose reports are the same. A report that
// cannot be read is left out, and is the error.
func (a *Archive) Histories(earlier map[string]*History) (map[string]*History, error) {
	entries := map[string][]Entry{}
	for _, e := range a.Entries {
		entries[e.Site] = append(entries[e.Site], e)
	}
	all := make(map[string]*History, len(entries))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for site, own := range entries {
		slices.SortStableFunc(own, func(a, b Entry) int { return a.StartedAt.Compare(b.StartedAt) })
		h := earlier[site]
		if h == nil || !slices.EqualFunc(h.Scans, own, func(s Scan, e Entry) bool { return s.Entry == e }) {
			h = new(History)
			workers.Go(func() error { return h.fill(a, own) })
		}
		all[site] = h
	}
	err := workers.Wait()
	maps.DeleteFunc(all, func(_ string, h *History) bool { return len(h.Scans) == 0 })
	return all, err
}

func (h *History) fill(a *Archive, entries []Entry) (fault error) {
	var good *Report // what the site is held against
	var before Scan
	for _, e := range entries {
		r, err := a.WithoutRequests(e)
		if err != nil {
			fault = cmp.Or(fault, fmt.Errorf("a report of %s: %w", e.Site, err))
			continue
		}
		s := Scan{e, r.yardstick()}
		if h.Scans = append(h.Scans, s); len(h.Scans) > 1 && r.Suite.Modified && 2*len(r.Checks) <= h.Latest.Yardstick.Checks {
			continue
		}
		h.Latest, h.statuses = s, statusesOf(r)
		if s.Yardstick != before.Yardstick {
			good, before, h.Fall = r, s, nil
			continue
		}
		h.Fall = h.Fall.after(Compare(good, r), before, s)
		if h.Fall == nil && (s.Complete() || !before.Complete() && r.judged()) { // so an outage hides nothing
			good, before = r, s
		}
	}
	return fault
}

// after returns what stands of f, which may be nil, once s has been compared with before.
func (f *Fall) after(d Diff, before, s Scan) *Fall {
	if !d.Regressed() || s.Complete() && fell(d.New, d.Old) {
		unseen := func(c CheckDiff) bool { return f != nil && slices.Contains(f.Checks, c.ID) && c.New.Incomplete }
		if slices.ContainsFunc(d.Checks, unseen) {
			return f
		}
		return nil
	}
	next := &Fall{Before: before, First: s, Last: s}
	if f != nil {
		next.First = f.First
	}
	for _, c := range d.Checks {
		if c.regressed() {
			next.Checks = append(next.Checks, c.ID)
		}
	}
	return next
}

// Before returns the last complete scan before s by the same yardstick, or else the last by it.
func (h *History) Before(s Scan) (before Scan, ok bool) {
	for _, other := range slices.Backward(h.Scans[:max(slices.Index(h.Scans, s), 0)]) {
		switch {
		case other.Yardstick != s.Yardstick:
		case other.Complete():
			return other, true
		case !ok:
			before, ok = other, true
		}
	}
	return before, ok
}

// Status returns the [Answer.Status] of a category in the latest scan, or the status
// of a check, which is error for a pass without a document. It is "" if there is neither.
func (h *History) Status(name string) evidence.Status {
	_, rest, _ := strings.Cut(h.statuses.Value(), "\n"+name+"\t")
	status, _, _ := strings.Cut(rest, "\n")
	return evidence.Status(status)
}

func statusesOf(r *Report) unique.Handle[string] {
	var b strings.Builder
	for _, a := range r.Answers() {
		b.WriteString("\n" + a.Category.Name + "\t" + string(a.Status))
	}
	for _, c := range r.Checks {
		if c.Incomplete() && c.Status != evidence.StatusFail && c.Status != evidence.StatusWarn {
			c.Status = evidence.StatusError
		}
		b.WriteString("\n" + c.ID + "\t" + string(c.Status))
	}
	return unique.Make(b.String())
}
