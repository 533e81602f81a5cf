package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/sitelist"
)

// sites are what a scan is asked for.
type sites struct {
	typed   []string
	list    string // its name
	in      io.Reader
	options sitelist.Options
	// recorded are those of a replay that names no site.
	recorded []string

	spell    func(target string) (string, error)
	taken    map[string]bool // finished by an earlier run, or begun by this one
	badLines int
	err      error // why the list ended early
}

// streamed reports whether there may be any number of sites.
func (s *sites) streamed() bool { return s.list != "" || s.recorded != nil }

// settle spells every site as the scanner does.
func (s *sites) settle(scanner *agentready.Scanner) (err error) {
	s.spell, s.taken = scanner.Site, map[string]bool{}
	s.typed, err = eachOnce(s.typed, s.spell)
	return err
}

func eachOnce(targets []string, spell func(string) (string, error)) (spelt []string, err error) {
	for _, target := range targets {
		site, err := spell(target)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(spelt, site) {
			spelt = append(spelt, site)
		}
	}
	return spelt, nil
}

// asked returns the site that r was asked for.
func asked(r *report.Report) string { return r.Target + cmp.Or(r.Path, r.Base) }

// all yields the typed sites and then those of a list, with repeats.
func (s *sites) all(list io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, site := range slices.Concat(s.typed, s.recorded) {
			if !yield(s.spell(site)) {
				return
			}
		}
		if list == nil {
			return
		}
		for site, err := range sitelist.Read(list, s.options) {
			if err == nil && s.options.KeepPaths {
				site, err = s.spell(site)
			}
			if !yield(site, err) {
				return
			}
		}
	}
}

// pending yields each site that is still to be scanned, once, and tells warn of
// each bad line.
func (s *sites) pending(warn func(format string, args ...any)) iter.Seq[string] {
	return func(yield func(string) bool) {
		s.options.Merged = func(first, second string) {
			warn("%s and %s count as one site; add --keep-paths to scan each", first, second)
		}
		for site, err := range s.all(s.in) {
			switch _, badLine := errors.AsType[*sitelist.LineError](err); {
			case badLine:
				s.badLines++
				warn("%s, %v", label(s.list), err)
			case err != nil:
				s.err = fmt.Errorf("reading %s: %w", cmp.Or(label(s.list), "the recording"), err)
			case !s.taken[site]:
				if s.taken[site] = true; !yield(site) {
					return
				}
			}
		}
	}
}

// inOrder puts reports in the order in which their sites were typed.
func inOrder(typed []string, reports iter.Seq2[*report.Report, error]) iter.Seq2[*report.Report, error] {
	return func(yield func(*report.Report, error) bool) {
		held, next := make([]*report.Report, len(typed)), 0
		var failure error
		for r, err := range reports {
			if failure = err; err != nil {
				break
			}
			if at := slices.Index(typed, asked(r)); at >= 0 && held[at] == nil {
				held[at] = r
			} else {
				held = append(held, r) // as when a secret in its path was redacted
			}
			for ; next < len(held) && held[next] != nil; next++ {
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
