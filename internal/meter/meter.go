// Package meter lets a scan count the bytes of a body while they are still
// being read, so that many bodies in flight cannot pass a limit together.
package meter

import "context"

// A Func accounts for n more bytes. It may wait for memory to be free; an error
// ends the read. A negative n gives bytes back.
type Func func(ctx context.Context, n int64) error

type key struct{}

// With returns a context whose reads are charged to f.
func With(ctx context.Context, f Func) context.Context { return context.WithValue(ctx, key{}, f) }

// From returns the meter of ctx, or one that allows everything.
func From(ctx context.Context) Func {
	if f, ok := ctx.Value(key{}).(Func); ok {
		return f
	}
	return func(context.Context, int64) error { return nil }
}
