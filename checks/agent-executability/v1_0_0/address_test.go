package executability

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAddresses(t *testing.T) {
	for text, want := range map[string][]string{
		"/":                                    {"/"},
		"[Home](/) and [More](/more \"t\").":   {"/", "/more"},
		"Use /book, or `/help`.":               {"/book", "/help"},
		"<https://example.com/a_(b)>":          {"https://example.com/a_(b)"},
		"**/bold** form:/book":                 {"/bold", "/book"},
		"/books/<id>/{part}?a=1":               {"/books/<id>/{part}?a=1"},
		"and/or, 1 / 2, n/a, </p>, // remark":  nil,
		"application/json ftp://example.com/x": nil,
	} {
		var got []string
		for _, token := range addresses(text) {
			got = append(got, token)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func TestWriteCall(t *testing.T) {
	for text, want := range map[string]string{
		"See /docs, then **PUT** `/a`": "PUT /a",
		"| DELETE | /a/{id} |":         "DELETE /a/{id}",
		"Read the post /blog/1":        "",
		"INPUT /dev/null":              "",
		"GET /a":                       "",
	} {
		if _, got := writeCall(text); got != want {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func TestIndexAgreesWithComparingEachRoute(t *testing.T) {
	random, s := rand.New(rand.NewPCG(1, 2)), newSite("https://example.com")
	path := func(choices ...string) (segments []string) {
		for range random.IntN(5) {
			segments = append(segments, choices[random.IntN(len(choices))])
		}
		return segments
	}
	for range 2000 {
		var x routeIndex
		asked, want := path("a", "b", "c"), false
		for range random.IntN(8) {
			route := path("a", "b", "{id}")
			x.add(s.address("/"+strings.Join(route, "/")), new(record))
			want = want || slices.EqualFunc(route, asked, func(r, a string) bool { return r == a || r == "{id}" })
		}
		if got, sure := x.find(s.address("https://example.com/" + strings.Join(asked, "/") + "/?q")); (got != nil) != want || !sure {
			t.Fatalf("%q in %v: found %v, sure %v, want %v", asked, x.edges, got != nil, sure, want)
		}
	}
}

func TestGuardRefusesWhatItCannotRuleOut(t *testing.T) {
	g := guard{site: newSite("https://example.com")}
	var records []*record
	for mask := range 256 {
		var route string
		for bit := range 8 {
			route += []string{"/a", "/{x}"}[mask>>bit&1]
		}
		if mask == 255 { // the last branch, which the bound cuts off
			route += "/end"
		}
		records = append(records, &record{address: g.site.address(route), effect: EffectWrite})
	}
	if g.with(records).allows(strings.Repeat("/a", 8) + "/end") {
		t.Error("the guard allows a declared write")
	}
}

func FuzzAddresses(f *testing.F) {
	f.Add("POST /a/{id}?nonce=1, [x](https://Example.com:443/%2e./b) </p>")
	s := newSite("https://example.com")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for at, token := range addresses(text) {
			if at < end || token == "" || !strings.HasPrefix(text[at:], token) {
				t.Fatalf("%q at %d", token, at)
			}
			end = at + len(token)
			declared := &record{address: s.address(token), effect: EffectWrite}
			if (guard{site: s}).with([]*record{declared}).allows(token) {
				t.Fatalf("the guard allows the declared write %q", token)
			}
		}
	})
}
