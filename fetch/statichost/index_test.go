package statichost

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheIndexMissesNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spell := func(parts ...string) string {
		text := "/"
		for range random.IntN(5) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	matches := 0
	for range 300 {
		var redirects, headers string
		var vercel []string
		for range 10 {
			source := spell("/", "/", "a", "b", "A", ".", "%61", "*", ":x", ":x?", "(a/b)", "{/a}?")
			redirects, headers = redirects+source+" /to\n", headers+source+"\n X: 1\n"
			vercel = append(vercel, fmt.Sprintf(`{"source": %q, "destination": "/to"}`, source))
		}
		build := fstest.MapFS{
			redirectsFile: {Data: []byte(redirects)}, headersFile: {Data: []byte(headers)},
			vercelFile: {Data: []byte(`{"redirects": [` + strings.Join(vercel, ",") + `]}`)},
		}
		s, err := New(build, "https://a.example", Options{Host: []Host{CloudflarePages, Netlify, Vercel}[random.IntN(3)]})
		if err != nil {
			t.Fatal(err)
		}
		for range 50 {
			p := spell("/", "a", "b", "A", ".")
			hold := func(sel selector, i int, x index) {
				if !sel.covers(p) {
					return
				}
				if matches++; !slices.Contains(x.near(p), i) {
					t.Fatalf("%q matches %q, and the index misses it", sel.source, p)
				}
			}
			for i, r := range s.rules {
				hold(r.selector, i, s.ruleIndex)
			}
			for i, b := range s.headers {
				hold(b.selector, i, s.headerIndex)
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d matches were tried", matches)
	}
}

func TestAPathMeetsFewRules(t *testing.T) {
	for _, form := range []string{"/docs/page-%d/", "/:lang/page-%d", "/:lang(en|de)/page-%d*"} {
		x := index{}
		for i := range 5000 {
			x.add(i, fmt.Sprintf(form, i))
		}
		if near := x.near("/docs/page-4321/"); len(near) > 10 || !slices.Contains(near, 4321) {
			t.Errorf("%s: %v", form, near)
		}
	}
}
