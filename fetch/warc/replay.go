package warc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// ErrNoScan is wrapped by the error for a site that a recording lacks.
var ErrNoScan = errors.New("the recording has no finished scan")

// A Replay is a [fetch.Fetcher] that answers as one recorded scan was answered.
// What that scan did not ask for, or did not read far enough, is an error with
// [fetch.CauseUnrecorded].
type Replay struct {
	Scan
	folder  *folder // or nil
	reader  *Reader
	answers map[requestKey][]answer
}

// An answer is where the record after a request lies.
type answer struct {
	to     appetite
	offset int64
}

// Replay returns the last finished scan of a site.
func (r *Reader) Replay(ctx context.Context, site string) (*Replay, error) {
	offset, ok := r.endings[site]
	if !ok {
		return nil, fmt.Errorf("%w of %s", ErrNoScan, secret.Redact(site))
	}
	var end ending
	if _, err := r.read(offset, func(c *cursor) error { return c.decode(&end) }); err != nil {
		return nil, err
	} else if end.Sample < 0 {
		return nil, damaged(offset, errors.New("a scan's sample is negative"))
	}
	p := &Replay{Scan{site, end.Started, end.Probe, end.Sample}, end.Folder, r, map[requestKey][]answer{}}
	var passed int64
	for _, back := range end.Requests {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if back <= 0 || offset-back < passed {
			return nil, damaged(offset, errors.New("a scan lists a request that is not in its place"))
		}
		var err error
		if passed, err = p.note(offset - back); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// note files the answer to the request at an offset, and returns where that is.
func (p *Replay) note(offset int64) (int64, error) {
	var key requestKey
	var to appetite
	next, err := p.reader.read(offset, func(c *cursor) (err error) {
		to.maxBytes, err = strconv.ParseInt(c.header.Get(fieldMaxBytes), 10, 64)
		if err != nil || c.left > maxHead || c.header.Get(fieldSite) != p.Site {
			return errors.New("a scan lists a record that is no request of its own")
		}
		to.wanted = strings.Clone(plain.Name(c.header.Get(fieldWanted)))
		block, err := io.ReadAll(c)
		key = keyOf(c.header.Get("WARC-Target-URI"), c.header.Get(fieldRepeat), block)
		return err
	})
	if err == nil && next >= p.reader.size { // it was not read through, so its sum is yet to be checked
		_, err = p.reader.read(next, func(*cursor) error { return nil })
	}
	p.answers[key] = append(p.answers[key], answer{to, next})
	return next, err
}

// read gives use the record at an offset, checks its sum, and returns where the next one is.
func (r *Reader) read(offset int64, use func(*cursor) error) (next int64, err error) {
	c := newCursor(r.file, offset, r.whole)
	defer c.release()
	if err = c.next(); err == nil {
		err = cmp.Or(use(c), c.finish())
	}
	if err != nil {
		return 0, damaged(offset, err)
	}
	return c.offset(), nil
}

// Fetch implements [fetch.Fetcher].
func (p *Replay) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	return fetch.Follow(ctx, fetch.Func(p.hop), req)
}

// errTooLittle says that an answer holds less of the body than is wanted.
var errTooLittle = errors.New("the recording holds only the start of it")

func (p *Replay) hop(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	key := keyOf(req.URL, strconv.Itoa(req.Repeat), requestBlock(req))
	// A URL may have been read twice, and have answered differently. The request
	// that is most like this one speaks for it.
	wants := appetiteOf(req)
	answers := slices.Clone(p.answers[key])
	slices.SortStableFunc(answers, func(a, b answer) int { return cmp.Compare(a.to.distance(wants), b.to.distance(wants)) })
	lack := errors.New("the recording has no answer to it")
	for _, a := range answers {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		resp, err := p.read(ctx, req, a)
		if !errors.Is(err, errTooLittle) {
			return resp, err
		}
		lack = err
	}
	return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseUnrecorded, Err: lack}
}

// distance ranks what a request asked for by how well it stands in for another.
func (a appetite) distance(other appetite) int {
	switch {
	case a == other:
		return 0
	case a.maxBytes >= other.maxBytes:
		return 1
	}
	return 2
}

// read returns what req gets of a recorded answer.
func (p *Replay) read(ctx context.Context, req fetch.Request, a answer) (*fetch.Response, error) {
	c := newCursor(p.reader.file, a.offset, p.reader.whole)
	defer c.release()
	unreadable := func(err error) error {
		return &fetch.Error{URL: req.URL, Cause: fetch.CauseUnrecorded, Err: damaged(a.offset, err)}
	}
	if err := c.next(); err != nil {
		return nil, unreadable(err)
	}
	wants := appetiteOf(req)
	if c.header.Get("WARC-Type") == "metadata" {
		var f failure
		switch err := c.decode(&f); {
		case err != nil || f.Cause == "":
			return nil, unreadable(cmp.Or(err, errors.New("a failure has no cause")))
		case f.Limit == "MaxBytes" && wants != a.to && (req.Partial || wants.maxBytes > a.to.maxBytes):
			return nil, errTooLittle
		}
		return nil, f.error()
	}

	resp, body, size, err := readResponseHead(c)
	if err != nil {
		return nil, unreadable(err)
	}
	passes := size > wants.maxBytes || size == wants.maxBytes && resp.Partial
	if passes && !req.Partial {
		return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseLimit, Err: &fetch.LimitError{Limit: "MaxBytes", Max: plain.Bytes(wants.maxBytes)}}
	}
	size, try := min(size, wants.maxBytes), guest.TryOf(ctx)
	if err := try.Charge(size); err != nil {
		return nil, err
	}
	resp.Body = make([]byte, size)
	if _, err := io.ReadFull(body, resp.Body); err != nil {
		return nil, unreadable(err)
	}
	if resp.Partial && !passes && !a.to.sawAllFor(req, resp) {
		return nil, cmp.Or(try.Charge(-size), errTooLittle)
	}
	resp.Partial = resp.Partial || passes
	return resp, nil
}

// sawAllFor reports whether req would have got no more than the cut response that
// a request with this appetite got.
func (a appetite) sawAllFor(req fetch.Request, cut *fetch.Response) bool {
	fellSilent := a.wanted == wantedStart && int64(len(cut.Body)) < a.maxBytes // as an event stream does
	return a == appetiteOf(req) || req.Partial && (fellSilent || req.Enough != nil && req.Enough(cut.Header, cut.Body))
}
