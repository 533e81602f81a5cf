package structure

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/internal/version"
)

// A pkg is what go list says of a package.
type pkg struct {
	ImportPath, Name, Dir, Export string
	Imports, Deps, GoFiles        []string
}

// list returns the module's packages and all that they import.
func list(t *testing.T) []pkg {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-export", "-json", version.Module+"/...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	var all []pkg
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p pkg
		if err := dec.Decode(&p); err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

// local returns an import path within the module, where the root is ".".
func local(path string) (string, bool) {
	if path == version.Module {
		return ".", true
	}
	return strings.CutPrefix(path, version.Module+"/")
}

// layers says which public packages each may depend on, even indirectly.
var layers = map[string][]string{
	"evidence":        {"fetch"},
	"fetch":           nil,
	"fetch/fetchtest": {"fetch"},
	"score":           {"evidence", "fetch"},
	"report":          {"evidence", "fetch", "score"},
	"check/tree":      {"evidence", "fetch"},
	"check":           {"evidence", "fetch", "check/tree"},
	"check/checktest": {"evidence", "fetch", "check/tree", "check", "score"},
	"checks/*":        {"evidence", "fetch", "check/tree", "check"},
}

func TestImportsPointOneWay(t *testing.T) {
	judged := 0
	for _, p := range list(t) {
		name, ours := local(p.ImportPath)
		if strings.HasPrefix(name, "checks/") {
			name = "checks/*"
		}
		allowed, layered := layers[name]
		switch {
		case !ours, strings.HasPrefix(name, "internal/"), name == ".", name == "checks":
		case p.Name == "main":
			if i := slices.IndexFunc(p.Imports, func(path string) bool { return strings.Contains(path, version.Module+"/internal/") }); i >= 0 {
				t.Errorf("%s imports %s, but may use only the public API", p.ImportPath, p.Imports[i])
			}
		case !layered:
			t.Errorf("%s has no place in the layers", p.ImportPath)
		default:
			judged++
			for _, dep := range p.Deps {
				if dep, ours := local(dep); ours && !strings.HasPrefix(dep, "internal/") && !slices.Contains(allowed, dep) {
					t.Errorf("%s depends on %s", p.ImportPath, dep)
				}
			}
		}
	}
	if judged < len(layers) {
		t.Errorf("only %d packages were judged", judged)
	}
}

// Only a fetcher does I/O, and importing the library does no work.
func TestLibraryKeepsToItself(t *testing.T) {
	for _, p := range list(t) {
		name, ours := local(p.ImportPath)
		if !ours || p.Name == "main" || slices.Contains(p.Imports, "testing") {
			continue
		}
		for _, banned := range []string{"os", "os/exec", "log", "log/slog", "net", "unsafe"} {
			if slices.Contains(p.Imports, banned) && (name != "fetch" || banned != "net") {
				t.Errorf("%s imports %s", name, banned)
			}
		}
		for _, file := range p.GoFiles {
			if why := workAtImport(t, filepath.Join(p.Dir, file)); why != "" {
				t.Errorf("%s/%s: %s", name, file, why)
			}
		}
	}
}

func workAtImport(t *testing.T, path string) (why string) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Name.Name == "init" {
				why = "it has an init function"
			}
			return false
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			if f, ok := n.Fun.(*ast.SelectorExpr); ok && slices.ContainsFunc([]string{"Must", "Compile", "Parse", "NewSchema"}, func(verb string) bool {
				return strings.HasPrefix(f.Sel.Name, verb)
			}) {
				why = "it calls " + f.Sel.Name + " at import"
			}
		}
		return true
	})
	return why
}
