package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentready/agentready"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/report"
)

type validateCommand struct {
	*setup
	root           string
	judged, unread int // files that got a report, and that got none
}

func validate(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	v := &validateCommand{setup: newSetup(c, flags)}
	v.flags.registerForOne(flags.FlagSet)
	registerRoot(flags, &v.root)
	paths, err := flags.parse(c, args)
	if err != nil {
		return 0, err
	}
	if len(paths) == 0 {
		return 0, flags.misused("no file to validate")
	}
	c.limitHeap(heapOfOne)
	if err = v.load(ctx, flags); err == nil {
		err = v.run(ctx, paths)
	}
	status, err := v.finish(err)
	if v.unread > 0 {
		status = exitUsage
	}
	return status, err
}

func registerRoot(flags flagSet, root *string) {
	flags.StringVar(root, "root", "", "let references reach all of `DIR` (default: the working folder, or a file's own if it lies elsewhere)")
}

func (v *validateCommand) run(ctx context.Context, paths []string) error {
	scanner, err := v.scanner(nil)
	if err != nil {
		return err
	}
	var arguments []argument
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		found, err := v.find(ctx, scanner, path)
		if err != nil {
			return err
		}
		arguments = append(arguments, found)
	}
	w, err := v.output.writer(v.console, v.inputs(paths...)...)
	if err != nil {
		return err
	}
	for _, a := range arguments {
		for ctx, file := range a.files(ctx) {
			if err := v.judge(ctx, scanner, file, w); err != nil {
				return err
			}
		}
	}
	if ctx.Err() != nil || v.judged == 0 {
		return ctx.Err()
	}
	return w.Close()
}

func (v *validateCommand) judge(ctx context.Context, scanner *agentready.Scanner, file agentready.File, w *report.Writer) error {
	r, err := scanner.Validate(ctx, file)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil: // the other files are still worth their reports
		v.warn("%v", err)
		v.unread++
		return nil
	}
	v.judged++
	if err := v.gate.add(r); err != nil {
		return err
	}
	return w.Write(r)
}

// maxStdin is above any document limit, so the report can name the one passed.
const maxStdin = 64 << 20

// othersFolders hold no file of the project's own. An editor's mcp.json is not a server's card.
var othersFolders = []string{".git", "node_modules", ".venv", ".vscode", ".cursor"}

// An argument is a file, or a folder with the names that were found in it.
type argument struct {
	agentready.File
	names []string
}

// files yields each file that needs a report, with the context to validate it
// in. In a folder, a sub-agent is left to the report of its first parent.
func (a argument) files(ctx context.Context) iter.Seq2[context.Context, agentready.File] {
	return func(yield func(context.Context, agentready.File) bool) {
		if a.names == nil {
			yield(ctx, a.File)
			return
		}
		for ctx, name := range agentformat.Pending(ctx, a.FS, a.names) {
			if !yield(ctx, agentready.File{FS: a.FS, Name: name, Root: a.Root}) {
				return
			}
		}
	}
}

func (v *validateCommand) find(ctx context.Context, scanner *agentready.Scanner, path string) (argument, error) {
	if path == "-" {
		return v.stream(ctx, path, "stdin")
	}
	info, err := os.Stat(path)
	if err != nil {
		return argument{}, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if !info.IsDir() && !info.Mode().IsRegular() { // a pipe, as from <(command)
		return v.stream(ctx, path, filepath.Base(path))
	}
	top, err := v.locate(path, info.IsDir())
	if err != nil || !info.IsDir() {
		return argument{File: top}, err
	}
	var names []string
	err = fs.WalkDir(top.FS, top.Name, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case entry.IsDir() && name != top.Name && slices.Contains(othersFolders, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && scanner.HasCheckFor(name):
			names = append(names, name)
		}
		return nil
	})
	if err == nil && names == nil {
		err = fmt.Errorf("%s holds no file whose name a check knows, such as llms.txt; name a file, or its check with --checks", path)
	}
	return argument{top, names}, err
}

// stream returns a file that has no folder of its own, as if it were in the
// working folder.
func (v *validateCommand) stream(ctx context.Context, path, name string) (argument, error) {
	in, err := v.open(ctx, path)
	if err != nil {
		return argument{}, err
	}
	defer in.Close()
	content, err := io.ReadAll(io.LimitReader(in, maxStdin))
	if err != nil {
		return argument{}, fmt.Errorf("reading %s: %w", name, err)
	}
	file, err := v.locate(".", true)
	file.Name, file.Content = filepath.ToSlash(filepath.Join(file.Name, name)), content
	return argument{File: file}, err
}

// locate opens the folder that the references of path may reach, and names path in it.
func (v *validateCommand) locate(path string, isFolder bool) (agentready.File, error) {
	root := cmp.Or(v.root, ".")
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
