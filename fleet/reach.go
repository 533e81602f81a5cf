package fleet

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

// fewSites is how many sites in a row may be down before the worker's own
// network is the likelier fault.
const fewSites = 3

var (
	// ErrCutOff is wrapped by the error of a worker that no site has answered.
	ErrCutOff = errors.New("this worker seems to have no way to the web")

	errDoubt = errors.New("it did not answer, which may be this worker's fault")
)

// A reach tells sites that are down from a worker that is cut off, by whether
// other sites answer. It is safe for concurrent use.
type reach struct {
	mu     sync.Mutex
	proven bool            // a site has answered
	silent map[string]bool // the sites tried since the last answer
}

// judge returns nil if r may be believed, errDoubt if its site should go to the
// back of the queue, or ErrCutOff.
func (c *reach) judge(site string, r *report.Report) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.Status != evidence.StatusError || slices.ContainsFunc(r.Requests, func(q evidence.Request) bool { return q.Status != 0 }) {
		c.proven, c.silent = true, map[string]bool{}
		return nil
	}
	if _, step := stepWith(r, fetch.CauseBlocked, fetch.CauseOffline); step != nil { // any worker of the run would say so
		return nil
	}
	wentRound := c.silent[site] // all that waited before it has been tried, in vain
	c.silent[site] = true
	few := len(c.silent) <= fewSites
	switch {
	case c.proven && few, wentRound && (c.proven || few):
		return nil
	case wentRound:
		return fmt.Errorf("%w: none of the %d sites that it tried answered, so it handed them back", ErrCutOff, len(c.silent))
	}
	return errDoubt
}

// stepWith returns the first step that met one of the causes, or nil, and its check.
func stepWith(r *report.Report, causes ...fetch.Cause) (check string, step *evidence.Step) {
	for _, c := range r.Checks {
		if i := slices.IndexFunc(c.Steps, func(s evidence.Step) bool { return slices.Contains(causes, s.Cause) }); i >= 0 {
			return c.ID, &c.Steps[i]
		}
	}
	return "", nil
}
