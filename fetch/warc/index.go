package warc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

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
