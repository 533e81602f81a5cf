package fetch

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/agentready/agentready/internal/meter"
	"github.com/agentready/agentready/internal/plain"
)

const (
	errorPageBytes = 32 << 10  // enough of an error page to recognise a bot challenge
	chunkBytes     = 256 << 10 // the most that is read between two charges to the meter
)

// readResponse returns the decompressed body of a success, and whatever can be
// had of the start of any other answer.
func readResponse(ctx context.Context, in *http.Response, req Request) (body []byte, partial bool, err error) {
	if req.Method == http.MethodHead || in.Body == http.NoBody {
		return nil, false, nil
	}
	r, size, err := decompress(in)
	if in.StatusCode/100 != 2 {
		if err != nil {
			return nil, false, nil //nolint:nilerr // the status is the answer
		}
		return readErrorPage(r, size), false, nil
	}
	if err == nil {
		body, partial, err = readBody(ctx, r, size, in.Header, req)
	}
	if errors.Is(err, context.Canceled) && ctx.Err() == nil && req.Partial { // a stream that was cut off
		return body, true, nil
	}
	if cause := CauseOf(err); err != nil && (cause == CauseDropped || cause == CauseOther) {
		words := "the body was cut short"
		if cause == CauseOther {
			words = "the body could not be decoded: " + err.Error()
		}
		return nil, false, &Error{Cause: CauseTruncated, Err: &described{words, err}}
	}
	return body, partial, err
}

func readErrorPage(r io.Reader, size int64) []byte {
	page := make([]byte, min(max(size+1, 0), errorPageBytes)) // one more, to meet the end
	n, err := fill(r, page)
	if err != nil {
		return page[:n]
	}
	rest, _ := io.ReadAll(io.LimitReader(r, int64(errorPageBytes-n)))
	return append(page, rest...)
}

func isEventStream(header http.Header) bool {
	return strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "text/event-stream")
}

// streamPatience is how long an event stream may stay open. One that answers a
// POST has work to do first.
func streamPatience(req Request) time.Duration {
	if isWrite(req) {
		return 5 * time.Second
	}
	return time.Second
}

// readBody reads as much of r as req asks for. Size is -1 if it is not known.
func readBody(ctx context.Context, r io.Reader, size int64, header http.Header, req Request) (body []byte, partial bool, err error) {
	if !req.Partial {
		body, err = readAll(ctx, r, size, req)
		return body, false, err
	}
	limit, charge := int(min(cmp.Or(req.MaxBytes, defaultMaxBytes), math.MaxInt32-1)), meter.From(ctx)
	for err == nil {
		if len(body) > limit {
			return body[:limit], true, nil
		}
		if int64(len(body)) != size && req.Enough != nil && req.Enough(header, body) {
			return body, true, nil
		}
		if len(body) == cap(body) {
			more := max(len(body), 4<<10)
			if rest := size - int64(len(body)); rest >= 0 && (rest < chunkBytes || len(body) >= chunkBytes) {
				more = int(min(rest, int64(limit))) + 1 // one more, to meet the end
			}
			more = min(more, limit+1-len(body))
			if err := cmp.Or(context.Cause(ctx), charge(ctx, int64(more))); err != nil {
				return nil, false, err
			}
			body = append(make([]byte, 0, len(body)+more), body...)
		}
		var n int
		n, err = r.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return body[:min(len(body), limit)], len(body) > limit, err
}

// decompress returns a reader of the body, and its size or -1.
func decompress(in *http.Response) (r io.Reader, size int64, err error) {
	switch encoding := strings.ToLower(in.Header.Get("Content-Encoding")); encoding {
	case "gzip", "x-gzip":
		r, err = gzip.NewReader(in.Body)
	case "deflate":
		r, err = zlib.NewReader(in.Body)
	case "br", "zstd", "compress":
		err = fmt.Errorf("it is compressed with %s, which was not asked for", encoding)
	default: // browsers ignore a label that is no compression, such as "utf-8"
		return in.Body, in.ContentLength, nil
	}
	return r, -1, err
}

// readAll reads r to its end within req.MaxBytes. Memory is charged to the
// scan's meter before it is taken, and a promised size is believed only once a
// part of it has arrived.
func readAll(ctx context.Context, r io.Reader, size int64, req Request) ([]byte, error) {
	limit := cmp.Or(req.MaxBytes, defaultMaxBytes)
	tooLarge := func() error { return &LimitError{Limit: "MaxBytes", Max: plain.Bytes(limit)} }
	if size > limit {
		return nil, tooLarge()
	}
	charge := meter.From(ctx)
	var chunks [][]byte
	for total := int64(0); ; {
		want := min(max(total, 4<<10), chunkBytes)
		if size >= total && (size-total < chunkBytes || total >= chunkBytes) {
			want = size - total + 1 // one more, to meet the end
		}
		if err := cmp.Or(context.Cause(ctx), charge(ctx, want)); err != nil {
			return nil, err
		}
		chunk := make([]byte, want)
		if want > chunkBytes { // the last chunk: read it in place, after the others
			chunk = make([]byte, total+want)
			at := 0
			for _, c := range chunks {
				at += copy(chunk[at:], c)
			}
			chunks = nil
		}
		start := len(chunk) - int(want)
		n, err := fill(r, chunk[start:])
		chunks, total = append(chunks, chunk[:start+n]), total+int64(n)
		switch {
		case total > limit:
			return nil, tooLarge()
		case errors.Is(err, io.EOF) && len(chunks) == 1:
			return chunks[0], nil
		case errors.Is(err, io.EOF):
			return bytes.Join(chunks, nil), nil
		case err != nil:
			return nil, err
		}
	}
}

// fill is io.ReadFull, but keeps a clean end apart from a body cut short.
func fill(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var read int
		read, err = r.Read(p[n:])
		n += read
	}
	return n, err
}
