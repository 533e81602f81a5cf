// Package fetch is a scan's only way to the outside.
//
// A [Fetcher] answers requests. [NewHTTP] returns one that is safe to point at
// any site, [FS] one that reads a folder, and package fetchtest a fake.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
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
	// Method is GET, the default, or HEAD. A probe may also use POST and DELETE.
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
	// Partial asks for just the start of a long body: what passes MaxBytes is
	// cut off, not an error. An event stream is cut off after a second, or after
	// five if it answers a POST.
	Partial bool
	// Enough, if set in a Partial request, is asked when the header has come and
	// whenever more of the body has; true cuts the body there.
	Enough func(header http.Header, start []byte) bool
	// Repeat numbers a request that is deliberately made again. A scan gives
	// one answer to all requests that are alike, unless this differs.
	Repeat int

	// Probe permits POST, DELETE and the fields below. A scan sets it itself,
	// and only if its caller turned probing on.
	Probe bool
	// UserAgent is sent before the fetcher's own name, which is always kept.
	UserAgent string
	// Header holds a protocol's own fields. Credentials are refused.
	Header http.Header
	// Body is the JSON of a POST.
	Body []byte
}

// Validate reports an error if r is a probe that is not marked as one, or if it
// is something that no scan sends.
func (r Request) Validate() error {
	reads := r.Method == "" || r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case !reads && (!r.Probe || r.Method != http.MethodPost && r.Method != http.MethodDelete):
		return fmt.Errorf("the method is %s, not GET or HEAD", r.Method)
	case !r.Probe && (r.UserAgent != "" || len(r.Header) > 0):
		return errors.New("only a probe may set a User-Agent or other header fields")
	case len(r.Body) > 0 && r.Method != http.MethodPost:
		return errors.New("only a POST may have a body")
	}
	for name, values := range r.Header {
		switch http.CanonicalHeaderKey(name) {
		case "Authorization", "Proxy-Authorization", "Cookie", "Host", "User-Agent", "Accept", "Accept-Encoding":
			return fmt.Errorf("a request may not set the header field %s", name)
		}
		if !wellFormed(name, values) {
			return fmt.Errorf("the header field %q is malformed", name)
		}
	}
	return nil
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
	// Partial is set when Body was cut off, as a [Request.Partial] allows.
	Partial bool
	// Static is set when the answer came from a folder of files, so it says
	// nothing of what code on the real server would answer.
	Static bool
}

// A Folder is the files from which a fetcher serves a site. A scan of one opens
// every link, and names the file of each finding.
type Folder struct {
	// Host names the static host that is imitated, or is [NoHost].
	Host string
	// Files is the folder itself.
	Files fs.FS
	// File returns the path, as the owner would give it, of the file that is served at a URL.
	File func(url string) (path string, ok bool)
}

// NoHost is the Host of a [Folder] whose files are served with no host's rules.
const NoHost = "none"

// A FolderServer is a [Fetcher] that may serve a site from a folder.
type FolderServer interface {
	Fetcher
	// Folder returns the folder that the URL of a site is served from, or nil.
	Folder(site string) *Folder
}

// ErrUnreadRule is wrapped by a [CauseDynamic] error for a path that has no file,
// and that only a rule which could not be read might answer. The error names the rule's file.
var ErrUnreadRule = errors.New("only a rule that cannot be read might answer it")
