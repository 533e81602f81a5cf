// Package warc keeps what scans were answered in a WARC 1.1 file, and answers
// later scans from it.
//
// Pass a [Writer] to agentready.WithRecording, and a [Reader] to
// agentready.WithReplay. A recording holds whole bodies, which are not redacted
// as reports are, so keep it private. The format is in docs/recording.md.
package warc

import (
	"io/fs"
	"strings"
	"sync"
	"testing/fstest"
	"time"

	"github.com/agentready/agentready/fetch"
)

// A Scan says how a site was scanned, as far as that decides what it was asked.
type Scan struct {
	// Site is an origin, followed by the path that was asked for, if any.
	Site    string
	Started time.Time
	Probe   bool
	// Sample is the number of links opened for each list, or 0 for the default.
	Sample int
}

// format is the version of what this package adds to WARC. Fields may be added
// within a version; a reader refuses any version that it does not know.
const format = "1"

// Our own fields of a record's header.
const (
	fieldFormat   = "Agentready-Format"    // of a warcinfo record
	fieldSite     = "Agentready-Site"      // of a request: whose scan made it
	fieldRepeat   = "Agentready-Repeat"    // of a request
	fieldMaxBytes = "Agentready-Max-Bytes" // of a request
	fieldWanted   = "Agentready-Wanted"    // of a request: how much of the body
	fieldStatic   = "Agentready-Static"    // of a response
	fieldFinalURL = "Agentready-Final-Url" // of a response from another URL
	fieldFinished = "Agentready-Finished"  // of the record that ends a site's scan
)

// An ending is the block of the record that ends a scan.
type ending struct {
	Started time.Time `json:"started"`
	Probe   bool      `json:"probe"`
	Sample  int       `json:"sample"`
	Folder  *folder   `json:"folder,omitempty"`
	// Requests holds how many bytes of the file each request lies before this
	// record. As that is relative, recordings can be joined.
	Requests []int64 `json:"requests"`
}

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
