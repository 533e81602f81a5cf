package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/agentready/agentready/check/prose"
	hostcheck "github.com/agentready/agentready/checks/static-host/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// spareReports returns an error if the output file holds several reports.
func (s *scanCommand) spareReports(ctx context.Context) error {
	if s.output.file == nil || !s.output.file.regular {
		return nil
	}
	return s.output.file.read(func(in *os.File) error {
		reports := 0
		for _, err := range report.Read(interruptible(ctx, in)) {
			if reports++; err == nil && reports > 1 {
				return fmt.Errorf("%s holds several reports; go on with --resume, or replace them with --overwrite", in.Name())
			}
		}
		return nil
	})
}

// resumeOutput counts the reports of earlier runs, but for those whose sites are
// to be scanned again: the recording lacks them, or the fault was the run's own.
func (s *scanCommand) resumeOutput(ctx context.Context, suite score.Suite) error {
	unrecorded := 0
	s.stale = map[int]string{}
	err := s.output.resume(ctx, suite, func(line int, r *report.Report) error {
		if s.recording.lacks(asked(r)) {
			unrecorded++
		} else if !s.wasHindered(r) {
			s.sites.taken[asked(r)] = true
			return s.count(r)
		}
		s.stale[line] = asked(r)
		return nil
	})
	if err == nil && unrecorded > 0 {
		s.warn("%s lacks the scans behind %s in %s, so those sites are scanned again",
			s.recording.path, prose.Count(unrecorded, "report"), s.output.path)
	}
	return err
}

// wasHindered reports whether r tells of its machine or its flags, so that this run may do better.
func (s *scanCommand) wasHindered(r *report.Report) bool {
	return !s.flags.offline && slices.ContainsFunc(r.Checks, func(c report.Check) bool {
		return slices.ContainsFunc(c.Steps, func(step evidence.Step) bool {
			return step.Cause == fetch.CauseLocal || step.Cause == fetch.CauseBlocked || step.Cause == fetch.CauseOffline
		})
	})
}

// dropSuperseded takes the stale reports whose sites were scanned again out of the
// file, and counts the others. After an interrupt it leaves that to the next run.
func (s *scanCommand) dropSuperseded(ctx context.Context) error {
	if len(s.stale) == 0 || ctx.Err() != nil {
		return nil //nolint:nilerr // end tells of the interrupt
	}
	return s.output.file.filter(func(number int, line []byte) (keep bool, err error) {
		site, stale := s.stale[number]
		if !stale || s.sites.taken[site] {
			return !stale, nil
		}
		r := new(report.Report)
		if err := r.UnmarshalJSON(bytes.TrimPrefix(line, []byte("\ufeff"))); err != nil {
			return true, err
		}
		return true, s.count(r)
	})
}

// resume passes each finished report in the output file to earlier, and makes
// new ones follow them. A last line that a crash tore is dropped. Anything else
// that is not a report of suite is an error, and the file is left as it is.
func (o *output) resume(ctx context.Context, suite score.Suite, earlier func(line int, r *report.Report) error) error {
	return o.file.eachLine(ctx, func(number int, line []byte) error {
		ended, whole := bytes.HasSuffix(line, []byte("\n")), false
		line = bytes.TrimRight(line, "\x00") // after a crash, a file system may pad a file with zeros
		for r, err := range report.Read(bytes.NewReader(line)) {
			if !ended && !whole && errors.Is(err, io.ErrUnexpectedEOF) && isOpening(line) {
				return o.file.dropRest()
			} else if err != nil {
				return fmt.Errorf("cannot resume: line %d of %s is not a whole report of a format that this version reads", number, o.path)
			}
			if why := otherChecks(r, suite); why != "" {
				return fmt.Errorf("cannot resume: the report on line %d of %s %s; choose the same checks, or another --output", number, o.path, why)
			}
			if err := earlier(number, r); err != nil {
				return err
			}
			whole = true
		}
		if o.file.keep += int64(len(line)); ended {
			return nil
		} else if !whole {
			return o.file.dropRest()
		}
		_, err := o.file.Write([]byte("\n"))
		return err
	})
}

// isOpening reports whether line starts as a report does.
func isOpening(line []byte) bool {
	start := []byte(`{"format_version":`)
	return bytes.HasPrefix(line, start) || bytes.HasPrefix(start, line)
}

// otherChecks says how r differs from a report of suite, or returns "".
func otherChecks(r *report.Report, suite score.Suite) string {
	if r.Suite.Name != suite.Name || r.Suite.Version != suite.Version {
		return fmt.Sprintf("is of the suite %s@%s, not %s@%s", r.Suite.Name, r.Suite.Version, suite.Name, suite.Version)
	}
	for _, c := range r.Checks {
		if c.ID != hostcheck.ID && !slices.ContainsFunc(suite.Entries, func(e score.Entry) bool { return e.ID == c.ID && e.Version == c.Version }) {
			return fmt.Sprintf("has the check %s@%s, which this run lacks", c.ID, c.Version)
		}
	}
	for _, e := range suite.Entries {
		switch c := r.Check(e.ID); {
		case c == nil:
			return "lacks the check " + e.ID
		case c.Role != e.Role:
			return "differs in whether it requires " + e.ID
		}
	}
	return ""
}
