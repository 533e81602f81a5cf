package fix

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestGitAppliesThePatch(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("it needs git")
	}
	changes := []Change{
		{Name: ".nojekyll", Created: true},
		{Name: "new", Created: true, New: []byte("a\nb")},
		{Name: "was empty", New: []byte("a\n")},
		{Name: "empty and new é", Created: true},
		{Name: "-a \"b\"\tc\\d\né", Old: []byte("a"), New: []byte("a\nb\n")},
		{Name: "utf-16", Old: []byte("\xff\xfea\x00\n\x00"), New: []byte("\xff\xfeb\x00\n\x00")},
		{Name: "escape", Old: []byte("\x1b[2J\na\n"), New: fmt.Appendf(nil, "\x1b[2J\n%x", rand.New(rand.NewPCG(1, 1)).Perm(200))},
	}
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a\n", "b\n", "c\r\n", "\n", "d", "e\r", "-- f\n", "\xe9\n", "\ufeff"}
	some := func(most int) (lines []string) {
		for range random.IntN(most) {
			lines = append(lines, pieces[random.IntN(len(pieces))])
		}
		return lines
	}
	for i := range 300 {
		old := some(60)
		mended := slices.Clone(old)
		for range 1 + random.IntN(4) {
			at := random.IntN(len(mended) + 1)
			mended = slices.Replace(mended, at, min(at+random.IntN(3), len(mended)), some(3+i/290*60)...)
		}
		if c := (Change{Name: fmt.Sprint(i), Old: []byte(strings.Join(old, "")), New: []byte(strings.Join(mended, ""))}); !bytes.Equal(c.Old, c.New) {
			changes = append(changes, c)
		}
	}
	dir := t.TempDir()
	var patch []byte
	for _, c := range changes {
		part, err := c.Patch(c.Name)
		if !c.Created && err == nil {
			err = os.WriteFile(filepath.Join(dir, c.Name), c.Old, 0o600)
		}
		if patch = append(patch, part...); err != nil {
			t.Fatal(err)
		}
	}
	git := exec.CommandContext(t.Context(), "git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin = dir, bytes.NewReader(patch)
	if out, err := git.CombinedOutput(); err != nil || bytes.ContainsAny(patch, "\x00\x1b") {
		t.Fatalf("git apply: %v: %s", err, out)
	}
	for _, c := range changes {
		if got, err := os.ReadFile(filepath.Join(dir, c.Name)); err != nil || !bytes.Equal(got, c.New) {
			t.Errorf("%s is %q, want %q: %v", c.Name, got, c.New, err)
		}
	}
}

func TestAPatchQuotesOnlyWhatIsNearAndNoSecret(t *testing.T) {
	token := "token: ghp_" + strings.Repeat("aB3x9Zq", 5) + "k\n"
	patch, err := Change{Old: []byte(token + "1\n2\n3\na\n4\n"), New: []byte(token + "1\n2\n3\nb\n4\n")}.Patch("f")
	if want := "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -2,5 +2,5 @@\n 1\n 2\n 3\n-a\n+b\n 4\n"; string(patch) != want {
		t.Errorf("got %q, %v", patch, err)
	}
	if patch, err := (Change{Old: []byte(token + "a\n"), New: []byte(token + "b\n")}).Patch("f"); !errors.Is(err, ErrSecret) {
		t.Errorf("got %q, %v", patch, err)
	}
}

func TestManyEditsRemoveOnlyTheirLines(t *testing.T) {
	var before, after []byte
	for i := range 400 {
		entry := "<url>\n<loc>https://a.example/%d</loc>\n<changefreq>%s</changefreq>\n<priority>0.5</priority>\n</url>\n"
		before = fmt.Appendf(before, entry, i, []string{"Daily", "daily"}[i%2])
		after = fmt.Appendf(after, entry, i, "daily")
	}
	patch, err := Change{Old: before, New: after}.Patch("sitemap.xml")
	if removed := bytes.Count(patch, []byte("\n-<")); err != nil || removed != 200 {
		t.Errorf("200 edits remove %d lines: %v", removed, err)
	}
}
