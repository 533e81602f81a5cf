package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fix"
	"github.com/agentready/agentready/report"
)

// editsPerRound is the number of findings that fix keeps of one rule.
const editsPerRound = 10_000

type fixCommand struct {
	scanCommand
	root    string
	write   bool
	options []fix.Option // for a build folder
	folders []plannedFolder
}

type plannedFolder struct {
	*fix.Plan
	root *os.Root
}

func fixFiles(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	f := &fixCommand{scanCommand: scanCommand{setup: newSetup(c, flags)}}
	defer f.mounts.close()
	if err := f.parse(flags, args); err != nil {
		return 0, err
	}
	c.limitHeap(heapOfOne)
	if err := f.load(ctx, flags); err != nil {
		return 0, err
	}
	f.gate.baseline.close()
	plan := f.planFiles
	if f.dir != "" {
		plan = f.planBuild
	}
	if err := plan(ctx); err != nil {
		return 0, err
	}
	return exitHeld, f.output.close(f.deliver())
}

// parse takes the whole command line of a scan or a validate.
func (f *fixCommand) parse(flags flagSet, args []string) error {
	f.register(flags)
	registerRoot(flags, &f.root)
	flags.BoolVar(&f.write, "write", false, "change the files, and print no patch")
	markdown := flags.Bool("markdown", false, "with --dir, also write a Markdown twin of each page that may be listed")
	flags.Func("exclude", "with --dir, leave out the paths that match `PATTERN`, as in robots.txt (repeatable)", func(pattern string) error {
		f.options = append(f.options, fix.WithExcluded(pattern))
		return nil
	})
	flags.Lookup("output").Usage = "write the patch to `FILE`, not to standard output"
	for _, name := range []string{"baseline", "fail-on", "format", "input", "keep-paths", "min-score", "resume", "summary", "verbose"} {
		flags.Lookup(name).Usage = ""
	}
	targets, err := flags.parse(f.console, args)
	targets = f.orDomain(targets)
	f.sites.typed, f.flags.findings = targets, editsPerRound
	if *markdown {
		f.options = append(f.options, fix.WithMarkdown())
	}
	switch {
	case err != nil:
		return err
	case f.sites.list != "":
		return errors.New("fix takes no --input: it mends one build folder, or files")
	case f.write && f.output.path != "":
		return errors.New("--write prints no patch, so it takes no --output")
	case f.dir != "" && len(targets) != 1:
		return errOneSite
	case f.dir == "" && f.host != "":
		return errHostWithoutDir
	case f.dir == "" && len(f.options) > 0:
		return errors.New("--markdown and --exclude are for a build folder; name it with --dir")
	case len(targets) == 0:
		return flags.misused("nothing to fix")
	}
	return nil
}

// planBuild serves and scans each draft as scan does the folder itself.
func (f *fixCommand) planBuild(ctx context.Context) error {
	folder, err := resolve(f.dir)
	if info, statErr := os.Stat(folder); err != nil || statErr != nil || !info.IsDir() {
		return fmt.Errorf("--dir: %s is not a folder", f.dir)
	}
	root, err := f.mounts.openRoot(folder)
	if err != nil {
		return fmt.Errorf("--dir: %w", err)
	}
	if f.write {
		_ = root.Remove(unfinished) // there is one only after a run was killed
	}
	_, project := f.mounts.projectOf(folder)
	warnings := f.err
	plan, err := fix.Build(ctx, root.FS(), func(ctx context.Context, draft fs.FS) (*report.Report, fetch.Fetcher, error) {
		f.mounts.mux, f.mounts.drafts = fetch.Mux{}, map[*os.Root]fs.FS{root: draft}
		r, err := f.scanOne(ctx)
		f.err = io.Discard // what it says of the host, it says once
		return r, &f.mounts, err
	}, append(f.options, fix.WithProject(project))...)
	f.err, f.folders = warnings, []plannedFolder{{plan, root}}
	return err
}

// planFiles makes one plan for each folder that the named files may reach.
func (f *fixCommand) planFiles(ctx context.Context) error {
	scanner, err := f.scanner(nil)
	if err != nil {
		return err
	}
	for _, path := range f.sites.typed {
		if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() && !isRegular(path) {
			return fmt.Errorf("%s is no file that could be changed", label(path))
		} else if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no file %s; to mend a site, name its build folder: agentready fix --dir DIR SITE", path)
		}
	}
	sets, err := (&validateCommand{setup: f.setup, root: f.root}).gather(ctx, scanner, f.sites.typed)
	if err != nil {
		return err
	}
	for _, set := range sets {
		root, err := f.mounts.openRoot(filepath.FromSlash(set.root))
		if err != nil {
			return err
		}
		plan, err := fix.Files(ctx, root.FS(), set.root, func(ctx context.Context, draft fs.FS) (reports []*report.Report, _ error) {
			set.fsys = draft
			for ctx, name := range agentformat.Pending(ctx, draft, set.names) {
				r, err := scanner.Validate(ctx, set.file(name))
				if err != nil {
					return nil, err
				}
				f.gate.rules.Mark(r)
				reports = append(reports, r)
			}
			return reports, nil
		})
		if err != nil {
			return err
		}
		f.folders = append(f.folders, plannedFolder{plan, root})
	}
	return nil
}
