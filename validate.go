package agentready

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/limit"
	"github.com/agentready/agentready/internal/localfile"
	"github.com/agentready/agentready/internal/source"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// A File is a local document to validate.
type File struct {
	// FS holds the file and those that it refers to; no other is read. Use the
	// FS of an [os.Root] to keep symbolic links from leading out. It may be nil
	// if Content is set.
	FS fs.FS
	// Name is the file's slash-separated path in FS.
	Name string
	// Content, if not nil, is read in place of the file, as for standard input
	// or an editor's unsaved text.
	Content []byte
	// Root is how the report spells the top of FS. The default is ".".
	Root string
}

// ErrUnknownFile is wrapped by the error for a file that no check is for.
var ErrUnknownFile = errors.New("cannot tell from its name or content what kind of file it is")

// Validate examines one local file. It is [New] followed by [Scanner.Validate].
func Validate(ctx context.Context, file File, opts ...Option) (*report.Report, error) {
	s, err := New(opts...)
	if err != nil {
		return nil, err
	}
	return s.Validate(ctx, file)
}

// Validate examines a local file, such as agents.json or llms.txt, with the check
// that its name or else its content calls for, and with any other that has the same
// [check.Meta.Files]. URLs in it are read with the scanner's fetcher.
//
// It returns an error only if the file cannot be opened, no check is for it
// ([ErrUnknownFile]), or ctx ends.
func (s *Scanner) Validate(ctx context.Context, file File) (*report.Report, error) {
	target := path.Join(file.Root, file.Name)
	if !fs.ValidPath(file.Name) || file.FS == nil && file.Content == nil {
		return nil, fmt.Errorf("cannot validate %q: it needs an FS or Content, and a name without ./ or ../", file.Name)
	}
	if file.Content == nil {
		if err := openable(file.FS, file.Name); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", target, err)
		}
	}
	f := file.fetcher(target, s.fetcher)
	chosen, ok := s.byName(target)
	if !ok {
		chosen, ok = s.byContent(ctx, f, target)
	}
	if !ok {
		return nil, s.noCheckFor(target)
	}
	alike := slices.DeleteFunc(slices.Clone(s.lineup.files), func(p planned) bool {
		return p.ID != chosen.ID && (p.meta.Files == nil || !slices.Equal(p.meta.Files, chosen.meta.Files))
	})
	return s.run(ctx, driver.Job{Target: target, Fetcher: f}, alike, score.Suite{})
}

// HasCheckFor reports whether a file of this name is one that a check is for, so
// that a program can search a folder.
func (s *Scanner) HasCheckFor(name string) bool {
	_, ok := s.byName(name)
	return ok
}

func openable(fsys fs.FS, name string) error {
	info, err := fs.Stat(fsys, name)
	if err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	if err == nil {
		var f fs.File
		if f, err = fsys.Open(name); err == nil {
			return f.Close()
		}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (file File) fetcher(target string, web fetch.Fetcher) fetch.Fetcher {
	fsys := file.FS
	if fsys == nil {
		fsys = noFiles{}
	}
	files := localfile.Fetcher(fsys, cmp.Or(file.Root, "."), web)
	return fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if file.Content != nil && req.URL == target {
			return &fetch.Response{Status: http.StatusOK, Body: file.Content}, nil
		}
		return files.Fetch(ctx, req)
	})
}

// noFiles makes the neighbours of a file with no folder unreadable, not absent.
type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) {
	return nil, errors.New("no folder was given to read it from")
}

func (s *Scanner) byName(name string) (planned, bool) {
	base := strings.ToLower(path.Base(name))
	for _, p := range s.lineup.files { // the folders say more than a name such as index.json
		if slices.ContainsFunc(p.meta.Paths, func(usual string) bool {
			return strings.HasPrefix(usual, "/.well-known/") && strings.HasSuffix("/"+name, usual)
		}) {
			return p, true
		}
	}
	for _, p := range s.lineup.files {
		if slices.ContainsFunc(p.meta.Files, func(pattern string) bool {
			matched, _ := path.Match(strings.ToLower(pattern), base) // a bad pattern matches nothing
			return matched
		}) {
			return p, true
		}
	}
	return planned{}, false
}

func (s *Scanner) byContent(ctx context.Context, f fetch.Fetcher, target string) (planned, bool) {
	if len(s.lineup.files) == 1 {
		return s.lineup.files[0], true
	}
	resp, err := f.Fetch(ctx, fetch.Request{URL: target, MaxBytes: cmp.Or(s.limits.LargeDocumentBytes, limit.LargeDocumentBytes)})
	if err != nil {
		return planned{}, false
	}
	text, _ := source.Decode(resp.Body, "")
	for _, p := range s.lineup.files {
		if p.meta.Recognize != nil && p.meta.Recognize(text) {
			return p, true
		}
	}
	return planned{}, false
}

func (s *Scanner) noCheckFor(target string) error {
	if len(s.lineup.files) == 0 {
		return errors.New("none of the chosen checks applies to a file")
	}
	ids := xslices.Map(s.lineup.files, func(p planned) string { return p.meta.ID })
	return fmt.Errorf("%s: %w; choose one check of: %s", target, ErrUnknownFile, strings.Join(ids, ", "))
}
