// Package warc holds recordings to an independent reader of the WARC format.
package warc

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/nlnwa/gowarc/v3"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/fetch/warc"
)

// readStrictly returns how many records of each type a file has, and the bodies by URL.
func readStrictly(t *testing.T, file []byte) (types map[gowarc.RecordType]int, bodies map[string]string) {
	t.Helper()
	reader, err := gowarc.NewWarcFileReaderFromStream(bytes.NewReader(file), 0, gowarc.WithStrictValidation(), gowarc.WithBufferTmpDir(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	types, bodies = map[gowarc.RecordType]int{}, map[string]string{}
	for r, err := range reader.Records() {
		if err != nil || len(r.Validation) > 0 {
			t.Fatalf("at byte %d: %v %v", r.Offset, err, r.Validation)
		}
		types[r.WarcRecord.Type()]++
		if block, ok := r.WarcRecord.Block().(gowarc.HttpResponseBlock); ok {
			payload, err := block.PayloadBytes()
			if err != nil {
				t.Fatal(err)
			}
			body, err := io.ReadAll(payload)
			if err != nil {
				t.Fatal(err)
			}
			bodies[r.WarcRecord.WarcHeader().Get(gowarc.WarcTargetURI)] = string(body)
		}
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
	}
	return types, bodies
}

func TestGowarcReadsABatch(t *testing.T) {
	const binary = "\xff\x00\r\n\r\nWARC/1.1\r\n"
	demo := fetch.FS(os.DirFS("../../../testdata/demo"))
	odd := fetchtest.New(fetchtest.Routes{
		"/":            fetchtest.HTML(strings.Repeat("<p>Ferries", 500_000)),
		"/llms.txt":    {Body: binary, Header: http.Header{"Content-Encoding": {"gzip"}, "Transfer-Encoding": {"chunked"}}},
		"/robots.txt":  fetchtest.Redirect("/rules?a=1"),
		"/sitemap.xml": {Err: &fetch.Error{Cause: fetch.CauseDropped}},
	})
	web := fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		if strings.HasPrefix(req.URL, "https://odd.example/") {
			return odd.Fetch(ctx, req)
		}
		return demo.Fetch(ctx, req)
	})
	var file bytes.Buffer
	scanner, err := agentready.New(agentready.WithFetcher(web), agentready.WithProbe(), agentready.WithRecording(warc.NewWriter(&file)))
	if err != nil {
		t.Fatal(err)
	}
	requests := 0
	for rep, err := range scanner.ScanAll(t.Context(), slices.Values([]string{"ferries.example", "odd.example"})) {
		if err != nil {
			t.Fatal(err)
		}
		requests += len(rep.Requests)
	}

	types, bodies := readStrictly(t, file.Bytes())
	const endings = 2
	if types[gowarc.Warcinfo] != 1 || types[gowarc.Request] < requests || types[gowarc.Metadata] <= endings ||
		types[gowarc.Response]+types[gowarc.Metadata] != types[gowarc.Request]+endings {
		t.Errorf("%d requests left the records %v", requests, types)
	}
	if got := bodies["https://odd.example/llms.txt"]; got != binary {
		t.Errorf("the body is %q, want %q", got, binary)
	}
}

func TestGowarcReadsEveryKindOfRecord(t *testing.T) {
	file, err := os.ReadFile("../../../fetch/warc/testdata/format1.warc.gz")
	if err != nil {
		t.Fatal(err)
	}
	if types, bodies := readStrictly(t, file); types[gowarc.Request] != 17 || bodies["https://ferries.example/big"] != "1234" {
		t.Errorf("the records are %v, and the bodies %q", types, bodies)
	}
}
