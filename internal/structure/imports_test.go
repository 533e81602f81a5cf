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

func isInternal(name string) bool { return slices.Contains(strings.Split(name, "/"), "internal") }

func under(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

// A layer is a folder, with the folders that its packages may import.
type layer struct{ folder, imports string }

// forChecks is what anyone's check may import, and the readers that only ours need.
const forChecks = "evidence fetch check formats internal/formats internal/lazy internal/xslices site"

// layers has the deeper folders first.
var layers = []layer{
	{"internal/localfile", "internal fetch"},
	{"internal/driver", "internal evidence fetch"},
	{"internal/formats", forChecks},
	{"internal", "internal"},
	{"fetch", "internal fetch"},
	{"evidence", "fetch"},
	{"score", "evidence"},
	{"check/checktest", "internal evidence fetch check score"},
	{"check/shape", forChecks},
	{"check/wellknown", "evidence fetch check"},
	{"check", "internal evidence fetch check"},
	{"formats", forChecks},
	{"site", forChecks},
	{"checks/internal", forChecks + " checks/internal"},
	{"checks", forChecks + " checks score"},
	{"report", "internal evidence fetch score"},
	{"draft", "internal evidence fetch check"},
	{"fix", "internal evidence fetch check formats site report"},
}

// Programs, and the packages that they are made of, use only the public API.
func TestImportsPointOneWay(t *testing.T) {
	met := map[string]bool{}
	for _, p := range list(t) {
		name, ours := local(p.ImportPath)
		if !ours || name == "." {
			continue
		}
		at := slices.IndexFunc(layers, func(l layer) bool { return under(name, l.folder) })
		for _, path := range p.Imports {
			switch imported, ours := local(path); {
			case !ours:
			case at < 0 && under(imported, "internal"):
				t.Errorf("%s imports %s, but may use only the public API", name, imported)
			case at < 0:
			case !slices.ContainsFunc(strings.Fields(layers[at].imports), func(folder string) bool { return under(imported, folder) }):
				t.Errorf("%s imports %s", name, imported)
			case isAnotherCheck(name, imported):
				t.Errorf("%s imports %s, which is another check or version", name, imported)
			default:
				met[layers[at].folder] = true
			}
		}
	}
	if len(met) < len(layers)/2 {
		t.Errorf("only the imports of %v were judged", met)
	}
}

func isAnotherCheck(name, imported string) bool {
	if !strings.HasPrefix(name, "checks/") || !strings.HasPrefix(imported, "checks/") || under(imported, "checks/internal") {
		return false
	}
	return !under(imported, "checks/"+strings.Split(name, "/")[1]+"/internal")
}

// Only a fetcher and the browser's driver do I/O, and importing the library does no work.
func TestLibraryKeepsToItself(t *testing.T) {
	for _, p := range list(t) {
		name, ours := local(p.ImportPath)
		if !ours || p.Name == "main" || under(name, "cli") || under(name, "checks/browser") || slices.Contains(p.Imports, "testing") {
			continue
		}
		for _, banned := range []string{"os", "os/exec", "log", "log/slog", "net", "unsafe"} {
			if slices.Contains(p.Imports, banned) && (!under(name, "fetch") || banned != "net") {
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
