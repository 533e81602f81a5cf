// Package localfile serves a scan whose target is a local file.
package localfile

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
)

// Fetcher reads the paths under root from fsys, refuses other paths, and leaves
// URLs to web. Root is how a report spells the top of fsys, such as "../site".
func Fetcher(fsys fs.FS, root string, web fetch.Fetcher) fetch.Fetcher {
	files := fetch.FS(fsys)
	prefix := strings.TrimSuffix(path.Clean(root), "/") + "/"
	if prefix == "./" {
		prefix = ""
	}
	return fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if weburl.IsAbsolute(req.URL) {
			return web.Fetch(ctx, req)
		}
		shown := req.URL
		name, inside := strings.CutPrefix(path.Clean(shown), prefix)
		if req.URL = name; !inside {
			req.URL = ".."
		}
		resp, err := files.Fetch(ctx, req)
		if failed, ok := errors.AsType[*fetch.Error](err); ok {
			failed.URL = shown
		} else if err == nil {
			resp.URL = shown
		}
		return resp, err
	})
}
