package action

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v4"
)

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A step is what one script left behind.
type step struct {
	status                             int
	log, summary, path, env, workspace string
	outputs                            map[string]string
}

// run runs a script as a runner would, in a workspace that has a site with one dead link.
func run(t *testing.T, script string, env ...string) step {
	t.Helper()
	temp, s := t.TempDir(), step{workspace: t.TempDir(), outputs: map[string]string{}}
	top, err := filepath.Abs("..")
	if err == nil {
		err = os.CopyFS(s.workspace, site("my site"))
	}
	if err == nil {
		err = os.CopyFS(temp, fstest.MapFS{"output": {}, "summary": {}, "path": {}, "env": {}})
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "bash", filepath.Join(top, "action", script))
	cmd.Dir, cmd.Env = s.workspace, append(append(os.Environ(), env...), "RUNNER_TEMP="+temp, "GITHUB_ACTION_PATH="+top,
		"GITHUB_OUTPUT="+temp+"/output", "GITHUB_STEP_SUMMARY="+temp+"/summary", "GITHUB_PATH="+temp+"/path", "GITHUB_ENV="+temp+"/env")
	log, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	s.status, s.log, s.summary, s.path = cmd.ProcessState.ExitCode(), string(log), read(t, temp+"/summary"), strings.TrimSpace(read(t, temp+"/path"))
	s.env = read(t, temp+"/env")
	for line := range strings.Lines(read(t, temp+"/output")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		s.outputs[name] = value
	}
	return s
}

func site(dir string) fstest.MapFS {
	return fstest.MapFS{
		filepath.Join(dir, "index.html"): {Data: []byte("<!doctype html><title>Bakery</title><p>Bread")},
		filepath.Join(dir, "llms.txt"):   {Data: []byte("# Bakery\n\n> Bread.\n\n## Pages\n\n- [Home](/index.html): Home\n- [Pies](/pies): Pies\n")},
	}
}

func TestScripts(t *testing.T) {
	need(t, "bash")
	before := run(t, "note-go.sh", "GOTOOLCHAIN=auto").outputs
	built := run(t, "build.sh", "GOOS=plan9", "JOB_GOROOT="+before["goroot"], "JOB_GOTOOLCHAIN="+before["gotoolchain"])
	if built.status != 0 {
		t.Fatal(built.log)
	}
	own, bin, _ := strings.Cut(built.path, "\n")
	if _, err := os.Stat(filepath.Join(own, "go")); err != nil || built.env != "GOTOOLCHAIN=auto\n" {
		t.Errorf("the job does not get its own Go back: %v, %q", err, built.env)
	}
	live := httptest.NewServer(http.FileServerFS(site(".")))
	defer live.Close()
	const hostile = "$(touch run)`touch run`\"; touch run; '\n::error::x\nstatus=0\n* --help"
	for name, c := range map[string]struct {
		inputs         []string
		status         int
		summary, sarif string
	}{
		"the gate holds":   {nil, 0, "/pies", "my%20site/llms.txt"},
		"the gate closes":  {[]string{"INPUT_FAIL_ON=warn"}, 1, "the gate is closed", "my%20site/llms.txt"},
		"a score too low":  {[]string{"INPUT_MIN_SCORE=100", "INPUT_HOST=netlify"}, 1, "netlify", "my%20site/llms.txt"},
		"a live site":      {[]string{"INPUT_DIR=", "INPUT_SITE=" + live.URL}, 0, "/pies", "llms.txt"},
		"no site":          {[]string{"INPUT_SITE="}, 2, "agentready:", ""},
		"a flag as a site": {[]string{"INPUT_SITE=--help"}, 0, "https://--help", "llms.txt"},
		"hostile site":     {[]string{"INPUT_SITE=" + hostile}, 2, "agentready:", ""},
		"hostile dir":      {[]string{"INPUT_DIR=" + hostile}, 2, "not a folder", ""},
		"hostile host":     {[]string{"INPUT_HOST=" + hostile}, 2, "netlify", ""},
		"hostile fail-on":  {[]string{"INPUT_FAIL_ON=" + hostile}, 2, "fail-on", ""},
		"hostile score":    {[]string{"INPUT_MIN_SCORE=" + hostile}, 2, "min-score", ""},
		"hostile baseline": {[]string{"INPUT_BASELINE=" + hostile}, 2, "agentready:", ""},
		"hostile args":     {[]string{"INPUT_ARGS=" + hostile}, 2, "agentready:", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := run(t, "scan.sh", append([]string{
				"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
				"INPUT_SITE=bakery.example", "INPUT_DIR=my site", "INPUT_ARGS=\n  --checks \r\nllms-txt\n",
			}, c.inputs...)...)
			if s.status != c.status || s.outputs["status"] != strconv.Itoa(c.status) || !strings.Contains(s.summary, c.summary) {
				t.Errorf("exit %d with %v, want %d and %q in:\n%s", s.status, s.outputs, c.status, c.summary, s.summary)
			}
			if c.sarif == "" && len(s.outputs) != 1 || c.sarif != "" && (!strings.Contains(read(t, s.outputs["sarif"]), c.sarif) || read(t, s.outputs["report"]) == "") {
				t.Errorf("the outputs are %v, want SARIF with %q", s.outputs, c.sarif)
			}
			if left, _ := os.ReadDir(s.workspace); len(left) != 1 {
				t.Errorf("the workspace holds %v", left)
			}
			first, _, _ := strings.Cut(s.log, "\n")
			if token, ok := strings.CutPrefix(first, "::stop-commands::"); !ok || len(token) != 32 || !strings.HasSuffix(s.log, "\n::"+token+"::\n") {
				t.Errorf("the runner would obey the log:\n%s", s.log)
			}
		})
	}
}

func TestInputsAreData(t *testing.T) {
	var action struct {
		Runs struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(read(t, "../action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	script, given := read(t, "scan.sh")+read(t, "build.sh"), map[string]bool{}
	for _, s := range action.Runs.Steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("an expression is spliced into %q", s.Run)
		}
		for name := range s.Env {
			if given[name] = true; !strings.Contains(script, name) {
				t.Errorf("no script reads %s", name)
			}
		}
	}
	for _, name := range regexp.MustCompile(`INPUT_\w+`).FindAllString(script, -1) {
		if !given[name] {
			t.Errorf("action.yml does not set %s", name)
		}
	}
}

// actionlint reads only workflows. So it gets the one in the manual, which holds it
// to action.yml, and one made of the action's own steps.
func TestActionlint(t *testing.T) {
	need(t, "actionlint")
	_, example, _ := strings.Cut(read(t, "../docs/ci.md"), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	example = regexp.MustCompile(`\S+/agentready@\S+`).ReplaceAllString(example, "./")
	if !strings.Contains(example, "uses: ./") {
		t.Fatalf("the first example does not use the action:\n%s", example)
	}
	var action struct {
		Inputs map[string]any
		Runs   struct{ Steps []any }
	}
	text := read(t, "../action.yml")
	if err := yaml.Unmarshal([]byte(text), &action); err != nil {
		t.Fatal(err)
	}
	type object = map[string]any
	for name := range action.Inputs {
		action.Inputs[name] = object{"type": "string"}
	}
	steps, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": action.Inputs}},
		"jobs": object{"steps": object{"runs-on": "ubuntu-latest", "steps": action.Runs.Steps}},
	})
	dir := t.TempDir()
	if err == nil {
		err = os.CopyFS(dir, fstest.MapFS{
			".git/HEAD": {}, "action.yml": {Data: []byte(text)},
			".github/workflows/example.yml": {Data: []byte(example)}, ".github/workflows/steps.yml": {Data: steps},
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "actionlint")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, bytes.TrimSpace(out))
	}
}
