package route

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAll(t *testing.T) {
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
		for _, token := range All(text) {
			got = append(got, token)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func TestIndexAgreesWithComparingEachRoute(t *testing.T) {
	random, s := rand.New(rand.NewPCG(1, 2)), Site{}.With("https://example.com")
	path := func(choices ...string) (segments []string) {
		for range random.IntN(5) {
			segments = append(segments, choices[random.IntN(len(choices))])
		}
		return segments
	}
	for range 2000 {
		var x Index[bool]
		asked, want := path("a", "b", "c"), false
		for range random.IntN(8) {
			route := path("a", "b", "{id}")
			x.Add(s.Address("/"+strings.Join(route, "/")), true)
			want = want || slices.EqualFunc(route, asked, func(r, a string) bool { return r == a || r == "{id}" })
		}
		if got, sure := x.Find(s.Address("https://example.com/" + strings.Join(asked, "/") + "/?q")); got != want || !sure {
			t.Fatalf("%q in %v: found %v, sure %v, want %v", asked, x.edges, got, sure, want)
		}
	}
}

func TestIndexIsUnsureOfWhatItCannotRuleOut(t *testing.T) {
	var x Index[bool]
	for mask := range 256 {
		var route string
		for bit := range 8 {
			route += []string{"/a", "/{x}"}[mask>>bit&1]
		}
		if mask == 255 { // the last branch, which the bound cuts off
			route += "/end"
		}
		x.Add(Site{}.Address(route), true)
	}
	if found, sure := x.Find(Site{}.Address(strings.Repeat("/a", 8) + "/end")); !found && sure {
		t.Error("the index denies a route that it holds")
	}
}

func FuzzAddresses(f *testing.F) {
	f.Add("POST /a/{id}?nonce=1, [x](https://Example.com:443/%2e./b) </p>")
	s := Site{}.With("https://example.com")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for at, token := range All(text) {
			if at < end || token == "" || !strings.HasPrefix(text[at:], token) {
				t.Fatalf("%q at %d", token, at)
			}
			end = at + len(token)
			var x Index[bool]
			x.Add(s.Address(token), true)
			if found, _ := x.Find(s.Address(token)); !found {
				t.Fatalf("%q does not match itself", token)
			}
		}
	})
}
