package mcp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/internal/e2e/node"
)

func TestTypeScriptClientsUseTheServer(t *testing.T) {
	node.Modules(t, "@modelcontextprotocol/sdk", "@modelcontextprotocol/client")
	program, root := filepath.Join(t.TempDir(), "agentready"), t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", "-C", "../../..", "build", "-o", program, "./cmd/agentready").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	err := os.CopyFS(root, fstest.MapFS{
		"web/index.html": {Data: []byte("<!doctype html><title>Bakery</title><p>We bake rye.")},
		"web/llms.txt":   {Data: []byte("#Bakery\n\n> Bread.\n\n## Pages\n\n- [Pies](https://bakery.example/pies)\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	type arguments = map[string]string
	build := arguments{"site": "bakery.example", "dir": "web"}
	var sessions []map[string][]string
	node.Ask(t, "testdata/assistant.mjs", struct {
		Program, Root string
		Calls         map[string]arguments
	}{program, root, map[string]arguments{
		"scan": build, "fix": build, "view": {"url": "bakery.example", "dir": "web"},
		"validate": {"path": "web/llms.txt"}, "explain": {"rule": "llms-txt/dead-link"},
	}}, &sessions)
	if len(sessions) != 3 {
		t.Fatalf("%d sessions", len(sessions))
	}
	for i, results := range sessions {
		for tool, want := range map[string]string{"scan": "/pies", "fix": "+# Bakery", "view": "We bake rye.", "validate": "web/llms.txt", "explain": "Fix:"} {
			if forms := results[tool]; len(forms) != 2 || !strings.Contains(forms[0], want) || !strings.Contains(forms[1], want) {
				t.Errorf("client %d: %s gave %q, want %q in both forms", i, tool, forms, want)
			}
		}
	}
}
