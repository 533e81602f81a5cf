package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/settings"
)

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
	in, err := s.open(ctx, name)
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
	defer in.Close()
	s.config = name
	content, err := io.ReadAll(io.LimitReader(in, maxSettings+1))
	if err == nil && len(content) > maxSettings {
		err = fmt.Errorf("it is larger than %s", prose.Bytes(maxSettings))
	}
	if err != nil {
		return settings.Settings{}, fmt.Errorf("reading %s: %w", name, err)
	}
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
