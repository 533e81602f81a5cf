package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agentready/agentready/formats/page"
)

func parityOf(t *testing.T, html, markdown string) parity {
	t.Helper()
	p, err := page.Parse(t.Context(), []byte(html))
	if err != nil {
		t.Fatal(err)
	}
	return compare(p, markdown)
}

func TestParity(t *testing.T) {
	const chinese = "每天清晨两位师傅称量面粉水和盐亲手折叠面团让它在亚麻布下慢慢发酵"
	for _, tt := range []struct {
		name, html, markdown string
		gross                bool
	}{
		{"Chinese with marks", "<main>" + chinese, strings.ReplaceAll(chinese, "面粉", "**面粉**"), false},
		{"a Chinese stub", "<main>" + chinese, "# 请访问网站", true},
		{"a menu that is not marked as one", "<div>" + story + "</div><p>Open all week, save Sunday.", "Open all week, save Sunday.", false},
		{"another encoding", "<main>" + strings.ReplaceAll(story, "a", "\xe4"), "ä", false},
		{"too few words to tell", "<main>Open all week.", "# Hours", false},
	} {
		if got := parityOf(t, tt.html, tt.markdown); got.isGross() != tt.gross {
			t.Errorf("%s: %+v", tt.name, got)
		}
	}
}

func TestMarksLoseNoWords(t *testing.T) {
	marks := [][4]string{{"<em>", "</em>", "_", "_"}, {"<code>", "</code>", "`", "`"}, {"“", "”", `"`, `"`}, {"<a href=x>", "</a>", "[", "](x)"}, {"<li>", "", "\r\n- ", ""}, {"é", "", "&Eacute;", ""}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		html, markdown := "<main>", ""
		for word := range strings.FieldsSeq(story) {
			m := marks[random.IntN(len(marks))]
			html, markdown = html+m[0]+word+m[1]+" ", markdown+m[2]+word+m[3]+" "
		}
		if got := parityOf(t, html, markdown); got.lost > 0 || got.words < 20 {
			t.Fatalf("%+v\n%s\n%s", got, html, markdown)
		}
	}
}
