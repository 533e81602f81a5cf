package mcp

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"net/http"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch"
)

const (
	jsonType    = "application/json"
	streamType  = "text/event-stream"
	oldSSEEvent = "endpoint"
)

// A Reply is what an endpoint answered.
type Reply struct {
	*fetch.Response
	// MediaType is in lower case, without parameters.
	MediaType string
	// Message is the JSON-RPC result or error in the body or the stream, whatever
	// the media type. It is Missing if there is none.
	Message tree.Node
	// ID is that of the request, which Message must repeat, or 0.
	ID int
	// OldSSE is set when the stream opens with the event that marks [TransportSSE].
	OldSSE bool
}

func mediaType(header http.Header) string { return (&check.Document{Header: header}).MediaType() }

func readReply(ctx context.Context, target *check.Target, resp *fetch.Response) (reply Reply, err error) {
	reply = Reply{Response: resp, MediaType: mediaType(resp.Header)}
	limits := target.Limits()
	opts := tree.Options{Resource: resp.URL, Depth: limits.Depth, Values: limits.Values}
	if reply.MediaType != streamType {
		reply.Message, err = response(ctx, bytes.TrimPrefix(resp.Body, byteOrderMark), opts)
		return reply, err
	}
	reply.OldSSE = firstEvent(resp.Body).name == oldSSEEvent
	for e := range events(resp.Body) {
		if reply.Message, err = response(ctx, e.data, opts); err != nil || reply.Message.Exists() {
			break
		}
	}
	return reply, err
}

// response returns the JSON-RPC response that text is, or a Missing node.
func response(ctx context.Context, text []byte, opts tree.Options) (tree.Node, error) {
	if len(text) == 0 {
		return tree.Node{}, nil
	}
	root, err := tree.ParseJSON(ctx, text, opts)
	if _, malformed := errors.AsType[*tree.SyntaxError](err); err != nil && !malformed {
		return tree.Node{}, &fetch.Error{URL: opts.Resource, Cause: fetch.CauseOf(err), Err: err}
	}
	if root.Kind() == tree.Array { // a batch, which revision 2025-03-26 allows
		root = root.Index(0)
	}
	if root.Has("jsonrpc", "id") && root.Has("result", "error") {
		return root, nil
	}
	return tree.Node{}, nil
}

// answered returns a [fetch.Request.Enough] that ends a stream at its first
// response, for a server need not close it there. Its work is linear in the stream.
func answered(ctx context.Context) func(http.Header, []byte) bool {
	parsed, seen := 0, 0
	return func(header http.Header, start []byte) bool {
		if len(start) < seen { // the request was made again
			parsed, seen = 0, 0
		}
		fresh := start[max(0, seen-1):]
		if seen = len(start); mediaType(header) != streamType || !hasBlankLine(fresh) {
			return false
		}
		from := parsed
		for e := range events(start[from:]) {
			if parsed = from + e.end; e.settles(ctx) {
				return true
			}
		}
		return false
	}
}

func hasBlankLine(text []byte) bool {
	return bytes.Contains(text, []byte("\n\n")) || bytes.Contains(text, []byte("\n\r")) || bytes.Contains(text, []byte("\r\r"))
}

var byteOrderMark = []byte("\uFEFF")

// An event is one server-sent event. It may have no data.
type event struct {
	name string
	data []byte
	// end is the offset that follows its blank line.
	end int
}

// settles reports whether nothing that follows e is worth waiting for.
func (e event) settles(ctx context.Context) bool {
	message, err := response(ctx, e.data, tree.Options{})
	return err != nil || message.Exists() || e.name == oldSSEEvent
}

// events yields the whole events of a stream, as the HTML standard parses them.
func events(stream []byte) iter.Seq[event] {
	return func(yield func(event) bool) {
		var e event
		for rest := bytes.TrimPrefix(stream, byteOrderMark); ; {
			i := bytes.IndexAny(rest, "\r\n")
			if i < 0 {
				return
			}
			line := rest[:i]
			if bytes.HasPrefix(rest[i:], []byte("\r\n")) {
				i++
			}
			rest = rest[i+1:]
			field, value, _ := bytes.Cut(line, []byte(":"))
			value = bytes.TrimPrefix(value, []byte(" "))
			switch {
			case string(field) == "event":
				e.name = string(value)
			case string(field) == "data":
				e.data = append(append(e.data, value...), '\n')
			case len(line) == 0:
				if e.end = len(stream) - len(rest); !yield(e) {
					return
				}
				e = event{}
			}
		}
	}
}

// firstEvent returns the first that has data, or else the zero event.
func firstEvent(stream []byte) event {
	for e := range events(stream) {
		if len(e.data) > 0 {
			return e
		}
	}
	return event{}
}
