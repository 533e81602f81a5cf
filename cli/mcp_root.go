package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// inRoot returns a path that a tool was given as one in the working folder, without
// symbolic links. It says nothing of what lies outside, not even whether it exists.
func inRoot(path string) (string, error) {
	name, inside, err := relative(".", path)
	if above := filepath.Dir(path); err != nil && above != path {
		if _, unseen := os.Lstat(path); unseen != nil { // or else it is a link to nowhere
			_, err := inRoot(above)
			return "", cmp.Or(err, fmt.Errorf("there is no %s in the folder that is served", path))
		}
	}
	switch {
	case !inside:
		return "", fmt.Errorf("%s is outside the folder that may be read; start agentready mcp with a --root that holds it", path)
	case isDotted(regexp.MustCompile(dottedBuild).ReplaceAllString(filepath.ToSlash(name), "/")):
		return "", fmt.Errorf("%s: %w", path, errDotFile)
	}
	return name, nil
}

// dottedBuild matches the dot folders that generators build into.
const dottedBuild = `(^|/)\.(v(ite|ue)press/dist|output/public|vercel/output/static|svelte-kit/cloudflare)(/|$)`

var errDotFile = errors.New("no tool shows a dot file, but for those in .well-known")

func isDotted(name string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(name), "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != "." && part != ".well-known"
	})
}

// undotted is a folder whose dot files can be seen to exist, as a host needs, but
// not be read: by no link, rule, reference or symbolic link.
type undotted struct {
	files fs.FS
	dir   string
}

func (u undotted) Stat(name string) (fs.FileInfo, error) { return fs.Stat(u.files, name) }

func (u undotted) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(u.files, name) }

func (u undotted) Open(name string) (fs.File, error) {
	own, inside, _ := relative(u.dir, filepath.Join(u.dir, name))
	if !inside { // it is only drafted, or opening it fails
		own = name
	}
	if isDotted(own) && own != ".assetsignore" { // which the host's rules are read from
		return nil, &fs.PathError{Op: "open", Path: name, Err: errDotFile}
	}
	return u.files.Open(name)
}
