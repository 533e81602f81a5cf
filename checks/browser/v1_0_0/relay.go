package browser

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/actions"
)

const (
	// maxRequests is the budget of one page. Pictures and fonts get half, so that they crowd out no script.
	maxRequests = 200
	// A script may be large. Of a picture the layout needs only the start, which gives its size.
	maxCode, maxPicture = 16 << 20, 256 << 10
)

// A relay answers the browser's requests for one page through the scan's fetcher.
type relay struct {
	target *check.Target
	routes *actions.Routes
	url    string

	opened, posted       atomic.Bool
	pictures, busy, last atomic.Int64 // last is when an answer was last given
	// missed is the first script or style that a visitor might get, and the scan did not.
	missed atomic.Pointer[fetch.Error]
}

func newRelay(target *check.Target, routes *actions.Routes, url string) *relay {
	return &relay{target: target.WithBudget(maxRequests), routes: routes, url: url}
}

// answer returns nil for a request that is to fail.
func (r *relay) answer(ctx context.Context, asked *network.Request, kind network.ResourceType) *fetch.Response {
	req := fetch.Request{URL: asked.URL, Method: asked.Method, NoRedirect: true, Partial: true, MaxBytes: maxCode}
	isCode := kind == network.ResourceTypeScript || kind == network.ResourceTypeStylesheet
	switch {
	case kind == network.ResourceTypeDocument && !r.opened.Swap(true):
		req.URL, req.MaxBytes = r.url, 0
	case kind == network.ResourceTypeDocument: // a frame, a pop-up or a move to another page, which 204 calls off
		return &fetch.Response{Status: http.StatusNoContent}
	case req.Method != http.MethodGet && req.Method != http.MethodHead:
		r.posted.Store(true)
		return nil
	case !weburl.IsAbsolute(req.URL) || r.routes.Has(req.URL):
		return nil
	case isCode, kind == network.ResourceTypeXHR, kind == network.ResourceTypeFetch:
	case kind != network.ResourceTypeImage && kind != network.ResourceTypeFont,
		!r.target.Owns(ctx, req.URL), r.pictures.Add(1) > maxRequests/2:
		return nil
	default:
		req.MaxBytes = maxPicture
	}
	resp, err := r.target.Fetch(ctx, req)
	if err == nil && (resp.Status == http.StatusTooManyRequests || resp.Status >= http.StatusInternalServerError) {
		err = &fetch.Error{URL: req.URL, Cause: fetch.CauseStatus, Status: resp.Status, Err: errors.New(http.StatusText(resp.Status))}
	}
	if failure, ok := errors.AsType[*fetch.Error](err); ok && isCode && matters(failure) {
		r.missed.CompareAndSwap(nil, failure)
	}
	return resp
}

// matters reports whether a visitor's page may differ for a script or style that failed here. It does
// not for what fails them too, nor for a service of fonts or statistics, or a widget with a key.
func matters(failure *fetch.Error) bool {
	incidental := slices.ContainsFunc([]string{"//fonts.", "googletagmanager.", "analytics", "plausible."}, func(mark string) bool {
		return strings.Contains(failure.URL, mark)
	})
	return !incidental && !fetch.Dead(failure) && failure.Cause != fetch.CauseBlocked && failure.Cause != fetch.CauseSecret
}

// fulfilment leaves out the fields that describe the transfer, which is over, and cookies.
func fulfilment(id intercept.RequestID, resp *fetch.Response) intercept.FulfillRequestParams {
	params := intercept.FulfillRequestParams{RequestID: id, ResponseCode: int64(resp.Status), ResponsePhrase: "-", Body: resp.Body}
	for name, values := range resp.Header {
		for _, value := range values {
			if !slices.Contains([]string{"Content-Encoding", "Content-Length", "Transfer-Encoding", "Set-Cookie"}, name) {
				params.ResponseHeaders = append(params.ResponseHeaders, &intercept.HeaderEntry{Name: name, Value: value})
			}
		}
	}
	return params
}

// isQuiet reports whether the page has asked for nothing for a while.
func (r *relay) isQuiet() bool {
	const while = 250 * time.Millisecond
	return r.busy.Load() == 0 && time.Since(time.Unix(0, r.last.Load())) > while
}
