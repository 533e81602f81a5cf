package hosts

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/statichost"
)

// Whatever is served must be in Jekyll's output unchanged, whatever is missing must not
// be there, and only what Jekyll made may be in doubt.
func TestJekyll(t *testing.T) {
	if _, err := exec.LookPath("jekyll"); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	source := fstest.MapFS{"_config.yml": {Data: []byte("include: [.well-known, _kept]\n")}}
	for _, dir := range []string{"", "d/", ".well-known/s/", ".hidden/", "_next/", "_kept/", "d/_static/"} {
		for name, text := range map[string]string{
			"plain.md": "# A\n", "SKILL.md": "---\nname: a\n---\n# A\n", "crlf.md": "--- \r\nname: a\r\n---\r\n", "marked.md": "\uFEFF---\na: b\n---\n",
			"rule.md": "----\n", "a.html": "<p>A", "t.html": "---\n---\n{{ 1 }}", "t.txt": "---\n---\n{{ 1 }}", "a.json~": "{}", ".env": "A=1", "_a.js": "1",
		} {
			source[dir+name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	in, out := t.TempDir(), t.TempDir()
	if err := os.CopyFS(in, source); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "jekyll", "build", "--safe", "--disable-disk-cache", "--source", in, "--destination", out)
	if log, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	site, err := statichost.New(source, origin, statichost.Options{Host: statichost.GitHubPages})
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range source {
		built, absent := os.ReadFile(filepath.Join(out, name))
		resp, err := site.Fetch(t.Context(), fetch.Request{URL: origin + "/" + name})
		switch copied := absent == nil && bytes.Equal(built, file.Data); {
		case err != nil && (copied || absent != nil):
			t.Errorf("%s: %v", name, err)
		case err == nil && (copied != (resp.Status == 200) || !copied && absent == nil):
			t.Errorf("%s: status %d, and Jekyll wrote %q (%v)", name, resp.Status, built, absent)
		}
	}
}
