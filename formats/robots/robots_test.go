package robots

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestDecide(t *testing.T) {
	tests := []struct {
		name, text, agent, path string
		allowed                 bool
		by                      string
	}{
		{"empty file", "", "Bot", "/", true, ""},
		{"empty rule", "User-agent: *\nDisallow:", "Bot", "/", true, ""},
		{"prefix", "User-agent: *\nDisallow: /a", "Bot", "/ab", false, "/a"},
		{"paths keep their case", "User-agent: *\nDisallow: /A", "Bot", "/a", true, ""},
		{"longest wins", "User-agent: *\nAllow: /a\nDisallow: /a/b", "Bot", "/a/b/c", false, "/a/b"},
		{"allow wins a tie", "User-agent: *\nDisallow: /a\nAllow: /a", "Bot", "/a", true, "/a"},
		{"names ignore case and version", "USER-AGENT: bot/2.1\nDisallow: /", "Bot", "/", false, "/"},
		{"a name is not a prefix", "User-agent: Bot-News\nDisallow: /", "Bot", "/", true, ""},
		{"no inheritance", "User-agent: *\nDisallow: /\nUser-agent: Bot\nDisallow: /x", "Bot", "/", true, ""},
		{"groups merge", "User-agent: Bot\nDisallow: /a\nUser-agent: X\nDisallow: /\nUser-agent: Bot\nDisallow: /b", "Bot", "/b", false, "/b"},
		{"a last group without rules allows", "User-agent: *\nDisallow: /\nUser-agent: Bot", "Bot", "/", true, ""},
		{"other lines end no group", "User-agent: Bot\nSitemap: /s\nCrawl-delay: 1\n\nUser-agent: X\nDisallow: /", "Bot", "/", false, "/"},
		{"rule before any group", "Disallow: /\nUser-agent: *", "Bot", "/", true, ""},
		{"comments, spaces and CR", "  User-agent : * # all\r\tDisallow\t:/a#b\r", "Bot", "/a", false, "/a"},
		{"pinned", "User-agent: *\nDisallow: /*.json$", "Bot", "/a.json?x", true, ""},
		{"query", "User-agent: *\nDisallow: /*?", "Bot", "/a?x", false, "/*?"},
		{"escapes in the query", "User-agent: *\nDisallow: /a?to=https://b", "Bot", "/a?to=https%3a%2F%2Fb", false, "/a?to=https://b"},
		{"escapes in the rule's query", "User-agent: *\nDisallow: /a?to=https%3A%2F%2Fb", "Bot", "/a?to=https://b", false, "/a?to=https%3A%2F%2Fb"},
		{"a wildcard reaches escapes in the query", "User-agent: *\nDisallow: /*%2F", "Bot", "/a?to=%2F", false, "/*%2F"},
		{"an escaped ampersand parts nothing", "User-agent: *\nDisallow: /a?b&c", "Bot", "/a?b%26c", true, ""},
		{"UTF-8 meets escapes", "User-agent: *\nDisallow: /ツ", "Bot", "/%e3%83%84", false, "/ツ"},
		{"unreserved escapes", "User-agent: *\nDisallow: /%62az", "Bot", "/baz", false, "/%62az"},
		{"an escaped slash is no slash", "User-agent: *\nDisallow: /a%2Fb", "Bot", "/a/b", true, ""},
		{"escaped star is literal", "User-agent: *\nDisallow: /a%2A", "Bot", "/a*", false, "/a%2A"},
		{"escaped star is no wildcard", "User-agent: *\nDisallow: /a%2A", "Bot", "/ab", true, ""},
		{"inner dollar", "User-agent: *\nDisallow: /a$b", "Bot", "/a$b", false, "/a$b"},
		{"robots.txt itself", "User-agent: *\nDisallow: /", "Bot", "/robots.txt", true, ""},
	}
	for _, tt := range tests {
		allowed, rule := Parse([]byte(tt.text)).For(tt.agent).Decide(tt.path)
		by := ""
		if rule != nil {
			by = rule.Value
		}
		if allowed != tt.allowed || by != tt.by {
			t.Errorf("%s: got %v by %q, want %v by %q", tt.name, allowed, by, tt.allowed, tt.by)
		}
	}
}

func TestMatchesAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(alphabet string) string {
		b := make([]byte, random.IntN(8))
		for i := range b {
			b[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(b)
	}
	for range 5000 {
		pattern, path := word("ab/**")+[]string{"", "$"}[random.IntN(2)], word("ab/")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		if matches(pattern, path) != want {
			t.Fatalf("matches(%q, %q) is not %v", pattern, path, want)
		}
	}
}

func TestOnlySitemapsOutliveTheLimit(t *testing.T) {
	head := "User-agent: *\n" + strings.Repeat("# padding\n", MaxBytes/10)
	f := Parse([]byte(head + "Disallow: /\nSitemap: https://example.com/s.xml\n"))
	if allowed, _ := f.For("*").Decide("/"); !allowed || f.Overflow != len(head) || len(f.Sitemaps) != 1 {
		t.Errorf("allowed %v, overflow at %d, %d sitemaps", allowed, f.Overflow, len(f.Sitemaps))
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\r\nAllow: /a*b$ # c\nDisallow: /%7e\xff\nSitemap: x\nodd", "/a~b")
	f.Fuzz(func(t *testing.T, text, path string) {
		file := Parse([]byte(text))
		lines := append(append(file.Others, file.Orphans...), file.Sitemaps...)
		for rule := range file.For("*").Rules {
			lines = append(lines, rule.Line)
		}
		for _, line := range lines {
			if line.Offset > line.ValueOffset || !strings.HasPrefix(text[line.ValueOffset:], line.Value) {
				t.Fatalf("%+v is misplaced", line)
			}
		}
		if allowed, by := file.For("*").Decide(path); !allowed && (by == nil || by.Allows()) {
			t.Fatalf("refused by %+v", by)
		}
	})
}

func BenchmarkDecideWildcards(b *testing.B) {
	f := Parse([]byte("User-agent: *\n" + strings.Repeat("Disallow: /*a*a*a*a*a*a*a*a*a*a*a*b$\n", 13_000)))
	path := "/" + strings.Repeat("a", 2000)
	for b.Loop() {
		f.For("*").Decide(path)
	}
}
