package warc

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/secret"
)

// requestBlock returns req as an HTTP message. A replay finds a request by these
// very bytes, so they must not change within a version of the format.
func requestBlock(req fetch.Request) []byte {
	_, rest, _ := strings.Cut(req.URL, "://")
	host, path, _ := strings.Cut(rest, "/")
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s /%s HTTP/1.1\r\n", cmp.Or(req.Method, http.MethodGet), strings.ReplaceAll(path, " ", "%20"))
	writeField(&b, "Host", host)
	if req.Accept != "" {
		writeField(&b, "Accept", req.Accept)
	}
	if req.UserAgent != "" {
		writeField(&b, "User-Agent", req.UserAgent)
	}
	writeFields(&b, req.Header)
	if len(req.Body) > 0 {
		writeField(&b, "Content-Length", strconv.Itoa(len(req.Body)))
	}
	b.WriteString("\r\n")
	b.Write(req.Body)
	return b.Bytes()
}

// A requestKey is the same for requests that differ only in their appetite.
type requestKey [sha256.Size]byte

func keyOf(url, repeat string, block []byte) requestKey {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %s", url, repeat, block))
}

// An appetite is how much of a body a request asks for.
type appetite struct {
	maxBytes int64
	wanted   string
}

const (
	wantedWhole  = "whole"  // or an error, if it passes maxBytes
	wantedStart  = "start"  // up to maxBytes
	wantedEnough = "enough" // up to maxBytes, or until the check had seen enough
)

func appetiteOf(req fetch.Request) appetite {
	a := appetite{cmp.Or(max(req.MaxBytes, 0), 4<<20), wantedWhole}
	if req.Partial {
		if a.wanted = wantedStart; req.Enough != nil {
			a.wanted = wantedEnough
		}
	}
	return a
}

// original goes before the name of a field that described the body on the wire,
// which is not the body that is kept.
const original = "X-Agentready-Original-"

// responseHead returns the start of resp as an HTTP message.
func responseHead(resp *fetch.Response) []byte {
	header := http.Header{"Content-Length": {strconv.Itoa(len(resp.Body))}}
	for name, values := range resp.Header {
		switch name = http.CanonicalHeaderKey(name); {
		case secret.IsHeader(name):
			continue
		case name == "Content-Length", name == "Content-Encoding", name == "Transfer-Encoding", strings.HasPrefix(name, original):
			name = original + name
		}
		header[name] = append(header[name], values...)
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "HTTP/1.1 %03d %s\r\n", resp.Status, http.StatusText(resp.Status))
	writeFields(&b, header)
	b.WriteString("\r\n")
	return b.Bytes()
}

// readResponseHead undoes responseHead for the record at c, and returns the body
// still to be read, with its size.
func readResponseHead(c *cursor) (_ *fetch.Response, body io.Reader, size int64, err error) {
	block, size := bufio.NewReaderSize(c, 512), c.left
	rest, stored, headSize, err := readHead(block, "HTTP/1.1 ")
	if err != nil {
		return nil, nil, 0, err
	}
	resp := &fetch.Response{
		URL: cmp.Or(c.header.Get(fieldFinalURL), c.header.Get("WARC-Target-URI")), Header: http.Header{},
		Partial: c.header.Get("WARC-Truncated") != "", Static: c.header.Get(fieldStatic) == "true",
	}
	status, _, _ := strings.Cut(rest, " ")
	if resp.Status, err = strconv.Atoi(status); err != nil {
		return nil, nil, 0, errors.New("a response has no status")
	}
	delete(stored, "Content-Length")
	for name, values := range stored {
		resp.Header[strings.TrimPrefix(name, original)] = values
	}
	return resp, block, size - headSize, nil
}

// A failure is the block of the record that stands in for a response. It holds
// the words of an error, and all that checks look for inside one.
type failure struct {
	URL    string      `json:"url"`
	Cause  fetch.Cause `json:"cause"`
	Status int         `json:"status,omitempty"`
	Detail string      `json:"detail,omitempty"`
	Advice string      `json:"advice,omitempty"`

	Limit        string `json:"limit,omitempty"`
	Max          string `json:"max,omitempty"`
	RedirectLoop bool   `json:"redirect_loop,omitempty"`
	// Lookup is the host name that did not resolve; NoSuchHost says that DNS denied it.
	Lookup     string `json:"lookup,omitempty"`
	NoSuchHost bool   `json:"no_such_host,omitempty"`
}

func failureOf(url string, err error) failure {
	failed, ok := errors.AsType[*fetch.Error](err)
	if !ok {
		failed = &fetch.Error{URL: url, Cause: fetch.CauseOf(err), Err: err}
	}
	f := failure{URL: failed.URL, Cause: failed.Cause, Status: failed.Status, Advice: failed.Advice}
	f.RedirectLoop = errors.Is(err, fetch.ErrRedirectLoop)
	if failed.Err != nil {
		f.Detail = failed.Err.Error()
	}
	if passed, ok := errors.AsType[*fetch.LimitError](err); ok {
		f.Limit, f.Max = passed.Limit, passed.Max
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		f.Lookup, f.NoSuchHost = lookup.Name, lookup.IsNotFound
	}
	return f
}

func (f failure) error() *fetch.Error {
	failed := &fetch.Error{URL: f.URL, Cause: f.Cause, Status: f.Status, Advice: f.Advice}
	d := &detail{words: f.Detail}
	if f.Limit != "" {
		d.inner = append(d.inner, &fetch.LimitError{Limit: f.Limit, Max: f.Max})
	}
	if f.RedirectLoop {
		d.inner = append(d.inner, fetch.ErrRedirectLoop)
	}
	if f.Lookup != "" || f.NoSuchHost {
		d.inner = append(d.inner, &net.DNSError{Err: f.Detail, Name: f.Lookup, IsNotFound: f.NoSuchHost})
	}
	if f.Detail != "" {
		failed.Err = d
	}
	return failed
}

type detail struct {
	words string
	inner []error
}

func (d *detail) Error() string   { return d.words }
func (d *detail) Unwrap() []error { return d.inner }
