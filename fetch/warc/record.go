package warc

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	versionLine = "WARC/1.1"
	recordEnd   = "\r\n\r\n"
)

// What passes one of these is neither written nor read.
const (
	maxHead  = 512 << 10 // the header of a record, or of the HTTP message in it
	maxJSON  = 16 << 20  // a block that is decoded
	maxBlock = 1 << 30
)

// A record is one WARC record that is to be written.
type record struct {
	header  bytes.Buffer
	block   [][]byte
	id      string
	size    int    // of the block
	comment string // in its gzip header
}

func newRecord(kind, contentType string, block ...[]byte) *record {
	var u [16]byte
	rand.Read(u[:])
	u[6], u[8] = u[6]&0x0f|0x40, u[8]&0x3f|0x80
	r := &record{block: block, id: fmt.Sprintf("<urn:uuid:%x-%x-%x-%x-%x>", u[:4], u[4:6], u[6:8], u[8:10], u[10:])}
	digest := sha256.New()
	for _, part := range block {
		digest.Write(part)
		r.size += len(part)
	}
	r.header.Grow(512)
	r.header.WriteString(versionLine + "\r\n")
	r.set("WARC-Type", kind)
	r.set("WARC-Record-ID", r.id)
	r.set("WARC-Date", time.Now().UTC().Format("2006-01-02T15:04:05.000Z"))
	r.set("WARC-Block-Digest", fmt.Sprintf("sha256:%x", digest.Sum(nil)))
	r.set("Content-Type", contentType)
	r.set("Content-Length", strconv.Itoa(r.size))
	return r
}

func (r *record) set(name, value string) { writeField(&r.header, name, value) }

// smallBlock is the size under which a block is stored. Packing one would save
// little beside its header, and building the codes is most of the work.
const smallBlock = 1 << 10

// A compressor is large, and a scan writes about a hundred records.
var compressors = sync.Pool{New: func() any {
	packs, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the levels are valid
	stores, _ := gzip.NewWriterLevel(nil, gzip.NoCompression)
	return &compressor{packs, stores}
}}

type compressor struct{ packs, stores *gzip.Writer }

// compress returns the records as one gzip member each.
func compress(records ...*record) []byte {
	out := bytes.NewBuffer(make([]byte, 0, 2<<10))
	c := compressors.Get().(*compressor)
	for _, r := range records {
		z := c.packs
		if r.size < smallBlock {
			z = c.stores
		}
		z.Reset(out)
		z.Comment = r.comment
		for _, part := range slices.Concat([][]byte{r.header.Bytes(), []byte("\r\n")}, r.block, [][]byte{[]byte(recordEnd)}) {
			_, _ = z.Write(part) // writing to memory cannot fail
		}
		_ = z.Close()
	}
	members := out.Bytes()
	*out = bytes.Buffer{} // which the pooled compressor still points to
	compressors.Put(c)
	return members
}

// writeField keeps a field on one line, whatever it holds.
func writeField(b *bytes.Buffer, name, value string) {
	b.WriteString(strings.ReplaceAll(strings.ReplaceAll(name+": "+value, "\r", " "), "\n", " "))
	b.WriteString("\r\n")
}

// writeFields writes the fields in a steady order.
func writeFields(b *bytes.Buffer, header http.Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			writeField(b, name, value)
		}
	}
}

// readHead reads a first line that starts with prefix, and the fields after it.
// It returns the rest of that line, and how many bytes it read.
func readHead(r *bufio.Reader, prefix string) (rest string, header http.Header, size int64, err error) {
	if start, err := r.Peek(len(prefix)); !strings.HasPrefix(prefix, string(start)) {
		return "", nil, 0, fmt.Errorf("it does not start with %s", strings.TrimSpace(prefix))
	} else if err != nil {
		return "", nil, 0, endedEarly(err)
	}
	for line := []byte(nil); ; {
		part, err := r.ReadSlice('\n')
		if size += int64(len(part)); size > maxHead {
			return "", nil, 0, errors.New("a header is larger than 512 KiB")
		}
		if line = append(line, part...); errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return "", nil, 0, endedEarly(err)
		}
		text := strings.TrimSuffix(string(line), "\r\n")
		line = line[:0]
		switch name, value, isField := strings.Cut(text, ": "); {
		case header == nil:
			rest, header = text[len(prefix):], http.Header{}
		case text == "":
			return rest, header, size, nil
		case !isField:
			return "", nil, 0, errors.New("a line of a header is not a field")
		default:
			header.Add(name, value)
		}
	}
}

// endedEarly tells a whole gzip member that holds too little from a torn one.
func endedEarly(err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("a record is shorter than it says")
	}
	return err
}

// A cursor reads the records of a file, each from a gzip member of its own.
type cursor struct {
	section *io.SectionReader
	file    *bufio.Reader
	member  gzip.Reader
	text    *bufio.Reader

	header http.Header
	left   int64 // of the block
}

var cursors = sync.Pool{New: func() any { return &cursor{file: bufio.NewReader(nil), text: bufio.NewReader(nil)} }}

// newCursor returns a cursor before the record at an offset. Release it after use.
func newCursor(file io.ReaderAt, offset, size int64) *cursor {
	c := cursors.Get().(*cursor)
	c.section = io.NewSectionReader(file, 0, size)
	_, _ = c.section.Seek(offset, io.SeekStart) // no offset is negative
	c.file.Reset(c.section)
	return c
}

func (c *cursor) release() {
	c.section, c.header = nil, nil
	c.file.Reset(nil)
	cursors.Put(c)
}

// offset returns how far the file has been read.
func (c *cursor) offset() int64 {
	at, _ := c.section.Seek(0, io.SeekCurrent)
	return at - int64(c.file.Buffered())
}

// next reads the header of a record. Then the cursor reads its block.
func (c *cursor) next() (err error) {
	const magic = "\x1f\x8b"
	if start, _ := c.file.Peek(len(magic)); !strings.HasPrefix(magic, string(start)) {
		return errors.New("it is not compressed with gzip")
	}
	if err := c.member.Reset(c.file); err != nil {
		return endedEarly(err)
	}
	c.member.Multistream(false)
	c.text.Reset(&c.member)
	if _, c.header, _, err = readHead(c.text, versionLine); err != nil {
		return err
	}
	if c.left, err = strconv.ParseInt(c.header.Get("Content-Length"), 10, 64); err != nil || c.left < 0 || c.left > maxBlock {
		return errors.New("a record's Content-Length is not a size of up to 1 GiB")
	}
	return nil
}

// Read reads the block of the current record.
func (c *cursor) Read(p []byte) (int, error) {
	if c.left == 0 {
		return 0, io.EOF
	}
	n, err := c.text.Read(p[:min(int64(len(p)), c.left)])
	c.left -= int64(n)
	return n, endedEarly(err)
}

// finish passes the rest of the current record, and verifies its checksum.
func (c *cursor) finish() error {
	if _, err := io.Copy(io.Discard, c); err != nil {
		return err
	}
	switch end, err := c.text.Peek(len(recordEnd) + 1); {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case string(end) == recordEnd:
		return nil
	case strings.HasPrefix(string(end), recordEnd):
		return errors.New("a gzip member holds more than one record, as when a recording is unpacked and packed again")
	}
	return errors.New("a record does not end where it says")
}

// decode reads the block as JSON.
func (c *cursor) decode(v any) error {
	if c.left > maxJSON {
		return errors.New("a metadata record is larger than 16 MiB")
	}
	block, err := io.ReadAll(c)
	return cmp.Or(err, json.Unmarshal(block, v))
}
