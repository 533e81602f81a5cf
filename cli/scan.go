package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch/warc"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/report"
)

type scanCommand struct {
	*setup
	sites  sites
	dir    string
	host   string
	resume bool
	fields []string // of --header
	// folderSite is where dir is served, if that is known of a page that is viewed.
	folderSite string

	overwrite bool
	stale     map[int]string // the sites of resumed lines that are to be scanned again, by line

	recording recording
	replay    replay
	options   []agentready.Option // that those two call for

	reports  int
	summary  *report.Writer // to standard error
	progress *progress
}

func scan(ctx context.Context, c console, flags flagSet, args []string) (int, error) {
	s := &scanCommand{setup: newSetup(c, flags)}
	s.summary, _ = report.NewWriter(c.err, report.Text, report.WriterOptions{Summary: true}) // the format is known
	if err := s.parse(flags, args); err != nil {
		return 0, err
	}
	if s.gate.single = s.sites.list == "" && len(s.sites.typed) == 1; s.gate.single {
		c.limitHeap(heapOfOne)
	} else {
		c.limitHeap(heapOfMany)
	}
	if s.dir == "" { // a large folder needs the room
		defer c.collectLessOften()()
	}
	err := s.load(ctx, flags)
	if err == nil {
		err = s.openRecordings(ctx, flags)
	}
	if err == nil {
		err = s.run(ctx)
	}
	return s.finish(s.closeRecordings(err))
}

func (s *scanCommand) register(flags flagSet) {
	s.flags.Register(flags.FlagSet)
	flags.StringVar(&s.dir, "dir", "", "read the site from the build folder `DIR`")
	s.registerHost(flags)
	flags.StringVar(&s.sites.list, "input", "", "read sites from the list or CSV `FILE`, or - for standard input")
	flags.BoolVar(&s.sites.options.KeepPaths, "keep-paths", false, "keep the paths of the URLs in --input")
	flags.Func("header", "send the `FIELD` \"Name: value\" to the one site, to open a protected preview; repeatable", func(field string) error {
		s.fields = append(s.fields, field) // an error here would repeat the value
		return nil
	})
	flags.BoolVar(&s.resume, "resume", false, "skip the sites that the --output file already has; needs --format json")
}

var errOneSite = errors.New("--dir needs exactly one site: the one that the folder will be served as, unless its CNAME file names it")

func (s *scanCommand) parse(flags flagSet, args []string) error {
	s.register(flags)
	s.registerRecordings(flags)
	flags.BoolVar(&s.overwrite, "overwrite", false, "let the scan of a list replace an --output file of several reports")
	targets, err := flags.parse(s.console, args)
	switch targets = s.orDomain(targets); {
	case err != nil:
		return err
	case s.dir != "" && (len(targets) != 1 || s.sites.list != ""):
		return errOneSite
	case s.dir == "" && s.host != "":
		return errHostWithoutDir
	case len(targets) == 0 && s.sites.list == "" && s.replay.path == "":
		return flags.misused("no site to scan")
	case s.resume && (s.output.path == "" || s.output.path == "-" || s.output.format != string(report.JSON)):
		return errors.New("--resume needs --output FILE and --format json")
	case s.resume && s.overwrite:
		return errors.New("--resume keeps the reports that --overwrite replaces; choose one")
	case s.resume && s.output.options.Summary:
		return errors.New(`--resume needs whole reports; sum them up afterwards with "agentready render --summary"`)
	}
	s.sites.typed = targets
	return s.takeCredentials()
}

// takeCredentials reads --header. No message repeats a value.
func (s *scanCommand) takeCredentials() error {
	for _, target := range s.sites.typed {
		if u, err := url.Parse("//" + strings.TrimPrefix(strings.TrimPrefix(target, "https://"), "http://")); err == nil && u.User != nil {
			s.warn(`credentials in a URL are not sent; use --header "Authorization: Basic BASE64", with user:password in Base64`)
		}
	}
	if len(s.fields) > 0 && (len(s.sites.typed) != 1 || s.sites.list != "") {
		return errors.New("--header needs exactly one site, and no list: its value must reach no other")
	}
	s.flags.header = http.Header{}
	for _, field := range s.fields {
		name, value, ok := strings.Cut(field, ":")
		if !ok {
			return errors.New(`--header takes "Name: value"`)
		}
		s.flags.header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return nil
}

// prepare returns the scanner, and settles which paths count.
func (s *scanCommand) prepare() (*agentready.Scanner, error) {
	if s.dir != "" {
		s.settings.Sample = cmp.Or(s.settings.Sample, check.SampleAll)
	}
	origins, err := eachOnce(s.sites.typed, agentready.Origin)
	if err != nil {
		return nil, err
	}
	scanner, err := s.scanner(origins, s.options...)
	if err == nil {
		err = s.sites.settle(scanner)
	}
	if err != nil || s.dir == "" {
		return scanner, err
	}
	if !strings.HasSuffix(s.sites.typed[0], "/") { // a page does not say where the folder lies
		s.sites.typed = origins
	}
	if site := s.sites.typed[0]; s.flags.offline && site != weburl.Origin(site) {
		s.mounts.mux.Fallback = aboveTheFolder(site, soughtPaths(s.registry), s.mounts.mux.Fallback)
	}
	if err := s.mountBuild(s.sites.typed[0]); err != nil {
		return nil, fmt.Errorf("--dir: %w", err)
	}
	return scanner, nil
}

// scanOne returns the report of the one site that is typed, with its ignored findings marked.
func (s *scanCommand) scanOne(ctx context.Context) (*report.Report, error) {
	scanner, err := s.prepare()
	if err != nil {
		return nil, err
	}
	r, err := scanner.Scan(ctx, s.sites.typed[0])
	if err == nil {
		err = s.completeBuild(ctx, r)
	}
	if err == nil {
		s.gate.rules.Mark(r)
	}
	return r, err
}

func (s *scanCommand) run(ctx context.Context) error {
	scanner, err := s.prepare()
	if err == nil {
		err = s.replay.covers(s.sites.typed)
	}
	if err != nil {
		return err
	}
	if s.sites.list != "" {
		in, err := s.open(ctx, s.sites.list)
		if err != nil {
			return err
		}
		defer in.Close()
		s.sites.in = in
	}
	w, err := s.output.writer(s.console, s.inputs(s.sites.list, s.recording.path, s.replay.path)...)
	if err == nil && s.resume {
		err = s.resumeOutput(ctx, scanner.Suite())
	} else if err == nil && s.sites.list != "" && !s.overwrite {
		err = s.spareReports(ctx)
	}
	if err != nil {
		return err
	}
	s.progress = newProgress(ctx, s.console, &s.sites)
	if err := s.scanAll(ctx, scanner, w); err != nil {
		return err
	}
	if err := s.dropSuperseded(ctx); err != nil {
		return err
	}
	return s.end(ctx, w)
}

func (s *scanCommand) scanAll(ctx context.Context, scanner *agentready.Scanner, w *report.Writer) error {
	defer s.progress.clear()
	reports := scanner.ScanAll(ctx, s.sites.pending(s.progress.warn))
	if !s.sites.streamed() && s.output.file == nil { // otherwise a crash could lose those held back
		reports = inOrder(s.sites.typed, reports)
	}
	for r, err := range reports {
		if ctx.Err() != nil && err != nil {
			break
		}
		if errors.Is(err, warc.ErrNoScan) { // only a list can name such a site
			s.gate.unassessed = true
			s.progress.warn("%v", err)
			continue
		}
		if err == nil {
			err = s.completeBuild(ctx, r)
		}
		if err == nil {
			err = cmp.Or(s.recording.sync(), s.count(r))
		}
		if err == nil {
			err = s.progress.around(func() error { return w.Write(r) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scanCommand) count(r *report.Report) error {
	err := s.gate.add(r)
	s.reports++
	return cmp.Or(err, s.summary.Write(r))
}

// end finishes the output, and sums up a list unless the output has just done so.
func (s *scanCommand) end(ctx context.Context, w *report.Writer) error {
	if ctx.Err() != nil {
		s.gate.unassessed, s.gate.looked = true, nil
		if s.warn("interrupted after %d reports", s.reports); s.reports == 0 {
			return nil
		}
		return w.Close()
	}
	if s.reports == 0 && s.replay.path != "" {
		return cmp.Or(s.sites.err, fmt.Errorf("--replay: %s has none of the sites", s.replay.path))
	}
	if s.reports == 0 {
		return cmp.Or(s.sites.err, fmt.Errorf("%s lists no site", label(s.sites.list)))
	}
	s.gate.unassessed = s.gate.unassessed || s.sites.badLines > 0
	err := w.Close()
	shown := s.output.file == nil && (s.output.options.Summary || s.output.format == string(report.Text))
	if s.sites.streamed() && !shown {
		err = cmp.Or(err, s.summary.Close())
	}
	return cmp.Or(err, s.sites.err)
}
