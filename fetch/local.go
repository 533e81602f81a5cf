package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/plain"
)

// outOfFiles reports whether this machine had no descriptor to give. A resolver
// keeps only the words of such an error.
func outOfFiles(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || err != nil && strings.Contains(err.Error(), "too many open files")
}

// awaitFiles returns a dial function that waits for a descriptor to come free,
// as one does when another scan ends.
func awaitFiles(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		for wait := 10 * time.Millisecond; outOfFiles(err) && wait < 3*time.Second; wait += wait / 8 {
			resume := guest.TryOf(ctx).Hold()
			ended := guest.Sleep(ctx, wait)
			if resume(); ended != nil {
				break
			}
			conn, err = dial(ctx, network, address)
		}
		return conn, err
	}
}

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
