package sitemap

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
)

func limits() check.Limits {
	return check.Limits{DocumentBytes: 4 << 20, LargeDocumentBytes: 52 << 20, Depth: 200}
}

func document(body string) *check.Document {
	return &check.Document{URL: "https://example.com/sitemap.xml", Body: []byte(body)}
}

func read(t testing.TB, body string) *File {
	t.Helper()
	f, err := Read(t.Context(), document(body), limits())
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func pack(t testing.TB, text string) string {
	t.Helper()
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := w.Write([]byte(text))
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func locs(f *File) (list []string) {
	for _, e := range f.Entries {
		list = append(list, e.Loc.Text)
	}
	return list
}

func TestFormats(t *testing.T) {
	const url = "https://example.com/é?a&b"
	const escaped = "https://example.com/é?a&amp;b"
	const urlset = "<urlset><url><loc>" + escaped + "</loc></url></urlset>"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + urlset)
	if err != nil {
		t.Fatal(err)
	}
	for body, format := range map[string]Format{
		urlset: FormatURLSet,
		wide:   FormatURLSet,
		"\ufeff\n<?xml version='1.0'?><?xml-stylesheet href='a'?><!-- c -->" + urlset + "\n":                      FormatURLSet,
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(urlset, "é", "\xe9"):                   FormatURLSet,
		"<s:urlset xmlns:s='n'><s:url><s:loc>\n <![CDATA[" + url + "]]>\n</s:loc></s:url></s:urlset>":             FormatURLSet,
		"<urlset><url><i:loc>no</i:loc><i:image><loc>no</loc></i:image><loc>" + escaped + "</loc></url></urlset>": FormatURLSet,
		"<sitemapindex><sitemap><loc>" + escaped + "</loc></sitemap></sitemapindex>":                              FormatIndex,
		"<rss><channel><link>no</link><item><link>" + escaped + "</link></item></channel></rss>":                  FormatRSS,
		"<feed><link href='no'/><entry><link rel='edit' href='no'/><link href='" + escaped + "'/></entry></feed>": FormatAtom,
		"\r\n " + url + " \r\n\r\n": FormatText,
	} {
		half := len(body) / 2
		for _, served := range []string{body, pack(t, body), pack(t, body[:half]) + pack(t, body[half:]) + "\n"} {
			if f := read(t, served); f.Defect != nil || f.Format != format || !cmp.Equal(locs(f), []string{url}) || f.Gzip != (served != body) {
				t.Errorf("%q (gzip: %v): got %q %q, defect %v", body, served != body, f.Format, locs(f), f.Defect)
			}
		}
	}
}

func TestDefects(t *testing.T) {
	packed := pack(t, "<urlset>"+strings.Repeat("<url/>", 100)+"</urlset>")
	for _, tt := range []struct{ body, reason, at string }{
		{" \n", "empty", "0:0"},
		{"\n{\"error\": 1}", "neither XML nor", "2:1"},
		{"<?xml version='1.0'?>", "before its root", "1:21"},
		{"\n <Error/>", "<Error>", "2:2"},
		{"<urlset>\r\n<url><loc>/é?a=1&b=2</loc></url></urlset>", `"&b" is not escaped`, "2:19"},
		{"<urlset>\r<url> </loc>", "<url> is closed by </loc>", "2:7"},
		{"<urlset><url><lo", "before <url> is closed", "1:16"},
		{"<urlset/></urlset>", "closes nothing", "1:10"},
		{"<urlset/><urlset/>", "second root", "1:10"},
		{"<urlset>\xe9</urlset>", "UTF-8", "1:10"},
		{"<?xml version='7'?><urlset/>", "version", "1:19"},
		{`<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]><urlset>&x;</urlset>`, `"&x;"`, "1:57"},
		{packed[:len(packed)-3], "cut short", "0:0"},
		{packed[:len(packed)-8] + "12345678", "damaged", "0:0"},
	} {
		d := read(t, tt.body).Defect
		if d == nil || !strings.Contains(d.Reason, tt.reason) || fmt.Sprintf("%d:%d", d.Location.Line, d.Location.Column) != tt.at {
			t.Errorf("%q: got %#v, want %q at %s", tt.body, d, tt.reason, tt.at)
		}
	}
}

func TestFlaws(t *testing.T) {
	for body, want := range map[string]string{
		"\ufeff<?xml version='1.0'?>\n<urlset xmlns:i='n' xml:lang='en'><i:a/><b xmlns:j='n' j:c=''/></urlset>\n<!-- c -->\n": "",
		"\n<?xml version='1.0'?><urlset/>":                           "late_declaration 2:1",
		"<urlset><a xmlns:i='n'/>\n<i:a/><i:b/><c j:d=''/></urlset>": "undeclared_prefix 2:1 undeclared_prefix 2:13",
		"<urlset/>\r\n\r\n  Warning: late":                           "stray_text 3:3",
		"<urlset>\n<urlset/><urlset/></urlset>":                      "nested_root 2:1",
	} {
		f := read(t, body)
		var got []string
		for _, flaw := range f.Flaws {
			got = append(got, fmt.Sprintf("%s %d:%d", flaw.Kind, flaw.Location.Line, flaw.Location.Column))
		}
		if strings.Join(got, " ") != want || f.Defect != nil {
			t.Errorf("%q: got %q and the defect %v, want %q", body, got, f.Defect, want)
		}
	}
}

func TestAPackedFileQuotesItsDefect(t *testing.T) {
	at := read(t, pack(t, "<urlset>\n<url><loc>/?a&b=2</loc></url>\n</urlset>")).Defect.Location
	if at.Excerpt != "<url><loc>/?a&b=2</loc></url>" || at.ExcerptColumn != at.Column {
		t.Errorf("got %+v", at)
	}
}

func TestALongCommentIsPassedOver(t *testing.T) {
	if f := read(t, "<urlset><!--"+strings.Repeat("note ", 1<<20)+"--><url><loc>https://a.example/</loc></url></urlset>"); f.Count != 1 {
		t.Errorf("read %d entries: %v", f.Count, f.Defect)
	}
}

func TestLimits(t *testing.T) {
	small := check.Limits{DocumentBytes: 1 << 10, LargeDocumentBytes: 1 << 20, Depth: 20}
	for limit, body := range map[string]string{
		"Depth":              "<urlset>" + strings.Repeat("<a>", 100),
		"DocumentBytes":      "<urlset " + strings.Repeat("a='' ", 1000),
		"LargeDocumentBytes": pack(t, strings.Repeat("https://example.com/\n", 100_000)),
	} {
		_, err := Read(t.Context(), document(body), small)
		if passed, ok := errors.AsType[*fetch.LimitError](err); !ok || passed.Limit != limit {
			t.Errorf("got %v, want the limit %s", err, limit)
		}
	}
	bomb := read(t, strings.Repeat(pack(t, strings.Repeat(" ", 1<<20)), 4000))
	if bomb.Bytes <= MaxBytes || bomb.Bytes > MaxBytes+1<<20 {
		t.Errorf("read %d bytes of a bomb", bomb.Bytes)
	}
	if many := read(t, strings.Repeat("http://a/\n", MaxEntries+5)); len(many.Entries) != MaxEntries || many.Count != MaxEntries+5 {
		t.Errorf("kept %d of %d", len(many.Entries), many.Count)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, document("<urlset>"), small); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the context ended", err)
	}
}

func TestPositionsAgreeWithTheDocument(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	gap := func() string { return []string{"", " ", "\n", "\r\n", "\r", "<!-- é -->", "\t\n\n"}[random.IntN(7)] }
	for range 200 {
		text := gap() + "<urlset>"
		var offsets []int
		for range 5 {
			text += gap() + "<url>" + gap() + "<loc>"
			offsets = append(offsets, len(text))
			text += "https://example.com/ü</loc>" + gap() + "</url>"
		}
		text += "</urlset>"
		f := read(t, text)
		for i, offset := range offsets {
			if got, want := f.At(f.Entries[i].Loc), document(text).At(offset); got != want {
				t.Fatalf("%q: entry %d is at %v, want %v", text, i, got, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("<?xml version='1.0' encoding='latin1'?><urlset xmlns='n'><url><loc>a<b/>&amp;</loc><lastmod/></url></urlset>")
	f.Add("<feed><entry><link href='a'/></entry></feed>")
	f.Add("https://example.com/\r\nb")
	f.Add(pack(f, "<sitemapindex><sitemap><loc>&"))
	f.Fuzz(func(t *testing.T, body string) {
		file, err := Read(t.Context(), document(body), check.Limits{DocumentBytes: 1 << 12, LargeDocumentBytes: 1 << 16, Depth: 20})
		if _, limited := errors.AsType[*fetch.LimitError](err); limited {
			return
		}
		if err != nil || file.Format == "" && file.Defect == nil {
			t.Fatalf("got %+v, %v", file, err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := "<urlset>" + strings.Repeat("<url><loc>https://example.com/books/a-title-of-usual-length</loc><lastmod>2026-03-14</lastmod></url>\n", MaxEntries) + "</urlset>"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		read(b, text)
	}
}
