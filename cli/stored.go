package cli

import (
	"fmt"

	"github.com/agentready/agentready/report"
)

// readReports passes each report in a file to use.
func readReports(c console, name string, use func(*report.Report) error) error {
	in, err := c.open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	count := 0
	for r, err := range report.Read(in) {
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := use(r); err != nil {
			return err
		}
		count++
	}
	if count == 0 {
		return fmt.Errorf("%s holds no report; store one with scan --format json", name)
	}
	return nil
}

func render(c console, args []string) error {
	var out output
	flags := newFlagSet("render", "[flags] REPORTS...")
	out.register(flags, reportFormats)
	names, err := flags.parse(c, args)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return flags.misused("no file of reports")
	}
	w, err := out.writer(c, names...)
	for i := 0; err == nil && i < len(names); i++ {
		err = readReports(c, names[i], w.Write)
	}
	if err == nil {
		err = w.Close()
	}
	return out.close(err)
}

func diff(c console, args []string) (int, error) {
	var out output
	flags := newFlagSet("diff", "[flags] OLD NEW")
	out.register(flags, "text (default), json or markdown")
	names, err := flags.parse(c, args)
	if err != nil {
		return 0, err
	}
	if len(names) != 2 {
		return 0, flags.misused("two files of reports are needed")
	}
	diffs, incomplete, err := compareFiles(c, names[0], names[1])
	if err != nil {
		return 0, err
	}
	w, opts, err := out.open(c, names...)
	if err == nil {
		err = report.WriteDiffs(w, report.Format(out.format), opts, diffs)
	}
	var g gate
	for _, d := range diffs {
		g.failed = g.failed || d.Regressed()
	}
	g.unassessed = incomplete
	return g.status(), out.close(err)
}

// compareFiles pairs the last report of each target in two files. Two files of
// one target each are compared even if the targets differ, as a preview and
// production do. Incomplete says that a new scan could not look.
func compareFiles(c console, oldName, newName string) (diffs []report.Diff, incomplete bool, err error) {
	var targets []string
	sides := [2]map[string]*report.Report{{}, {}}
	for i, name := range []string{oldName, newName} {
		err := readReports(c, name, func(r *report.Report) error {
			if sides[0][r.Target] == nil && sides[1][r.Target] == nil {
				targets = append(targets, r.Target)
			}
			sides[i][r.Target] = r
			return nil
		})
		if err != nil {
			return nil, false, err
		}
	}
	for _, r := range sides[1] {
		incomplete = incomplete || r.Incomplete
	}
	if len(sides[0]) == 1 && len(sides[1]) == 1 {
		return []report.Diff{report.Compare(sides[0][targets[0]], sides[1][targets[len(targets)-1]])}, incomplete, nil
	}
	diffs = make([]report.Diff, len(targets))
	for i, target := range targets {
		diffs[i] = report.Compare(sides[0][target], sides[1][target])
	}
	return diffs, incomplete, nil
}
