// Package driver holds what the drivers of checks give to check.Run and get back. It
// lies apart so that package check shows an author only the contract.
package driver

import (
	"context"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/guest"
)

// A Job says what is examined, and how.
type Job struct {
	// Target is an origin such as "https://example.com", or the slash-separated
	// path of a local file, which Fetcher must then serve.
	Target string
	// Path is the escaped path of the URL that was asked for, if it has one.
	Path    string
	Fetcher fetch.Fetcher
	// Optional holds the ids of the checks whose subjects nobody demands.
	Optional []string
	// Required holds the ids of those that the caller named or demands, and Demanded only the latter.
	Required, Demanded []string
	// Paths are those that checks which do not run would ask for.
	Paths   []string
	Probe   bool
	Sample  int
	Commons *guest.Commons

	// OnCheck, if set, is called as the check at an index begins.
	OnCheck func(ctx context.Context, index int) (_ context.Context, ended func())
	// OnRequest holds what is called as each hop begins.
	OnRequest []func(ctx context.Context, req fetch.Request) (ended func(*fetch.Response, error))
}

// A Result is what a job found, not yet scored. It holds no secret that was detected.
type Result struct {
	// Steps holds the steps of each check, in their order.
	Steps      [][]evidence.Step
	Base, Path string
	// Host is set for a folder, and Generator if the home page names one.
	Host, Generator string
	// Requests are sorted by URL.
	Requests        []evidence.Request
	OmittedRequests int
}
