package warc_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/warc"
)

func pack(texts ...string) []byte {
	var file bytes.Buffer
	z := must(gzip.NewWriterLevel(nil, gzip.BestSpeed))
	for _, text := range texts {
		z.Reset(&file)
		must(io.WriteString(z, text))
		must(0, z.Close())
	}
	return file.Bytes()
}

func unpack(file []byte) string {
	return string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(file))))))
}

func recordOf(fields, block string) string {
	return fmt.Sprintf("WARC/1.1\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n", fields, len(block), block)
}

func TestATearAnywhereKeepsTheFinishedSites(t *testing.T) {
	home := answered(fetch.Request{URL: "/"}, text("home"))
	first, second := record(t, settings, home), record(t, warc.Scan{Site: "https://other.example"}, home)
	file, unfinished := slices.Concat(first, second), 0
	for size := range file {
		for _, padding := range []int{0, 4096} {
			// Zeros complete a member that lacks only its last bytes, and after one byte of a member they are junk.
			if padding > 0 && (size < len(first) || size >= len(file)-2 || bytes.HasPrefix(file[size-1:], []byte("\x1f\x8b"))) {
				continue
			}
			r, err := open(t, slices.Concat(file[:size], make([]byte, padding)))
			if err != nil {
				t.Fatalf("cut at %d and padded by %d: %v", size, padding, err)
			}
			if r.Has(site) != (size >= len(first)) || r.Has("https://other.example") {
				t.Fatalf("cut at %d, the sites are %q", size, slices.Collect(r.Sites()))
			}
			if unfinished += r.Unfinished(); size%50 == 0 {
				wantHops(t, must(must(open(t, slices.Concat(file[:r.WholeBytes()], second))).Replay(t.Context(), "https://other.example")), []hop{home})
			}
		}
	}
	if unfinished == 0 {
		t.Error("no cut left a site unfinished")
	}
}

func TestBadFilesGetAClearError(t *testing.T) {
	good := record(t, settings, everyKind()...)
	flipped := slices.Clone(good)
	flipped[bytes.LastIndex(good, []byte("WARC-Type: request"))+12] ^= 0x10 // a small record is stored as it is
	after := func(records ...string) []byte { return slices.Concat(good, pack(records...)) }
	var named []string
	for i := range 8 {
		named = append(named, recordOf(fmt.Sprintf("Agentready-Site: %d%s\r\n", i, strings.Repeat("a", 400<<10)), ""))
	}
	ends := func(block string) []byte { return after(recordOf("Agentready-Finished: "+site+"\r\n", block)) }
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"a report":        {[]byte(`{"format_version":1}`), "not compressed with gzip"},
		"one letter":      {[]byte("x"), "not compressed with gzip"},
		"zeros":           {make([]byte, 99), "not compressed with gzip"},
		"unpacked":        {[]byte(unpack(good)), "not compressed with gzip"},
		"packed again":    {pack(unpack(good)), "more than one record"},
		"a bomb":          {pack(strings.Repeat("\x00", 4<<20)), "does not start with WARC/1.1"},
		"another's":       {pack(recordOf("WARC-Type: warcinfo\r\n", "")), "another program"},
		"a later format":  {after(recordOf("Agentready-Format: 2\r\n", "")), `its format is "2"`},
		"a flipped bit":   {flipped, "damaged at byte"},
		"junk at the end": {slices.Concat(good, []byte("junk")), fmt.Sprint("damaged at byte ", len(good))},
		"a huge length":   {after("WARC/1.1\r\nContent-Length: 99999999999999\r\n\r\n"), "Content-Length"},
		"a false length":  {after("WARC/1.1\r\nContent-Length: 999999\r\n\r\n"), "shorter than it says"},
		"a huge header":   {after("WARC/1.1\r\nX: " + strings.Repeat("a", 3<<20)), "larger than 512 KiB"},
		"huge names":      {after(named...), "larger than the file"},
		"a request ahead": {ends(`{"requests":[-1]}`), "not in its place"},
		"one before all":  {ends(`{"requests":[9999999]}`), "not in its place"},
		"no request":      {ends(fmt.Sprintf(`{"requests":[%d]}`, len(good))), "no request of its own"},
	} {
		r, err := open(t, c.file)
		if err == nil {
			_, err = r.Replay(t.Context(), site)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: the error is %v, want %q in it", name, err, c.want)
		}
	}
}

func TestBodiesAreNotHeld(t *testing.T) {
	file := record(t, settings, answered(fetch.Request{URL: "/"}, fetch.Response{Status: 200, Body: make([]byte, 32<<20)}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	resp, err := replay(t, file).Fetch(t.Context(), fetch.Request{URL: site + "/", Partial: true, MaxBytes: 10})
	runtime.ReadMemStats(&after)
	if took := after.TotalAlloc - before.TotalAlloc; err != nil || len(resp.Body) != 10 || took > 1<<20 {
		t.Errorf("the start of a body took %d bytes: %v", took, err)
	}
}

// BenchmarkIndex reports what a Reader keeps for each site.
func BenchmarkIndex(b *testing.B) {
	const sites = 100_000
	var file bytes.Buffer
	w := warc.NewWriter(&file)
	for i := range sites {
		must(0, must(w.Begin(warc.Scan{Site: fmt.Sprintf("https://www.site-%06d.example", i)})).End())
	}
	for b.Loop() {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		r := must(open(b, file.Bytes()))
		runtime.GC()
		runtime.ReadMemStats(&after)
		runtime.KeepAlive(r)
		b.ReportMetric((float64(after.HeapAlloc)-float64(before.HeapAlloc))/sites, "B/site")
	}
}

// useAll reads all that a file offers. Nothing may panic, or be other than an answer or a fetch.Error.
func useAll(t *testing.T, file []byte) {
	r, err := open(t, file)
	if err != nil {
		return
	}
	if mended, err := open(t, file[:r.WholeBytes()]); err != nil || mended.WholeBytes() != r.WholeBytes() {
		t.Fatalf("the whole part is not whole: %v", err)
	}
	for name := range r.Sites() {
		p, err := r.Replay(t.Context(), name)
		if err != nil {
			continue
		}
		for _, h := range everyKind() {
			if resp, err := p.Fetch(t.Context(), h.req); (resp == nil) == (err == nil) || err != nil && fetch.CauseOf(err) == "" {
				t.Fatalf("%s gives %v and %v", h.req.URL, resp, err)
			}
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(record(f, settings, everyKind()[0]))
	f.Fuzz(useAll)
}

// FuzzAnswer gets past the checksums: it makes the record that follows a request.
func FuzzAnswer(f *testing.F) {
	info, request, _ := strings.Cut(unpack(record(f, settings, everyKind()[0])), "\r\n\r\nWARC/1.1")
	request, _, _ = strings.Cut("WARC/1.1"+request, "\r\n\r\nWARC/1.1")
	start, asked := pack(info+"\r\n\r\n"), pack(request+"\r\n\r\n")
	f.Add("WARC-Type: response\r\nWARC-Truncated: length\r\n", "HTTP/1.1 200 OK\r\nLink: </a>\r\n\r\nbody")
	f.Add("WARC-Type: metadata\r\n", `{"cause":"limit","detail":"too large","limit":"MaxBytes"}`)
	f.Fuzz(func(t *testing.T, fields, block string) {
		answer := pack(recordOf(fields, block))
		end := recordOf("Agentready-Finished: "+site+"\r\n", fmt.Sprintf(`{"requests":[%d]}`, len(asked)+len(answer)))
		useAll(t, slices.Concat(start, asked, answer, pack(end)))
	})
}
