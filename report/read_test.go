package report_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/report"
)

func readAll(r io.Reader) (reports []*report.Report, err error) {
	for rep, err := range report.Read(r) {
		if err != nil {
			return reports, err
		}
		reports = append(reports, rep)
	}
	return reports, nil
}

func indented(t *testing.T, v any) string {
	t.Helper()
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return string(data) + "\n"
}

func TestReadFilesAsPeopleSaveThem(t *testing.T) {
	want := []*report.Report{sample(), named("é語😀\ufeff }{ \" \\", holding())}
	lines, pretty := render(t, report.JSON, want...), indented(t, want[0])+indented(t, want[1])
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(lines, "\n", "\r\n"))
		return encoded
	}
	for name, text := range map[string]string{
		"one a line":           lines,
		"no last line end":     strings.TrimSpace(lines),
		"blank lines":          "\n" + strings.ReplaceAll(lines, "\n", "\n \n"),
		"pretty":               pretty,
		"pretty with CRLF":     strings.ReplaceAll(pretty, "\n", "\r\n"),
		"array":                indented(t, want),
		"joined marked files":  "\ufeff" + strings.ReplaceAll(lines, "\n", "\n\ufeff"),
		"UTF-16 of PowerShell": utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":             utf16(unicode.BigEndian, unicode.UseBOM),
		"members added later":  strings.ReplaceAll(lines, `"checks":`, `"later":{"a":[1]},"checks":`),
	} {
		got, err := readAll(iotest.OneByteReader(strings.NewReader(text)))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
	for _, empty := range []string{"", "\n", "\ufeff", "\xff\xfe", "[]"} {
		if got, err := readAll(strings.NewReader(empty)); len(got) > 0 || err != nil {
			t.Errorf("%q gave %v, %v", empty, got, err)
		}
	}
}

func TestReadNamesTheLineAndTheCause(t *testing.T) {
	good := render(t, report.JSON, holding())
	for text, want := range map[string]string{
		good + `{"checks": 7, "format_version": 2}`:                      "line 2: the report has format_version 2, and this release reads up to 1",
		`{"score": "A+", "format_version": 3}`:                           "line 1: the report has format_version 3",
		good + "\n" + `{"agentsJson": "0.1.0"}`:                          "line 3: this JSON is not an agentready report",
		`{"format_version": 1}`:                                          `needs a "target"`,
		`{"format_version": "1", "target": "t"}`:                         `"format_version" cannot be a JSON string`,
		`{"format_version": 1, "started_at": "2026-01-31 09:00"}`:        `"started_at" must have the form`,
		strings.ReplaceAll(good, `"pass","score"`, `"PASS","score"`):     `"PASS" is not a status`,
		strings.ReplaceAll(good, `"pass","findings"`, `"ok","findings"`): `"ok" is not a status of a step`,
		render(t, report.JSON, holding(finding("error", "r", "m"))):      `"error" is not a severity`,
		"{\n\"format_version\": 1,\n\"checks\": 7\n}":                    `line 3: the report is damaged: "checks" cannot be a JSON number`,
		`{"format_version": 1, "score": 101}`:                            "score 101 is not",
		"\n{\n\"format_version\": 1,\n\"target\" \"t\"\n}":               "line 4: malformed JSON",
		good + `{"format_version":1,"checks":[` + "\n" + good:            "line 2: the report is cut short",
		"{\n\"target\": \"a\n\"status\": \"pass\", \"b\": 1 }":           "line 2: malformed JSON",
		"FAIL  58/100\n": `line 1: expected a report in JSON, found "FAIL  58/100"`,
		"[1]":            "expected a report",
		"[" + good:       "not closed",
		"\x1f\x8b\x08":   "gzip",
	} {
		if _, err := readAll(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadKeepsWhatPrecedesATornLine(t *testing.T) {
	line := render(t, report.JSON, holding(warning("w")))
	for cut := 1; cut < len(line)-1; cut++ {
		for _, end := range []string{"", "\n"} {
			got, err := readAll(strings.NewReader(line + line[:cut] + end))
			if len(got) != 1 || !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(err.Error(), "line 2: ") {
				t.Fatalf("cut at %d: %d reports, %v", cut, len(got), err)
			}
		}
	}
}

func TestReadFindsWhatWasAppendedToATornReport(t *testing.T) {
	a, b := named("a", holding()), named("b", holding(warning("é \" \\ \u202e")))
	first, second := render(t, report.JSON, a), render(t, report.JSON, b)
	for _, torn := range []string{second, "[" + indented(t, b)} {
		for cut := 1; cut < len(torn)-1; cut++ {
			for text, want := range map[string][]*report.Report{
				torn[:cut] + second:                             {b},
				first + torn[:cut] + second + first:             {a, b, a},
				torn[:cut] + torn[:cut] + "\x00\x00\n" + second: {b},
			} {
				got, err := readAll(iotest.OneByteReader(strings.NewReader(text)))
				if !slices.EqualFunc(got, want, func(x, y *report.Report) bool { return x.Target == y.Target }) || err == nil {
					t.Fatalf("%q: %d reports, %v", text, len(got), err)
				}
				if torn == second && strings.HasPrefix(text, first) && !errors.Is(err, io.ErrUnexpectedEOF) {
					t.Fatalf("%q: %v is not called a tear", text, err)
				}
			}
		}
	}
}

func TestReadGoesOnAfterDamageAndNamesTheWorst(t *testing.T) {
	good := render(t, report.JSON, holding())
	got, err := readAll(strings.NewReader(good[:40] + good + `{"format_version": 2}` + "\nagentready: stopped\n" + good))
	if len(got) != 2 || errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(fmt.Sprint(err), "line 2: the report has format_version 2") {
		t.Errorf("%d reports, %v", len(got), err)
	}
	nested := strings.Replace(good, `"checks":`, `"later":{"format_version":1},"checks":`, 1)
	if got, err := readAll(strings.NewReader(nested)); len(got) != 1 || err != nil {
		t.Errorf("a member that opens as a report does: %d reports, %v", len(got), err)
	}
}

func TestReadRefusesListsOfEmptyItems(t *testing.T) {
	good := render(t, report.JSON, holding())
	for _, member := range []string{`"requests":[%s]`, `"Requests":[%s]`, `"categories":[%s]`, `"checks":[{"steps":[{"findings":[%s]}]}]`} {
		for _, item := range []string{"{}", "null", "0"} {
			text := strings.Replace(good, `"requests":null`, fmt.Sprintf(member, strings.Repeat(item+",", 120_000)+item), 1)
			if _, err := readAll(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "empty items") {
				t.Errorf("%s of %s: %v", member, item, err)
			}
		}
	}
	big := holding()
	big.Requests = slices.Repeat([]evidence.Request{{Method: "GET", URL: "a"}}, 101_000)
	big.Checks[0].Steps[0].Evidence = evidenceOf(`{"kind":"k","lines":[` + strings.Repeat("1,", 200_000) + "1]}")
	if _, err := readAll(strings.NewReader(render(t, report.JSON, big))); err != nil {
		t.Errorf("a large, real report: %v", err)
	}
}

func TestCopyKeepsMembersOfLaterReleases(t *testing.T) {
	line := strings.ReplaceAll(render(t, report.JSON, sample()), `"steps":`, "\"later\":[\"\u202e\"],\"steps\":")
	stored := indented(t, json.RawMessage(line)) + line + "{"
	for format, want := range map[report.Format]string{
		report.JSON: strings.Repeat(strings.ReplaceAll(line, "\u202e", `\u202e`), 2),
		report.CSV:  render(t, report.CSV, sample(), sample()),
	} {
		var b strings.Builder
		w, _ := report.NewWriter(&b, format, report.WriterOptions{})
		if n, err := w.Copy(strings.NewReader(stored)); n != 2 || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: %d reports, %v", format, n, err)
		}
		if diff := cmp.Diff(want, b.String()); diff != "" {
			t.Errorf("%s:\n%s", format, diff)
		}
	}
}

func TestReadPassesOnAFailure(t *testing.T) {
	broken := errors.New("disk fault")
	for _, start := range []string{"", "{", "{\n", render(t, report.JSON, holding())} {
		if _, err := readAll(io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken))); !errors.Is(err, broken) {
			t.Errorf("after %q: %v", start, err)
		}
	}
}

func TestReadStopsWhenTheLoopDoes(t *testing.T) {
	in := strings.NewReader(strings.Repeat(render(t, report.JSON, sample()), 100))
	for _, err := range report.Read(in) {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if in.Len() < int(in.Size())/2 {
		t.Errorf("only %d of %d bytes are left", in.Len(), in.Size())
	}
}

// FuzzRead checks that whatever can be read can be rendered and compared.
func FuzzRead(f *testing.F) {
	f.Add(render(f, report.JSON, sample()))
	f.Add(render(f, report.JSON, surveyed()))
	f.Add("[" + render(f, report.JSON, holding(warning("w"))) + "]")
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, text string) {
		reports, _ := readAll(strings.NewReader(text))
		for _, format := range formats {
			if len(reports) > 0 {
				checkVisible(t, format, renderWith(t, format, report.WriterOptions{Verbose: len(text)%2 == 0}, reports...))
			}
		}
		for _, r := range reports {
			checkVisible(t, report.Text, renderDiffs(t, report.Text, report.WriterOptions{}, report.Compare(reports[0], r), report.Compare(nil, r)))
		}
	})
}

func BenchmarkRead(b *testing.B) {
	line := render(b, report.JSON, sample())
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		if _, err := readAll(strings.NewReader(line)); err != nil {
			b.Fatal(err)
		}
	}
}
