package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch/warc"
	"github.com/agentready/agentready/fetch/weburl"
)

// A recording is the file of --record. One run at a time may have it open.
type recording struct {
	path   string
	file   *keptFile
	writer *warc.Writer
	// earlier is what the file held, if it is resumed.
	earlier *warc.Reader
}

// A replay is the file of --replay.
type replay struct {
	path   string
	file   *os.File
	reader *warc.Reader
}

func (s *scanCommand) registerRecordings(flags flagSet) {
	flags.StringVar(&s.recording.path, "record", "", "keep all that the sites answer in the WARC `FILE`, which is not redacted")
	flags.StringVar(&s.replay.path, "replay", "", "ask no site, and judge what was recorded in `FILE`; with no SITE, all that it has")
}

// openRecordings opens the files of --replay and --record, and has the scanner use them.
func (s *scanCommand) openRecordings(ctx context.Context, flags flagSet) error {
	if s.replay.path != "" {
		if err := s.openReplay(ctx); err != nil {
			return fmt.Errorf("--replay: %w", err)
		}
		s.settings.Sample = s.flags.sample // only a flag beats the recorded one
		if s.options = append(s.options, agentready.WithReplay(s.replay.reader)); flags.has("probe") && !s.flags.probe {
			s.options = append(s.options, agentready.WithoutProbe())
		}
	}
	if s.recording.path != "" {
		if err := s.recording.open(ctx, s.resume, s.replay.path); err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		s.recording.writer = warc.NewWriter(s.recording.file)
		s.options = append(s.options, agentready.WithRecording(s.recording.writer))
	}
	return nil
}

func (s *scanCommand) openReplay(ctx context.Context) (err error) {
	r := &s.replay
	if s.dir != "" || len(s.maps) > 0 {
		return errors.New("the recording gives every answer, so leave out --dir and --map")
	}
	info, err := os.Stat(r.path)
	if r.path == "-" || err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file, and a recording is read more than once", label(r.path))
	} else if err != nil {
		return err
	}
	if r.file, err = os.Open(r.path); err != nil {
		return err
	}
	if r.reader, err = warc.NewReader(ctx, r.file, info.Size()); err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	torn, unfinished := r.reader.WholeBytes() < info.Size(), r.reader.Unfinished()
	if torn {
		s.warn("%s is torn at byte %d; the sites that were finished by then are whole", r.path, r.reader.WholeBytes())
	}
	if unfinished > 0 {
		s.warn("%s has only a part of the scan of %s, which cannot be judged", r.path, prose.Count(unfinished, "site"))
	}
	first := r.firstSites(2, "")
	switch {
	case len(first) == 0:
		return fmt.Errorf("%s has no finished scan", r.path)
	case len(s.sites.typed) > 0 || s.sites.list != "":
		return nil
	case len(first) == 1:
		s.sites.typed, s.gate.single = first, true
	default:
		s.sites.recorded = slices.Collect(r.reader.Sites())
	}
	s.gate.unassessed = torn || unfinished > 0
	return nil
}

// firstSites returns up to n of the recorded sites of a domain, or of any for "".
func (r *replay) firstSites(n int, domain string) (sites []string) {
	for site := range r.reader.Sites() {
		if domain == "" || weburl.Site(site) == domain {
			if sites = append(sites, site); len(sites) == n {
				break
			}
		}
	}
	return sites
}

// covers returns an error for the first of the sites that a replay lacks.
func (r *replay) covers(sites []string) error {
	at := slices.IndexFunc(sites, func(site string) bool { return r.reader != nil && !r.reader.Has(site) })
	if at < 0 {
		return nil
	}
	const shown = 3
	has := r.firstSites(shown+1, weburl.Site(sites[at]))
	if len(has) == 0 {
		has = r.firstSites(shown+1, "")
	}
	for i, site := range has {
		if has[i] = prose.Name(site); i == shown {
			has[i] = "and more"
		}
	}
	return fmt.Errorf("--replay: %s has no finished scan of %s; it has %s", r.path, prose.Name(sites[at]), strings.Join(has, ", "))
}

// open makes the file ready to be appended to. It must be empty, unless it is resumed.
func (r *recording) open(ctx context.Context, resume bool, replayed string) (err error) {
	old, missing := os.Stat(r.path)
	if r.path == "-" {
		return errors.New("it needs the name of a file")
	} else if other, err := os.Stat(replayed); missing == nil && err == nil && os.SameFile(old, other) {
		return fmt.Errorf("%s is the file that is replayed", r.path)
	}
	if r.file, err = await(ctx, func() (*keptFile, error) { return openKept(r.path, 0o600) }); err != nil || !r.file.regular {
		return err
	}
	return r.file.read(func(in *os.File) error {
		info, err := in.Stat()
		if err != nil {
			return err
		}
		if info.Size() > 0 && !resume {
			return fmt.Errorf("%s exists; remove it, choose another file, or go on with --resume", r.path)
		}
		if r.earlier, err = warc.NewReader(ctx, in, info.Size()); err != nil {
			return fmt.Errorf("cannot add to %s: %w", r.path, err)
		}
		_ = in.Chmod(0o600) // some file systems have no modes
		if r.file.keep = r.earlier.WholeBytes(); info.Size() == 0 {
			return nil
		}
		return r.file.dropRest()
	})
}

// lacks reports whether a site that an earlier run finished is missing from the file.
func (r *recording) lacks(site string) bool { return r.earlier != nil && !r.earlier.Has(site) }

// sync puts the recording on the disk, so that no report outlives it in a crash.
func (r *recording) sync() error {
	if r.file == nil || !r.file.regular {
		return nil
	}
	if err := r.file.file.Sync(); err != nil {
		return fmt.Errorf("writing the recording: %w", err)
	}
	return nil
}

// closeRecordings returns the first of err and its own. It removes a file that
// this run made and did not use.
func (s *scanCommand) closeRecordings(err error) error {
	_ = s.replay.file.Close() // it was only read, or is nil
	if s.recording.file == nil {
		return err
	}
	if s.recording.writer != nil {
		err = cmp.Or(err, s.recording.writer.Index())
	}
	return cmp.Or(err, s.recording.file.close())
}
