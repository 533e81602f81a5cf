// Package skills holds the agent-skills check to the npm skills client: the skills
// that the check says can be installed must be those that the client lists.
package skills

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready"
	agentskills "github.com/agentready/agentready/checks/agent-skills/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/e2e/node"
)

func TestTheClientListsWhatWeSayItInstalls(t *testing.T) {
	client := filepath.Join(node.Modules(t, "skills"), "skills", "bin", "cli.mjs")
	for name, files := range sites() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := httptest.NewServer(files)
			defer site.Close()
			theirs, ours := listed(t, client, site.URL), installable(t, site)
			for _, skill := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(theirs, ours)))) {
				if slices.Contains(theirs, skill) != slices.Contains(ours, skill) {
					t.Errorf("%s: the client lists it: %v; the check says %v", skill, slices.Contains(theirs, skill), slices.Contains(ours, skill))
				}
			}
			if empty := strings.HasPrefix(name, "refused"); empty != (len(theirs) == 0) {
				t.Errorf("the client lists %q", theirs)
			}
			t.Logf("%d skills listed", len(theirs))
		})
	}
}

// A site maps paths to bodies. A body that starts with "->" is a redirect.
type site map[string]string

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, ok := s[r.URL.Path]
	if to, moved := strings.CutPrefix(body, "->"); moved {
		http.Redirect(w, r, to, http.StatusFound)
	} else if ok {
		_, _ = io.WriteString(w, body)
	} else {
		http.NotFound(w, r)
	}
}

// listed runs the client with no telemetry and no home of the user's. With --list
// it installs nothing, and asks only the site.
func listed(t *testing.T, client, origin string) []string {
	shim, err := filepath.Abs("testdata/node20.mjs")
	if err != nil {
		t.Fatal(err)
	}
	cmd := node.Command(t, "--import", shim, client, "add", origin, "--list")
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + cmd.Dir, "TMPDIR=" + cmd.Dir, "DISABLE_TELEMETRY=1", "DO_NOT_TRACK=1", "NO_COLOR=1", "NODE_DISABLE_COMPILE_CACHE=1"}
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || !strings.Contains(string(output), "No well-known skills found")) {
		t.Fatalf("%v\n%s", err, output)
	}
	var names []string
	for _, match := range regexp.MustCompile(`Skill: (\S+)`).FindAllSubmatch(output, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

func installable(t *testing.T, site *httptest.Server) []string {
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{site.Listener.Addr().String()}})
	if err != nil {
		t.Fatal(err)
	}
	report, err := agentready.Scan(t.Context(), site.URL, agentready.WithOnly(agentskills.ID), agentready.WithFetcher(web), agentready.WithSample(100))
	if err != nil {
		t.Fatal(err)
	}
	index, _ := evidence.As[agentskills.Index](report.Check(agentskills.ID).Step("validate-skills").Evidence)
	var names []string
	for _, skill := range index.Skills {
		if skill.State == agentskills.StateInstalls {
			names = append(names, skill.Name)
		}
	}
	if status := report.Check(agentskills.ID).Status; len(names) == 0 && status == evidence.StatusPass {
		t.Error("the check passes a site with nothing to install")
	}
	t.Logf("%d entries", index.SkillCount)
	return names
}
