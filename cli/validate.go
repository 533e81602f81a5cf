package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentready/agentready"
)

type validateCommand struct {
	console
	settings settings
	output   output
	gate     gate
	root     string
}

func validate(ctx context.Context, c console, args []string) (int, error) {
	v := &validateCommand{console: c}
	defer v.settings.close()
	flags := newFlagSet("validate", "[flags] PATH...")
	v.settings.register(flags)
	v.output.register(flags, reportFormats)
	v.gate.register(flags)
	flags.StringVar(&v.root, "root", "", "let references reach all of `DIR` (default: the working folder, or a file's own if it lies elsewhere)")
	paths, err := flags.parse(c, args)
	if err != nil {
		return 0, err
	}
	if len(paths) == 0 {
		return 0, flags.misused("no file to validate")
	}
	curbHeap(c)
	status, err := v.run(ctx, paths)
	return status, v.output.close(err)
}

func (v *validateCommand) run(ctx context.Context, paths []string) (int, error) {
	mux, err := v.settings.fetcher(v.console, nil)
	if err != nil {
		return 0, err
	}
	scanner, err := v.settings.scanner(mux)
	if err != nil {
		return 0, err
	}
	var files []agentready.File
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		found, err := v.find(scanner, path)
		if err != nil {
			return 0, err
		}
		files = append(files, found...)
	}
	w, err := v.output.writer(v.console, paths...)
	if err != nil {
		return 0, err
	}
	unread := 0
	for _, file := range files {
		r, err := scanner.Validate(ctx, file)
		if ctx.Err() != nil {
			v.warn("interrupted")
			return exitUnassessed, nil //nolint:nilerr // an interrupt is no wrong usage
		}
		if err != nil { // the other files are still worth their reports
			v.warn("%v", err)
			unread++
			continue
		}
		v.gate.add(r)
		if err := w.Write(r); err != nil {
			return 0, err
		}
	}
	switch unread {
	case 0:
		return v.gate.status(), w.Close()
	case len(files):
		return exitUsage, nil
	}
	return exitUsage, w.Close()
}

// maxStdin is above any document limit, so the report can name the one passed.
const maxStdin = 64 << 20

// find returns the files that one argument stands for.
func (v *validateCommand) find(scanner *agentready.Scanner, path string) ([]agentready.File, error) {
	if path == "-" {
		return v.stream(v.in, "stdin")
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if !info.IsDir() && !info.Mode().IsRegular() { // a pipe, as from <(command)
		in, err := v.open(path)
		if err != nil {
			return nil, err
		}
		defer in.Close()
		return v.stream(in, filepath.Base(path))
	}
	top, err := v.locate(path, info.IsDir())
	if err != nil || !info.IsDir() {
		return []agentready.File{top}, err
	}
	var files []agentready.File
	err = fs.WalkDir(top.FS, top.Name, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != top.Name && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && scanner.HasCheckFor(name):
			files = append(files, agentready.File{FS: top.FS, Name: name, Root: top.Root})
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("%s holds no file that the checks are for, such as agents.json or NAME.agf.yaml", path)
	}
	return files, err
}

// stream returns a file that has no folder of its own, as if it were in the
// working folder.
func (v *validateCommand) stream(r io.Reader, name string) ([]agentready.File, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxStdin))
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
	opened, err := v.settings.openRoot(root)
	if err != nil {
		return agentready.File{}, err
	}
	return agentready.File{FS: opened.FS(), Name: filepath.ToSlash(name), Root: filepath.ToSlash(root)}, nil
}

// relative returns path as seen from root, once the links in both are followed.
func relative(root, path string) (name string, inside bool, err error) {
	resolved := []string{root, path}
	for i := range resolved {
		if resolved[i], err = filepath.Abs(resolved[i]); err == nil {
			resolved[i], err = filepath.EvalSymlinks(resolved[i])
		}
		if err != nil {
			return "", false, err
		}
	}
	name, err = filepath.Rel(resolved[0], resolved[1])
	return name, err == nil && filepath.IsLocal(name), nil
}
