package mcp

import (
	"net/http"
	"testing"
)

const result = `{"jsonrpc": "2.0", "id": 1, "result": {}}`

var streams = map[string]bool{
	"data: " + result + "\n\n": true,
	"\uFEFF: hello\r\n\r\nevent: message\r\ndata:" + result + "\r\n\r\n":                        true,
	"id: 1\rdata:\r\rdata: " + result + "\r\r":                                                  true,
	"data: {\"jsonrpc\": \"2.0\",\r\ndata: \"id\": 1,\r\ndata: \"error\": {}}\r\n\r\n":          true,
	"data: {\"jsonrpc\": \"2.0\", \"method\": \"ping\", \"id\": 1}\n\ndata: " + result + "\n\n": true,
	"data: {\"jsonrpc\": \"2.0\", \"method\": \"notifications/message\"}\n\n":                   false,
	"data: " + result + "\n":        false,
	": " + result + "\n\n":          false,
	"event: endpoint\ndata: /m\n\n": true,
}

// arrives reports whether a stream is cut off, when it comes step bytes at a time.
func arrives(t *testing.T, stream string, step int) bool {
	enough := answered(t.Context())
	for end := 0; end < len(stream); {
		if end = min(end+step, len(stream)); enough(http.Header{"Content-Type": {"Text/Event-Stream; charset=utf-8"}}, []byte(stream[:end])) {
			return true
		}
	}
	return false
}

func TestAStreamEndsAtItsResponse(t *testing.T) {
	for stream, want := range streams {
		for _, step := range []int{1, 2, 7, len(stream)} {
			if got := arrives(t, stream, step); got != want {
				t.Errorf("%q, by %d bytes: %t", stream, step, got)
			}
		}
	}
}

// However a stream is cut into reads, it is ended if and only if it holds a response.
func FuzzStream(f *testing.F) {
	for stream := range streams {
		f.Add(stream, uint8(3))
	}
	f.Fuzz(func(t *testing.T, stream string, step uint8) {
		want := false
		for e := range events([]byte(stream)) {
			want = want || e.settles(t.Context())
		}
		if got := arrives(t, stream, int(step)+1); got != want {
			t.Errorf("ended: %t, want %t", got, want)
		}
	})
}
