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
	size, whole int64
	sites       []string
	endings     map[string]int64 // of each site's last scan
	unfinished  map[string]bool
	names       int64 // the bytes of those in the index
}

// NewReader reads through a recording of so many bytes, which must then stay as
// they are. A torn end is no error; see [Reader.WholeBytes]. Any other damage is.
func NewReader(ctx context.Context, file io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{file: file, size: size, endings: map[string]int64{}, unfinished: map[string]bool{}}
	c := newCursor(file, 0, size)
	defer c.release()
	for ; r.whole < size; r.whole = c.offset() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		switch err := r.index(c); {
		case err == nil:
		case errors.Is(err, io.ErrUnexpectedEOF), r.whole > 0 && r.fadesOut(c):
			return r, nil
		case r.whole == 0:
			return nil, fmt.Errorf("not a recording that this version of agentready reads: %w", err)
		default:
			return nil, damaged(r.whole, err)
		}
	}
	return r, nil
}

func damaged(offset int64, err error) error {
	return fmt.Errorf("the recording is damaged at byte %d: %w", offset, err)
}

// index takes note of the next record.
func (r *Reader) index(c *cursor) error {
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
	if site := c.header.Get(fieldSite); site != "" && !r.Has(site) && !r.unfinished[site] {
		r.unfinished[strings.Clone(site)] = true
		r.names += int64(len(site))
	}
	if site := strings.Clone(c.header.Get(fieldFinished)); site != "" {
		if !r.Has(site) {
			r.sites = append(r.sites, site)
		}
		r.endings[site] = r.whole
		r.names += int64(len(site))
		delete(r.unfinished, site)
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
