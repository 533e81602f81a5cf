package check

import (
	"context"
	"time"

	"github.com/agentready/agentready/fetch"
)

// Hooks watch the checks and requests of a [Job]. Any may be nil. They are called
// concurrently, and the scan waits for them. What they get is not redacted, and
// must not be modified.
type Hooks struct {
	CheckStarted func(ctx context.Context, meta Meta)
	CheckEnded   func(ctx context.Context, meta Meta, took time.Duration)
	// RequestStarted and RequestEnded are called once for each hop, however many
	// checks share it and however often it is tried. RequestStarted may come before
	// or after the wait for its turn at the host, so take times from [Exchange.Took].
	RequestStarted func(ctx context.Context, req fetch.Request)
	RequestEnded   func(ctx context.Context, x Exchange)
}

// An Exchange is a request with what the checks got for it: a response, or else
// a [*fetch.Error].
type Exchange struct {
	Request  fetch.Request
	Response *fetch.Response
	Err      error
	// Took includes the wait for its turn at the host, and any retries.
	Took time.Duration
}

type hookList []Hooks

func (l hookList) checkStarted(ctx context.Context, meta Meta) {
	for _, h := range l {
		if h.CheckStarted != nil {
			h.CheckStarted(ctx, meta)
		}
	}
}

func (l hookList) checkEnded(ctx context.Context, meta Meta, took time.Duration) {
	for _, h := range l {
		if h.CheckEnded != nil {
			h.CheckEnded(ctx, meta, took)
		}
	}
}

func (l hookList) requestStarted(ctx context.Context, req fetch.Request) {
	for _, h := range l {
		if h.RequestStarted != nil {
			h.RequestStarted(ctx, req)
		}
	}
}

func (l hookList) requestEnded(ctx context.Context, x Exchange) {
	for _, h := range l {
		if h.RequestEnded != nil {
			h.RequestEnded(ctx, x)
		}
	}
}
