package fetch

import (
	"bufio"
	"cmp"
	"compress/flate"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/agentready/agentready/internal/formats/gunzip"
	"github.com/agentready/agentready/internal/guest"
	"github.com/agentready/agentready/internal/plain"
)

const (
	errorPageBytes = 32 << 10  // enough of an error page to recognise a bot challenge
	earnestBytes   = 256 << 10 // how much must arrive before a larger promised size is believed
)

// readResponse returns the decompressed body of a success, and whatever can be
// had of the start of any other answer.
func readResponse(ctx context.Context, in *http.Response, req Request) (body []byte, partial bool, err error) {
	if req.Method == http.MethodHead || in.Body == http.NoBody {
		return nil, false, nil
	}
	r, size, err := decompress(in)
	if in.StatusCode/100 != 2 {
		if err == nil {
			body, _, _ = readBody(ctx, r, size, in.Header, Request{MaxBytes: errorPageBytes, Partial: true})
		}
		return body, false, nil // the status is the answer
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

// decompress returns a reader of the body, and its size or -1.
func decompress(in *http.Response) (r io.Reader, size int64, err error) {
	switch encoding := strings.ToLower(in.Header.Get("Content-Encoding")); encoding {
	case "gzip", "x-gzip":
		r = gunzip.NewReader(in.Body)
	case "deflate":
		body := bufio.NewReader(in.Body)
		if head, _ := body.Peek(2); len(head) == 2 && (head[0]&0x0f != 8 || binary.BigEndian.Uint16(head)%31 != 0) {
			return flate.NewReader(body), -1, nil // without the wrapping of zlib, as some servers send it and browsers take it
		}
		r, err = zlib.NewReader(body)
	case "br", "zstd", "compress":
		err = fmt.Errorf("it is compressed with %s, which was not asked for", encoding)
	default: // browsers ignore a label that is no compression, such as "utf-8"
		return in.Body, in.ContentLength, nil
	}
	return r, -1, err
}

// readBody reads as much of r as req asks for. Size is -1 if it is not known.
// Memory is charged to the scan before it is taken.
func readBody(ctx context.Context, r io.Reader, size int64, header http.Header, req Request) (body []byte, partial bool, err error) {
	limit, try := int(min(cmp.Or(req.MaxBytes, defaultMaxBytes), math.MaxInt32-1)), guest.TryOf(ctx)
	tooLarge := func() bool { return len(body) > limit || size > int64(limit) && !req.Partial }
	for err == nil && !tooLarge() {
		if req.Partial && req.Enough != nil && int64(len(body)) != size && req.Enough(header, body) {
			return body, true, nil
		}
		if len(body) == cap(body) {
			more := max(len(body), 4<<10)
			if rest := size - int64(len(body)); rest >= 0 && (rest < earnestBytes || len(body) >= earnestBytes) {
				more = int(min(rest, int64(limit))) + 1 // one more, to meet the end
			}
			more = min(more, limit+1-len(body))
			if err := cmp.Or(context.Cause(ctx), try.Charge(int64(more))); err != nil {
				return nil, false, err
			}
			body = append(make([]byte, 0, len(body)+more), body...)
		}
		var n int
		n, err = r.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
	}
	switch {
	case tooLarge() && !req.Partial:
		return nil, false, &LimitError{Limit: "MaxBytes", Max: plain.Bytes(int64(limit))}
	case tooLarge():
		return body[:limit], true, nil
	case errors.Is(err, io.EOF):
		return body, false, nil
	}
	return body, false, err
}
