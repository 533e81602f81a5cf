// Package sitemap finds a site's sitemaps and reads them as a stream, in every
// form of the sitemaps.org protocol: XML, index, text, RSS and Atom, each with
// or without gzip. It never requests a page that they list.
package sitemap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

// The protocol's limits on one file.
const (
	MaxEntries = 50_000
	MaxBytes   = 50 << 20 // once unpacked
	MaxURL     = 2047     // characters
)

// A Format is one of the forms that a sitemap may take.
type Format string

// The formats. That of a file which is no sitemap is "".
const (
	FormatURLSet Format = "urlset"
	FormatIndex  Format = "index"
	FormatText   Format = "text"
	FormatRSS    Format = "rss"
	FormatAtom   Format = "atom"
)

// A File is one parsed sitemap. It must not be modified.
type File struct {
	// URL is that of Doc.
	URL    string
	Doc    *check.Document
	Format Format
	Gzip   bool
	// Encoding names the encoding of a file that is not in UTF-8.
	Encoding string
	// Root is the namespace of an XML file, placed at its root element.
	Root Value
	// Entries holds the first MaxEntries of Count entries: pages, or the
	// sitemaps of an index.
	Entries []Entry
	Count   int
	// Bytes is how much was read, once unpacked. It passes MaxBytes only in a
	// file that is too large.
	Bytes int64
	// Defect is why a parser ends early, if it does. Only after a bare & are
	// further entries read.
	Defect *Defect
	// Flaws are the defects that reading went on past: the first of each kind,
	// and for each of the first few undeclared prefixes.
	Flaws []Defect
}

// An Entry is one listed URL. Loc is placed at the entry if it is missing.
type Entry struct {
	Loc, LastMod, ChangeFreq, Priority Value
}

// A Value is a trimmed text and where it starts. The zero Value is not in the file.
type Value struct {
	Text         string
	Line, Column int32
}

// At returns the location of v. In a packed file, whose lines a scan cannot
// quote, the value stands for its line.
func (f *File) At(v Value) evidence.Location {
	at := evidence.Location{Resource: f.URL, Line: int(v.Line), Column: int(v.Column)}
	if f.Gzip {
		at.Excerpt = prose.Clip(v.Text, 1024)
	}
	return at
}

// Resource is how every check asks for the sitemap at url.
func Resource(url string) check.Resource {
	return check.Resource{URL: url, Large: true, Plausible: plausible}
}

func plausible(doc *check.Document) bool {
	if isGzip(doc.Body) {
		return true
	}
	head := bytes.TrimSpace(doc.Text())
	head = head[:min(len(head), 4096)]
	has := func(root string) bool { return bytes.Contains(head, []byte(root)) }
	return slices.ContainsFunc([]string{"urlset", "sitemapindex", "<rss", "<feed"}, has) || weburl.IsAbsolute(string(head))
}

// Parse reads a sitemap outside a scan, as [Read] does. One tag, text or line
// may have 4 MiB, and elements may nest 200 deep.
func Parse(ctx context.Context, body []byte) (*File, error) {
	return Read(ctx, &check.Document{Body: body}, check.Limits{DocumentBytes: 4 << 20, LargeDocumentBytes: MaxBytes, Depth: 200})
}

// Read parses doc, once in a scan. A broken file is a File with a Defect; an
// error means that a limit was passed or ctx ended.
func Read(ctx context.Context, doc *check.Document, limits check.Limits) (*File, error) {
	return check.Parse(doc, "sitemap", func() (*File, error) {
		f, err := readFile(newStream(ctx, doc, limits), doc)
		if err != nil || f.Defect == nil || f.Defect.Kind != DefectBareAmpersand {
			return f, err
		}
		// The slip must hide neither the entries after it nor a worse defect.
		again := newStream(ctx, doc, limits)
		again.lenient = true
		rest, err := readFile(again, doc)
		if err == nil {
			rest.Defect = cmp.Or(rest.Defect, f.Defect)
		}
		return rest, err
	})
}

func readFile(s *stream, doc *check.Document) (*File, error) {
	f := &File{URL: doc.URL, Doc: doc, Gzip: isGzip(doc.Body)}
	err := f.read(s)
	f.Bytes, f.Encoding = s.source.size, s.encoding
	if defect, ok := errors.AsType[*Defect](err); ok {
		f.Defect, defect.Location.Resource = defect, f.URL
	} else if err != nil && !errors.Is(err, errTooLarge) {
		return nil, err
	}
	return f, nil
}

func (f *File) read(s *stream) error {
	first, err := s.skipSpace()
	switch {
	case errors.Is(err, io.EOF):
		return &Defect{Reason: "the file is empty"}
	case err != nil:
		return err
	case first == '<':
		return readXML(f, s)
	}
	return f.readText(s)
}

func (f *File) add(e Entry) {
	if f.Count++; f.Count <= MaxEntries {
		f.Entries = append(f.Entries, e)
	}
}

// readText takes the file for a list of URLs if any line is one.
func (f *File) readText(s *stream) error {
	for {
		if _, err := s.skipSpace(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		loc := s.mark()
		line, err := s.readLine()
		if err != nil {
			return err
		}
		if f.Count < MaxEntries {
			loc.Text = strings.TrimSpace(string(line))
		}
		if weburl.IsAbsolute(loc.Text) {
			f.Format = FormatText
		}
		f.add(Entry{Loc: loc})
	}
	if f.Format == FormatText {
		return nil
	}
	first := f.Entries[0].Loc
	f.Entries, f.Count = nil, 0
	return &Defect{Reason: "it is neither XML nor a list of absolute URLs", Location: f.At(first)}
}

// A Defect is something in a file that a strict parser refuses.
type Defect struct {
	Kind   DefectKind
	Reason string
	// Name is the prefix of a [DefectUndeclaredPrefix], or the element of a [DefectNestedRoot].
	Name     string
	Location evidence.Location
}

// Error returns the reason.
func (d *Defect) Error() string { return d.Reason }

// A DefectKind marks a defect that has one plain remedy. That of any other is "".
type DefectKind string

// The kinds that end the reading.
const (
	DefectBareAmpersand DefectKind = "bare_ampersand"
	DefectBrokenGzip    DefectKind = "broken_gzip"
)

// The kinds that reading goes on past.
const (
	DefectLateDeclaration  DefectKind = "late_declaration"  // something stands before <?xml
	DefectUndeclaredPrefix DefectKind = "undeclared_prefix" // as in <image:image> with no xmlns:image
	DefectStrayText        DefectKind = "stray_text"        // text outside the root element
	DefectNestedRoot       DefectKind = "nested_root"       // a <urlset> within another, whose entries are not read
)
