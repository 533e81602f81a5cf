package sitelist_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/sitelist"
)

// listed returns a list's hosts, with "!N" for each bad line.
func listed(text string, opts sitelist.Options) string {
	var got []string
	for site, err := range sitelist.Read(iotest.HalfReader(strings.NewReader(text)), opts) {
		if bad, ok := errors.AsType[*sitelist.LineError](err); ok {
			site = fmt.Sprint("!", bad.Line)
		} else if err != nil {
			site = err.Error()
		}
		got = append(got, strings.TrimPrefix(site, "https://"))
	}
	return strings.Join(got, " ")
}

func hold(t *testing.T, opts sitelist.Options, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := listed(text, opts); got != want {
			t.Errorf("%.90q lists %q, want %q", text, got, want)
		}
	}
}

func TestListsWithoutAHeader(t *testing.T) {
	hold(t, sitelist.Options{}, map[string]string{
		"": "",
		"\ufeff# ours\r\n\r\n a.example \r\nhttp://b.example/x?y=1,2#z # old\r\n": "a.example http://b.example",
		"a.example\rb.example\r\rword":                                            "a.example b.example !4",
		"1,a.example\n2,b.example":                                                "a.example b.example",
		"1 a.example\n2\tb.example\n- c.example":                                  "a.example b.example c.example",
		"A\ta.example\tBuilt with React, Node.js, Go, and love":                   "a.example",
		"a.example;1,5;2,5;3,5\nb.example,x|y|z":                                  "a.example b.example",
		"#N/A,a.example\n#2,b.example":                                            "a.example",
		"# sites, by domain\nAcme,a.example":                                      "a.example",
		"3.14,ann@a.example,127.0.0.1:81":                                         "http://127.0.0.1:81",
		"not a host\n42\nftp://a.example\nlocalhost:3000":                         "!1 !2 !3 http://localhost:3000",
		"a.example.\nA.example.:8443\n<b.example>\n\u200bc.example\x1a":           "a.example a.example:8443 b.example c.example",
		"Best Website Co,acme.website\nB,b.example":                               "acme.website b.example",
		"a.example,domain\nb.example,domain":                                      "a.example b.example",
		"a.example, b.example, c.example\n1,d.example,e.example":                  "!1 !2",
		"Node.js,nodejs.example\nnodejs.org;Vue.js\n3,wiki.corp":                  "nodejs.example nodejs.org wiki.corp",
		"Booking.com,https://www.booking.com":                                     "booking.com",
		"Unternehmen;Post;Auftritt\nKai;post@c.example;a.example":                 "a.example",
		"Acme,\nB,b.example":                                                      "!1 b.example",
		"Caf\xe9,a.example\nM\xfchle,m\xfchle.example\nb\xe4r.example":            "a.example !2 !3",
		"my.domain\nb.example":                                                    "my.domain b.example",
		strings.Repeat("x", 200_000) + "\r\na.example\n?":                         "!1 a.example !3",
		"\x1f\x8b\x08\x00":                                                        "it is compressed with gzip; decompress it first",
	})
}

func TestTheHeaderFixesSeparatorAndColumn(t *testing.T) {
	hold(t, sitelist.Options{}, map[string]string{
		"domain\na.example\ndomain\nb.example,5":                                                       "a.example b.example",
		"name\turl\tnote\nVue.js\ta.example\tReact, Node.js, Go\n\tb.example\t#1":                      "a.example b.example",
		"Company,LinkedIn URL,Company Domain\nA,https://c.example/a,a.example\nB,https://c.example/b,": "a.example !3",
		"Review URL;Company URL\nhttps://c.example/a;a.example":                                        "a.example",
		"Profile URL,Shop URL\nhttps://c.example/a,a.example":                                          "a.example",
		"URL,Website\nhttps://c.example/a,a.example":                                                   "a.example",
		"Firma;E-Mail;Webseite\nKai;post@c.example;a.example":                                          "a.example",
		"```md\n| Name | URL |\n|:--|---:|\n| Node.js | a.example |\n```":                              "a.example",
		"domain,blog url\nm\xfchle.example,b.example":                                                  "!2",
		"Company URL\na.example":                                                                       "a.example",
		"url,tags\na.example,x|y|z":                                                                    "a.example",
		"domain;traffic;share;price\na.example;1,5;2,5;3,5":                                            "a.example",
		"#,name,url\n1,Node.js,a.example":                                                              "a.example",
		"name,url\n#1 Plumbing,a.example\n# gone,b.example\n#Old,c.example":                            "a.example",
		"rank,domain\n1,a.example # ours\n#2,b.example\nc.example":                                     "a.example c.example",
		"company.name,company.url\nNode.js,a.example":                                                  "a.example",
		"company.name,company.website\nNode.js,a.example":                                              "a.example",
		"name,url\n12\" Pizza,a.example\nB,b.example\n7\" Records,c.example":                           "a.example b.example c.example",
		"name,url\n\"Acme,a.example\nB,b.example\n\"C\",c.example\n\"D,d.example":                      "a.example b.example c.example d.example",
		"notes,url\n\"two\n#node.js\n\",a.example\n5\" disk,b.example\nx,":                             "a.example b.example !6",
		"sep=;\nName;Score;Web URL\nAcme.Inc;4.5;\"a.example\"\nB.Co;1;\n;;\n":                         "a.example !4",
		"Site,Homepage\n\"Acme, Inc.\",https://a.example":                                              "a.example",
		"Site,Web URL\nAcme,a.example":                                                                 "a.example",
		"name,url,logo url\nA,,cdn.example\nBest Site,,\nB,b.example,cdn.example":                      "!2 !3 b.example",
		"Our sites,\nExported in May\n\nname,url\nNode.js,a.example":                                   "!2 a.example",
		"Quarterly report\n\nname,url\nNode.js,a.example\nname,url\nB.Co,b.example":                    "a.example b.example",
	})
}

func TestKeepPaths(t *testing.T) {
	hold(t, sitelist.Options{KeepPaths: true}, map[string]string{
		"a.example/docs/\nhttps://a.example./é?q#f\nb.example/\n::1": "a.example/docs/ a.example/%C3%A9 b.example http://[::1]",
		"name,url\nA,\"a.example/x,y;z\"":                            "a.example/x,y;z",
	})
}

func TestURLsThatBecomeOneSiteAreNamedOnce(t *testing.T) {
	for text, want := range map[string]string{
		"a.example/x/\nb.example\na.example/y/\na.example/z/":      "https://a.example/x/ https://a.example/y/",
		"a.example\nhttps://a.example/\nb.example/x\nb.example/x/": "",
	} {
		got := ""
		listed(text, sitelist.Options{Merged: func(first, second string) { got += first + " " + second }})
		if got != want {
			t.Errorf("%q: told of %q, want %q", text, got, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.BigEndian, unicode.LittleEndian} {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("名前\turl\r\n一\tbücher.example\r\n")
		unmarked, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String("a.example\n")
		hold(t, sitelist.Options{}, map[string]string{text: "xn--bcher-kva.example", unmarked: "!1"})
	}
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{`"`, ",", ";", "\t", "|", "\n", " ", "node.js", "url", "x"}
	note := func() (s string) {
		for range random.IntN(6) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 500 {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma = rune(",;\t|"[random.IntN(4)])
		rows := [][]string{{"name", "url", "note"}, {note(), "a.example", note()}, {note(), "b.example", note()}}
		if err := w.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		hold(t, sitelist.Options{}, map[string]string{text.String(): "a.example b.example"})
	}
}

func TestASiteIsYieldedBeforeTheNextLineIsRead(t *testing.T) {
	broken := errors.New("broken pipe")
	var got []any
	for site, err := range sitelist.Read(io.MultiReader(strings.NewReader("name,url\nA,a.example\n"), iotest.ErrReader(broken)), sitelist.Options{}) {
		got = append(got, site, err)
	}
	if fmt.Sprint(got) != "[https://a.example <nil>  broken pipe]" {
		t.Error(got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("rank,domain\r\n1,\"a.example\"\n# c", true)
	f.Add("#;company.url\n\"a\nb\";a.example./x", false)
	f.Fuzz(func(t *testing.T, text string, keepPaths bool) {
		last := ""
		for site, err := range sitelist.Read(strings.NewReader(strings.Repeat("\n", 256)+text+"\nlast.example"), sitelist.Options{KeepPaths: keepPaths}) {
			if _, bad := agentready.Origin(site); err == nil && bad != nil {
				t.Errorf("yielded %q: %v", site, bad)
			}
			last = site
		}
		if last != "https://last.example" {
			t.Errorf("the last line was lost: %q", last)
		}
	})
}

func ExampleRead() {
	list := strings.NewReader("Name;Web site\nNode.js;nodejs.example/en\nAcme;\n")
	for site, err := range sitelist.Read(list, sitelist.Options{}) {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(site)
	}
	// Output:
	// https://nodejs.example
	// line 3: no host name or URL is in the column "web site"
}
