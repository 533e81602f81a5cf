package structure

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/internal/version"
)

func pages(t *testing.T) map[string]string {
	names, _ := filepath.Glob("../../docs/*.md")
	rules, _ := filepath.Glob("../../docs/rules/*.md")
	all := map[string]string{}
	readmes := []string{"../../README.md", "../../fleet/README.md", "../../examples/dashboard/README.md", "../e2e/README.md"}
	for _, name := range slices.Concat(names, rules, readmes) {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all[name] = string(text)
	}
	return all
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|\\\\\\[[^]]*]"), regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for name, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(name), match[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

// Each page's Go blocks become one package, which exists only in an overlay. A
// block of statements becomes a function that has a ctx.
func TestGoInTheDocsCompiles(t *testing.T) {
	imports := map[string]string{}
	for name := range strings.FieldsSeq("context errors fmt log net/http os slices testing time") {
		imports[path.Base(name)] = name
	}
	for _, p := range list(t) {
		if name, ours := local(p.ImportPath); ours && !isInternal(name) && (imports[p.Name] == "" || !under(name, "checks")) {
			imports[p.Name] = p.ImportPath
		}
	}
	overlay, args := map[string]string{}, []string{"build", "-overlay", filepath.Join(t.TempDir(), "overlay.json")}
	for name, text := range pages(t) {
		var source, header string
		for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			if regexp.MustCompile(`^(var|type|func|//) `).MatchString(block[1]) {
				source += block[1]
				continue
			}
			source += "func _(ctx context.Context) {\n" + block[1]
			for _, declared := range regexp.MustCompile(`(?m)^(\w+(, \w+)*) :=`).FindAllStringSubmatch(block[1], -1) {
				source += "_ = []any{" + declared[1] + "}\n"
			}
			source += "}\n"
		}
		for id, importPath := range imports {
			if regexp.MustCompile(`[^\w/".]` + id + `\.[A-Z]`).MatchString(source) {
				header += fmt.Sprintf("import %s %q\n", id, importPath)
			}
		}
		if source != "" && !strings.Contains(name, "/fleet/") { // its module is not this one
			dir := "page-" + strings.TrimSuffix(filepath.Base(name), ".md")
			virtual, _ := filepath.Abs(filepath.Join(dir, "page.go"))
			overlay[virtual] = writeTemp(t, filepath.Join(t.TempDir(), "page.go"), []byte("package page\n"+header+source))
			args = append(args, version.Module+"/internal/structure/"+dir)
		}
	}
	replacements, _ := json.Marshal(map[string]map[string]string{"Replace": overlay})
	writeTemp(t, args[2], replacements)
	if out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil || len(overlay) < 3 {
		t.Errorf("%d pages: %v\n%s", len(overlay), err, out)
	}
}

func writeTemp(t *testing.T, name string, data []byte) string {
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}
