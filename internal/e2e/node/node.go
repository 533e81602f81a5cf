// Package node runs the Node programs that internal/e2e/package.json pins.
package node

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Modules returns the node_modules folder that holds the named packages. If Node or
// a package is missing it skips the test, or fails it when CI is set.
func Modules(t testing.TB, packages ...string) string {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil {
		missing(t, "node is not on PATH")
	}
	modules, err := filepath.Abs("../node_modules") // each test lies one folder down
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range packages {
		if _, err := os.Stat(filepath.Join(modules, filepath.FromSlash(name), "package.json")); err != nil {
			missing(t, name+` is not installed: run "npm install" in internal/e2e`)
		}
	}
	return modules
}

// Command returns the command "node args...", which is killed when the test ends.
// A script anywhere under internal/e2e can import the packages. Call [Modules] first.
func Command(t testing.TB, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), "node", args...)
}

func missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Ask runs a script with the JSON of question as its input, and decodes its output into answer.
func Ask(t testing.TB, script string, question, answer any) {
	t.Helper()
	input, err := json.Marshal(question)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd := Command(t, script)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, answer)
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
}
