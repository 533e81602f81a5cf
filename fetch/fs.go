package fetch

import (
	"cmp"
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
// The result is a [FolderServer].
func FS(fsys fs.FS) Fetcher { return folder{fsys} }

type folder struct{ fsys fs.FS }

func (f folder) Folder(string) *Folder { return &Folder{Host: NoHost, Files: f.fsys, File: f.file} }

func (f folder) file(address string) (string, bool) {
	name, err := nameOf(address)
	if err == nil {
		name, _, err = f.find(name, true)
	}
	if err != nil {
		return "", false
	}
	return name, true
}

// nameOf returns the name that a URL, or a bare path, has in a folder.
func nameOf(address string) (string, error) {
	name := address
	if weburl.IsAbsolute(address) {
		u, err := weburl.Parse(address)
		if err != nil {
			return "", &Error{URL: address, Cause: CauseBadRequest, Err: err}
		}
		name = path.Join(".", path.Clean(u.Path))
	}
	if !fs.ValidPath(name) {
		return "", &Error{URL: address, Cause: CauseOutside, Err: errOutside}
	}
	return name, nil
}

func (f folder) Fetch(ctx context.Context, req Request) (*Response, error) {
	name, err := nameOf(req.URL)
	if err != nil {
		return nil, err
	}
	if isWrite(req) {
		return nil, &Error{URL: req.URL, Cause: CauseDynamic, Err: errors.New("a folder cannot answer a " + req.Method)}
	}
	resp := &Response{URL: req.URL, Status: http.StatusOK, Header: http.Header{}, Static: true}
	err = f.read(ctx, name, req, resp)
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

// find returns the regular file that answers for name. A URL may leave out index.html or .html.
func (f folder) find(name string, isURL bool) (string, fs.FileInfo, error) {
	info, err := fs.Stat(f.fsys, name)
	if isURL {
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
	case info.IsDir():
		err = fs.ErrNotExist
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		err = errors.New("it is not a regular file")
	}
	return name, info, err
}

func (f folder) read(ctx context.Context, name string, req Request, resp *Response) error {
	name, info, err := f.find(name, weburl.IsAbsolute(req.URL))
	if err != nil {
		return err
	}
	if resp.Header.Set("Content-Type", cmp.Or(mediaTypes[strings.ToLower(path.Ext(name))], "application/octet-stream")); req.Method == http.MethodHead {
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

// mediaTypes stands in for package mime, whose answers differ between machines.
var mediaTypes = map[string]string{
	".html": "text/html", ".htm": "text/html", ".xhtml": "application/xhtml+xml",
	".md": "text/markdown", ".markdown": "text/markdown", ".txt": "text/plain", ".csv": "text/csv",
	".json": "application/json", ".jsonld": "application/ld+json", ".webmanifest": "application/manifest+json",
	".yaml": "application/yaml", ".yml": "application/yaml",
	".xml": "application/xml", ".atom": "application/atom+xml", ".rss": "application/rss+xml",
	".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm",
	".gif": "image/gif", ".jpeg": "image/jpeg", ".jpg": "image/jpeg", ".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp",
	".gz": "application/gzip", ".pdf": "application/pdf", ".zip": "application/zip",
}
