package warc

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/agentready/agentready/internal/plain"
)

// A Reader gives the finished scans of a recording. It keeps a name and an offset
// for each site, and reads the rest when it is asked for. It is safe for
// concurrent use.
type Reader struct {
	file        io.ReaderAt
	size, whole int64 // size is that of the part which is read through
	sites       []string
	endings     map[string]int64 // of each site's last scan
	unfinished  map[string]bool
	names       int64 // the bytes of those in the index
}

// NewReader opens a recording of so many bytes, which must then stay as they are. It
// reads through what no index covers. A torn end is no error; see [Reader.WholeBytes].
// Any other damage is, here or in [Reader.Replay].
func NewReader(ctx context.Context, file io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{file: file, size: size, endings: map[string]int64{}, unfinished: map[string]bool{}}
	var indexes []index
	indexes, r.size = r.readIndexes()
	if err := r.readThrough(ctx); err != nil {
		return nil, err
	}
	for _, x := range indexes {
		for _, f := range x.Finished {
			r.finish(f.Site, f.Back)
		}
		for _, site := range x.Unfinished {
			r.begin(site)
		}
		r.whole = size
	}
	return r, nil
}

func (r *Reader) readThrough(ctx context.Context) error {
	c := newCursor(r.file, 0, r.size)
	defer c.release()
	for ; r.whole < r.size; r.whole = c.offset() {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		switch err := r.note(c); {
		case err == nil:
		case errors.Is(err, io.ErrUnexpectedEOF), r.whole > 0 && r.fadesOut(c):
			return nil
		case r.whole == 0:
			return fmt.Errorf("not a recording that this version of agentready reads: %w", err)
		default:
			return damaged(r.whole, err)
		}
	}
	return nil
}

func (r *Reader) begin(site string) {
	if site != "" && !r.Has(site) && !r.unfinished[site] {
		r.unfinished[strings.Clone(site)] = true
		r.names += int64(len(site))
	}
}

func (r *Reader) finish(site string, offset int64) {
	if !r.Has(site) {
		r.sites = append(r.sites, site)
	}
	r.endings[site] = offset
	r.names += int64(len(site))
	delete(r.unfinished, site)
}

func damaged(offset int64, err error) error {
	return fmt.Errorf("the recording is damaged at byte %d: %w", offset, err)
}

// note takes note of the next record.
func (r *Reader) note(c *cursor) error {
	if err := c.next(); err != nil {
		return err
	}
	switch version := c.header.Get(fieldFormat); {
	case version == "" && r.whole == 0:
		return errors.New("it is a WARC file of another program")
	case version != "" && version != format:
		return fmt.Errorf("its format is %q, not %q", plain.Name(version), format)
	}
	if err := c.finish(); err != nil {
		return err
	}
	r.begin(c.header.Get(fieldSite))
	if site := strings.Clone(c.header.Get(fieldFinished)); site != "" {
		r.finish(site, r.whole)
	}
	// Each name comes with records that outweigh it, unless it is a gzip bomb.
	if r.names > 2*(r.whole+maxHead) {
		return errors.New("the names of its sites are larger than the file")
	}
	return nil
}

// fadesOut reports whether the record at c gives way to zeros, which a file system
// may leave after a crash.
func (r *Reader) fadesOut(c *cursor) bool {
	if c.offset() == r.whole {
		return r.isPadding(r.whole)
	}
	if !r.isPadding(c.offset() - 1) {
		return false
	}
	_, err := io.Copy(io.Discard, &c.member) // a whole member ends in a zero too
	return err != nil
}

// isPadding reports whether only zeros follow an offset.
func (r *Reader) isPadding(offset int64) bool {
	rest := bufio.NewReader(io.NewSectionReader(r.file, offset, r.size-offset))
	for {
		if b, err := rest.ReadByte(); b != 0 || err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// Sites yields each site that has a finished scan, once.
func (r *Reader) Sites() iter.Seq[string] { return slices.Values(r.sites) }

// Has reports whether [Reader.Sites] yields site.
func (r *Reader) Has(site string) bool {
	_, ok := r.endings[site]
	return ok
}

// Unfinished returns the number of sites whose scans were begun, and never ended.
func (r *Reader) Unfinished() int { return len(r.unfinished) }

// WholeBytes returns how many bytes hold whole records. If that is less than the size,
// the file is torn: cut it there before appending to it.
func (r *Reader) WholeBytes() int64 { return r.whole }

const (
	// indexMark is the comment in an index's gzip header, by which it is found from its end.
	indexMark = "agentready-index\x00"
	// An index is written once its names have indexNames bytes, so it is smaller than indexWindow.
	indexNames, indexWindow = 16 << 10, 64 << 10
	gzipHeader              = 10
)

// An index is the block of a record that sums up the bytes since the last one, or
// since its run began. With it a reader need not read those. Its distances go back
// from the record, so recordings can be joined.
type index struct {
	Covers   int64      `json:"covers"`
	Finished []finished `json:"finished"`
	// Unfinished names the sites whose scans were under way.
	Unfinished []string `json:"unfinished,omitempty"`
}

// finished says where the record is that ends a site's scan.
type finished struct {
	Site string `json:"site"`
	Back int64  `json:"back"`
}

// Index ends the recording with a record that lets a [Reader] open it without reading
// through it. Call it when the scans are done. A recording is whole without it.
func (w *Writer) Index() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.index()
}

// index must be called with w.mu held.
func (w *Writer) index() error {
	if w.offset == w.indexed {
		return w.err
	}
	x := index{Covers: w.offset - w.indexed, Finished: w.finished}
	for i := range x.Finished {
		x.Finished[i].Back += w.offset
	}
	for r := range w.open {
		x.Unfinished = append(x.Unfinished, r.scan.Site)
	}
	block, _ := json.Marshal(x) // of strings and numbers
	r := newRecord("metadata", "application/json", block)
	r.comment = indexMark[:len(indexMark)-1]
	err := w.write(compress(r))
	w.indexed, w.finished, w.names = w.offset, nil, 0
	return err
}

// readIndexes follows the indexes back from the end of the file. It returns them, the
// earliest first and with offsets for distances, and how many bytes at the start none covers.
func (r *Reader) readIndexes() (all []index, uncovered int64) {
	window, names := make([]byte, indexWindow), int64(0)
	for uncovered = r.size; uncovered > 0; {
		start := max(uncovered-indexWindow, 0)
		n, _ := r.file.ReadAt(window[:uncovered-start], start) // reading through the file meets the same error
		at := bytes.LastIndex(window[:n], []byte(indexMark)) - gzipHeader
		x, offset := index{}, start+int64(at)
		if at < 0 || !r.readIndex(offset, uncovered, &x) {
			break
		}
		for i, f := range x.Finished {
			x.Finished[i].Back, names = offset-f.Back, names+int64(len(f.Site))
		}
		for _, site := range x.Unfinished {
			names += int64(len(site))
		}
		if names > 2*(r.size+maxHead) { // a gzip bomb
			return nil, r.size
		}
		all, uncovered = append(all, x), offset-x.Covers
	}
	slices.Reverse(all)
	return all, uncovered
}

// readIndex reports whether a sound index lies from offset to end.
func (r *Reader) readIndex(offset, end int64, x *index) bool {
	c := newCursor(r.file, offset, end)
	defer c.release()
	if c.next() != nil || c.left > maxHead || cmp.Or(c.decode(x), c.finish()) != nil {
		return false
	}
	return c.offset() == end && x.Covers > 0 && x.Covers <= offset &&
		!slices.ContainsFunc(x.Finished, func(f finished) bool { return f.Back <= 0 || f.Back > x.Covers })
}
