package warc

import (
	"bufio"
	"context"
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
