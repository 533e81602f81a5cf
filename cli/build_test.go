package cli

import (
	"maps"
	"strings"
	"testing"
)

func TestBuildIsServedAsItsHostWould(t *testing.T) {
	const scan = "scan --offline --dir web/public --fail-on warn "
	const only = "--checks llms-txt,static-host "
	moved := map[string]string{"web/public/_redirects": "/pies /cakes\n"}
	bad := map[string]string{"web/public/_redirects": "/pies /cakes\n/tarts\n"}
	with := func(files map[string]string, name, content string) map[string]string {
		all := maps.Clone(files)
		all[name] = content
		return all
	}
	for name, c := range map[string]struct {
		files       map[string]string
		flags       string
		status      int
		want, avoid string
	}{
		"no host":           {nil, "--format json", 1, `"host":"none"`, "read-rules"},
		"detected":          {moved, only + "--format json", 0, `"host":"netlify"`, "links-dead"},
		"none":              {moved, only + "--host none", 1, "links-dead", "netlify"},
		"by the settings":   {with(moved, "agentready.yaml", "host: vercel\n"), only + "--verbose", 1, "unused-file", "netlify"},
		"a named host":      {moved, "--host netlify --format json", 1, `"host":"netlify"`, `"modified"`},
		"the suite stays":   {bad, "--format json", 1, `"bad-rule"`, `"modified"`},
		"bad rule in SARIF": {bad, only + "--format sarif", 1, "web/public/_redirects", "links-dead"},
		"skipped":           {bad, only + "--skip static-host", 0, "netlify", "bad-rule"},
		"not chosen":        {bad, "--checks llms-txt", 0, "netlify", "bad-rule"},
		"ignored":           {with(bad, "agentready.yaml", "ignore: [{rule: static-host/bad-rule, reason: Known.}]\n"), only + "--format json", 0, "Known.", "links-dead"},
		"Jekyll":            {map[string]string{"web/public/.well-known/security.txt": ""}, only + "--host github-pages", 1, ".nojekyll", "bad-rule"},
		"a longer --map":    {with(bad, "other/index.html", "<p>Pies"), "--checks llms-txt --host vercel --map https://bakery.example/pies=other", 0, "vercel", "links-dead"},
		"a project between": {map[string]string{"web/vercel.json": `{"redirects": [{"source": "/pies", "destination": "/cakes"}]}`}, only, 0, "vercel", "links-dead"},
		"SARIF follows a rewrite": {
			map[string]string{"web/public/_redirects": "/llms.txt /guide.txt 200!\n", "web/public/guide.txt": "# B\n\n> B.\n\n## P\n\n- [Gone](/gone)\n"},
			only + "--format sarif", 1, "web/public/guide.txt", "web/public/llms.txt",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, c.files)
			write(t, "web/public/index.html", `<!doctype html><title>Bakery</title><link rel="describedby" href="/llms.txt"><p>Bread`)
			write(t, "web/public/cakes/index.html", "<!doctype html><title>Cakes</title><p>Cakes")
			write(t, "web/public/llms.txt", "# Bakery\n\n> Bread.\n\n## Pages\n\n- [Pies](https://bakery.example/pies): Pies\n")
			got := execute(t, scan+c.flags+" bakery.example")
			if got.status != c.status || !strings.Contains(got.out, c.want) || strings.Contains(got.out, c.avoid) {
				t.Errorf("exit %d, want %d with %q and without %q:\n%.3000s%s", got.status, c.status, c.want, c.avoid, got.out, got.err)
			}
		})
	}
}

func TestHostFlagMistakes(t *testing.T) {
	inFolder(t, nil)
	for line, want := range map[string]string{
		"scan --offline --host netlify a.example":           "needs --dir",
		"scan --offline --dir demo --host netlfy a.example": "netlify",
	} {
		if got := execute(t, line); got.status != exitUsage || !strings.Contains(got.err, want) {
			t.Errorf("%s: exit %d: %s", line, got.status, got.err)
		}
	}
}

func TestAFolderThatIsNotTheSite(t *testing.T) {
	const page = "<!doctype html><title>Bakery</title><p>Bread"
	for name, c := range map[string]struct {
		files      map[string]string
		args, want string // want is "" where the folder is scanned
	}{
		"empty":              {map[string]string{"web/.keep": ""}, "--dir web", "did the build run"},
		"the project":        {map[string]string{"web/dist/index.html": page, "web/public/index.html": page}, "--dir web", "--dir web/dist?"},
		"deep in it":         {map[string]string{"web/docs/.vitepress/dist/index.html": page}, "--dir web", "--dir web/docs/.vitepress/dist?"},
		"one level down":     {map[string]string{"web/bakery/index.html": page}, "--dir web", "--dir web/bakery?"},
		"beside it":          {map[string]string{"out/.keep": "", "dist/index.html": page}, "--dir out", "--dir dist?"},
		"only dependencies":  {map[string]string{"web/node_modules/a/dist/index.html": page}, "--dir web", "did the build run"},
		"only inner pages":   {map[string]string{"web/a/index.html": page, "web/b/index.html": page}, "--dir web", "did the build run"},
		"a rule":             {map[string]string{"web/_redirects": "/ /en/", "web/en/index.html": page}, "--dir web", ""},
		"a function":         {map[string]string{"web/_worker.js": ""}, "--dir web", ""},
		"a source of Jekyll": {map[string]string{"web/index.md": "# Bakery"}, "--dir web --host github-pages", ""},
		"no check of pages":  {map[string]string{"web/robots.txt": ""}, "--dir web --checks robots-txt", ""},
		"an API host":        {map[string]string{"web/openapi.json": `{"openapi": "3.0.3", "info": {"title": "B", "version": "1"}, "paths": {}}`}, "--dir web", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for name, content := range c.files {
				write(t, name, content)
			}
			got := execute(t, "scan --offline "+c.args+" bakery.example")
			if (got.status == exitUsage) != (c.want != "") || !strings.Contains(got.err, c.want) {
				t.Errorf("exit %d, want %q:\n%s", got.status, c.want, got.err)
			}
		})
	}
}

func TestCNAMENamesTheSite(t *testing.T) {
	inFolder(t, map[string]string{"web/index.html": "<p>Bread", "web/CNAME": "\uFEFFbakery.example\r\n"})
	got := execute(t, "scan --offline --dir web --format json")
	if !strings.Contains(got.out, `"target":"https://bakery.example"`) || !strings.Contains(got.out, `"host":"github-pages"`) {
		t.Errorf("exit %d: %.300s%s", got.status, got.out, got.err)
	}
}

// GitHub's action works out a fingerprint only for a file that exists.
func TestSARIFFingerprintsAMissingFile(t *testing.T) {
	inFolder(t, map[string]string{"web/index.html": "<p>Bread"})
	const scan = "scan --offline --dir web --format sarif --checks llms-txt bakery.example"
	missing := execute(t, scan).out
	write(t, "web/llms.txt", "No title")
	if there := execute(t, scan).out; !strings.Contains(missing, "primaryLocationLineHash") || strings.Contains(there, "primaryLocationLineHash") {
		t.Errorf("without the file:\n%s\nwith it:\n%s", missing, there)
	}
}
