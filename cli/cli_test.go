package cli

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/report"
)

type result struct {
	status   int
	out, err string
}

func executeIn(ctx context.Context, stdin string, args ...string) result {
	var out, err bytes.Buffer
	status := Command{Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &err}.Run(ctx, args)
	return result{status, out.String(), err.String()}
}

// execute runs a command line whose arguments hold no spaces.
func execute(t *testing.T, line string) result {
	return executeIn(t.Context(), "", strings.Fields(line)...)
}

// inFolder moves the test to a new folder that has the demo site and some files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "demo"), os.DirFS("../testdata/demo")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for name, content := range files {
		write(t, name, content)
	}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func targetsOf(t *testing.T, stored string) (targets []string) {
	t.Helper()
	for r, err := range report.Read(strings.NewReader(stored)) {
		if err != nil {
			t.Fatal(err)
		}
		targets = append(targets, r.Target)
	}
	return targets
}

const agent = `schema_version: 1.0.0
metadata: {id: a, name: A, version: 1.0.0, description: Answers.}
interface: {input: {type: object}, output: {type: object}}
execution_policy: {id: agf.react, config: {model: m, instructions: Answer.}}
`

const parent = agent + "action_space: {local_agents: [{alias: child, source: ../a.agf.yaml}]}\n"

func TestCommands(t *testing.T) {
	inFolder(t, map[string]string{"a.agf.yaml": agent, "odd.agf.yml": agent + "colour: red\n", "empty/index.html": "", "notes.txt": "Buy milk."})
	const scanDemo, scanEmpty = "scan --offline --dir demo ferries.example ", "scan --offline --dir empty example.com --checks agents-json "
	for _, c := range []struct {
		line   string
		status int
		out    string
	}{
		{scanDemo, exitFailed, `Did you mean "listDepartures"?`},
		{scanDemo + "--checks robots-txt,sitemap@2 --fail-on warn --min-score 100", exitHeld, "100"},
		{scanEmpty, exitHeld, "10/100"},
		{scanEmpty + "--fail-on warn", exitFailed, ""},
		{scanEmpty + "--min-score=11", exitFailed, ""},
		{"scan --offline example.com --min-score 50", exitUnassessed, "offline"},
		{"scan --offline --map https://ferries.example=demo --map https://ferries.example/openapi.yaml=notes.txt ferries.example", exitFailed, "source-not-openapi"},
		{"validate --offline demo", exitFailed, "demo/.well-known/agents.json:16:68"},
		{"validate a.agf.yaml ./odd.agf.yml", exitHeld, "colour"},
		{"validate odd.agf.yml --strict", exitFailed, "colour"},
		{"validate --checks agents-json notes.txt", exitFailed, "invalid-json"},
		{"validate a.agf.yaml notes.txt", exitUsage, "a.agf.yaml"},
		{"validate --offline demo/robots.txt --format json", exitHeld, `"id":"robots-txt","version":"2.1.0"`},
		{"validate --offline demo/robots.txt --suite default@1", exitUsage, ""},
		{"validate --offline demo --checks robots-txt", exitHeld, "demo/robots.txt"},
		{"scan --offline a.example b.example --summary --format json", exitUnassessed, `"reports":2,`},
		{scanDemo + "--format badge", exitFailed, "<svg"},
		{"checks --suite default@2", exitHeld, "Navigation"},
		{"checks", exitHeld, "agent-executability"},
		{"explain agents-json@1", exitHeld, "unknown-operation"},
		{"explain agents-json/link-order", exitHeld, "Reorder"},
		{"explain sitemap/unreadable", exitHeld, "could not look"},
		{"version", exitHeld, "report format 1"},
		{"help scan", exitHeld, "--fail-on"},
	} {
		if got := execute(t, c.line); got.status != c.status || !strings.Contains(got.out, c.out) || strings.Contains(got.out, "\x1b") {
			t.Errorf("%s: %+v\nwant status %d and %q", c.line, got, c.status, c.out)
		}
	}
}

func TestRenderShowsWhatWasAppendedToATornLine(t *testing.T) {
	stored := func(site string) string {
		return execute(t, "scan --offline --checks robots-txt --format json "+site).out
	}
	inFolder(t, map[string]string{"all.jsonl": stored("a.example")[:200] + stored("b.example")})
	got := execute(t, "render --format html all.jsonl")
	if got.status != exitUsage || !strings.Contains(got.err, "line 1: the report is cut short") || !strings.Contains(got.out, "b.example") {
		t.Errorf("%+v", got)
	}
}

func TestWrongUsageIsOneLineAndDestroysNothing(t *testing.T) {
	inFolder(t, map[string]string{"kept": "earlier results", "none.txt": "# nothing\n", "empty/x": ""})
	for _, line := range []string{
		"bogus", "example.com", "scan", "scan --nope x", "scan --timeout 5 x", "scan --fail-on error x", "scan --min-score 101 x", "scan --concurrency 0 x",
		"scan ftp://x", "scan --dir demo a b", "scan --dir kept x", "scan --map x y", "scan --map https://x=gone y", "scan --checks nope x", "scan --checks agent-format x",
		"scan --format xml x", "scan --resume x", "scan --resume --format json x", "scan --input gone", "scan --input demo", "scan --input none.txt", "scan --input kept",
		"validate", "validate gone.json", "validate empty", "validate none.txt", "validate --root demo none.txt", "validate --checks agent-format demo",
		"scan --skip llm-txt x", "scan --skip sitemap@1 x", "scan --checks sitemap --skip sitemap x", "scan --suite default@9 x", "scan --sample 0 x", "scan --per-host 0 x",
		"scan --baseline none.txt x", "scan --config kept x", "scan --summary --format sarif x", "scan --summary --resume --format json x", "sacn",
		"render", "render none.txt", "diff none.txt", "diff none.txt none.txt", "explain", "explain nope", "explain absent", "explain sitemap/nope", "checks x",
	} {
		switch command, rest, _ := strings.Cut(line, " "); command {
		case "scan", "validate":
			line = command + " --offline --output kept " + rest
		case "render", "diff":
			line = command + " --output kept " + rest
		}
		if got := execute(t, line); got.status != exitUsage || got.out != "" || strings.Count(got.err, "\n") != 1 || read(t, "kept") != "earlier results" {
			t.Fatalf("%s: %+v, and the output holds %q", line, got, read(t, "kept"))
		}
	}
}

func TestOnlyTheFlagStartsABrowser(t *testing.T) {
	inFolder(t, map[string]string{"demands.yaml": "require: [browser]\n"})
	t.Setenv("AGENTREADY_CHROMIUM", "")
	t.Setenv("PATH", t.TempDir())
	for flags, want := range map[string]string{"--browser": "apt install chromium", "--checks browser": "needs --browser", "--config demands.yaml": "needs --browser"} {
		if got := execute(t, "scan --offline example.com "+flags); got.status != exitUsage || !strings.Contains(got.err, want) {
			t.Errorf("%s: %+v", flags, got)
		}
	}
}

func TestOnlyTypedOriginsArePermitted(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	for line, want := range map[string]int{host: exitHeld, "--input -": exitUnassessed, "--input - --allow-private": exitHeld} {
		if got := executeIn(t.Context(), host, strings.Fields("scan --checks agents-json "+line)...); got.status != want {
			t.Errorf("%s: %+v", line, got)
		}
	}
}

func TestReferencesStayInsideTheRoot(t *testing.T) {
	inFolder(t, map[string]string{"a.agf.yaml": agent, "team/p.agf.yaml": parent})
	if got := execute(t, "validate team"); got.status != exitHeld {
		t.Errorf("from above: %+v", got)
	}
	t.Chdir("team")
	if got := execute(t, "validate p.agf.yaml"); got.status == exitHeld || !strings.Contains(got.out, "outside") {
		t.Errorf("from inside: %+v", got)
	}
	if got := executeIn(t.Context(), parent, "validate", "--root", "..", "-"); got.status != exitHeld {
		t.Errorf("with --root: %+v", got)
	}
	if got := targetsOf(t, execute(t, "validate --format json ../a.agf.yaml").out); !cmp.Equal(got, []string{"../a.agf.yaml"}) {
		t.Errorf("a file elsewhere is called %q", got)
	}
}

func TestASubAgentsDefectIsReportedOnce(t *testing.T) {
	inFolder(t, map[string]string{"a.agf.yaml": agent + "colour: red\n", "team/p.agf.yaml": parent, "team/q.agf.yaml": parent})
	got := execute(t, "validate --checks agent-format --strict --format csv .")
	if got.status != exitFailed || strings.Count(got.out, ",unknown-field,") != 1 {
		t.Errorf("%+v", got)
	}
}

func TestResumeAfterACutAnywhere(t *testing.T) {
	inFolder(t, map[string]string{"list": "a.example\nb.example\nc.example\n"})
	const line = "scan --offline --checks agents-json --concurrency 1 --input list --format json --output out --resume"
	execute(t, line)
	whole := read(t, "out")
	first := strings.Index(whole, "\n")
	for _, cut := range []int{0, 1, 30, first - 1, first, first + 1, first + 2, len(whole) - 40, len(whole) - 1, len(whole)} {
		write(t, "out", whole[:cut])
		got, after := execute(t, line), read(t, "out")
		kept := whole[:strings.LastIndex(whole[:cut], "\n")+1]
		if !cmp.Equal(targetsOf(t, after), targetsOf(t, whole)) || !strings.HasPrefix(after, kept) || strings.Count(after, "\n") != 3 || got.status != exitUnassessed {
			t.Errorf("cut at %d: %+v, leaving\n%s", cut, got, after)
		}
	}
}

func TestInterruptKeepsEarlierResults(t *testing.T) {
	inFolder(t, map[string]string{"out": "earlier results"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := executeIn(ctx, "", "scan", "--offline", "--output", "out", "a.example"); got.status != exitUnassessed || read(t, "out") != "earlier results" {
		t.Errorf("%+v", got)
	}
}

func TestAFullDiskIsAnError(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("no /dev/full")
	}
	if got := execute(t, "scan --offline --format json --output /dev/full a.example"); got.status != exitUsage || !strings.Contains(got.err, "no space") {
		t.Errorf("%+v", got)
	}
}

func TestDiffAndRender(t *testing.T) {
	inFolder(t, nil)
	const contract, store = "demo/.well-known/agents.json", "scan --offline --dir demo ferries.example --format json --output "
	execute(t, store+"broken")
	write(t, contract, strings.Replace(read(t, contract), `"listDeparture"`, `"listDepartures"`, 1))
	execute(t, store+"mended")
	for line, want := range map[string]int{"diff mended broken": exitFailed, "diff broken mended": exitHeld, "render broken mended --format html": exitHeld} {
		if got := execute(t, line); got.status != want || !strings.Contains(got.out, "listDeparture") {
			t.Errorf("%s: %+v", line, got)
		}
	}
	execute(t, "scan --offline ferries.example --format json --output unreachable")
	if got := execute(t, "diff mended unreachable"); got.status != exitUnassessed {
		t.Errorf("against a scan that could not look: %+v", got)
	}
	if got := executeIn(t.Context(), read(t, "broken"), "render", "--format", "json", "-"); got.out != read(t, "broken") {
		t.Errorf("rendering as JSON changed the report:\n%s", cmp.Diff(read(t, "broken"), got.out))
	}
}

// Flags are a contract: this list may grow, and never shrinks.
func TestFlags(t *testing.T) {
	const common = "allow-private baseline checks config fail-on format map min-score offline output per-host sample skip strict suite summary timeout user-agent verbose"
	for command, want := range map[string]string{
		"scan": common + " concurrency dir input keep-paths probe resume", "validate": common + " root", "render": "format output summary verbose", "diff": "format output verbose",
	} {
		help := execute(t, command+" --help").out
		for name := range strings.FieldsSeq(want) {
			if !regexp.MustCompile(fmt.Sprintf(`(?m)^  --%s `, name)).MatchString(help) {
				t.Errorf("%s lacks --%s", command, name)
			}
		}
	}
}

func TestAFolderUnderABaseCanPassOffline(t *testing.T) {
	inFolder(t, map[string]string{"dist/index.html": "<!doctype html><title>Guide</title><h1>Guide</h1><p>" + strings.Repeat("How it works. ", 30)})
	got := execute(t, "scan --offline --dir dist --verbose docs.example/guide/")
	if got.status != 0 || !strings.Contains(got.out, "is no llms.txt") || !strings.Contains(got.out, "is no sitemap") || strings.Contains(got.out, "is no robots.txt") {
		t.Errorf("got %+v", got)
	}
}

func TestTheReportPointsToFixOnlyWhereItHelps(t *testing.T) {
	inFolder(t, map[string]string{"demo/robots.txt": misspeltRobots})
	for checks, want := range map[string]bool{"robots-txt": true, "agents-json": false} {
		if got := execute(t, "scan --offline --dir demo ferries.example --checks "+checks); strings.Contains(got.out, "agentready fix") != want {
			t.Errorf("%s: %s", checks, got.out)
		}
	}
}
