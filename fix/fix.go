// Package fix works out the changes to a site's files that are certainly right:
// the edits that findings carry, and a first llms.txt, sitemap.xml and robots.txt
// for a build that needs one. It only reads. Its caller prints a [Change] as a
// patch, or writes it.
//
// One edit can reveal or undo another, as when it changes a file whose digest is
// published. So the files are examined again, with the changes laid over them,
// until nothing is left to do, and a second run proposes nothing.
package fix

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing/fstest"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

// A Plan is what can be mended in one folder, and what cannot.
type Plan struct {
	// Changes are in the order of their names.
	Changes []Change
	// Notes are sentences on what was held back, and why.
	Notes []string
	// Reports are those of the folder as it is after the changes.
	Reports []*report.Report
}

// A Change is the new content of one file.
type Change struct {
	// Name is the file's slash-separated path in the folder. No part of it is a
	// symbolic link.
	Name string
	// Created is set for a file that does not exist yet.
	Created  bool
	Old, New []byte
	// Reasons name the rules that called for it, such as "sitemap/malformed".
	Reasons []string
}

// An Option configures [Build].
type Option func(*build)

// WithProject gives the folder that holds netlify.toml, functions and the like, so
// that no page under one of their access rules is listed.
func WithProject(project fs.FS) Option { return func(b *build) { b.project = project } }

// WithMarkdown also writes a Markdown twin of each page that may be listed. A new
// llms.txt then links to the twins.
func WithMarkdown() Option { return func(b *build) { b.markdown = true } }

// WithExcluded leaves paths out of all that is written. A pattern matches as a path
// in robots.txt does, from the origin's root.
func WithExcluded(patterns ...string) Option {
	return func(b *build) { b.patterns = append(b.patterns, patterns...) }
}

// Build plans the changes to the build folder fsys. It calls scan several times,
// which must scan the site as served from the files that it is given, and return
// the report with the fetcher that served them. A finding that is marked as
// ignored, or whose check did not run, leads to no change.
func Build(
	ctx context.Context, fsys fs.FS, scan func(context.Context, fs.FS) (*report.Report, fetch.Fetcher, error), opts ...Option,
) (*Plan, error) {
	b := &build{draft: newDraft(fsys), tried: map[string][]string{}}
	for _, opt := range opts {
		opt(b)
	}
	if err := b.readPatterns(); err != nil {
		return nil, err
	}
	plan, err := b.draft.settle(ctx, func() (_ []*report.Report, changed bool, err error) {
		if b.report, b.fetcher, err = scan(ctx, b.draft); err != nil {
			return nil, false, err
		}
		reports := []*report.Report{b.report}
		changed = b.withdraw() || b.turnJekyllOff() || b.draft.edit(reports, func(url string) string { return b.fileOf(ctx, url) })
		if !changed {
			changed, err = b.writeMissing(ctx)
		}
		if !changed && err == nil { // only now is it known whether there is an llms.txt to point to
			changed, err = b.writeTwins(ctx)
		}
		return reports, changed, err
	})
	if err == nil {
		plan.Notes = append(plan.Notes, b.notes...)
	}
	return plan, err
}

// Files plans the edits to files in fsys, and creates none. It calls validate
// several times, which must validate them as they are in the FS that it is given.
// Root is how the reports spell the top of fsys, as in agentready.File.
func Files(ctx context.Context, fsys fs.FS, root string, validate func(context.Context, fs.FS) ([]*report.Report, error)) (*Plan, error) {
	d := newDraft(fsys)
	prefix := strings.TrimSuffix(path.Join(root, "x"), "x")
	fileOf := func(resource string) string {
		if name, ok := strings.CutPrefix(resource, prefix); ok && fs.ValidPath(name) {
			return name
		}
		return ""
	}
	return d.settle(ctx, func() ([]*report.Report, bool, error) {
		reports, err := validate(ctx, d)
		return reports, err == nil && d.edit(reports, fileOf), err
	})
}

// maxRounds ends a check whose edit does not cure its finding.
const maxRounds = 50

// settle runs round until it changes nothing.
func (d *draft) settle(ctx context.Context, round func() (reports []*report.Report, changed bool, err error)) (*Plan, error) {
	for range maxRounds {
		d.notes = nil
		reports, changed, err := round()
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, err
		case !changed:
			return &Plan{Changes: d.sorted(), Notes: d.notes, Reports: reports}, nil
		}
	}
	return nil, fmt.Errorf("after %d rounds, %s still calls for edits; ignore that rule, or skip its check", maxRounds, d.lastReason)
}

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

// holder returns the files that have name.
func (d *draft) holder(name string) fs.FS {
	if c, ok := d.changes[name]; ok {
		return fstest.MapFS{name: {Data: c.New}}
	}
	return d.base
}

func (d *draft) Open(name string) (fs.File, error) {
	file, err := d.holder(name).Open(name)
	if err == nil {
		d.opened.Store(name)
	}
	return file, err
}

// Stat opens nothing, since opening a pipe would wait for ever.
func (d *draft) Stat(name string) (fs.FileInfo, error) { return fs.Stat(d.holder(name), name) }

func (d *draft) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(d.base, name)
	for _, c := range d.changes {
		if c.Created && path.Dir(c.Name) == name {
			info, _ := d.Stat(c.Name) // it is in memory
			entries = append(entries, fs.FileInfoToDirEntry(info))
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
	if link := d.linkIn(name); link != "" {
		return nil, fmt.Errorf("%s is a symbolic link; mend the file that it leads to", link)
	}
	return fs.ReadFile(d.base, name)
}

// linkIn returns the part of a name that is a symbolic link, or "".
func (d *draft) linkIn(name string) string {
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := fs.Lstat(d.base, part); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return part
		}
	}
	return ""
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

// MayMend reports whether r has a fault of a kind that [Build] or [Files] mends.
// It reads no file, so they may still hold a change back.
func MayMend(r *report.Report) bool {
	pages := r.Check("page-content")
	listable := r.Host != "" && (pages == nil || pages.Status != evidence.StatusFail)
	return slices.ContainsFunc(r.Tasks(), func(t report.Task) bool {
		rule := t.Findings[0].Rule
		return slices.ContainsFunc(t.Findings, func(f evidence.Finding) bool { return !f.Edits.IsZero() }) || rule == "jekyll-drops" ||
			listable && (rule == "absent" || rule == "missing-file") && slices.Contains([]string{"robots-txt", "sitemap", "llms-txt"}, t.Check)
	})
}
