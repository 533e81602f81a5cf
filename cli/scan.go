package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/report"
)

type scanCommand struct {
	console
	settings settings
	output   output
	gate     gate

	dir, input  string
	concurrency int
	resume      bool

	origins  []string // typed as arguments
	finished map[string]bool
	summary  report.Summary
	progress *progress
}

func scan(ctx context.Context, c console, args []string) (int, error) {
	s := &scanCommand{console: c, finished: map[string]bool{}}
	defer s.settings.close()
	if err := s.parse(args); err != nil {
		return 0, err
	}
	if s.input == "" && len(s.origins) == 1 {
		curbHeap(c)
	}
	err := s.output.close(s.run(ctx))
	return s.gate.status(), err
}

func (s *scanCommand) parse(args []string) error {
	flags := newFlagSet("scan", "[flags] ORIGIN...")
	s.settings.register(flags)
	s.output.register(flags, reportFormats)
	s.gate.register(flags)
	flags.StringVar(&s.dir, "dir", "", "read the origin from the build folder `DIR`")
	flags.StringVar(&s.input, "input", "", "read origins from the list or CSV `FILE`, or - for standard input")
	flags.IntVar(&s.concurrency, "concurrency", 16, "scan up to `N` sites at once (default 16)")
	flags.BoolVar(&s.resume, "resume", false, "skip the targets that the --output file already has; needs --format json")
	targets, err := flags.parse(s.console, args)
	switch {
	case err != nil:
		return err
	case s.dir != "" && (len(targets) != 1 || s.input != ""):
		return errors.New("--dir needs exactly one origin: the one that the folder will be served from")
	case len(targets) == 0 && s.input == "":
		return flags.misused("no site to scan")
	case s.concurrency < 1:
		return errors.New("--concurrency must be at least 1")
	case s.resume && (s.output.path == "" || s.output.path == "-" || s.output.format != string(report.JSON)):
		return errors.New("--resume needs --output FILE and --format json")
	}
	for _, target := range targets {
		origin, err := agentready.Origin(target)
		if err != nil {
			return err
		}
		if !slices.Contains(s.origins, origin) {
			s.origins = append(s.origins, origin)
		}
	}
	return nil
}

func (s *scanCommand) scanner() (*agentready.Scanner, error) {
	mux, err := s.settings.fetcher(s.console, s.origins)
	if err != nil {
		return nil, err
	}
	if s.dir != "" {
		if info, err := os.Stat(s.dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("--dir: %s is not a folder", s.dir)
		}
		if err := s.settings.mount(mux, s.origins[0], s.dir); err != nil {
			return nil, fmt.Errorf("--dir: %w", err)
		}
	}
	return s.settings.scanner(mux, agentready.WithBatch(agentready.Batch{Concurrency: s.concurrency}))
}

func (s *scanCommand) run(ctx context.Context) error {
	scanner, err := s.scanner()
	if err != nil {
		return err
	}
	list := &siteList{name: s.input}
	if s.input != "" {
		in, err := s.open(s.input)
		if err != nil {
			return err
		}
		defer in.Close()
		list.r = in
	}
	w, err := s.output.writer(s.console, s.input)
	if err == nil && s.resume {
		err = s.output.resume(func(r *report.Report) {
			s.finished[r.Target] = true
			s.count(r)
		})
	}
	if err != nil {
		return err
	}
	s.progress = newProgress(s.console, s.input, len(s.origins), len(s.finished))
	written := len(s.finished)
	for r, err := range s.inOrder(scanner.ScanAll(ctx, s.targets(list))) {
		if ctx.Err() != nil && err != nil {
			break
		}
		if err == nil {
			err = s.progress.around(func() error { return w.Write(r) })
		}
		if err != nil {
			return err
		}
		s.count(r)
		written++
	}
	s.progress.clear()
	if ctx.Err() != nil {
		s.gate.unassessed = true
		s.warn("interrupted after %d reports", written)
		if written == 0 {
			return nil
		}
		return w.Close()
	}
	if written == 0 {
		return cmp.Or(list.err, fmt.Errorf("%s lists no site", list.label()))
	}
	s.gate.unassessed = s.gate.unassessed || list.bad > 0
	return cmp.Or(w.Close(), s.summarise(), list.err)
}

func (s *scanCommand) count(r *report.Report) {
	s.gate.add(r)
	s.summary.Add(r)
}

// summarise ends the scan of a list, unless its text output has just done so.
func (s *scanCommand) summarise() error {
	if s.input == "" || s.output.format == string(report.Text) && s.output.file == nil {
		return nil
	}
	return s.summary.WriteText(s.err)
}

// targets yields each origin that is still to be scanned, once.
func (s *scanCommand) targets(list *siteList) iter.Seq[string] {
	return func(yield func(string) bool) {
		offer := func(origin string) bool {
			if s.finished[origin] {
				return true
			}
			s.finished[origin] = true
			return yield(origin)
		}
		for _, origin := range s.origins {
			if !offer(origin) {
				return
			}
		}
		for origin := range list.origins(s.progress.warn) {
			if !offer(origin) {
				return
			}
		}
	}
}

// inOrder puts the reports of typed origins in the order they were typed. For a
// list or a file it holds nothing back, so that a crash loses nothing.
func (s *scanCommand) inOrder(reports iter.Seq2[*report.Report, error]) iter.Seq2[*report.Report, error] {
	if s.input != "" || s.output.file != nil {
		return reports
	}
	return func(yield func(*report.Report, error) bool) {
		held, next := make([]*report.Report, len(s.origins)), 0
		var failure error
		for r, err := range reports {
			if failure = err; err != nil {
				break
			}
			for held[slices.Index(s.origins, r.Target)] = r; next < len(held) && held[next] != nil; next++ {
				if !yield(held[next], nil) {
					return
				}
			}
		}
		for _, r := range held[next:] {
			if r != nil && !yield(r, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}
