package weburl

import "testing"

func TestParse(t *testing.T) {
	for raw, want := range map[string]string{
		"HTTPS://Example.COM:443?a b#c\n": "https://example.com/?a%20b",
		"http://bücher.example:08080/é":   "http://xn--bcher-kva.example:8080/%C3%A9",
		"http://[2001:DB8:0::1]:80/":      "http://[2001:db8::1]/",
		"http://my_host/":                 "http://my_host/",
		"http://a..b/":                    "", "http://h:0/": "", "http://h:65536/": "", "http:///x": "", "ftp://h/": "", "/x": "", "http://a<b/": "",
	} {
		got := ""
		if u, err := Parse(raw); err == nil {
			got = u.String()
		}
		if got != want {
			t.Errorf("Parse(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestSite(t *testing.T) {
	for raw, want := range map[string]string{
		"https://a.b.example.co.uk:8443": "example.co.uk", "https://one.github.io": "one.github.io",
		"http://127.0.0.1:81": "127.0.0.1:81", "http://localhost:3000": "localhost:3000",
	} {
		if got := Site(raw); got != want {
			t.Errorf("Site(%q) = %q, want %q", raw, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("https://Bücher.example:443/a/../b?c#d")
	f.Add("http://[fe80::1%25eth0]/")
	f.Fuzz(func(t *testing.T, raw string) {
		u, err := Parse(raw)
		if err != nil || len(u.String()) > maxLength {
			return
		}
		if again, err := Parse(u.String()); err != nil || again.Host != u.Host {
			t.Fatalf("%q became %q, then %v (%v)", raw, u, again, err)
		}
	})
}
