package report_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

func TestAnArchiveGivesWhatReadDoes(t *testing.T) {
	a, b := sample(), named("é語", holding())
	lines := render(t, report.JSON, a, b)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines)
	for _, text := range []string{lines, "\ufeff" + lines, wide, indented(t, []*report.Report{a, b}), lines[:90] + lines + "{", "junk\n" + lines} {
		want, wantErr := readAll(strings.NewReader(text))
		archive, err := report.Index(strings.NewReader(text), nil)
		var got []*report.Report
		for _, e := range archive.Entries {
			r, err := archive.Report(e)
			if got = append(got, r); err != nil || e.Site != r.Site() || e.Score != r.Score {
				t.Fatalf("%+v: %v", e, err)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" || len(got) != 2 || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Errorf("%.20q: %v, want %v\n%s", text, err, wantErr, diff)
		}
	}
}

type countedFile struct {
	io.ReaderAt
	read int
}

func (c *countedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.ReaderAt.ReadAt(p, offset)
	c.read += n
	return n, err
}

func TestIndexReadsOnlyWhatWasAdded(t *testing.T) {
	line := render(t, report.JSON, sample())
	text := []byte(strings.Repeat(line, 100))
	earlier, _ := report.Index(bytes.NewReader(text), nil)
	grown := &countedFile{ReaderAt: strings.NewReader(string(text) + line + "{")}
	if a, err := report.Index(grown, earlier); len(a.Entries) != 101 || !strings.HasPrefix(fmt.Sprint(err), "line 102:") || grown.read > len(text)/10 {
		t.Errorf("%d entries and %v, from %d bytes", len(a.Entries), err, grown.read)
	}
	if a, err := report.Index(strings.NewReader(line), earlier); len(a.Entries) != 1 || err != nil {
		t.Errorf("a file that was replaced has %d entries: %v", len(a.Entries), err)
	}
	copy(text, bytes.Replace(text, []byte("shop"), []byte("stop"), 1))
	if _, err := earlier.Report(earlier.Entries[0]); err == nil {
		t.Error("a report that has changed was read")
	}
}

func FuzzIndexInParts(f *testing.F) {
	const whole = `{"format_version":1,"target":"https://a.example","status":"pass","score":100,"checks":[],"requests":[]}` + "\n"
	for _, seed := range []string{whole, whole + whole, whole + whole[:30], "[" + whole + whole + whole + "]", "\xff\xfe{\x00", "\n{\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		half, _ := report.Index(bytes.NewReader(data[:len(data)/2]), nil)
		inParts, _ := report.Index(bytes.NewReader(data), half)
		if atOnce, _ := report.Index(bytes.NewReader(data), nil); len(inParts.Entries) != len(atOnce.Entries) {
			t.Errorf("at once %v, in parts %v", atOnce.Entries, inParts.Entries)
		}
	})
}

func TestHistories(t *testing.T) {
	sound, dead := surveyed(), surveyed(checkOf("map", step("s", failure("dead"))))
	damaged := strings.Replace(render(t, report.JSON, named("https://b.example", holding())), `"pass","findings"`, `"ok","findings"`, 1)
	archive, _ := report.Index(strings.NewReader(render(t, report.JSON, sound, dead, dead)+damaged), nil)
	all, err := archive.Histories(nil)
	h := all[site]
	if len(all) != 1 || err == nil || h.Fall == nil {
		t.Fatalf("%v, %v", all, err)
	}
	if f := h.Fall; f.Before.Number != 0 || f.First.Number != 1 || f.Last != h.Latest || !slices.Equal(f.Checks, []string{"map"}) {
		t.Errorf("the fall is %+v", f)
	}
	if h.Status("map") != evidence.StatusFail || h.Status("Navigation") != evidence.StatusWarn || h.Status("ma") != "" {
		t.Errorf("the statuses are %q and %q", h.Status("map"), h.Status("Navigation"))
	}
	if again, _ := archive.Histories(all); again[site] != h {
		t.Error("a site whose reports are the same was read again")
	}
}
