package structure

import (
	"cmp"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add new names to api.txt; nothing is ever removed")

const record = "../../api.txt"

// TestPublicAPI fails if a recorded line is gone, which would break a program,
// or if a new one is not recorded, so that every addition is a decision.
func TestPublicAPI(t *testing.T) {
	stored, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(stored), func(r rune) bool { return r == '\n' || r == '\r' })
	current := publicAPI(t)
	for _, line := range recorded {
		if !slices.Contains(current, line) {
			t.Errorf("removed or changed, which breaks programs: %s", line)
		}
	}
	for _, line := range current {
		if !*update && !slices.Contains(recorded, line) {
			t.Errorf("not in api.txt; if it is to be kept for good, run go test ./internal/structure -update: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(record, []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func publicAPI(t *testing.T) (lines []string) {
	all := list(t)
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(all[slices.IndexFunc(all, func(p pkg) bool { return p.ImportPath == path })].Export)
	})
	for _, p := range all {
		name, ours := local(p.ImportPath)
		if !ours || p.Name == "main" || isInternal(name) {
			continue
		}
		imported, err := imports.Import(p.ImportPath)
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range imported.Scope().Names() {
			if object := imported.Scope().Lookup(id); object.Exported() {
				for _, feature := range features(object) {
					if lines = append(lines, name+": "+feature); internalName.MatchString(feature) {
						t.Errorf("%s exposes an internal type: %s", name, feature)
					}
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// features returns one line for each thing that a program can rely on. An
// interface is one line, since adding a method to it is a break too.
func features(object types.Object) []string {
	spell := func(t types.Type) string { return spelling(object.Pkg(), t) }
	name := object.Name()
	switch object := object.(type) {
	case *types.Const:
		if name == "FormatVersion" { // it is documented to grow
			return []string{"const " + name}
		}
		return []string{fmt.Sprintf("const %s %s = %s", name, spell(object.Type()), object.Val())}
	case *types.Func:
		return []string{"func " + name + strings.TrimPrefix(spell(object.Type()), "func")}
	case *types.Var:
		return []string{"var " + name + " " + spell(object.Type())}
	}
	lines := []string{"type " + name + " " + spell(object.Type().Underlying())}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		lines = []string{"type " + name + " struct"}
		for i := range fields.NumFields() {
			if f := fields.Field(i); f.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("field %s.%s %s %s", name, f.Name(), spell(f.Type()), fields.Tag(i))))
			}
		}
	}
	if named, ok := types.Unalias(object.Type()).(*types.Named); ok {
		for m := range named.Methods() {
			if m.Exported() {
				lines = append(lines, fmt.Sprintf("method (%s) %s%s", spell(m.Signature().Recv().Type()), m.Name(), strings.TrimPrefix(spell(m.Type()), "func")))
			}
		}
	}
	return lines
}

// spelling writes t as a program that imports from would. An internal type goes
// by the alias that from gives it, as the versions of a check share their types.
func spelling(from *types.Package, t types.Type) string {
	qualify := func(p *types.Package) string {
		if p == from {
			return ""
		}
		name, _ := local(p.Path())
		return name
	}
	aliases := map[string]string{}
	for _, id := range from.Scope().Names() {
		if name, ok := from.Scope().Lookup(id).(*types.TypeName); ok && name.IsAlias() && name.Exported() {
			aliases[types.TypeString(types.Unalias(name.Type()), qualify)] = id
		}
	}
	return internalName.ReplaceAllStringFunc(types.TypeString(t, qualify), func(name string) string { return cmp.Or(aliases[name], name) })
}

var internalName = regexp.MustCompile(`[\w/-]*internal[\w/-]*\.\w+`)
