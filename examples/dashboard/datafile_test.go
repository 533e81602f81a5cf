package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready"
)

// TestMain lets the test binary stand in for the program, with a fake web. The
// browser tests name its sites' edits in a file beside the data.
func TestMain(m *testing.M) {
	if data, ok := os.LookupEnv("DASHBOARD_TEST_DATA"); ok {
		panic(run(0, data, agentready.WithFetcher(&fakeWeb{editsFile: data + ".edits"})))
	}
	os.Exit(m.Run())
}

// start runs the program. Crash kills it, and returns what it complained of.
func start(t *testing.T, data string) (server string, crash func() string) {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), "DASHBOARD_TEST_DATA="+data), &complaints
	out := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	crash = func() string {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		return complaints.String()
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("it did not start: %s", crash())
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "Open ")), crash
}

func TestAddCrashRestartAdd(t *testing.T) {
	data := filepath.Join(t.TempDir(), "reports.jsonl")
	server, crash := start(t, data)
	post(t, server, "a.example", http.StatusOK)
	post(t, server, "b.example", http.StatusOK)
	wantIn(t, crash(), "does not exist")
	wantStored(t, data, "a.example", "b.example")

	// The crash came before the end of the last report reached the disk.
	if err := os.Truncate(data, must(os.Stat(data)).Size()-500); err != nil {
		t.Fatal(err)
	}
	server, crash = start(t, data)
	wantIn(t, get(t, server, http.StatusOK), "<b>1</b> site<", "line 2", "cut short")
	post(t, server, "c.example", http.StatusOK)
	wantIn(t, post(t, server, "a.example", http.StatusOK), "No change")
	wantIn(t, crash(), "cut short")
	wantStored(t, data, "a.example", "c.example", "a.example")

	server, crash = start(t, data)
	wantIn(t, get(t, server, http.StatusOK), "<b>2</b> sites")
	if complaints := crash(); complaints != "" {
		t.Error(complaints)
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	first, second := scanned(t, "a.example", 1, nil), scanned(t, "b.example", 1, nil)
	a, b := lines(t, first), lines(t, second)
	pretty := func(v any) string { return string(must(json.MarshalIndent(v, "", "  "))) + "\n" }
	for name, c := range map[string]struct{ content, notice string }{
		"a byte-order mark":    {content: "\ufeff" + a + b},
		"CRLF and spaces":      {content: strings.ReplaceAll(a+b, "\n", " \r\n\r\n")},
		"no last newline":      {content: a + strings.TrimSpace(b)},
		"pretty":               {content: pretty(first) + pretty(second)},
		"an array":             {content: "[\n" + strings.TrimSpace(a) + ",\n" + b + "]"},
		"one byte of a report": {a + b + "{", "line 3"},
		"torn and ended":       {a + b + a[:900] + "\n", "line 3"},
		"torn and padded":      {a + b + a[:900] + "\x00\x00\x00", "line 3"},
		"torn in the middle":   {a + a[:900] + "\n" + b, "line 2"},
		"torn and joined":      {a + a[:900] + b, "line 2"},
		"only a joined line":   {a[:900] + strings.TrimSpace(a) + b, "line 1"},
		"a torn array":         {"[\n" + strings.TrimSpace(a) + ",\n" + strings.TrimSpace(b) + ",\n" + a[:900], "line 4"},
		"an array on one line": {"[" + strings.TrimSpace(a) + "," + strings.TrimSpace(b) + "," + a[:900], "line 1"},
	} {
		t.Run(name, func(t *testing.T) {
			s := must(openStore(fileOf(t, c.content)))
			now := s.current()
			if notices := now.notice; len(now.histories) != 2 || (notices == "") != (c.notice == "") || !strings.Contains(notices, c.notice) {
				t.Errorf("%d sites, and the notices %q", len(now.histories), notices)
			}
			if err := s.add(first); err != nil || len(s.current().Entries) != 3 {
				t.Errorf("%d reports after adding one: %v", len(s.current().Entries), err)
			}
		})
	}

	wide := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + b))
	data := fileOf(t, wide)
	server := serve(t, data, new(fakeWeb))
	wantIn(t, post(t, server, "c.example", http.StatusInternalServerError), "UTF-16", "<b>2</b> sites")
	wantStored(t, data, "a.example", "b.example")
}

func TestUnusablePaths(t *testing.T) {
	for path, want := range map[string]string{
		fileOf(t, "a.example\nb.example\n"):     "line 1: expected a report",
		fileOf(t, `{"name": "app"}`):            "line 1",
		t.TempDir():                             "not a file",
		filepath.Join(t.TempDir(), "typo", "r"): "typo",
	} {
		if _, err := open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAReplacedFileIsFollowedAndNotHarmed(t *testing.T) {
	data := fileOf(t, lines(t, scanned(t, "a.example", 1, nil)))
	server := serve(t, data, new(fakeWeb))
	rewrite := func(content string) {
		if err := os.WriteFile(data, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rewrite(lines(t, scanned(t, "b.example", 1, nil), scanned(t, "c.example", 1, nil)))
	get(t, server+siteURL("https://a.example"), http.StatusNotFound)
	get(t, server+siteURL("https://b.example"), http.StatusOK)

	rewrite("some notes")
	wantIn(t, get(t, server, http.StatusOK), "cannot be read")
	post(t, server, "d.example", http.StatusInternalServerError)
	if got := string(must(os.ReadFile(data))); got != "some notes" {
		t.Errorf("the file became %.40q", got)
	}
}

func TestAFileThatCannotBeWritten(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "gone")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	server := serve(t, filepath.Join(dir, "reports.jsonl"), new(fakeWeb))
	if err := os.Remove(dir); err != nil { // unlike a mode, this stops root too
		t.Fatal(err)
	}
	wantIn(t, post(t, server, "a.example", http.StatusInternalServerError), "Not saved", "reports.jsonl", `value="a.example"`)
}

func TestAddingBesideAShellThatAppends(t *testing.T) {
	r := scanned(t, "a.example", 1, nil, agentready.WithOnly("robots-txt"))
	line := lines(t, r)
	data := fileOf(t, strings.Repeat(line, 100))
	s, appended := must(openStore(data)), 0
	stop, shell := make(chan struct{}), new(sync.WaitGroup)
	shell.Go(func() {
		for ; appended < 2000; appended++ {
			select {
			case <-stop:
				return
			case <-time.After(time.Millisecond):
				appendTo(t, data, line)
			}
		}
	})
	for range 20 {
		if err := s.add(r); err != nil {
			t.Error(err)
		}
	}
	close(stop)
	shell.Wait()
	if now := s.current(); len(now.Entries) != 120+appended || now.notice != "" {
		t.Errorf("%d of %d reports are left: %q", len(now.Entries), 120+appended, now.notice)
	}
}
