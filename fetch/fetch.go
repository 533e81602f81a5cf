// Package fetch is a scan's only way to the outside.
//
// A [Fetcher] answers requests. [NewHTTP] returns one that is safe to point at
// any site, [FS] one that reads a folder, and package fetchtest a fake.
package fetch

import (
	"context"
	"net/http"
)

// A Fetcher answers requests. It is safe for concurrent use.
type Fetcher interface {
	// Fetch returns the response to req, whatever its status. It returns an
	// error, preferably an [*Error], only when there is no whole response.
	// It returns soon after ctx ends.
	Fetch(ctx context.Context, req Request) (*Response, error)
}

// Func makes a function a [Fetcher].
type Func func(ctx context.Context, req Request) (*Response, error)

// Fetch calls f.
func (f Func) Fetch(ctx context.Context, req Request) (*Response, error) { return f(ctx, req) }

// A Request asks for one resource. Only URL is required.
type Request struct {
	// URL is an absolute http or https URL.
	URL string
	// Method is GET, the default, or HEAD. A scan sends nothing else.
	Method string
	// Accept is the Accept header. The default is "*/*".
	Accept string
	// NoRedirect asks for a redirect to be returned, not followed. A scan
	// always sets it and follows redirects itself, hop by hop.
	NoRedirect bool
	// AllowRedirect, if set, is asked before each hop; false is an error.
	AllowRedirect func(url string) bool
	// MaxRedirects is the most hops to follow. The default is 10.
	MaxRedirects int
	// MaxBytes is the largest body, after decompression. The default is 4 MiB.
	MaxBytes int64
}

const (
	defaultMaxRedirects = 10
	defaultMaxBytes     = 4 << 20
)

// A Response is a whole answer. Once returned it is shared, and must not be
// modified.
type Response struct {
	// URL is where the answer came from, after any redirects. Empty means the
	// URL of the request.
	URL    string
	Status int
	Header http.Header
	// Body is decompressed. Unless Status is 2xx, it may be only the start.
	Body []byte
}
