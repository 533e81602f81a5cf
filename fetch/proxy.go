package fetch

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/agentready/agentready/internal/plain"
)

// toProxy is the key of a proxy's host, in the context of a request that goes through one.
type toProxy struct{}

// proxyFault returns the error for what a proxy did, which says nothing of the site.
func proxyFault(ctx context.Context, did string) *Error {
	return &Error{
		Cause: CauseLocal, Err: fmt.Errorf("the proxy %v %s", ctx.Value(toProxy{}), plain.Name(did)),
		Advice: "This is no fault of the site. Check the proxy that HTTPS_PROXY or HTTP_PROXY names, or scan without it.",
	}
}

// judgeTunnel blames the proxy for a tunnel that it does not open.
func judgeTunnel(ctx context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	if answer.StatusCode != http.StatusOK {
		return proxyFault(ctx, "opened no tunnel: it answered "+answer.Status)
	}
	return nil
}
