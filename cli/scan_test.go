package cli

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/report"
)

func sitesOf(t *testing.T, stored string) (sites []string) {
	t.Helper()
	for r, err := range report.Read(strings.NewReader(stored)) {
		if err != nil {
			t.Fatal(err)
		}
		sites = append(sites, r.Site())
	}
	return sites
}

func TestPaths(t *testing.T) {
	inFolder(t, map[string]string{"list": "a.example/x/\na.example./y/\na.example/x/?again\n"})
	for line, want := range map[string]string{
		"b.example/z/ a.example/x/ a.example/ b.example/z/": "https://b.example/z/ https://a.example/x/ https://a.example",
		"--input list":                "https://a.example",
		"--input list --keep-paths":   "https://a.example/x/ https://a.example/y/",
		"--dir demo a.example/x/":     "https://a.example/x/",
		"--dir demo a.example/x/page": "https://a.example",
	} {
		got := execute(t, "scan --offline --checks llms-txt --format json "+line)
		if sites := strings.Join(sitesOf(t, got.out), " "); sites != want {
			t.Errorf("%s: scanned %s, want %s; %s", line, sites, want, got.err)
		}
		if strings.HasPrefix(line, "--dir") && !strings.Contains(got.out, strings.TrimSuffix(want, "/")+`/llms.txt","status":200`) {
			t.Errorf("%s: the folder is not served at %s", line, want)
		}
	}
}

func TestSARIFNamesFilesOfTheRepository(t *testing.T) {
	inFolder(t, map[string]string{".git/HEAD": "", "web/notes": ""})
	t.Chdir("web")
	if got := execute(t, "scan --offline --dir ../demo ferries.example --format sarif"); !strings.Contains(got.out, `"uri":"demo/.well-known/agents.json"`) {
		t.Errorf("%+v", got)
	}
}

func TestResumeKnowsASiteByThePathThatWasAsked(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/old" {
			http.Redirect(w, r, "/docs/", http.StatusMovedPermanently)
		} else if r.URL.Path != "/docs/" {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	inFolder(t, nil)
	line := "scan --checks llms-txt --format json --output out --resume " + server.URL + "/old "
	execute(t, line)
	execute(t, line+server.URL)
	if diff := cmp.Diff([]string{server.URL + "/docs/", server.URL}, sitesOf(t, read(t, "out"))); diff != "" {
		t.Error(diff)
	}
}

func TestResumeLeavesWhatItCannotContinue(t *testing.T) {
	inFolder(t, nil)
	const scan = "scan --offline --format json a.example "
	whole := strings.TrimSpace(execute(t, scan+"--checks sitemap,llms-txt").out)
	for _, c := range []struct{ stored, flags, want string }{
		{whole, "--checks sitemap", "has the check llms-txt"},
		{whole, "--checks sitemap,llms-txt,openapi", "lacks the check openapi"},
		{strings.Replace(whole, `"default","version":"2.`, `"default","version":"1.`, 1), "--checks sitemap,llms-txt", "suite default@1."},
		{strings.Replace(whole, `"format_version":1`, `"format_version":99`, 1), "--checks sitemap,llms-txt", "not a whole report"},
		{whole + whole[:50], "--checks sitemap,llms-txt", "not a whole report"},
	} {
		write(t, "out", c.stored)
		if got := execute(t, scan+"b.example --output out --resume "+c.flags); got.status != exitUsage || !strings.Contains(got.err, c.want) || read(t, "out") != c.stored {
			t.Errorf("%s: %+v, want %q", c.flags, got, c.want)
		}
	}
	write(t, "out", execute(t, scan).out)
	write(t, "required.yaml", "require: [mcp]")
	if got := execute(t, scan+"--output out --resume --config required.yaml"); got.status != exitUsage || !strings.Contains(got.err, "requires mcp") {
		t.Errorf("with a check required: %+v", got)
	}
	if got := execute(t, scan+"--output out --resume"); got.status != exitUnassessed {
		t.Errorf("with the same suite: %+v", got)
	}
	write(t, "out", whole+"\x00\x00\x00")
	execute(t, scan+"b.example --output out --resume --checks sitemap,llms-txt")
	if after := read(t, "out"); !strings.HasPrefix(after, whole+"\n") || len(sitesOf(t, after)) != 2 {
		t.Errorf("a whole report that zeros followed became\n%s", after)
	}
}

// started runs a command line until it has read the first of its standard input.
func started(ctx context.Context, t *testing.T, line, first string) (stdin io.Closer, status <-chan int) {
	t.Helper()
	r, w := io.Pipe()
	t.Cleanup(func() { _ = w.Close() })
	done := make(chan int, 1)
	go func() {
		defer r.Close() //nolint:errcheck // it cannot fail
		done <- Command{Stdin: r}.Run(ctx, strings.Fields(line))
	}()
	if _, err := io.WriteString(w, first); err != nil {
		t.Fatalf("%s did not read its input: %v", line, err)
	}
	return w, done
}

func TestOneRunAtATimeWritesAFile(t *testing.T) {
	inFolder(t, nil)
	const scan = "scan --offline --checks sitemap --format json --output out --resume "
	stdin, first := started(t.Context(), t, scan+"--input -", "a.example\n")
	if got := execute(t, scan+"b.example"); got.status != exitUsage || !strings.Contains(got.err, "another run") {
		t.Errorf("during the first run: %+v", got)
	}
	stdin.Close()
	<-first
	execute(t, scan+"c.example")
	if diff := cmp.Diff([]string{"https://a.example", "https://c.example"}, sitesOf(t, read(t, "out"))); diff != "" {
		t.Error(diff)
	}
}

func TestAnInterruptEndsABlockedRead(t *testing.T) {
	inFolder(t, nil)
	for _, line := range []string{
		"render - --output out", "validate -", "diff - -", "scan --offline --input - --output out", "scan --offline a.example --baseline -", "scan --offline a.example --config -",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		_, status := started(ctx, t, line, " ")
		cancel()
		got := <-status
		if _, err := os.Stat("out"); got != exitUnassessed || err == nil {
			t.Errorf("%s: status %d, and the output: %v", line, got, err)
		}
	}
}

func TestDiffReadsEveryStoredForm(t *testing.T) {
	inFolder(t, nil)
	store := func(args string) string {
		return execute(t, "scan --offline --checks llms-txt --format json "+args).out
	}
	unread, read := store("a.example a.example/x/ gone.example"), store("--dir demo a.example/x/")
	write(t, "new", store("fresh.example a.example")+read)
	write(t, "old", read+unread)
	want := execute(t, "diff --format json old new")
	if strings.Count(want.out, "\n") != 4 || !strings.Contains(strings.SplitN(want.out, "\n", 2)[0], `"base":"/x/","old":{"status":"error"`) {
		t.Fatalf("each site's last report is not paired: %+v", want)
	}
	for name, stored := range map[string]string{
		"CRLF":     strings.ReplaceAll(read+unread, "\n", "\r\n\r\n"),
		"BOM":      "\ufeff" + read + unread,
		"an array": "[\n" + strings.ReplaceAll(strings.TrimSpace(read+unread), "\n", ",\n") + "\n]",
	} {
		write(t, "old", stored)
		if got, piped := execute(t, "diff --format json old new"), executeIn(t.Context(), stored, "diff", "--format", "json", "-", "new"); got != want || piped != want {
			t.Errorf("%s: %+v\npiped: %+v\nwant %+v", name, got, piped, want)
		}
	}
}

func TestAListReplacesSeveralReportsOnlyWhenTold(t *testing.T) {
	inFolder(t, map[string]string{"list": "c.example/x/\nc.example/y/\n", ".agentready.yaml": ""})
	const scan = "scan --offline --checks sitemap --format json --output out "
	execute(t, scan+"a.example b.example")
	before := read(t, "out")
	got := execute(t, scan+"--input list")
	if got.status != exitUsage || !strings.Contains(got.err, "--overwrite") || read(t, "out") != before {
		t.Errorf("%+v", got)
	}
	for _, flags := range []string{"--overwrite", ""} { // the second replaces only one
		got := execute(t, scan+"--input list "+flags)
		if diff := cmp.Diff([]string{"https://c.example"}, sitesOf(t, read(t, "out"))); diff != "" || got.status == exitUsage {
			t.Error(diff, got.err)
		}
		if !strings.Contains(got.err, "add --keep-paths") || !strings.Contains(got.err, ".agentready.yaml is not read") {
			t.Errorf("a warning is missing: %s", got.err)
		}
	}
}

func TestResumeScansAgainWhatItsOwnRunHindered(t *testing.T) {
	var sites []string
	for range 2 {
		server := httptest.NewServer(http.NotFoundHandler())
		defer server.Close()
		sites = append(sites, server.URL)
	}
	inFolder(t, map[string]string{"both": strings.Join(sites, "\n"), "one": sites[0]})
	const scan = "scan --checks llms-txt --concurrency 1 --format json --output out --resume --input "
	blocked := execute(t, "scan --checks llms-txt --format json --input both").out
	for cause, stored := range map[string]string{
		"blocked": blocked,
		"offline": execute(t, "scan --checks llms-txt --format json --input both --offline").out,
		"local":   strings.ReplaceAll(blocked, `"cause":"blocked"`, `"cause":"local"`),
	} {
		write(t, "out", stored)
		got := execute(t, scan+"one --allow-private")
		if diff := cmp.Diff([]string{sites[1], sites[0]}, sitesOf(t, read(t, "out"))); diff != "" || got.status != exitUnassessed {
			t.Errorf("%s: a report that was not asked for again stays, and counts: %s%+v", cause, diff, got)
		}
		if got := execute(t, scan+"both --allow-private"); got.status != exitHeld || len(sitesOf(t, read(t, "out"))) != 2 {
			t.Errorf("%s: %+v", cause, got)
		}
	}
}
