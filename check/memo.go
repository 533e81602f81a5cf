package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/limit"
)

// Parse returns the result of parse, calling it only for the first check in the
// scan that asks d for a T under that name. The name stands for the parser, so
// two versions of one need two names. The result must not be modified.
//
// An error that comes of a context's end is not kept: the next to ask parses again.
func Parse[T any](d *Document, name string, parse func() (T, error)) (T, error) {
	return once(&d.parses, memoKey{name: name}, parse)
}

// Share returns the result of find, which the checks of a scan that ask for a T
// under one name then have in common. It is for a search that several checks make,
// as [Parse] is for one document.
//
// Find must read only through the Target that it is given, which belongs to no
// check, and has requests of its own to spend. The result must not be modified.
// Nothing is shared under a deadline of the step's own.
func Share[T any](ctx context.Context, t *Target, name string, find func(*Target) T) T {
	if !t.scan.isOwn(ctx) {
		return find(t)
	}
	found, _ := once(&t.scan.searches, memoKey{name: name, optional: t.optional}, func() (T, error) {
		return find(&Target{scan: t.scan, optional: t.optional}), nil
	})
	return found
}

// Once is like [Share] for work that must be done only once in a scan, whoever asks
// first: it runs until the scan ends, and takes nothing for optional.
func Once[T any](t *Target, name string, work func(context.Context, *Target) T) T {
	return Share(t.scan.ctx, &Target{scan: t.scan}, name, func(t *Target) T { return work(t.scan.ctx, t) })
}

type memoKey struct {
	name     string
	result   reflect.Type
	optional bool // which changes what counts as absent
}

// A pending result may take long, so those who share it wait on a channel: a
// mutex would stall the clock of a test under synctest.
type pending[T any] struct {
	result func() (T, error) // it repeats a panic to each
	done   chan struct{}
}

func (p *pending[T]) await(shared bool) (T, error) {
	if shared {
		<-p.done
	} else {
		defer close(p.done)
	}
	return p.result()
}

// once returns the result of f, or that of the first call with the same key.
func once[T any](memo *sync.Map, key memoKey, f func() (T, error)) (T, error) {
	key.result = reflect.TypeFor[T]()
	for {
		entry, shared := memo.Load(key)
		if !shared {
			entry, shared = memo.LoadOrStore(key, &pending[T]{sync.OnceValues(f), make(chan struct{})})
		}
		result, err := entry.(*pending[T]).await(shared)
		if !isInterruption(err) {
			return result, err
		}
		if memo.CompareAndDelete(key, entry); !shared {
			return result, err
		}
	}
}

// An interruption is the cause of a context's end, which may be any error.
type interruption struct{ error }

func (i interruption) Unwrap() error { return i.error }

func isInterruption(err error) bool {
	_, marked := errors.AsType[interruption](err)
	return marked || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// JSON parses d as JSON. Malformed text is a [*tree.SyntaxError], which is for
// the check to judge; any other error means that it could not look.
func (d *Document) JSON(ctx context.Context) (tree.Node, error) {
	return Parse(d, "check.JSON", func() (tree.Node, error) { return d.index(ctx, tree.ParseJSON, jsonCost) })
}

// Tree is like [Document.JSON] for a format that may be JSON or YAML.
func (d *Document) Tree(ctx context.Context) (tree.Node, error) {
	var malformed error
	if start := bytes.TrimLeft(d.Text(), " \t\r\n"); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		root, err := d.JSON(ctx)
		if _, ok := errors.AsType[*tree.SyntaxError](err); !ok || strings.HasSuffix(d.MediaType(), "json") || strings.HasSuffix(d.URL, ".json") {
			return root, err
		}
		malformed = err // it may still be YAML in flow style
	}
	root, err := Parse(d, "check.YAML", func() (tree.Node, error) { return d.index(ctx, tree.ParseYAML, yamlCost) })
	if err != nil && malformed != nil && !strings.HasSuffix(d.MediaType(), "yaml") {
		err = malformed
	}
	return root, err
}

// smallText is the size up to which a document is parsed however many values
// the scan holds, so that one check's large documents do not spoil the others.
const smallText = 64 << 10

// A cost is what parsing takes: what one value counts as, and about how many
// bytes of memory one byte of text needs while it is parsed, and afterwards.
type cost struct{ value, parsing, kept int }

// mostParsing is about what a parse can take before the limit on values stops it.
const mostParsing = 260 << 20

var (
	jsonCost = cost{value: 1, parsing: 2, kept: 2}
	yamlCost = cost{value: limit.YAMLCost, parsing: 32, kept: 6}
)

// index parses d within the scan's limits.
func (d *Document) index(ctx context.Context, parse func(context.Context, []byte, tree.Options) (tree.Node, error), c cost) (tree.Node, error) {
	s := d.scan
	if s == nil { // a Document that a test made by hand
		return parse(ctx, d.Text(), tree.Options{Resource: d.URL})
	}
	if len(d.Text()) > smallText && s.values.Load() > int64(s.limits.Values/2) {
		passed := &fetch.LimitError{Limit: "Values", Max: fmt.Sprintf("%d values in the documents before it", s.limits.Values/2)}
		return tree.Node{}, &fetch.Error{URL: d.URL, Cause: fetch.CauseLimit, Err: passed}
	}
	size := int64(len(d.Text()))
	taken := min(size*int64(c.parsing), mostParsing)
	if err := s.guest.Reserve(ctx, taken); err != nil {
		return tree.Node{}, interruption{err}
	}
	defer s.guest.Release(max(taken-size*int64(c.kept), 0))
	d.places.parsed.Store(true)
	root, err := parse(ctx, d.Text(), tree.Options{Resource: d.URL, Depth: s.limits.Depth, Values: s.limits.Values, Growth: s.limits.Growth})
	s.values.Add(int64(root.Size() * c.value))
	if err != nil && ctx.Err() != nil {
		err = interruption{err}
	}
	return root, err
}
