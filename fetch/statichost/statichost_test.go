package statichost_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/statichost"
)

const origin = "https://bakery.example"

type files = map[string]string

// folders returns a build of a few pages, each of which holds its own name, and
// a project of the files whose names start with "../".
func folders(more files) (build, project fstest.MapFS) {
	build, project = fstest.MapFS{}, fstest.MapFS{}
	for _, name := range []string{"index.html", "a.html", "d/index.html", "d/x.md", ".well-known/card"} {
		build[name] = &fstest.MapFile{Data: []byte(name)}
	}
	for name, text := range more {
		if outside, ok := strings.CutPrefix(name, "../"); ok {
			project[outside] = &fstest.MapFile{Data: []byte(text)}
		} else {
			build[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return build, project
}

func newSite(t testing.TB, host statichost.Host, base string, more files) *statichost.Site {
	t.Helper()
	build, project := folders(more)
	site, err := statichost.New(build, origin+base, statichost.Options{Host: host, Project: project, BuildPath: "public"})
	if err != nil {
		t.Fatal(err)
	}
	return site
}

// ask words one answer: its status with its body or location, or its cause. A
// path may be followed by a space and the header field to show.
func ask(ctx context.Context, site fetch.Fetcher, question string) string {
	path, field, _ := strings.Cut(question, " ")
	resp, err := site.Fetch(ctx, fetch.Request{URL: origin + path, NoRedirect: true})
	switch {
	case errors.Is(err, fetch.ErrUnreadRule) && fetch.Unseen(err):
		_, at, _ := strings.Cut(err.Error(), "(")
		return "unread " + strings.TrimSuffix(at, ")")
	case err != nil:
		return string(fetch.CauseOf(err))
	case !resp.Static:
		return "not static"
	case field != "":
		return resp.Header.Get(field)
	}
	return strings.TrimSpace(fmt.Sprintf("%d %s%s", resp.Status, resp.Header.Get("Location"), resp.Body))
}

type hostCase struct {
	base     string
	files    files
	answers  map[string]string
	problems []string // "kind file:line"
}

func runCases(t *testing.T, host statichost.Host, cases map[string]hostCase) {
	t.Helper()
	for name, c := range cases {
		for form, save := range savings {
			t.Run(name+"/"+form, func(t *testing.T) {
				saved := files{}
				for name, text := range c.files {
					if saved[name] = text; !strings.HasSuffix(name, ".html") && text != "" {
						saved[name] = save(text)
					}
				}
				site := newSite(t, host, c.base, saved)
				for question, want := range c.answers {
					if got := ask(t.Context(), site, question); got != want {
						t.Errorf("%s: got %q, want %q", question, got, want)
					}
				}
				var problems []string
				for _, p := range site.Problems() {
					problems = append(problems, fmt.Sprintf("%s %s:%d", p.Kind, p.File, p.Line))
				}
				if diff := cmp.Diff(c.problems, problems); diff != "" {
					t.Errorf("%s%v", diff, site.Problems())
				}
			})
		}
	}
}

var savings = map[string]func(string) string{
	"plain":   func(text string) string { return text },
	"Windows": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", " \r\n") },
	"UTF-16": func(text string) string {
		var b []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
			b = append(b, byte(unit), byte(unit>>8))
		}
		return string(b)
	},
}

func TestNoHostAnswersAsFS(t *testing.T) {
	more := files{"_redirects": "/gone /a", "404.html": "lost"}
	build, _ := folders(more)
	site := newSite(t, "", "", more)
	for _, path := range []string{"/", "/a", "/a/", "/a.html", "/d", "/d/", "/d/x.md/", "/gone", "/_redirects", "/d//x.md", "/a.html/b", "/%00"} {
		if got, want := ask(t.Context(), site, path), ask(t.Context(), fetch.FS(build), path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestDetect(t *testing.T) {
	for want, all := range map[statichost.Host][]files{
		"":                     {nil, {".nojekyll": ""}, {"../wrangler.toml": "main = 'api.js'\n# assets = 1"}},
		statichost.Netlify:     {{"_redirects": "", "CNAME": ""}, {"_headers": "/*\n A: b"}, {"../netlify.toml": "", "../vercel.json": ""}},
		statichost.GitHubPages: {{"CNAME": "bakery.example"}},
		statichost.Vercel:      {{"vercel.json": ""}, {"../vercel.json": "", "_redirects": ""}},
		statichost.CloudflarePages: {
			{"_worker.js": ""}, {"_headers": "/*\n ! Link"}, {"_headers": "https://:p.pages.dev/*\n A: b"},
			{"../wrangler.toml": "[assets]\ndirectory = 'public'"}, {"../wrangler.jsonc": `{"pages_build_output_dir": "public"}`},
		},
	} {
		for _, more := range all {
			if got := statichost.Detect(folders(more)); got != want {
				t.Errorf("%v: got %q, want %q", more, got, want)
			}
		}
	}
}

func TestRequestsAreHeeded(t *testing.T) {
	site := newSite(t, statichost.Netlify, "", files{"_redirects": "/old /d\n/away https://other.example/\n/loop /loop"})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := site.Fetch(ended, fetch.Request{URL: origin + "/"}); err == nil {
		t.Error("an ended context got an answer")
	}
	resp, err := site.Fetch(t.Context(), fetch.Request{URL: origin + "/old", Partial: true, MaxBytes: 2})
	if err != nil || string(resp.Body) != "d/" || !resp.Partial || resp.URL != origin+"/d/" {
		t.Errorf("got %+v, %v", resp, err)
	}
	for want, req := range map[fetch.Cause]fetch.Request{
		fetch.CauseLimit:      {URL: origin + "/a", MaxBytes: 2},
		fetch.CauseDynamic:    {URL: origin + "/a", Method: http.MethodPost, Probe: true},
		fetch.CauseOffline:    {URL: origin + "/away"},
		fetch.CauseRedirect:   {URL: origin + "/loop"},
		fetch.CauseOutside:    {URL: origin + "/d/%2e%2e/%2e%2e/secret"},
		fetch.CauseBadRequest: {URL: "a.html"},
	} {
		if _, err := site.Fetch(t.Context(), req); fetch.CauseOf(err) != want {
			t.Errorf("%+v: got %v, want %s", req, err, want)
		}
	}
	if name, ok := site.File(origin + "/a?b"); name != "a.html" || !ok {
		t.Errorf("File gave %q, %v", name, ok)
	}
}

func TestFolder(t *testing.T) {
	for host, want := range map[statichost.Host]string{"": fetch.NoHost, statichost.Netlify: "netlify"} {
		site := newSite(t, host, "/docs/", nil)
		if site.Folder(origin+"/other/") != nil {
			t.Error("another path is said to be served from the folder")
		}
		folder := site.Folder(origin + "/docs/")
		file, _ := folder.File(origin + "/docs/d/")
		if _, found := folder.File(origin + "/docs/gone"); found || folder.Host != want || file != "public/d/index.html" {
			t.Errorf("%s: got the host %q and the file %q; a missing one is found: %v", host, folder.Host, file, found)
		}
	}
}

func TestNothingOutsideTheFolderIsRead(t *testing.T) {
	dir := t.TempDir()
	build := filepath.Join(dir, "public")
	if err := os.CopyFS(dir, fstest.MapFS{"secret": {Data: []byte("/x /y")}, "public/_redirects": {Data: []byte("/up /../secret 200")}}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"link", "_headers"} {
		if err := os.Symlink("../secret", filepath.Join(build, name)); err != nil {
			t.Skip(err)
		}
	}
	root, err := os.OpenRoot(build)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close() //nolint:errcheck // it was only read
	site, err := statichost.New(root.FS(), origin, statichost.Options{Host: statichost.Netlify})
	if err != nil {
		t.Fatal(err)
	}
	got := []string{ask(t.Context(), site, "/link"), ask(t.Context(), site, "/up"), fmt.Sprint(len(site.Problems()))}
	if diff := cmp.Diff([]string{"outside", "unread _headers", "1"}, got); diff != "" {
		t.Error(diff, site.Problems())
	}
}

func TestNewRefusesMistakes(t *testing.T) {
	for address, host := range map[string]statichost.Host{origin: "heroku", "bakery": ""} {
		if _, err := statichost.New(fstest.MapFS{}, address, statichost.Options{Host: host}); err == nil {
			t.Errorf("%s on %q was accepted", address, host)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("/n/:a/* q=:b /d/:splat 200! Country=de\n/*\n A: :a\n", "/n/a/b?q=1")
	f.Add("[[redirects]]\nfrom='/x/*'\nto='/a'\n[[headers]]\nfor='/*'\nvalues={A='b'}", "/x/y")
	f.Add(`{"cleanUrls":true,"trailingSlash":true,"rewrites":[{"source":"/((?!api/).*){-:b}?/:c+","destination":"/$1/:c+","has":[{"type":"query","key":"a"}]}]}`, "/x/y/?a")
	f.Add("include: ['.w*']", "/.well-known/card")
	f.Fuzz(func(t *testing.T, text, path string) {
		for _, host := range []statichost.Host{statichost.CloudflarePages, statichost.Netlify, statichost.Vercel, statichost.GitHubPages} {
			site := newSite(t, host, "", files{"_redirects": text, "_headers": text, "_config.yml": text, "../netlify.toml": text, "../vercel.json": text})
			if name, ok := site.File(origin + path); ok && !fs.ValidPath(name) {
				t.Errorf("%s serves %q from %q", host, path, name)
			}
			ask(t.Context(), site, path)
		}
	})
}

func Example() {
	build := fstest.MapFS{
		"cakes.html": {Data: []byte("Cakes")},
		"_redirects": {Data: []byte("/pies /cakes\n/tarts\n")},
	}
	site, err := statichost.New(build, "https://bakery.example", statichost.Options{Host: statichost.Detect(build, nil)})
	if err != nil {
		panic(err)
	}
	resp, err := site.Fetch(context.Background(), fetch.Request{URL: "https://bakery.example/pies"})
	if err != nil {
		panic(err)
	}
	fmt.Println(resp.URL, string(resp.Body))
	fmt.Println(site.Problems())
	// Output:
	// https://bakery.example/cakes Cakes
	// [_redirects:2: the rule has no destination]
}
