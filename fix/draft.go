package fix

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A draft is a folder with changes laid over it. It may be read concurrently, but
// not while it is changed.
type draft struct {
	base       fs.FS
	changes    map[string]*Change
	notes      []string // of this round
	lastReason string
	opened     atomic.Value // the name that was last opened
}

func newDraft(base fs.FS) *draft { return &draft{base: base, changes: map[string]*Change{}} }

func (d *draft) Open(name string) (fs.File, error) {
	if c, ok := d.changes[name]; ok {
		d.opened.Store(name)
		return draftFile{bytes.NewReader(c.New), path.Base(name)}, nil
	}
	file, err := d.base.Open(name)
	if err == nil {
		d.opened.Store(name)
	}
	return file, err
}

// Stat opens nothing, since opening a pipe would wait for ever.
func (d *draft) Stat(name string) (fs.FileInfo, error) {
	if c, ok := d.changes[name]; ok {
		return draftFile{bytes.NewReader(c.New), path.Base(name)}, nil
	}
	return fs.Stat(d.base, name)
}

func (d *draft) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(d.base, name)
	for _, c := range d.changes {
		if c.Created && path.Dir(c.Name) == name {
			entries = append(entries, fs.FileInfoToDirEntry(draftFile{bytes.NewReader(c.New), path.Base(c.Name)}))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// lacks reports whether nothing has this name, not even a broken link.
func (d *draft) lacks(name string) bool {
	_, err := fs.Lstat(d.base, name)
	return d.changes[name] == nil && errors.Is(err, fs.ErrNotExist)
}

// editable returns the content of a file, unless writing it would replace a
// symbolic link or pass through one.
func (d *draft) editable(name string) ([]byte, error) {
	if c, ok := d.changes[name]; ok {
		return c.New, nil
	}
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := fs.Lstat(d.base, part); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return nil, fmt.Errorf("%s is a symbolic link; mend the file that it leads to", part)
		}
	}
	return fs.ReadFile(d.base, name)
}

func (d *draft) create(name string, content []byte, reason string) {
	d.changes[name] = &Change{Name: name, Created: true, New: content, Reasons: []string{reason}}
}

func (d *draft) replace(name string, old, content []byte, reasons []string) {
	if d.changes[name] == nil {
		d.changes[name] = &Change{Name: name, Old: old}
	}
	c := d.changes[name]
	c.New, d.lastReason = content, reasons[0]
	for _, reason := range reasons {
		if !slices.Contains(c.Reasons, reason) {
			c.Reasons = append(c.Reasons, reason)
		}
	}
}

func (d *draft) sorted() []Change {
	var all []Change
	for _, name := range slices.Sorted(maps.Keys(d.changes)) {
		if c := d.changes[name]; c.Created || !bytes.Equal(c.Old, c.New) {
			all = append(all, *c)
		}
	}
	return all
}

// A draftFile is an open file of a draft, and its own fs.FileInfo.
type draftFile struct {
	*bytes.Reader
	name string
}

func (f draftFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f draftFile) Name() string               { return f.name }
func (draftFile) Close() error                 { return nil }
func (draftFile) Mode() fs.FileMode            { return 0o644 }
func (draftFile) ModTime() time.Time           { return time.Time{} }
func (draftFile) IsDir() bool                  { return false }
func (draftFile) Sys() any                     { return nil }
