package warc

import (
	"io/fs"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/agentready/agentready/fetch"
)

const (
	// maxPageNames is enough to tell a small site from a large one.
	maxPageNames = 64
	// maxFileNames is the bytes of URLs and paths that are kept, which leaves a record readable.
	maxFileNames = 2 << 20
)

// A folder is what a scan learnt of the files that its site was served from.
type folder struct {
	Host string `json:"host"`
	// Pages names its first web pages, and Files the file of each URL that was asked about.
	Pages []string          `json:"pages"`
	Files map[string]string `json:"files"`

	mu    sync.Mutex
	names int // the bytes in Files
}

// Watch records that the site is served from a folder. The scan must use the result in
// place of f, so that a replay can give the same answers.
func (r *Recorder) Watch(f *fetch.Folder) *fetch.Folder {
	kept := &folder{Host: f.Host, Files: map[string]string{}}
	_ = fs.WalkDir(f.Files, ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be read is not named
		if strings.HasSuffix(name, ".html") {
			kept.Pages = append(kept.Pages, name)
		}
		if len(kept.Pages) == maxPageNames {
			return fs.SkipAll
		}
		return nil
	})
	r.folder = kept
	return &fetch.Folder{Host: f.Host, Files: f.Files, File: func(url string) (string, bool) {
		path, ok := f.File(url)
		kept.mu.Lock()
		defer kept.mu.Unlock()
		if size := len(url) + len(path); ok && kept.Files[url] == "" && kept.names+size <= maxFileNames {
			kept.Files[url], kept.names = path, kept.names+size
		}
		return path, ok
	}}
}

// Folder implements [fetch.FolderServer]. Its files are only the names of the first pages.
func (p *Replay) Folder(string) *fetch.Folder {
	if p.folder == nil {
		return nil
	}
	files := fstest.MapFS{}
	for _, name := range p.folder.Pages[:min(len(p.folder.Pages), maxPageNames)] {
		if fs.ValidPath(name) && name != "." && len(name) <= 4<<10 {
			files[name] = new(fstest.MapFile)
		}
	}
	return &fetch.Folder{Host: p.folder.Host, Files: files, File: func(url string) (string, bool) {
		path, ok := p.folder.Files[url]
		return path, ok
	}}
}
