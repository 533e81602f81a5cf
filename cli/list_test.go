package cli

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

// listed returns a list's hosts, with "!N" for each bad line.
func listed(text string) string {
	var got []string
	l := &siteList{r: iotest.HalfReader(strings.NewReader(text))}
	for origin := range l.origins(func(_ string, args ...any) { got = append(got, fmt.Sprint("!", args[1])) }) {
		got = append(got, strings.TrimPrefix(origin, "https://"))
	}
	return strings.Join(got, " ")
}

func TestListsAsPeopleKeepThem(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff# ours\r\n\r\n a.example \r\nhttp://b.example/x?y=1,2#z # old\r\n":  "a.example http://b.example",
		"a.example\rb.example\r\rword":                                             "a.example b.example !4",
		"\xff\xfea\x00.\x00i\x00o\x00\r\x00\n\x00":                                 "a.io",
		"1,a.example\n2,b.example":                                                 "a.example b.example",
		"1 a.example\n2\tb.example\n- c.example":                                   "a.example b.example c.example",
		"domain\na.example\ndomain":                                                "a.example !3",
		"sep=;\nName;Score;Web URL\nAcme.Inc;4.5;\"a.example\"\nB.Co;1;\n;;\n":     "a.example !4",
		"Site,Homepage\n\"Acme, Inc.\",https://a.example":                          "a.example",
		"notes,url\n\"two\nlines\",a.example\n5\" disk,b.example\nx,c.example\nx,": "a.example b.example c.example !6",
		"#N/A,a.example\n#2,b.example":                                             "a.example",
		"3.14,ann@a.example,127.0.0.1:81":                                          "http://127.0.0.1:81",
		"not a host\n42\nftp://a.example\nlocalhost:3000":                          "!1 !2 !3 http://localhost:3000",
		strings.Repeat("x", 200_000) + "\r\na.example\n?":                          "!1 a.example !3",
	} {
		if got := listed(text); got != want {
			t.Errorf("%.80q lists %q, want %q", text, got, want)
		}
	}
}

func FuzzList(f *testing.F) {
	f.Add("rank,domain\r\n1,\"a.example\"\n# c")
	f.Fuzz(func(t *testing.T, text string) {
		if got := listed("\n" + text + strings.Repeat("\n", 20) + "last.example"); !strings.HasSuffix(got, "last.example") {
			t.Errorf("the last line was lost: %q", got)
		}
	})
}

func TestProgressLine(t *testing.T) {
	if got := progressLine(100, 50, 1150, 10*time.Second); got != "150 of 1150 sites, 5.0 a second, 3m20s left" {
		t.Error(got)
	}
	if got := progressLine(0, 50, 0, 10*time.Second); got != "50 sites, 5.0 a second" {
		t.Error(got)
	}
}
