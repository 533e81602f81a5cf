package sitemap

import (
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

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
	read := false
	for _, source := range s.Sources {
		if source.Err != nil && !errors.Is(source.Err, check.ErrAbsent) {
			return source.Err
		}
		read = read || source.File != nil
	}
	if read {
		return nil
	}
	return s.RobotsErr
}

// Owns reports whether origin is the scanned one, or one that it redirects to
// for robots.txt or /sitemap.xml.
func (s *Site) Owns(origin string) bool { return slices.Contains(s.origins, origin) }
