package report

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"unique"

	"golang.org/x/sync/errgroup"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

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
