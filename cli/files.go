package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentready/agentready"
)

// maxStdin is above any document limit, so the report can name the one passed.
const maxStdin = 64 << 20

// find returns the files that one argument stands for.
func (v *validateCommand) find(ctx context.Context, scanner *agentready.Scanner, path string) ([]agentready.File, error) {
	if path == "-" {
		return v.stream(ctx, path, "stdin")
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if !info.IsDir() && !info.Mode().IsRegular() { // a pipe, as from <(command)
		return v.stream(ctx, path, filepath.Base(path))
	}
	top, err := v.locate(path, info.IsDir())
	if err != nil || !info.IsDir() {
		return []agentready.File{top}, err
	}
	var files []agentready.File
	err = fs.WalkDir(top.FS, top.Name, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case entry.IsDir() && name != top.Name && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && scanner.HasCheckFor(name):
			files = append(files, agentready.File{FS: top.FS, Name: name, Root: top.Root})
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("%s holds no file that is searched for, such as agents.json or NAME.agf.yaml; name a file, or its check with --checks", path)
	}
	return files, err
}

// stream returns a file that has no folder of its own, as if it were in the
// working folder.
func (v *validateCommand) stream(ctx context.Context, path, name string) ([]agentready.File, error) {
	in, err := v.open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	content, err := io.ReadAll(io.LimitReader(in, maxStdin))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	file, err := v.locate(".", true)
	file.Name, file.Content = filepath.ToSlash(filepath.Join(file.Name, name)), content
	return []agentready.File{file}, err
}

// locate opens the folder that the references of path may reach, and names path in it.
func (v *validateCommand) locate(path string, isFolder bool) (agentready.File, error) {
	root := v.root
	if root == "" {
		root = "."
	}
	name, inside, err := relative(root, path)
	switch {
	case err != nil:
		return agentready.File{}, err
	case !inside && v.root != "":
		return agentready.File{}, fmt.Errorf("%s is not inside --root %s", path, v.root)
	case !inside && isFolder:
		root, name = path, "."
	case !inside:
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if path, err = filepath.EvalSymlinks(path); err != nil {
				return agentready.File{}, err
			}
		}
		root, name = filepath.Dir(path), filepath.Base(path)
	}
	opened, err := v.mounts.openRoot(root)
	if err != nil {
		return agentready.File{}, err
	}
	return agentready.File{FS: opened.FS(), Name: filepath.ToSlash(name), Root: filepath.ToSlash(root)}, nil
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
