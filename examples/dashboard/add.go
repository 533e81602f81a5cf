package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

var errNoAnswer = errors.New("nothing answered there")

// add scans what was typed, keeps the report, and returns the name of its site.
// Token is that of the form. Status goes with the error.
func (d *dashboard) add(ctx context.Context, typed, token string) (site string, status int, err error) {
	target, err := d.scanner.Site(typed)
	if err == nil && !d.store.knows(target) {
		err = slipIn(target)
	}
	if err != nil {
		return "", http.StatusBadRequest, err
	}
	// The browser drops the first request of a double click, and the second waits for its scan.
	ctx = context.WithoutCancel(ctx)
	site, err = d.clicks.once(click{target, token}, func() (string, error) { return d.scanAndKeep(ctx, target) })
	switch {
	case errors.Is(err, errNoAnswer):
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

// scanAndKeep keeps an outage of a known site, but does not make a site of a
// name that nothing answers to, which is most often mistyped.
func (d *dashboard) scanAndKeep(ctx context.Context, target string) (site string, err error) {
	r, err := d.scanner.Scan(ctx, target)
	if err != nil {
		return "", err
	}
	if s := (scan{Report: r}); !s.wasAnswered() && !d.store.knows(r.Site()) {
		return "", fmt.Errorf("%w: %s", errNoAnswer, s.Obstacle())
	}
	return r.Site(), d.store.add(r)
}

// A click is one showing of a form, sent for one site.
type click struct{ target, token string }

// clicks makes one scan of a double click. Its zero value is ready.
type clicks struct{ recent sync.Map }

// once calls scan, or shares the result of the same click. A quick scan may end
// before the second click arrives, so its result is kept for a moment.
func (cs *clicks) once(c click, scan func() (string, error)) (string, error) {
	shared, repeated := cs.recent.LoadOrStore(c, sync.OnceValues(scan))
	site, err := shared.(func() (string, error))()
	switch {
	case repeated:
	case err != nil || c.token == "":
		cs.recent.Delete(c)
	default:
		time.AfterFunc(3*time.Second, func() { cs.recent.Delete(c) })
	}
	return site, err
}
