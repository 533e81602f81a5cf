// Package fix works out the changes to a site's files that are certainly right:
// the edits that findings carry, and a first llms.txt, sitemap.xml and robots.txt
// for a build that has none. It only reads. Its caller prints a [Change] as a
// patch, or writes it.
//
// One edit can reveal or undo another, as when it changes a file whose digest is
// published. So the files are examined again, with the changes laid over them,
// until nothing is left to do, and a second run proposes nothing.
package fix

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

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
type Option func(*site)

// WithProject gives the folder that holds netlify.toml, functions and the like, so
// that no page under one of their access rules is listed.
func WithProject(project fs.FS) Option { return func(s *site) { s.project = project } }

// Build plans the changes to the build folder fsys. It calls scan several times,
// which must scan the site as served from the files that it is given, and return
// the report with the fetcher that served them. A finding that is marked as
// ignored, or whose check did not run, leads to no change.
func Build(
	ctx context.Context, fsys fs.FS, scan func(context.Context, fs.FS) (*report.Report, fetch.Fetcher, error), opts ...Option,
) (*Plan, error) {
	s := &site{draft: newDraft(fsys), tried: map[string][]string{}}
	for _, opt := range opts {
		opt(s)
	}
	plan, err := s.draft.settle(ctx, func() (_ []*report.Report, changed bool, err error) {
		if s.report, s.fetcher, err = scan(ctx, s.draft); err != nil {
			return nil, false, err
		}
		reports := []*report.Report{s.report}
		changed = s.withdraw() || s.turnJekyllOff() || s.draft.edit(reports, func(url string) string { return s.fileOf(ctx, url) })
		if !changed {
			changed, err = s.writeMissing(ctx)
		}
		return reports, changed, err
	})
	if err == nil {
		plan.Notes = append(plan.Notes, s.notes...)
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
