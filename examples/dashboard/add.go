package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

var errNotKept = errors.New("no answer came")

// add scans what was typed, keeps the report, and returns the name of its site.
// Status goes with the error.
func (d *dashboard) add(ctx context.Context, typed string) (site string, status int, err error) {
	target, err := d.scanner.Site(typed)
	if err == nil && d.store.current().histories[target] == nil {
		err = slipIn(target)
	}
	if err != nil {
		return "", http.StatusBadRequest, err
	}
	// The browser drops the first request of a double click, and the second waits for its scan.
	ctx = context.WithoutCancel(ctx)
	site, err = d.clicks.once(target, func() (string, error) { return d.scanAndKeep(ctx, target) })
	switch {
	case errors.Is(err, errNotKept):
		return "", http.StatusBadRequest, err
	case errors.Is(err, errLocked):
		return "", http.StatusConflict, err
	case err != nil:
		return "", http.StatusInternalServerError, err
	}
	return site, 0, nil
}

// slipIn returns an error for a host that is valid, but can hardly be meant.
func slipIn(target string) error {
	u, err := url.Parse(target)
	if err != nil {
		return err
	}
	switch host := u.Hostname(); {
	case host == "http", host == "https":
		return fmt.Errorf("%q must be followed by \"://\" and a host name", host)
	case !strings.ContainsAny(host, ".:") && host != "localhost":
		return fmt.Errorf("%q is not a whole host name: it lacks an ending such as .com", host)
	}
	return nil
}

// scanAndKeep keeps an outage of a known site. It keeps none that is this program's own
// doing, nor makes a site of a name that nothing answers to, which is most often mistyped.
func (d *dashboard) scanAndKeep(ctx context.Context, target string) (site string, err error) {
	r, err := d.scanner.Scan(ctx, target)
	if err != nil {
		return "", err
	}
	switch cause, why := r.Obstacle(); {
	case slices.ContainsFunc(r.Requests, func(q evidence.Request) bool { return q.Status != 0 }):
	case cause == fetch.CauseBlocked:
		return "", fmt.Errorf("%w: the dashboard asks only public addresses; run agentready scan --format json %s >> %s",
			errNotKept, target, d.store.file)
	case cause == fetch.CauseLocal, d.store.current().histories[r.Site()] == nil:
		return "", fmt.Errorf("%w: %s", errNotKept, why)
	}
	return r.Site(), d.store.add(r)
}

// clicks makes one scan of a double click. Its zero value is ready.
type clicks struct{ recent sync.Map }

// once calls scan, or shares the result of another for the same target. A quick scan
// may end, and its page be shown, before the second click: so it is kept for a moment.
func (cs *clicks) once(target string, scan func() (string, error)) (string, error) {
	shared, repeated := cs.recent.LoadOrStore(target, sync.OnceValues(scan))
	site, err := shared.(func() (string, error))()
	switch {
	case repeated:
	case err != nil:
		cs.recent.Delete(target)
	default:
		time.AfterFunc(time.Second, func() { cs.recent.Delete(target) })
	}
	return site, err
}

// A scan is a report that has been read, and its place in the store.
type scan struct {
	*report.Report
	ID        int
	Yardstick report.Yardstick
}

func (now *snapshot) scan(s report.Scan) (scan, error) {
	r, err := now.WithoutRequests(s.Entry)
	return scan{r, s.Number, s.Yardstick}, err
}

// URL is the page of the report.
func (s scan) URL() string { return reportURL(s.ID) }

// Link leads to a check in the report, or to one of its rules.
func (s scan) Link(check, rule string) string { return s.URL() + "#" + report.Anchor(check, rule) }

// Hindrance says why the scan is incomplete, or is "".
func (s scan) Hindrance() string {
	_, message := s.Obstacle()
	return message
}

func reportURL(id int) string { return fmt.Sprintf("/reports/%d", id) }

// siteURL is the page of all of a site's scans.
func siteURL(site string) string { return "/site?target=" + url.QueryEscape(site) }

// nameOf returns a site as people write it.
func nameOf(site string) string { return strings.TrimPrefix(site, "https://") }

// day is in UTC, as reports have it.
func day(t time.Time) string { return t.UTC().Format("2 Jan 2006") }

// points is how far the latest score moved, or 0 if there is none to compare it with.
func points(h *report.History) int {
	if before, ok := h.Before(h.Latest); ok && before.Complete() && h.Latest.Complete() {
		return h.Latest.Score.Points - before.Score.Points
	}
	return 0
}
