package warc_test

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/warc"
)

// indexedRun records so many sites of a domain, and the start of one more.
func indexedRun(t *testing.T, domain string, count int) []byte {
	var file bytes.Buffer
	w := warc.NewWriter(&file)
	for i := range count + 1 {
		name := fmt.Sprintf("https://%d.%s", i, domain)
		r, err := w.Begin(warc.Scan{Site: name})
		if err == nil {
			err = r.Add(fetch.Request{URL: name + "/"}, &fetch.Response{Status: 200, Body: []byte("home of " + name)}, nil)
		}
		if err == nil && i < count {
			err = r.End()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := cmp.Or(w.Index(), w.Index()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

type countingFile struct {
	*bytes.Reader
	read int
}

func (f *countingFile) ReadAt(p []byte, offset int64) (int, error) {
	f.read += len(p)
	return f.Reader.ReadAt(p, offset)
}

func TestAnIndexSparesReading(t *testing.T) {
	file := &countingFile{Reader: bytes.NewReader(indexedRun(t, "a.example", 2000))}
	r, err := warc.NewReader(t.Context(), file, file.Size())
	if err != nil || len(slices.Collect(r.Sites())) != 2000 || r.Unfinished() != 1 || int64(file.read) > file.Size()/10 {
		t.Errorf("read %d of %d bytes: %v", file.read, file.Size(), err)
	}
}

func TestJoinedRunsGiveEachFinishedSite(t *testing.T) {
	a, b := indexedRun(t, "a.example", 3), indexedRun(t, "b.example", 2)
	for name, c := range map[string]struct {
		file  []byte
		whole bool
	}{
		"both whole":      {slices.Concat(a, b), true},
		"the first torn":  {slices.Concat(a[:len(a)-40], b), true},
		"the second torn": {slices.Concat(a, b[:len(b)-40]), false},
	} {
		r, err := open(t, c.file)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		sites := slices.Collect(r.Sites())
		if len(sites) != 5 || r.Unfinished() != 2 || (r.WholeBytes() == int64(len(c.file))) != c.whole {
			t.Errorf("%s: %v, %d unfinished, whole to %d", name, sites, r.Unfinished(), r.WholeBytes())
		}
		for _, site := range sites {
			replay, err := r.Replay(t.Context(), site)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if resp, err := replay.Fetch(t.Context(), fetch.Request{URL: site + "/"}); err != nil || string(resp.Body) != "home of "+site {
				t.Errorf("%s: %+v, %v", name, resp, err)
			}
		}
	}
}

func TestDamageUnderAnIndexIsFoundInItsSite(t *testing.T) {
	r, err := open(t, bytes.Replace(indexedRun(t, "a.example", 2), []byte("home of https://1"), []byte("dome of https://1"), 1))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := r.Replay(t.Context(), "https://0.a.example"); err != nil {
		t.Error(err)
	}
	if _, err := r.Replay(t.Context(), "https://1.a.example"); err == nil || !strings.Contains(err.Error(), "damaged at byte") {
		t.Errorf("the error is %v", err)
	}
}
