package wellknown

import (
	"context"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/weburl"
)

// Redirected reports whether the document lies behind a redirect of its own, for
// a format whose clients follow none. A site that has moved whole, as to its www
// host, is judged where it moved to.
func (a Attempt) Redirected(ctx context.Context, target *check.Target) bool {
	if a.Doc == nil || a.Doc.URL == a.URL || target.Local() {
		return false
	}
	path := func(url string) string { return strings.TrimPrefix(url, weburl.Origin(url)) }
	if path(a.Doc.URL) != path(a.URL) {
		return true
	}
	home, err := target.Get(ctx, check.Resource{URL: target.Home(), HTML: true, Partial: true})
	return err == nil && !weburl.SameOrigin(home.URL, a.Doc.URL)
}
