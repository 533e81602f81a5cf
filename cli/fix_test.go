package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	misspeltRobots = "User-agent: *\r\nDisalow: /staff\r\nSitmap: https://a.example/sitemap.xml"
	mendedRobots   = "User-agent: *\r\nDisalow: /staff\r\nSitemap: https://a.example/sitemap.xml"
	homePage       = "<!doctype html><title>Bakery</title><h1>Bread</h1>"
)

func git(t *testing.T, stdin string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("it needs git")
	}
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "core.autocrlf=false"}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v: %s", args, err, out)
	}
}

func TestFixPrintsAPatchThatAppliesWhereItRan(t *testing.T) {
	for _, tt := range []struct{ checkout, working, arguments string }{
		{"", ".", "--dir web/public a.example --fail-on warn --format json"},
		{".", "web", "--dir ./public/ a.example"},
		{".", "web/public", "robots.txt"},
		{"", "web", "--root .. public/robots.txt public/robots.txt"},
	} {
		t.Run(tt.arguments, func(t *testing.T) {
			inFolder(t, map[string]string{"web/public/robots.txt": misspeltRobots, "web/public/index.html": homePage})
			robots, _ := filepath.Abs("web/public/robots.txt")
			if tt.checkout != "" {
				git(t, "", "init", tt.checkout)
			}
			t.Chdir(tt.working)
			got := execute(t, "fix --offline "+tt.arguments)
			if got.status != 0 || read(t, robots) != misspeltRobots || !strings.Contains(got.err, `robots.txt:2:1: "Disalow: /staff"`) {
				t.Fatalf("got %+v", got)
			}
			if git(t, got.out, "apply"); read(t, robots) != mendedRobots {
				t.Errorf("robots.txt is %q", read(t, robots))
			}
			if again := execute(t, "fix --offline "+tt.arguments); again.status != 0 || again.out != "" {
				t.Errorf("a second run gives %+v", again)
			}
		})
	}
}

func TestFixWritesOnlyInsideTheFolder(t *testing.T) {
	inFolder(t, map[string]string{"public/robots.txt": misspeltRobots, "public/index.html": homePage})
	if err := os.Symlink("../outside.txt", "public/llms.txt"); err != nil {
		t.Skip(err)
	}
	if err := os.Chmod("public/robots.txt", 0o777); err != nil {
		t.Fatal(err)
	}
	got := execute(t, "fix --write --offline --dir public a.example")
	if got.status != 0 || got.out != "" || !strings.Contains(got.err, "created public/sitemap.xml") || read(t, "public/robots.txt") != mendedRobots {
		t.Errorf("got %+v", got)
	}
	if info, err := os.Stat("public/robots.txt"); err != nil || info.Mode() != 0o777 {
		t.Errorf("robots.txt is now %v, %v", info, err)
	}
	if entries, _ := os.ReadDir("public"); len(entries) != 4 || isRegular("outside.txt") || isRegular("public/llms.txt") {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestFixLeavesWhatIsIgnored(t *testing.T) {
	inFolder(t, map[string]string{
		"public/robots.txt": misspeltRobots, "public/index.html": homePage, "old.patch": "stale",
		"agentready.yaml": "skip: [sitemap]\nignore:\n  - {rule: robots-txt/misspelt-field, reason: Kept.}\n  - {rule: llms-txt/absent, reason: Later.}\n",
	})
	if got := execute(t, "fix --offline --output old.patch --dir public a.example"); got.status != 0 || got.out != "" || read(t, "old.patch") != "" {
		t.Errorf("got %+v and the patch %q", got, read(t, "old.patch"))
	}
}

// requireLists makes even a small site need them.
const requireLists = "require: [robots-txt, sitemap, llms-txt]\n"

func TestFixFollowsTheHost(t *testing.T) {
	const nojekyll = "b/public/.nojekyll\nnew file"
	wellKnown := "public/.well-known/security.txt"
	for name, tt := range map[string]struct {
		host        string
		files       map[string]string
		want, avoid string
	}{
		"clean URLs":      {"cloudflare-pages", nil, "(https://a.example/hours)", "hours.html"},
		"no clean URLs":   {"vercel", nil, "(https://a.example/hours.html)", nojekyll},
		"a header rule":   {"netlify", map[string]string{"public/_headers": "/hours*\n  X-Robots-Tag: noindex\n"}, "<loc>", "hours"},
		"a redirect":      {"netlify", map[string]string{"public/_redirects": "/hours.html / 301!\n"}, "<loc>", "hours"},
		"a rewrite":       {"netlify", map[string]string{"public/_redirects": "/robots.txt /live.txt 200\n", "public/live.txt": misspeltRobots}, "--- a/public/live.txt", "public/robots.txt"},
		"Jekyll":          {"github-pages", map[string]string{wellKnown: "", "public/_a/a.js": "", "public/a.html": `<script src="_a/a.js">`}, nojekyll, "_config"},
		"nothing dropped": {"github-pages", nil, "<loc>", nojekyll},
		"a Jekyll source": {"github-pages", map[string]string{wellKnown: "", "public/_config.yml": ""}, "<loc>", nojekyll},
		"a proxy":         {"netlify", map[string]string{"public/_redirects": "/llms.txt https://api.a.example/llms.txt 200\n"}, "<loc>", "llms.txt"},
		"middleware":      {"none", map[string]string{"functions/staff/_middleware.js": "", "public/staff/a.html": homePage}, "<loc>", "staff"},
		"a private file":  {"github-pages", map[string]string{wellKnown: "", "public/.env": ""}, "<loc>", nojekyll},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, tt.files)
			write(t, "public/index.html", homePage+`<a href=hours.html>Hours</a><a href=a.html>A</a><a href=staff/a.html>B</a>`)
			write(t, "public/hours.html", homePage)
			write(t, "agentready.yaml", requireLists)
			line := "fix --offline --dir public a.example --host " + tt.host
			got := execute(t, line)
			if !strings.Contains(got.out, tt.want) || strings.Contains(got.out, tt.avoid) {
				t.Fatalf("want %q and not %q, got %+v", tt.want, tt.avoid, got)
			}
			if git(t, got.out, "apply"); execute(t, line).out != "" {
				t.Error("a second run proposes more")
			}
		})
	}
}

func TestFixWritesTwins(t *testing.T) {
	inFolder(t, map[string]string{"public/index.html": homePage + "<a href=a.html>A</a>", "public/a.html": homePage})
	const line = "fix --write --markdown --exclude /a.html --offline --dir public a.example"
	if got := execute(t, line+" --host github-pages --skip llms-txt"); isRegular("public/index.md") || !strings.Contains(got.err, ".nojekyll") {
		t.Errorf("where Jekyll would build them, got %+v", got)
	}
	if got := execute(t, line); !strings.Contains(got.err, "created 1 Markdown twin") || !isRegular("public/index.md") {
		t.Errorf("got %+v", got)
	}
	if got := execute(t, "fix --markdown public/llms.txt"); got.status != 2 || !strings.Contains(got.err, "--dir") {
		t.Errorf("without a folder, got %+v", got)
	}
}

func TestFixUnderABasePath(t *testing.T) {
	inFolder(t, map[string]string{"public/index.html": homePage, "robots.txt": "User-agent: *\nAllow: /\nSitemap: https://a.example/docs/sitemap.xml\n"})
	write(t, "agentready.yaml", requireLists)
	got := execute(t, "fix --write --offline --dir public a.example/docs/")
	if isRegular("public/llms.txt") || !strings.Contains(got.err, "--map https://a.example/robots.txt=FILE") {
		t.Errorf("with robots.txt out of sight, got %+v", got)
	}
	got = execute(t, "fix --write --offline --map https://a.example/robots.txt=robots.txt --dir public a.example/docs/")
	if !isRegular("public/llms.txt") || isRegular("public/robots.txt") || !strings.Contains(read(t, "public/sitemap.xml"), ">https://a.example/docs/<") {
		t.Errorf("got %+v", got)
	}
}

func TestFixRefuses(t *testing.T) {
	inFolder(t, map[string]string{"robots.txt": misspeltRobots, "sub/notes.json": "{}"})
	t.Chdir("sub")
	for arguments, want := range map[string]string{
		"":                              "nothing to fix; usage",
		"a.example":                     "--dir DIR SITE",
		"--dir .":                       "exactly one site",
		"--dir none a.example":          "not a folder",
		"--input list":                  "no --input",
		"-":                             "standard input",
		"notes.json":                    "what kind of file",
		"--write --output p notes.json": "no --output",
		"../robots.txt":                 "outside the working folder",
	} {
		if got := execute(t, "fix --offline "+arguments); got.status != exitUsage || got.out != "" || !strings.Contains(got.err, want) {
			t.Errorf("fix %s: got %+v, want %q", arguments, got, want)
		}
	}
}

// A file that stays the same file keeps its owner, its links and its attributes.
func TestFixEditsInPlace(t *testing.T) {
	inFolder(t, map[string]string{"public/robots.txt": misspeltRobots, "public/index.html": homePage, "public/" + unfinished: "<urlset"})
	write(t, "agentready.yaml", requireLists)
	if err := os.Link("public/robots.txt", "twin.txt"); err != nil {
		t.Fatal(err)
	}
	got := execute(t, "fix --write --offline --dir public a.example")
	if read(t, "twin.txt") != mendedRobots || isRegular("public/"+unfinished) || !isRegular("public/llms.txt") {
		t.Errorf("got %+v", got)
	}
}
