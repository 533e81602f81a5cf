package sitemap

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/formats/robots"
)

// sampleSize is the most sitemaps that are read of those that robots.txt names, and
// again of those that indexes list: the first, the middle one and the last.
const sampleSize = 3

const usualName = "sitemap.xml"

// Paths returns the paths that [Find] asks for unbidden, for [check.Meta].
func Paths() []string { return append(robots.Paths(), usualName) }

// Find reads a sample of the sitemaps that robots.txt names or home links to, or
// else sitemap.xml, and a sample of the children of any index among them; with
// [check.SampleAll], all of each. It
// starts with those in [check.Target.Base], and goes upwards until it has one.
// If allow is not nil, no URL that it refuses is requested, even by a redirect.
//
// For a local target it reads that file alone. The result must not be modified.
func Find(ctx context.Context, target *check.Target, allow func(url string) bool) *Site {
	if allow != nil {
		return find(ctx, target, allow)
	}
	return check.Share(ctx, target, "sitemap.Find", func(target *check.Target) *Site { return find(ctx, target, nil) })
}

func find(ctx context.Context, target *check.Target, allow func(string) bool) *Site {
	f := &finder{Site: &Site{origins: []string{target.URL()}}, target: target, allow: allow, seen: map[string]bool{}}
	if target.Local() {
		return f.local(ctx)
	}
	named := f.declared(ctx)
	f.Declared = len(named)
	for _, lead := range f.linked(ctx) {
		named = f.appendNew(named, lead)
	}
	for _, usual := range target.Upwards(usualName) {
		folder := strings.TrimSuffix(usual, usualName)
		within := slices.DeleteFunc(slices.Clone(named), func(s Source) bool { return !s.isIn(folder) })
		named = slices.DeleteFunc(named, func(s Source) bool { return s.isIn(folder) })
		if f.readAll(ctx, within); !f.hasFile() {
			f.readAll(ctx, f.appendNew(nil, Source{URL: target.URL() + usual, Via: ViaUsualPath}))
		}
		if f.hasFile() {
			break
		}
	}
	children := f.children()
	f.Children = len(children)
	f.readAll(ctx, children)
	return f.Site
}

type finder struct {
	*Site
	target *check.Target
	allow  func(string) bool
	seen   map[string]bool
	bytes  int64
}

func (s *Site) hasFile() bool {
	return slices.ContainsFunc(s.Sources, func(source Source) bool { return source.File != nil })
}

// isIn reports whether the path of s is in folder, on any host.
func (s Source) isIn(folder string) bool {
	u, err := weburl.Parse(s.URL)
	return err != nil || strings.HasPrefix(u.EscapedPath(), folder)
}

// local takes the origin of the file's first usable entry for the site's own.
func (f *finder) local(ctx context.Context) *Site {
	s := Source{URL: f.target.URL(), Via: ViaUsualPath}
	s.File, s.Err = f.get(ctx, s.URL)
	if f.Sources = []Source{s}; s.File == nil {
		return f.Site
	}
	if s.File.Format == FormatIndex {
		f.Children, f.Unread = s.File.Count, s.File.Count
	}
	for _, e := range s.File.Entries {
		if origin := weburl.Origin(e.Loc.Text); origin != "" {
			f.origins = []string{origin}
			break
		}
	}
	return f.Site
}

func (f *finder) declared(ctx context.Context) []Source {
	resource := robots.Resource()
	resource.AllowRedirect = f.allow
	file, err := robots.GetAs(ctx, f.target, resource)
	if err != nil {
		if !errors.Is(err, check.ErrAbsent) {
			f.RobotsErr = err
		}
		return nil
	}
	doc := file.Doc
	f.origins = append(f.origins, weburl.Origin(doc.URL))
	var sources []Source
	for _, line := range file.Sitemaps {
		if url, err := doc.Resolve(line.Value); err == nil && line.Value != "" {
			sources = f.appendNew(sources, Source{URL: url, Via: ViaRobotsTxt, From: doc.At(line.ValueOffset)})
		}
	}
	return sources
}

func (f *finder) children() []Source {
	var sources []Source
	for _, parent := range f.Sources {
		if parent.File == nil || parent.File.Format != FormatIndex {
			continue
		}
		for _, e := range parent.File.Entries {
			if u, err := weburl.Parse(e.Loc.Text); err == nil {
				sources = f.appendNew(sources, Source{URL: u.String(), Via: ViaIndex, From: parent.File.At(e.Loc)})
			}
		}
	}
	return sources
}

func (f *finder) appendNew(sources []Source, s Source) []Source {
	if f.seen[s.URL] {
		return sources
	}
	f.seen[s.URL] = true
	return append(sources, s)
}

// readAll reads a sample of all. It leaves the rest of that unread once the files so far unpack to
// the size of one large document, which bounds time and memory.
func (f *finder) readAll(ctx context.Context, all []Source) {
	sources := all
	if len(all) > sampleSize && (f.target.Sample() != check.SampleAll || f.allow != nil) {
		sources = []Source{all[0], all[len(all)/2], all[len(all)-1]}
	}
	f.Unread += len(all) - len(sources)
	for _, s := range sources[:min(len(sources), sampleSize)] {
		if url := f.atHome(s.URL); f.allowed(url) && f.bytes < MaxBytes {
			f.target.Prefetch(ctx, f.resource(url))
		}
	}
	for _, s := range sources {
		if f.bytes >= MaxBytes || !f.read(ctx, &s) {
			f.Unread++
			continue
		}
		if s.File != nil && slices.ContainsFunc(f.Sources, func(earlier Source) bool { return earlier.File == s.File }) {
			continue
		}
		if s.File != nil && s.Via == ViaUsualPath {
			f.origins = append(f.origins, weburl.Origin(s.File.URL))
		}
		f.Sources = append(f.Sources, s)
	}
}

// read fills in s, and is false if it may not be requested. For a sitemap on
// another host it prefers the scanned site's copy, so that a preview is judged
// by its own files and not by those in production.
func (f *finder) read(ctx context.Context, s *Source) bool {
	var own *File
	if home := f.atHome(s.URL); home != s.URL && f.allowed(home) {
		own, _ = f.get(ctx, home) // a site need not have a copy
	}
	if f.allowed(s.URL) && (own == nil || f.listsOwnPages(own)) {
		s.File, s.Err = f.get(ctx, s.URL)
	}
	if own != nil && s.File == nil && !errors.Is(s.Err, check.ErrAbsent) {
		s.File, s.Err = own, nil
	}
	return s.File != nil || s.Err != nil
}

func (f *finder) listsOwnPages(file *File) bool {
	return len(file.Entries) > 0 && f.Owns(weburl.Origin(file.Entries[0].Loc.Text))
}

// atHome returns url, moved to the scanned origin if it is on another.
func (f *finder) atHome(url string) string {
	u, err := weburl.Parse(url)
	if err != nil || f.Owns(weburl.Origin(url)) {
		return url
	}
	return f.target.URL() + u.RequestURI()
}

func (f *finder) allowed(url string) bool { return f.allow == nil || f.allow(url) }

func (f *finder) resource(url string) check.Resource {
	r := Resource(url)
	r.AllowRedirect, r.HTML = f.allow, f.target.Local()
	return r
}

func (f *finder) get(ctx context.Context, url string) (*File, error) {
	doc, err := f.target.Get(ctx, f.resource(url))
	if err != nil {
		return nil, err
	}
	file, err := Read(ctx, doc, f.target.Limits())
	if err != nil {
		return nil, &fetch.Error{URL: doc.URL, Cause: fetch.CauseOf(err), Err: err}
	}
	f.bytes += file.Bytes
	return file, nil
}

// linked returns the sitemaps that the home page links to. The relation is also
// used for a page that people read, which is left out.
func (f *finder) linked(ctx context.Context) []Source {
	if f.allow != nil { // home may redirect anywhere
		return nil
	}
	home, err := f.target.Get(ctx, page.Resource(f.target.Home()))
	if err != nil {
		return nil // other checks judge the home page
	}
	references, _ := page.Related(ctx, home, "sitemap") // the next request meets an ended context too
	var leads []Source
	for _, ref := range references {
		if u, err := weburl.Parse(ref.URL); err == nil && slices.Contains([]string{".xml", ".gz", ".txt"}, path.Ext(u.Path)) {
			leads = append(leads, Source{URL: ref.URL, Via: ViaLink, From: ref.At})
		}
	}
	return leads
}

// A Via is the way that led to a sitemap.
type Via string

// The ways.
const (
	ViaRobotsTxt Via = "robots_txt"
	ViaUsualPath Via = "usual_path"
	ViaIndex     Via = "index"
	ViaLink      Via = "link" // on a page
)

// A Source is one attempt to read a sitemap.
type Source struct {
	URL string
	Via Via
	// From is the line that names it, if one does.
	From evidence.Location
	// File is nil if Err is set. Err matches [check.ErrAbsent], or else the
	// file could not be read.
	File *File
	Err  error
}

// A Site is the sitemaps of a site, as far as they were read.
type Site struct {
	// Sources are in the order tried. The children of indexes come last.
	Sources []Source
	// Declared counts the sitemaps that robots.txt names, and Children those
	// that the indexes list. Only a sample of each is in Sources.
	Declared, Children int
	// Unread counts those of both that were left out.
	Unread int
	// RobotsErr is set if robots.txt could not be read, so that it may name more.
	RobotsErr error

	origins []string
}

// Pages yields each page entry that was read, with its file: at most
// [MaxEntries] from each.
func (s *Site) Pages(yield func(*File, Entry) bool) {
	for _, source := range s.Sources {
		if source.File == nil || source.File.Format == FormatIndex {
			continue
		}
		for _, e := range source.File.Entries {
			if !yield(source.File, e) {
				return
			}
		}
	}
}

// Err returns the first reason why a sitemap may exist that could not be read.
func (s *Site) Err() error {
	for _, source := range s.Sources {
		if source.Err != nil && !errors.Is(source.Err, check.ErrAbsent) {
			return source.Err
		}
	}
	if s.hasFile() {
		return nil
	}
	return s.RobotsErr
}

// Owns reports whether origin is the scanned one, or one that it redirects to
// for robots.txt or /sitemap.xml.
func (s *Site) Owns(origin string) bool { return slices.Contains(s.origins, origin) }
