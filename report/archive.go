package report

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"time"
)

// An Archive knows where each report of a file lies, and holds none of them. It
// never changes, and is safe for concurrent use if its file is.
type Archive struct {
	// Entries are in the order of the file.
	Entries []Entry

	file io.ReaderAt
	end  cursor // just after the last entry
}

// An Entry is the head of one report in an [Archive].
type Entry struct {
	// Number is its place in [Archive.Entries].
	Number int
	// Site, StartedAt and CappedBy are as in the [Report].
	Site      string
	StartedAt time.Time
	CappedBy  string
	Verdict

	offset int64
	size   int
	sum    uint32
}

// Index finds the reports in file, which may have any form that [Read] takes. Only
// a file in UTF-16 is copied to memory. Beside the archive of the whole reports, it
// returns the error that Read would end with.
//
// Earlier may be nil. If it is the archive of a file that has since been added to,
// only the addition is read.
func Index(file io.ReaderAt, earlier *Archive) (*Archive, error) {
	a := &Archive{file: file, end: cursor{line: 1}}
	if in, wide := asUTF8(io.NewSectionReader(file, 0, math.MaxInt64)); wide {
		text, err := io.ReadAll(in)
		if err != nil {
			return a, err
		}
		a.file = bytes.NewReader(text)
	}
	if earlier != nil && len(earlier.Entries) > 0 {
		if _, err := a.text(earlier.Entries[len(earlier.Entries)-1]); err == nil {
			a.Entries, a.end = slices.Clip(earlier.Entries), earlier.end
		}
	}
	w := window{in: io.NewSectionReader(a.file, a.end.offset, math.MaxInt64), cursor: a.end}
	for s, err := range w.reports(onlyHead) {
		if err != nil {
			return a, err
		}
		r, size := s.report, len(s.object)
		a.end, a.Entries = w.cursor, append(a.Entries, Entry{
			Number: len(a.Entries), Site: r.Site(), StartedAt: r.StartedAt, CappedBy: r.CappedBy, Verdict: *r.verdict(),
			offset: w.offset - int64(size), size: size, sum: crc32.ChecksumIEEE(s.object),
		})
	}
	return a, nil
}

// End returns the offset just after the last whole report.
func (a *Archive) End() int64 { return a.end.offset }

// Report reads the report of e. It is an error if the file no longer holds it.
func (a *Archive) Report(e Entry) (*Report, error) { return a.read(e, everything) }

// WithoutRequests is [Archive.Report] less the requests, which no comparison or summary reads.
func (a *Archive) WithoutRequests(e Entry) (*Report, error) { return a.read(e, noRequests) }

func (a *Archive) read(e Entry, d depth) (*Report, error) {
	object, err := a.text(e)
	if err != nil {
		return nil, err
	}
	r, _, err := decode(object, 1, d)
	return r, err
}

func (a *Archive) text(e Entry) ([]byte, error) {
	object := make([]byte, e.size)
	n, err := a.file.ReadAt(object, e.offset)
	switch {
	case n == e.size && crc32.ChecksumIEEE(object) == e.sum:
		return object, nil
	case errors.Is(err, io.EOF):
		err = nil
	}
	return nil, cmp.Or(err, errors.New("the file changed while it was read"))
}
