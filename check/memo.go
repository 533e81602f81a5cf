package check

import (
	"context"
	"errors"
	"reflect"
	"sync"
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
