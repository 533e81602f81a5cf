package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/agentready/agentready/fetch/weburl"
)

// ErrRedirectLoop is wrapped by the error for redirects that come back to a URL,
// unless they set a cookie, with which a client might get through.
var ErrRedirectLoop = errors.New("its redirects form a loop")

// Follow answers req with f, asking it for one hop at a time, and follows
// redirects as req directs. It refuses a loop, a step down from https to http,
// and a target that is not http or https. A Fetcher that makes single
// exchanges can use it to honour [Request.NoRedirect] and its neighbours.
//
// A POST or DELETE follows only a 307 or 308 within its origin. Any other
// redirect is its answer.
func Follow(ctx context.Context, f Fetcher, req Request) (*Response, error) {
	hop := req
	hop.NoRedirect = true
	var visited []string
	cookies := false
	for {
		resp, err := f.Fetch(ctx, hop)
		if err != nil || req.NoRedirect || !isRedirect(resp.Status) {
			return resp, err
		}
		visited, cookies = append(visited, hop.URL), cookies || resp.Header.Get("Set-Cookie") != ""
		if hop.URL, err = nextHop(req, visited, resp); errors.Is(err, ErrRedirectLoop) && cookies {
			return nil, &Error{
				URL: req.URL, Cause: CauseRedirect, Err: errors.New("it sets a cookie and redirects in a loop for clients that keep none"),
				Advice: "Serve the page to clients without cookies. Many agents keep none, and neither does this scan.",
			}
		} else if err != nil {
			return nil, &Error{URL: req.URL, Cause: CauseRedirect, Err: err}
		}
		if isWrite(req) && !carriesWrite(resp.Status, req.URL, hop.URL) {
			return resp, nil
		}
	}
}

func isWrite(req Request) bool {
	return req.Method == http.MethodPost || req.Method == http.MethodDelete
}

func carriesWrite(status int, from, to string) bool {
	return (status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect) && weburl.SameOrigin(from, to)
}

func isRedirect(status int) bool { return slices.Contains([]int{301, 302, 303, 307, 308}, status) }

func nextHop(req Request, visited []string, resp *Response) (string, error) {
	location := resp.Header.Get("Location")
	if location == "" {
		return "", errors.New("a redirect has no Location header")
	}
	from := visited[len(visited)-1]
	to, err := weburl.Resolve(from, location)
	if err != nil {
		return "", fmt.Errorf("a redirect has a bad Location: %w", err)
	}
	to.User = nil
	next, most := to.String(), cmp.Or(req.MaxRedirects, defaultMaxRedirects)
	switch {
	case to.Scheme == "http" && weburl.IsHTTPS(from):
		return "", fmt.Errorf("it redirects from https down to %s", next)
	case slices.Contains(visited, next):
		return "", fmt.Errorf("%w at %s", ErrRedirectLoop, next)
	case len(visited) > most:
		return "", &LimitError{Limit: "Redirects", Max: fmt.Sprintf("%d redirects", most)}
	case req.AllowRedirect != nil && !req.AllowRedirect(next):
		return "", fmt.Errorf("it redirects to %s, which this check does not request", next)
	}
	return next, nil
}
