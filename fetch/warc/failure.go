package warc

import (
	"errors"
	"net"

	"github.com/agentready/agentready/fetch"
)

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
