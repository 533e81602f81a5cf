package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/report"
)

// recordable starts sites that answer until they are closed or the test ends.
func recordable(t *testing.T, n int) (origins []string, closeAll func()) {
	var servers []*httptest.Server
	for range n {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/robots.txt" {
				fmt.Fprint(w, "User-agent: *\nAllow: /\n")
			} else if w.Header().Set("Content-Type", "text/html"); strings.HasSuffix(r.URL.Path, "/") {
				fmt.Fprint(w, "<title>Home</title><p>Ferries leave every hour.")
			} else {
				http.NotFound(w, r)
			}
		}))
		t.Cleanup(server.Close)
		servers, origins = append(servers, server), append(origins, server.URL)
	}
	return origins, func() {
		for _, server := range servers {
			server.Close()
		}
	}
}

func checksBySite(t *testing.T, stored string) map[string]string {
	t.Helper()
	all := map[string]string{}
	for r, err := range report.Read(strings.NewReader(stored)) {
		if err != nil {
			t.Fatal(err)
		}
		checks, err := json.MarshalIndent(r.Checks, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		all[asked(r)] = string(checks)
	}
	return all
}

func wantRun(t *testing.T, line string, status int, complaint string) result {
	t.Helper()
	got := execute(t, line)
	if got.status != status || !strings.Contains(got.err, complaint) {
		t.Errorf("%s: exit %d, want %d and %q in:\n%s", line, got.status, status, complaint, got.err)
	}
	return got
}

func TestReplayJudgesEverySiteAsItWasRecorded(t *testing.T) {
	inFolder(t, nil)
	origins, closeAll := recordable(t, 2)
	live := execute(t, fmt.Sprintf("scan --format json --probe --sample 2 --record r.gz %s %s/docs/", origins[0], origins[1]))
	closeAll()
	replayed := wantRun(t, "scan --format json --replay r.gz", live.status, "")
	want := checksBySite(t, live.out)
	if diff := cmp.Diff(want, checksBySite(t, replayed.out)); diff != "" || len(want) != 2 {
		t.Errorf("%d sites (-live +replayed):\n%s", len(want), diff)
	}
	const probe = `"user_agent":`
	if unprobed := execute(t, "scan --format json --replay r.gz --probe=false"); !strings.Contains(replayed.out, probe) || strings.Contains(unprobed.out, probe) {
		t.Error("a replay must probe as the recording did, unless the flag says otherwise")
	}
	if info, err := os.Stat("r.gz"); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the recording is not private: %v, %v", info.Mode(), err)
	}

	execute(t, "scan --replay r.gz --record one.gz "+origins[0])
	if got := checksBySite(t, execute(t, "scan --format json --replay one.gz").out); len(got) != 1 || got[origins[0]] != want[origins[0]] {
		t.Errorf("the copy of one site gives %v", got)
	}
	wantRun(t, "scan --replay r.gz "+origins[1], exitUsage, fmt.Sprintf("r.gz has no finished scan of %s; it has %[1]s/docs/", origins[1]))
	write(t, "list", origins[0]+"\nother.example\n")
	wantRun(t, "scan --replay r.gz --checks robots-txt --input list", exitUnassessed, "no finished scan of https://other.example")
}

func TestResumeMendsATornRecording(t *testing.T) {
	inFolder(t, nil)
	origins, _ := recordable(t, 3)
	const scan = "scan --checks robots-txt --concurrency 1 --format json --output out --resume --record r.gz "
	wantRun(t, scan+origins[0]+" "+origins[1], exitHeld, "")
	whole := read(t, "r.gz")
	write(t, "r.gz", whole[:strings.LastIndex(whole, "Agentready-Finished")])
	torn := wantRun(t, "scan --checks robots-txt --format json --replay r.gz", exitUnassessed, "r.gz is torn at byte")
	if got := targetsOf(t, torn.out); !slices.Equal(got, origins[:1]) {
		t.Errorf("the torn file gives %q", got)
	}

	wantRun(t, scan+strings.Join(origins, " "), exitHeld, "lacks the scans behind 1 report")
	if got, want := targetsOf(t, read(t, "out")), origins; !slices.Equal(got, want) {
		t.Errorf("the reports are of %q, want %q", got, want)
	}
	mended := wantRun(t, "scan --checks robots-txt --concurrency 1 --format json --replay r.gz", exitHeld, "")
	if got := targetsOf(t, mended.out); !slices.Equal(got, origins) || strings.Contains(mended.err, "r.gz") {
		t.Errorf("the mended file gives %q:\n%s", got, mended.err)
	}
}

func TestNoFileIsLostToARecording(t *testing.T) {
	inFolder(t, map[string]string{"notes": "Buy milk.", "empty": ""})
	const scan = "scan --offline --dir demo --checks robots-txt ferries.example "
	wantRun(t, scan+"--record r.gz", exitHeld, "")
	before := read(t, "r.gz")
	busy, err := openKept("busy", 0o600)
	if err != nil {
		t.Fatal(err)
	}
	for line, complaint := range map[string]string{
		scan + "--record r.gz": "r.gz exists",
		scan + "--record notes --resume --format json --output out": "not a recording",
		scan + "--record new --output new":                          "would overwrite",
		scan + "--record new --checks no-such":                      "no-such",
		scan + "--record busy":                                      "another run is writing",
		scan + "--record -":                                         "name of a file",
		scan + "--replay r.gz":                                      "leave out --dir",
		"scan --replay r.gz --output r.gz":                          "would overwrite",
		"scan --replay r.gz --record r.gz":                          "the file that is replayed",
		"scan --replay notes":                                       "notes: not a recording",
		"scan --replay empty":                                       "empty has no finished scan",
		"scan --replay demo":                                        "demo is not a file",
		"scan --replay -":                                           "standard input is not a file",
	} {
		wantRun(t, line, exitUsage, complaint)
	}
	if _, err := os.Stat("new"); busy.close() != nil || err == nil || read(t, "r.gz") != before || read(t, "notes") != "Buy milk." {
		t.Error("a run that did not start changed a file")
	}
}
