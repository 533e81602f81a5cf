package fetch

import (
	"errors"
	"io/fs"
)

// A Folder is the files from which a fetcher serves a site. A scan of one opens
// every link, and names the file of each finding.
type Folder struct {
	// Host names the static host that is imitated, or is [NoHost].
	Host string
	// Files is the folder itself.
	Files fs.FS
	// File returns the path, as the owner would give it, of the file that is served at a URL.
	File func(url string) (path string, ok bool)
}

// NoHost is the Host of a [Folder] whose files are served with no host's rules.
const NoHost = "none"

// A FolderServer is a [Fetcher] that may serve a site from a folder.
type FolderServer interface {
	Fetcher
	// Folder returns the folder that the URL of a site is served from, or nil.
	Folder(site string) *Folder
}

// ErrUnreadRule is wrapped by a [CauseDynamic] error for a path that has no file,
// and that only a rule which could not be read might answer. The error names the rule's file.
var ErrUnreadRule = errors.New("only a rule that cannot be read might answer it")
