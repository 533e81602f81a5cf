package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	browser "github.com/agentready/agentready/checks/browser/v1_0_0"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/settings"
)

// ScannerFlags are the flags of "agentready scan" that make a Scanner, for a
// command of your own: --checks, --suite, --skip, --sample, --probe, --browser,
// --concurrency, --per-host, --timeout, --allow-private, --offline and
// --user-agent. The zero ScannerFlags is ready.
type ScannerFlags struct {
	// Registry is as in [Command].
	Registry *check.Registry
	// Concurrency and Timeout hold the values of those flags, or their defaults,
	// from Register on.
	Concurrency int
	Timeout     time.Duration

	only, skip      []string
	suite           string
	sample, perHost int
	findings        int // of one rule; no flag sets it
	probe, browser  bool
	offline         bool
	allowPrivate    bool
	allow           []string // if not nil, the private addresses that are permitted in place of the typed ones
	userAgent       string
	header          http.Header // for the one site that is typed
}

// Register defines the flags in set.
func (f *ScannerFlags) Register(set *flag.FlagSet) {
	f.registerForOne(set)
	f.Concurrency = 16
	set.Func("concurrency", "scan up to `N` sites at once (default 16)", positive(&f.Concurrency))
	set.BoolVar(&f.browser, "browser", false, "also open five pages in Chromium, to find what stops a browser agent")
	set.BoolVar(&f.probe, "probe", false, "for sites that you answer for: also talk to MCP and A2A endpoints, ask under agents' names, and open links to other sites")
}

// registerForOne defines the flags that validate has too.
func (f *ScannerFlags) registerForOne(set *flag.FlagSet) {
	f.Timeout = time.Minute
	set.Func("checks", "run only the checks in `LIST`, such as agents-json,sitemap@2", checkList(&f.only))
	set.Func("skip", "leave out the checks in `LIST`", checkList(&f.skip))
	set.StringVar(&f.suite, "suite", "", "use the suite `NAME`, such as default@2 (default: the newest)")
	set.Func("sample", "open `N` links of each list, or all (default 8; all in a folder)", func(value string) error {
		if f.sample = check.SampleAll; value != "all" && positive(&f.sample)(value) != nil {
			return errors.New("it is neither all nor a whole number from 1 up")
		}
		return nil
	})
	set.Func("per-host", "send up to `N` requests at once to one host (default 8)", positive(&f.perHost))
	set.Func("timeout", "allow the time `D` for one target, such as 5s (default 1m)", func(value string) (err error) {
		if f.Timeout, err = time.ParseDuration(value); err != nil || f.Timeout <= 0 {
			return errors.New("it is not a time such as 5s or 2m")
		}
		return nil
	})
	set.BoolVar(&f.offline, "offline", false, "make no request: what is not read locally is unreachable")
	set.BoolVar(&f.allowPrivate, "allow-private", false, "permit addresses that are not public")
	set.StringVar(&f.userAgent, "user-agent", "", "send `TEXT` as the User-Agent")
}

func checkList(refs *[]string) func(string) error {
	return func(list string) error {
		more := strings.Fields(strings.ReplaceAll(list, ",", " "))
		if *refs = append(*refs, more...); len(more) == 0 {
			return errors.New("it names no check")
		}
		return nil
	}
}

func positive(n *int) func(string) error {
	return func(value string) (err error) {
		if *n, err = strconv.Atoi(value); err != nil || *n < 1 {
			return errors.New("it is not a whole number from 1 up")
		}
		return nil
	}
}

// Scanner returns the Scanner that the parsed flags ask for, changed by opts.
// It reads no settings file.
func (f *ScannerFlags) Scanner(opts ...agentready.Option) (*agentready.Scanner, error) {
	web, err := f.web(nil)
	if err != nil {
		return nil, err
	}
	return f.scanner(f.over(settings.Settings{}), web, opts...)
}

// web returns the way to the outside, with the typed origins permitted.
func (f *ScannerFlags) web(typed []string) (fetch.Fetcher, error) {
	if f.offline {
		return new(fetch.Mux), nil
	}
	opts := fetch.HTTPOptions{Allow: typed, AllowPrivate: f.allowPrivate, UserAgent: f.userAgent}
	if f.allow != nil {
		opts.Allow = f.allow
	}
	if len(typed) == 1 {
		opts.Header, opts.HeaderOrigin = f.header, typed[0]
	}
	if slices.ContainsFunc([]string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"}, func(name string) bool { return os.Getenv(name) != "" }) {
		opts.Client = http.DefaultClient
	}
	return fetch.NewHTTP(opts)
}

// over returns s with the flags laid over it.
func (f *ScannerFlags) over(s settings.Settings) settings.Settings {
	s.Suite, s.Sample = cmp.Or(f.suite, s.Suite), cmp.Or(f.sample, s.Sample)
	s.Require, s.Skip = slices.DeleteFunc(slices.Clone(s.Require), f.skips), slices.Concat(s.Skip, f.skip)
	if f.only != nil { // --skip then only shortens --checks
		s.Require, s.Skip = nil, nil
	}
	return s
}

// namesCheck reports whether one of refs, such as "id@1", is of the check id.
func namesCheck(refs []string, id string) bool {
	return slices.ContainsFunc(refs, func(ref string) bool { return strings.HasPrefix(ref+"@", id+"@") })
}

func (f *ScannerFlags) skips(ref string) bool {
	id, _, _ := strings.Cut(ref, "@")
	return slices.Contains(f.skip, id)
}

func (f *ScannerFlags) scanner(s settings.Settings, fetcher fetch.Fetcher, more ...agentready.Option) (*agentready.Scanner, error) {
	registry := settings.Registry(f.Registry)
	for _, id := range f.skip {
		if _, err := registry.Lookup(id); err != nil {
			return nil, fmt.Errorf("--skip: %w", err)
		}
	}
	opts, err := s.ScannerOptions(registry)
	if err != nil {
		return nil, err
	}
	only := slices.DeleteFunc(slices.Clone(f.only), f.skips)
	if len(only) == 0 && f.only != nil {
		return nil, errors.New("--skip leaves none of --checks")
	}
	batch := agentready.Batch{Concurrency: f.Concurrency, PerHost: f.perHost}
	switch named := namesCheck(slices.Concat(only, s.Require), browser.ID); {
	case f.browser && !slices.Contains(s.Skip, browser.ID) && !f.skips(browser.ID):
		chromium, err := browser.Find()
		if err != nil {
			return nil, fmt.Errorf("--browser: %w", err)
		}
		if only != nil && !named {
			only = append(only, browser.ID)
		}
		// One Chromium runs at a time, and more scans would spend their time waiting for it.
		opts, batch.Concurrency = append(opts, agentready.WithCheck(browser.New(browser.Options{Chromium: chromium}))), min(batch.Concurrency, 2)
	case named:
		return nil, errors.New("the check browser needs --browser")
	}
	limits := check.Limits{ScanTimeout: f.Timeout, Findings: f.findings}
	if f.Timeout > time.Minute { // a patient scan is patient with each request too
		limits.RequestTimeout = f.Timeout / 4
	}
	opts = append(opts, agentready.WithFetcher(fetcher), agentready.WithLimits(limits), agentready.WithOnly(only...),
		agentready.WithBatch(batch))
	if f.probe {
		opts = append(opts, agentready.WithProbe())
	}
	return agentready.New(append(opts, more...)...)
}

// A setup is what scan and validate share: their flags, the settings, the local
// files that stand in for URLs, the gate and the output.
type setup struct {
	console
	flags  ScannerFlags
	config string
	maps   []string
	strict bool

	// settings are those of the file with the flags laid over them, after load.
	settings settings.Settings
	mounts   mounts
	gate     gate
	output   output
}

func newSetup(c console, flags flagSet) *setup {
	s := &setup{console: c, flags: ScannerFlags{Registry: c.registry}}
	s.gate.register(flags)
	s.output.registerForReports(flags)
	s.output.options.Repository = &report.Repository{Path: s.mounts.fileOf, Has: repositoryHas, Rule: c.ruleHelp}
	flags.StringVar(&s.config, "config", "", "read settings from `FILE` (default "+settings.FileName+", if it is there)")
	flags.BoolVar(&s.strict, "strict", false, "fail the unknown fields of Agent Format files")
	flags.Func("map", "read the URLs under a prefix from a local file or folder: `PREFIX=PATH` (repeatable)", func(pair string) error {
		if s.maps = append(s.maps, pair); !strings.Contains(pair, "=") {
			return errors.New("it is not PREFIX=PATH")
		}
		return nil
	})
	return s
}

// load reads the settings and the baseline, once the flags are parsed.
func (s *setup) load(ctx context.Context, flags flagSet) error {
	file, err := s.readSettings(ctx)
	if err != nil {
		return err
	}
	if s.settings = s.flags.over(file); flags.has("strict") {
		s.settings.Strict = s.strict
	}
	file.Gate.Require = s.settings.Require
	return s.gate.load(ctx, s.console, flags, file.Gate)
}

const maxSettings = 1 << 20

func (s *setup) readSettings(ctx context.Context) (settings.Settings, error) {
	name := cmp.Or(s.config, settings.FileName)
	content, err := s.read(ctx, name, maxSettings)
	if s.config == "" && errors.Is(err, fs.ErrNotExist) {
		misnamed := regexp.MustCompile(`(?i)^\.?agent[-_]?ready(rc|(rc|\.config)?\.(ya?ml|toml))$`)
		entries, _ := os.ReadDir(".") // a folder that cannot be listed gets no hint
		for _, entry := range entries {
			if misnamed.MatchString(entry.Name()) {
				s.warn("%s is not read; call it %s, or name it with --config", entry.Name(), name)
			}
		}
		return settings.Settings{}, nil
	} else if err != nil {
		return settings.Settings{}, fmt.Errorf("cannot read the settings: %w", err)
	}
	s.config = name
	return settings.Parse(ctx, name, content, s.registry)
}

// scanner returns one that reaches the mounts and the web, with the typed origins permitted.
func (s *setup) scanner(typed []string, opts ...agentready.Option) (_ *agentready.Scanner, err error) {
	for _, pair := range s.maps {
		cut := strings.LastIndex(pair, "=")
		if err := s.mounts.add(pair[:cut], pair[cut+1:]); err != nil {
			return nil, fmt.Errorf("--map: %w", err)
		}
	}
	if s.mounts.mux.Fallback, err = s.flags.web(typed); err != nil {
		return nil, err
	}
	return s.flags.scanner(s.settings, &s.mounts, opts...)
}

// inputs returns the files being read, which the output must not overwrite.
func (s *setup) inputs(more ...string) []string {
	return append([]string{s.config, s.gate.baselinePath}, more...)
}

// finish closes what is open. Unless err is set, it gives the gate's verdict.
func (s *setup) finish(err error) (int, error) {
	s.mounts.close()
	s.gate.baseline.close()
	if err = s.output.close(err); err != nil {
		return exitUsage, err
	}
	return s.gate.conclude(s.console), nil
}
