package fix

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/report"
)

// files are contents by name.
type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

// settled returns the changed files of a plan, having seen that a second one is empty.
func settled(t *testing.T, fsys fstest.MapFS, plan func(fs.FS) (*Plan, error)) (files, *Plan) {
	t.Helper()
	first, err := plan(fsys)
	if err != nil {
		t.Fatal(err)
	}
	changed := files{}
	for _, c := range first.Changes {
		changed[c.Name], fsys[c.Name] = string(c.New), &fstest.MapFile{Data: c.New}
	}
	if second, err := plan(fsys); err != nil || len(second.Changes) > 0 {
		t.Fatalf("a second run gives %+v, %v", second, err)
	}
	return changed, first
}

func validating(t *testing.T, name string, opts ...agentready.Option) func(fs.FS) (*Plan, error) {
	return func(fsys fs.FS) (*Plan, error) {
		return Files(t.Context(), fsys, "../site", func(ctx context.Context, fsys fs.FS) ([]*report.Report, error) {
			r, err := agentready.Validate(ctx, agentready.File{FS: fsys, Name: name, Root: "../site"}, append(opts, agentready.WithFetcher(new(fetch.Mux)))...)
			return []*report.Report{r}, err
		})
	}
}

const urlset = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`

func TestAFileKeepsItsForm(t *testing.T) {
	const form = "%s<?xml version=\"1.0\"?>\n%s\n\t<!-- a & b -->\n<url><loc>https://a.example/é😀?a=1%sb=2</loc></url>  \n</urlset>"
	wrong, right := fmt.Sprintf(form, "\n", "<urlset>", "&"), fmt.Sprintf(form, "", urlset, "&amp;")
	encoded := func(e encoding.Encoding) func(string) string {
		return func(s string) string { s, _ = e.NewEncoder().String(s); return s }
	}
	for name, save := range map[string]func(string) string{
		"plain":    strings.Clone,
		"CRLF":     strings.NewReplacer("\n", "\r\n").Replace,
		"CR":       strings.NewReplacer("\n", "\r").Replace,
		"BOM":      encoded(unicode.UTF8BOM),
		"UTF-16LE": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE": encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	} {
		got, _ := settled(t, files{"sitemap.xml": save(wrong)}.fs(), validating(t, "sitemap.xml"))
		if diff := cmp.Diff(files{"sitemap.xml": save(right)}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEditsBeyondTheLimitOfFindings(t *testing.T) {
	got, _ := settled(t, files{"robots.txt": strings.Repeat("Sitmap: https://a.example/s.xml\n", 7)}.fs(),
		validating(t, "robots.txt", agentready.WithLimits(check.Limits{Findings: 2})))
	if want := strings.Repeat("Sitemap: https://a.example/s.xml\n", 7); got["robots.txt"] != want {
		t.Errorf("got %q", got)
	}
}

func edit(name string, line, column, endColumn int, text string) evidence.Edit {
	return evidence.Edit{At: evidence.Location{Resource: name, Line: line, Column: column, EndLine: line, EndColumn: endColumn}, Text: text}
}

func finding(edits ...evidence.Edit) evidence.Finding {
	return evidence.Finding{Rule: "rule", Edits: evidence.Edits{}.With(edits...)}
}

func reportOf(findings ...evidence.Finding) []*report.Report {
	return []*report.Report{{Checks: []report.Check{{ID: "own", Steps: []evidence.Step{{Findings: findings}}}}}}
}

// once makes one round of edits.
func once(fsys fs.FS, findings ...evidence.Finding) (files, string) {
	d := newDraft(fsys)
	d.edit(reportOf(findings...), func(resource string) string { return strings.TrimPrefix(resource, "elsewhere") })
	changed := files{}
	for _, c := range d.sorted() {
		changed[c.Name] = string(c.New)
	}
	return changed, strings.Join(d.notes, "\n")
}

func TestOneRound(t *testing.T) {
	ignored := finding(edit("f", 1, 1, 2, "X"))
	ignored.Ignored = "deliberate"
	type findings = []evidence.Finding
	for name, tt := range map[string]struct {
		text       string
		findings   findings
		want, note string
	}{
		"in any order":         {"abcde", findings{finding(edit("f", 1, 5, 6, "E")), finding(edit("f", 1, 1, 2, "A"))}, "AbcdE", ""},
		"repeated":             {"abc", findings{finding(edit("f", 1, 4, 4, "d")), finding(edit("f", 1, 4, 4, "d"))}, "abcd", ""},
		"all or none":          {"abcde", findings{finding(edit("f", 1, 1, 3, "X")), finding(edit("f", 1, 5, 6, "Z"), edit("f", 1, 2, 4, "Y"))}, "Xcde", ""},
		"the file's line ends": {"a\r\nb", findings{finding(edit("f", 2, 2, 2, "\nc\n"))}, "a\r\nb\r\nc\r\n", ""},
		"ignored":              {"abc", findings{ignored}, "", ""},
		"overlapping itself":   {"abc", findings{finding(edit("f", 1, 1, 3, "X"), edit("f", 1, 2, 4, "Y"))}, "", "overlap"},
		"past the line":        {"abc\nd", findings{finding(edit("f", 1, 1, 9, "X"))}, "", "no line 1, column 9"},
		"backwards":            {"abc", findings{finding(edit("f", 1, 3, 1, "X"))}, "", "ends before"},
		"not in the folder":    {"abc", findings{finding(edit("elsewhere", 1, 1, 2, "X"))}, "", "no file of the folder"},
		"two files":            {"abc", findings{finding(edit("f", 1, 1, 2, "X"), edit("g", 1, 1, 2, "X"))}, "", "several files"},
		"through a link":       {"abc", findings{finding(edit("link", 1, 1, 2, "X"))}, "", "symbolic link"},
		"Latin-1 elsewhere":    {"caf\xe9\nabc", findings{finding(edit("f", 2, 1, 2, "X"))}, "caf\xe9\nXbc", ""},
		"Latin-1 before it":    {"\xa9 abc", findings{finding(edit("f", 1, 3, 4, "X"))}, "", "not UTF-8"},
		"broken UTF-16":        {"\xff\xfea\x00\x00\xd8b\x00", findings{finding(edit("f", 1, 1, 2, "X"))}, "", "not valid UTF-16"},
	} {
		fsys := files{"f": tt.text}.fs()
		fsys["link"] = &fstest.MapFile{Data: []byte("f"), Mode: fs.ModeSymlink}
		got, note := once(fsys, tt.findings...)
		if got["f"] != tt.want || got["link"] != "" || !strings.Contains(note, tt.note) || tt.note == "" && note != "" {
			t.Errorf("%s: got %q and the note %q, want %q and %q", name, got, note, tt.want, tt.note)
		}
	}
}

func TestAnEditThatCuresNothingEnds(t *testing.T) {
	_, err := Files(t.Context(), files{"f": "a"}.fs(), ".", func(context.Context, fs.FS) ([]*report.Report, error) {
		return reportOf(finding(edit("f", 1, 1, 1, "a"))), nil
	})
	if err == nil || !strings.Contains(err.Error(), "own/rule") {
		t.Errorf("got %v", err)
	}
}

func verdicts(text string) (all []bool) {
	f := robots.Parse([]byte(text))
	for _, agent := range []string{"*", "GPTBot", "ClaudeBot"} {
		for _, path := range []string{"/", "/a", "/a/b", "/b"} {
			allowed, _ := f.For(agent).Decide(path)
			all = append(all, allowed)
		}
	}
	return all
}

// Neither the check's edits nor arbitrary ones change a verdict.
func TestWhoMayCrawlNeverChanges(t *testing.T) {
	lines := []string{
		"User-agent: *", "User-agent: GPTBot", "Useragent: ClaudeBot", "User-agent ClaudeBot", "Disallow: /", "Disallow: /a", "Disalow: /b",
		"Disallow /b", "Allow: /a/b", "Alow: /", "Sitmap: https://a.example/s.xml", "Crawl-dealy: 2", "Crawl-delay 2", "# note", "",
	}
	random := rand.New(rand.NewPCG(1, 2))
	edited, refused := 0, 0
	for range 200 {
		var chosen []string
		for range 1 + random.IntN(8) {
			chosen = append(chosen, lines[random.IntN(len(lines))])
		}
		text := strings.Join(chosen, []string{"\n", "\r\n", "\r"}[random.IntN(3)])
		byCheck, _ := settled(t, files{"robots.txt": text}.fs(), validating(t, "robots.txt"))
		at := random.IntN(len(chosen))
		arbitrary, note := once(files{"robots.txt": text}.fs(), finding(edit("robots.txt", at+1, 1, len(chosen[at])+1, lines[random.IntN(len(lines))])))
		for _, changed := range []files{byCheck, arbitrary} {
			if after, ok := changed["robots.txt"]; ok && !cmp.Equal(verdicts(text), verdicts(after)) {
				t.Fatalf("%q became %q", text, after)
			}
		}
		edited, refused = edited+len(byCheck), refused+strings.Count(note, "who may crawl")
	}
	if edited < 50 || refused < 50 {
		t.Errorf("only %d files were edited and %d edits refused", edited, refused)
	}
}

func TestAnEditPushesNoRulePastTheLimit(t *testing.T) {
	const start, end = "Sitmap: https://a.example/s.xml\nUser-agent: *\n#", "\nDisallow: /"
	text := start + strings.Repeat("x", robots.MaxBytes-len(start)-len(end)) + end
	if got, plan := settled(t, files{"robots.txt": text}.fs(), validating(t, "robots.txt")); len(got) > 0 || len(plan.Notes) != 1 {
		t.Errorf("%d files changed, with the notes %q", len(got), plan.Notes)
	}
}

func TestDraftIsAFolder(t *testing.T) {
	d := newDraft(files{"a/b": "b"}.fs())
	d.create("c", []byte("c"), "")
	if got, err := fs.Glob(d, "*"); err != nil || !cmp.Equal(got, []string{"a", "c"}) {
		t.Errorf("it lists %q, %v", got, err)
	}
}

func FuzzEdit(f *testing.F) {
	f.Add("a\r\nb", 2, 1, 2, "x\n")
	f.Add("\xff\xfea\x00b\x00", 1, 2, 2, "é")
	f.Fuzz(func(t *testing.T, content string, line, column, end int, text string) {
		once(files{"f": content}.fs(), finding(edit("f", line, column, end, text)))
		if decoded, err := decode([]byte(content)); err == nil {
			if again, _ := decoded.encode(decoded.body); string(again) != content {
				t.Errorf("%q is saved as %q", content, again)
			}
		}
	})
}

func TestNoKeyIsRepeated(t *testing.T) {
	const form = `{"openapi": "3.0.3", "info": {"title": "T", "version": "1"}, "paths": {"/a": {"get": {"responses": {
		"4xx": {"description": "A"}, "4XX": {"description": "B"}, "%s": {"description": "C"}, "5Xx": {"description": "D"}}}}}}`
	got, _ := settled(t, files{"openapi.json": fmt.Sprintf(form, "5xx")}.fs(), validating(t, "openapi.json"))
	if want := fmt.Sprintf(form, "5XX"); got["openapi.json"] != want {
		t.Errorf("got %s", got)
	}
}
