package warc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/version"
)

// A Writer records any number of scans at once. It holds nothing back, so it
// needs no closing, though [Writer.Index] makes a large recording quick to open. After one write has failed, all do.
type Writer struct {
	mu     sync.Mutex
	out    io.Writer
	offset int64
	err    error

	// These are what the next index will say. Each Back is minus the record's offset until then.
	indexed  int64
	finished []finished
	names    int
	open     map[*Recorder]bool
}

// NewWriter returns a Writer to w, which is empty or at the end of a recording
// that is not torn; see [Reader.WholeBytes].
func NewWriter(w io.Writer) *Writer { return &Writer{out: w, open: map[*Recorder]bool{}} }

// write must be called with w.mu held.
func (w *Writer) write(members []byte) error {
	if w.err == nil {
		n, err := w.out.Write(members)
		if w.offset += int64(n); err != nil {
			w.err = fmt.Errorf("writing the recording: %w", err)
		}
	}
	return w.err
}

// Begin starts to record a scan.
func (w *Writer) Begin(scan Scan) (*Recorder, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.offset == 0 {
		_ = w.write(compress(infoRecord())) // the error is kept
	}
	if w.err != nil {
		return nil, w.err
	}
	r := &Recorder{writer: w, scan: scan}
	w.open[r] = true
	return r, nil
}

func infoRecord() *record {
	var b bytes.Buffer
	writeField(&b, "software", "agentready/"+version.Short())
	writeField(&b, "format", "WARC File Format 1.1")
	writeField(&b, "description", "What the checks of agentready asked for and got. These are not the bytes on the wire: bodies are decompressed and may be cut, and fields with credentials are left out.")
	r := newRecord("warcinfo", "application/warc-fields", b.Bytes())
	r.set(fieldFormat, format)
	return r
}

// A Recorder records one scan. It is safe for concurrent use.
type Recorder struct {
	writer   *Writer
	scan     Scan
	folder   *folder // or nil
	requests []int64 // their offsets; guarded by writer.mu
}

// Add records one hop, with its response or else its error. One that a reader
// would refuse, for a header over 512 KiB or a body over 1 GiB, is left out.
func (r *Recorder) Add(req fetch.Request, resp *fetch.Response, err error) error {
	asked, wants := newRecord("request", "application/http;msgtype=request", requestBlock(req)), appetiteOf(req)
	asked.set("WARC-Target-URI", req.URL)
	asked.set(fieldSite, r.scan.Site)
	asked.set(fieldRepeat, strconv.Itoa(req.Repeat))
	asked.set(fieldMaxBytes, strconv.FormatInt(wants.maxBytes, 10))
	asked.set(fieldWanted, wants.wanted)

	var answer *record
	if err != nil {
		block, _ := json.Marshal(failureOf(req.URL, err)) // of strings and numbers
		answer = newRecord("metadata", "application/json", block)
	} else {
		answer = responseRecord(req, resp)
	}
	answer.set("WARC-Target-URI", req.URL)
	answer.set("WARC-Concurrent-To", asked.id)
	if !asked.fits() || !answer.fits() {
		return nil
	}

	members, w := compress(asked, answer), r.writer
	w.mu.Lock()
	defer w.mu.Unlock()
	r.requests = append(r.requests, w.offset)
	return w.write(members)
}

func responseRecord(req fetch.Request, resp *fetch.Response) *record {
	r := newRecord("response", "application/http;msgtype=response", responseHead(resp), resp.Body)
	if resp.Partial {
		r.set("WARC-Truncated", "length")
	}
	if resp.Static {
		r.set(fieldStatic, "true")
	}
	if resp.URL != "" && resp.URL != req.URL {
		r.set(fieldFinalURL, resp.URL)
	}
	return r
}

// fits reports whether a reader takes r, so that no site can spoil a file.
func (r *record) fits() bool {
	first, last := r.block[0], r.block[len(r.block)-1]
	return r.header.Len() < maxHead-len(recordEnd) && len(first) <= maxHead && len(last) <= maxBlock-maxHead
}

// End marks the scan as finished. Without that, it cannot be replayed.
func (r *Recorder) End() error {
	w := r.writer
	w.mu.Lock()
	defer w.mu.Unlock()
	end := ending{Started: r.scan.Started.UTC(), Probe: r.scan.Probe, Sample: r.scan.Sample, Requests: make([]int64, len(r.requests))}
	end.Folder = r.folder
	for i, offset := range r.requests {
		end.Requests[i] = w.offset - offset
	}
	block, err := json.Marshal(end)
	if err != nil {
		return fmt.Errorf("writing the recording: %w", err)
	}
	last := newRecord("metadata", "application/json", block)
	last.set("WARC-Target-URI", r.scan.Site)
	last.set(fieldFinished, r.scan.Site)
	delete(w.open, r)
	w.finished, w.names = append(w.finished, finished{r.scan.Site, -w.offset}), w.names+len(r.scan.Site)
	if err := w.write(compress(last)); err != nil || w.names < indexNames {
		return err
	}
	return w.index()
}
