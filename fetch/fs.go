package fetch

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"syscall"

	"github.com/agentready/agentready/fetch/weburl"
)

// FS returns a Fetcher that serves fsys as a static host would: the path of a
// URL names a file, whatever the host; a folder stands for its index.html; and
// the media type follows from the extension. A request whose URL is a bare
// slash-separated path names a file of fsys directly.
//
// To keep symbolic links from leading out of a folder, pass the FS of an
// [os.Root], not an [os.DirFS]. To serve only one origin, use a [Mux].
func FS(fsys fs.FS) Fetcher { return folder{fsys} }

type folder struct{ fsys fs.FS }

func (f folder) Fetch(ctx context.Context, req Request) (*Response, error) {
	name := req.URL
	if weburl.IsAbsolute(name) {
		u, err := weburl.Parse(name)
		if err != nil {
			return nil, &Error{URL: req.URL, Cause: CauseBadRequest, Err: err}
		}
		name = path.Join(".", path.Clean(u.Path))
	}
	if !fs.ValidPath(name) {
		return nil, &Error{URL: req.URL, Cause: CauseOutside, Err: errOutside}
	}
	if isWrite(req) {
		return nil, &Error{URL: req.URL, Cause: CauseDynamic, Err: errors.New("a folder cannot answer a " + req.Method)}
	}
	resp := &Response{URL: req.URL, Status: http.StatusOK, Header: http.Header{}, Static: true}
	err := f.read(ctx, name, req, resp)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case err == nil:
		return resp, nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG), errors.Is(err, syscall.EINVAL):
		return &Response{URL: req.URL, Status: http.StatusNotFound, Header: http.Header{}, Static: true}, nil
	case strings.Contains(err.Error(), "escapes from parent"): // os does not export this error
		return nil, &Error{URL: req.URL, Cause: CauseOutside, Err: errOutside}
	}
	return nil, failure(ctx, req.URL, err)
}

var errOutside = errors.New("it lies outside the folder that may be read")

func (f folder) read(ctx context.Context, name string, req Request, resp *Response) error {
	info, err := fs.Stat(f.fsys, name)
	if weburl.IsAbsolute(req.URL) {
		if err == nil && info.IsDir() {
			name = path.Join(name, "index.html")
			info, err = fs.Stat(f.fsys, name)
		} else if errors.Is(err, fs.ErrNotExist) && path.Ext(name) == "" {
			name += ".html"
			info, err = fs.Stat(f.fsys, name)
		}
	}
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return fs.ErrNotExist
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return errors.New("it is not a regular file")
	}
	if resp.Header.Set("Content-Type", mediaType(name)); req.Method == http.MethodHead {
		return nil
	}
	file, err := f.fsys.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	resp.Body, resp.Partial, err = readBody(ctx, file, info.Size(), resp.Header, req)
	return err
}

// mediaType does not ask package mime, whose answers differ between machines.
func mediaType(name string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		return "application/json"
	case ".yaml", ".yml":
		return "application/yaml"
	case ".html", ".htm":
		return "text/html"
	case ".xml":
		return "application/xml"
	case ".txt":
		return "text/plain"
	case ".md":
		return "text/markdown"
	case ".gz":
		return "application/gzip"
	}
	return "application/octet-stream"
}
