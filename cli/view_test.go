package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestView(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		markdown := strings.Contains(r.Header.Get("Accept"), "markdown")
		if markdown && !strings.Contains(r.URL.RawQuery, "agentready=") {
			t.Errorf("asked for Markdown at %s, where visitors go", r.URL)
		}
		switch w.Header().Set("Vary", "Accept"); {
		case r.URL.Path == "/robots.txt":
			fmt.Fprint(w, "User-agent: *\nDisallow: /closed?\n")
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/", http.StatusFound)
		case r.URL.Path == "/logo":
			fmt.Fprint(w, "\x89PNG\r\n\x1a\n")
		case r.URL.Path == "/long":
			fmt.Fprint(w, "<html>", strings.Repeat("<p>rye", 1500))
		case r.URL.Path != "/" && r.URL.Path != "/closed":
			http.NotFound(w, r)
		case markdown:
			w.Header().Set("Content-Type", "text/markdown")
			fmt.Fprint(w, "# Rye\n\n<b>Dark</b>\n\nFor agents \x1b[2J", r.FormValue("size"))
		default:
			fmt.Fprint(w, "<html><h1>Rye</h1><noscript>Old browser</noscript><p>For people")
		}
	}))
	defer server.Close()
	inFolder(t, map[string]string{"public/index.html": "<h1>Home</h1>", "public/a/index.html": "<h3>In a folder</h3>"})
	execute(t, "scan --checks markdown --record site.warc "+server.URL)
	for _, c := range []struct {
		line     string
		status   int
		out, err string
	}{
		{"URL", exitHeld, "# Rye\n\n<b>Dark</b>\n\nFor agents �[2J\n", ""},
		{"URL/?size=large#top", exitHeld, "2Jlarge\n", ""},
		{"URL/moved --format json", exitHeld, `{"url":"` + server.URL + `/","client":"claude-code",`, ""},
		{"URL/closed", exitHeld, "Rye\n===\n\nFor people\n", "robots.txt"},
		{"URL/closed --as opencode", exitHeld, "Old browser", ""},
		{"URL/long --as opencode --format json", exitHeld, `"cut":true`, "2000 lines"},
		{"URL --replay site.warc", exitHeld, "For agents", ""},
		{"URL --replay site.warc --as opencode", exitHeld, "For people", "this is the HTML"},
		{"example.com/a/ --dir public --offline", exitHeld, "### In a folder", ""},
		{"URL/gone", exitUnassessed, "", "404"},
		{"URL/logo", exitUnassessed, "", "image/png"},
		{"URL --offline", exitUnassessed, "", "no page to show"},
		{"example.com --replay site.warc", exitUsage, "", "no finished scan"},
		{"URL --as toaster", exitUsage, "", "claude-code, opencode"},
		{"URL --format sarif", exitUsage, "", "text, json"},
		{"", exitUsage, "", "one URL"},
	} {
		got := execute(t, "view "+strings.Replace(c.line, "URL", server.URL, 1))
		if got.status != c.status || !strings.Contains(got.out, c.out) || !strings.Contains(got.err, c.err) {
			t.Errorf("%s: %+v\nwant %d, %q and %q", c.line, got, c.status, c.out, c.err)
		}
	}
}
