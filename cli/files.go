package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/agentready/agentready"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
)

// maxStdin is above the default document limits, so that a report can name the one that was passed.
const maxStdin = 64 << 20

// othersFolders hold no file of the project's own. An editor's mcp.json is not a server's card.
var othersFolders = []string{".git", "node_modules", ".venv", ".vscode", ".cursor"}

// A fileSet is the files to validate whose references may reach one folder.
type fileSet struct {
	fsys  fs.FS
	root  string
	names []string
}

// file returns one of the set.
func (s fileSet) file(name string) agentready.File {
	return agentready.File{FS: s.fsys, Name: name, Root: s.root}
}

// gather finds the files that the arguments stand for, each once.
func (v *validateCommand) gather(ctx context.Context, scanner *agentready.Scanner, paths []string) (sets []fileSet, _ error) {
	met := map[[2]string]bool{}
	for i, path := range paths {
		if path == "-" && slices.Contains(paths[:i], path) {
			continue
		}
		found, err := v.find(ctx, scanner, path)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(sets, func(s fileSet) bool { return s.root == found.root })
		if at < 0 {
			at, sets = len(sets), append(sets, fileSet{fsys: found.fsys, root: found.root})
		} else if stream, ok := found.fsys.(overlay); ok {
			sets[at].fsys = overlay{sets[at].fsys, stream.above}
		}
		for _, name := range found.names {
			if key := [2]string{found.root, name}; !met[key] {
				met[key], sets[at].names = true, append(sets[at].names, name)
			}
		}
	}
	for i := 0; v.affected && i < len(sets); i++ {
		all, err := known(ctx, scanner, sets[i].fsys, ".")
		if err != nil {
			return nil, fmt.Errorf("--affected: %w", err)
		}
		sets[i].names = agentformat.Affected(ctx, sets[i].fsys, sets[i].names, all)
	}
	return sets, nil
}

func (v *validateCommand) find(ctx context.Context, scanner *agentready.Scanner, path string) (fileSet, error) {
	if path == "-" {
		return v.stream(ctx, path, cmp.Or(v.stdinName, "stdin"))
	}
	info, err := os.Stat(path)
	if err != nil {
		return fileSet{}, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if !info.IsDir() && !info.Mode().IsRegular() { // a pipe, as from <(command)
		return v.stream(ctx, path, filepath.Base(path))
	}
	found, err := v.locate(path, info.IsDir())
	if err != nil || !info.IsDir() {
		return found, err
	}
	if found.names, err = known(ctx, scanner, found.fsys, found.names[0]); err == nil && found.names == nil {
		err = fmt.Errorf("%s holds no file whose name a check knows, such as llms.txt; name a file, or its check with --checks", path)
	}
	return found, err
}

// known returns the files under a folder whose names a check knows.
func known(ctx context.Context, scanner *agentready.Scanner, fsys fs.FS, top string) (names []string, err error) {
	err = fs.WalkDir(fsys, top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case entry.IsDir() && name != top && slices.Contains(othersFolders, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && scanner.HasCheckFor(name):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// stream reads what has no folder of its own, and lets it stand for the file at name.
func (v *validateCommand) stream(ctx context.Context, path, name string) (fileSet, error) {
	found, err := v.locate(filepath.Dir(name), true)
	if err != nil {
		return found, fmt.Errorf("cannot place %s: %w", name, err)
	}
	content, err := v.read(ctx, path, maxStdin)
	if err != nil {
		return found, err
	}
	name = filepath.ToSlash(filepath.Join(found.names[0], filepath.Base(name)))
	return fileSet{overlay{found.fsys, fstest.MapFS{name: {Data: content}}}, found.root, []string{name}}, nil
}

// An overlay has some files in place of a folder's own.
type overlay struct {
	below fs.FS
	above fstest.MapFS
}

func (o overlay) Open(name string) (fs.File, error) { return o.holder(name).Open(name) }

// Stat opens nothing, as opening a pipe may block.
func (o overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.holder(name), name) }

func (o overlay) holder(name string) fs.FS {
	if o.above[name] != nil {
		return o.above
	}
	return o.below
}

// locate opens the folder that the references of path may reach, and names path in it.
func (v *validateCommand) locate(path string, isFolder bool) (fileSet, error) {
	root := cmp.Or(v.root, ".")
	name, inside, err := relative(root, path)
	switch {
	case err != nil:
		return fileSet{}, err
	case !inside && v.root != "":
		return fileSet{}, fmt.Errorf("%s is not inside --root %s", path, v.root)
	case !inside && isFolder:
		root, name = path, "."
	case !inside:
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if path, err = filepath.EvalSymlinks(path); err != nil {
				return fileSet{}, err
			}
		}
		root, name = filepath.Dir(path), filepath.Base(path)
	}
	opened, err := v.mounts.openRoot(root)
	if err != nil {
		return fileSet{}, err
	}
	return fileSet{v.mounts.files(opened), filepath.ToSlash(root), []string{filepath.ToSlash(name)}}, nil
}

// relative returns path as seen from root, once the links in both are followed.
func relative(root, path string) (name string, inside bool, err error) {
	root, rootErr := resolve(root)
	path, pathErr := resolve(path)
	if err := cmp.Or(rootErr, pathErr); err != nil {
		return "", false, err
	}
	name, err = filepath.Rel(root, path)
	return name, err == nil && filepath.IsLocal(name), nil
}
