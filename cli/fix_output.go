package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fix"
	"github.com/agentready/agentready/report"
)

// maxLeft is the number of remaining findings that are named.
const maxLeft = 10

// deliver writes the files or their patch, and says what is done and what is left.
func (f *fixCommand) deliver() error {
	var patch []byte
	var reports []*report.Report
	changed, withheld := 0, 0
	for _, folder := range f.folders {
		twins := 0 // which are too many to name
		for _, c := range folder.Changes {
			name := fromHere(filepath.Join(folder.root.Name(), c.Name))
			var part []byte
			var err error
			if f.write {
				err = store(folder.root, c)
			} else {
				part, err = patchOf(folder.root, c)
			}
			switch {
			case errors.Is(err, fix.ErrSecret):
				f.warn("%s is left out: %v; use --write", name, err)
				withheld++
			case err != nil:
				return fmt.Errorf("%s: %w", name, err)
			default:
				patch, changed = append(patch, part...), changed+1
				if c.Created && c.Reasons[0] == "markdown/absent" {
					twins++
				} else {
					f.warn("%s %s (%s)", f.verb(c), name, strings.Join(c.Reasons, ", "))
				}
			}
		}
		if twins > 0 {
			f.warn("%s %s", f.verb(fix.Change{Created: true}), prose.Count(twins, "Markdown twin"))
		}
		for _, note := range folder.Notes {
			f.warn("%s", note)
		}
		reports = append(reports, folder.Reports...)
	}
	if !f.write {
		if err := f.printPatch(patch); err != nil {
			return err
		}
	}
	if left := f.tellLeft(reports); changed > 0 || withheld == 0 {
		f.sumUp(changed, left)
	}
	return nil
}

func (f *fixCommand) verb(c fix.Change) string {
	switch {
	case f.write && c.Created:
		return "created"
	case f.write:
		return "edited"
	case c.Created:
		return "the patch creates"
	}
	return "the patch edits"
}

// tellLeft names the warnings and failures that remain, and counts them.
func (f *fixCommand) tellLeft(reports []*report.Report) (left int) {
	for _, r := range reports {
		for c, found := range r.Findings() {
			if found.Ignored != "" || found.Severity == evidence.SeverityInfo {
				continue
			}
			if left++; left > maxLeft {
				continue
			}
			at := found.Location
			if file, ok := f.mounts.fileOf(at.Resource); ok && at.Line > 0 {
				at.Resource = file
			}
			f.warn("left: %s: %s (%s/%s). %s", cmp.Or(at.String(), r.Site()), found.Message, c.ID, found.Rule, found.Fix)
		}
		if r.Incomplete {
			f.warn("not all of %s could be examined, so more may need mending", r.Site())
		}
	}
	return left
}

func (f *fixCommand) sumUp(changed, left int) {
	done := "nothing can be fixed for certain"
	switch files := prose.Count(changed, "file"); {
	case changed == 0 && left == 0:
		done = "nothing to fix"
	case changed > 0 && f.write:
		done = "changed " + files
	case changed > 0:
		done = "to change " + files + `, pipe the patch to "git apply" or add --write`
	}
	switch {
	case left > maxLeft:
		done += fmt.Sprintf("; %d findings are left for a person, and a report lists them all", left)
	case left > 0:
		done += "; left for a person: " + prose.Count(left, "finding")
	}
	f.warn("%s", done)
}

// fromHere returns a path as seen from the working folder, if it lies below.
func fromHere(path string) string {
	if name, inside, _ := relative(".", filepath.Dir(path)); inside {
		return filepath.Join(name, filepath.Base(path))
	}
	return path
}

// patchOf names the file from the top of the checkout, as "git apply" expects in
// any folder of it. Git passes over a file that is not below the working folder,
// and says nothing.
func patchOf(root *os.Root, c fix.Change) ([]byte, error) {
	folder := filepath.Join(root.Name(), filepath.Dir(c.Name))
	if _, inside, err := relative(".", folder); !inside {
		return nil, cmp.Or(err, errors.New(`"git apply" does not reach outside the working folder; run fix in a folder above it, or add --write`))
	}
	folder, _, err := relative(repository(), folder)
	if err != nil {
		return nil, err
	}
	return c.Patch(filepath.ToSlash(filepath.Join(folder, filepath.Base(c.Name))))
}

// printPatch leaves the file of --output as it was, unless all of the patch fits.
func (f *fixCommand) printPatch(patch []byte) error {
	w, _, err := f.output.open(f.console, f.inputs(f.sites.typed...)...)
	if err != nil {
		return err
	}
	kept := f.output.file
	if kept == nil || !kept.regular {
		_, err = w.Write(patch)
		return err
	}
	old, err := os.ReadFile(f.output.path)
	if err == nil {
		err = overwrite(kept.file, old, patch)
	}
	kept.started = err == nil
	return err
}

// store edits a file in place, which alone keeps its owner, links and attributes.
func store(root *os.Root, c fix.Change) error {
	name := filepath.FromSlash(c.Name)
	_, err := root.Lstat(name)
	switch now, _ := root.ReadFile(name); {
	case c.Created != errors.Is(err, fs.ErrNotExist), !c.Created && !bytes.Equal(now, c.Old):
		return errors.New("it has changed since it was read; run fix again")
	case c.Created:
		return create(root, name, c.New)
	}
	file, err := root.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(overwrite(file, c.Old, c.New), file.Close())
}

// unfinished is the name of a new file until it is whole.
const unfinished = ".agentready-new"

func create(root *os.Root, name string, content []byte) error {
	file, err := root.OpenFile(unfinished, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write in its folder: %w", errors.Unwrap(err))
	}
	if err = cmp.Or(overwrite(file, nil, content), file.Close()); err == nil {
		err = root.Rename(unfinished, name)
	}
	if err != nil {
		_ = root.Remove(unfinished) // the first error is the one to tell
	}
	return err
}

// overwrite puts the old content back if the new does not fit. That needs no more room.
func overwrite(file *os.File, old, content []byte) error {
	_, err := file.WriteAt(content, 0)
	if err != nil {
		content = old
		_, _ = file.WriteAt(old, 0) // the first error is the one to tell
	}
	return cmp.Or(err, file.Truncate(int64(len(content))), file.Sync())
}
