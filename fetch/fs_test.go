package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/fetch"
)

func ExampleMux() {
	build := fstest.MapFS{"llms.txt": {Data: []byte("# Shop")}}
	var mux fetch.Mux // with no Fallback, all else is offline
	if err := mux.Mount("https://shop.example", build, "."); err != nil {
		log.Fatal(err)
	}
	resp, _ := mux.Fetch(context.Background(), fetch.Request{URL: "https://shop.example/llms.txt"})
	fmt.Println(resp.Status, resp.Header.Get("Content-Type"), string(resp.Body))

	_, err := mux.Fetch(context.Background(), fetch.Request{URL: "https://elsewhere.example/"})
	fmt.Println(fetch.CauseOf(err))
	// Output:
	// 200 text/plain # Shop
	// offline
}

func TestMux(t *testing.T) {
	files := fstest.MapFS{}
	for _, name := range []string{"site/index.html", "site/about.html", "site/docs/index.html", "site/a b.json", "api.yaml", "private.txt"} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	var mux fetch.Mux
	for prefix, name := range map[string]string{"https://example.com/": "site", "https://example.com/v1/spec": "api.yaml"} {
		if err := mux.Mount(prefix, files, name); err != nil {
			t.Fatal(err)
		}
	}
	for url, want := range map[string]string{
		"https://example.com":                     "200 text/html site/index.html",
		"https://EXAMPLE.com:443/docs/?q=1":       "200 text/html site/docs/index.html",
		"https://example.com/about":               "200 text/html site/about.html",
		"https://example.com/a%20b.json":          "200 application/json site/a b.json",
		"https://example.com/v1/spec?v=2":         "200 application/yaml api.yaml",
		"https://example.com/v1/spec2":            "404  ",
		"https://example.com/%2e%2e/private.txt":  "outside",
		"https://example.com/a/..%2f../api.yaml":  "outside",
		"https://example.com.evil.example/":       "offline",
		"https://example.com:8443/docs/index.txt": "offline",
	} {
		resp, err := mux.Fetch(t.Context(), fetch.Request{URL: url})
		got := string(fetch.CauseOf(err))
		if err == nil {
			got = fmt.Sprint(resp.Status, " ", resp.Header.Get("Content-Type"), " ", string(resp.Body))
		}
		if got != want {
			t.Errorf("%s: %q, want %q", url, got, want)
		}
	}
	if mux.Mount("example.com", files, ".") == nil || mux.Mount("https://example.com", files, "gone") == nil {
		t.Error("a bad mount was accepted")
	}
}

func TestFolderCannotBeLeft(t *testing.T) {
	dir := t.TempDir()
	site := filepath.Join(dir, "site")
	if os.Mkdir(site, 0o700) != nil || os.WriteFile(filepath.Join(dir, "private"), []byte("x"), 0o600) != nil ||
		os.Symlink("../private", filepath.Join(site, "link")) != nil {
		t.Skip("cannot make symbolic links here")
	}
	root, err := os.OpenRoot(site)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	for _, url := range []string{"https://example.com/link", "link", "../private", filepath.Join(dir, "private")} {
		_, err := fetch.FS(root.FS()).Fetch(t.Context(), fetch.Request{URL: url})
		wantCause(t, err, fetch.CauseOutside)
	}
}

func TestFolders(t *testing.T) {
	files := fstest.MapFS{"out/index.html": {}, "out/a.html": {}, "out/sw.js": {}, "card.json": {}}
	var mux fetch.Mux
	if err := errors.Join(mux.Mount("https://a.example/docs/", files, "out"), mux.Mount("https://b.example", files, "card.json")); err != nil {
		t.Fatal(err)
	}
	if mux.Folder("https://b.example") != nil || mux.Folder("https://c.example") != nil {
		t.Error("a site that no folder serves has one")
	}
	for site, server := range map[string]fetch.Fetcher{
		"https://a.example/docs/": &mux, "https://a.example/out/": fetch.FS(files), "https://c.example/out/": &fetch.Mux{Fallback: fetch.FS(files)},
	} {
		folder := server.(fetch.FolderServer).Folder(site)
		for path, want := range map[string]string{"": "out/index.html", "a?q": "out/a.html", "gone": "", "%2e%2e/%2e%2e/x": ""} {
			if got, ok := folder.File(site + path); got != want || ok != (want != "") || folder.Host != fetch.NoHost {
				t.Errorf("%s%s: got %q, %v on %q, want %q", site, path, got, ok, folder.Host, want)
			}
		}
		if resp, err := server.Fetch(t.Context(), fetch.Request{URL: site + "sw.js"}); err != nil || resp.Header.Get("Content-Type") != "text/javascript" {
			t.Errorf("%ssw.js: got %+v, %v", site, resp, err)
		}
	}
}
