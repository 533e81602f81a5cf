package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	"github.com/agentready/agentready/fetch"
)

// settings are the flags that make a Scanner, for both scan and validate.
type settings struct {
	checks       []string
	strict       bool
	maps         []string
	offline      bool
	allowPrivate bool
	userAgent    string
	timeout      time.Duration

	roots []*os.Root // the folders that have been opened
}

func (s *settings) register(flags flagSet) {
	flags.Func("checks", "run only the checks in `LIST`, such as agents-json,sitemap@1.0.0", func(list string) error {
		refs := strings.Fields(strings.ReplaceAll(list, ",", " "))
		if s.checks = append(s.checks, refs...); len(refs) == 0 {
			return errors.New("it names no check")
		}
		return nil
	})
	flags.Func("map", "read the URLs under a prefix from a local file or folder: `PREFIX=PATH` (repeatable)", func(pair string) error {
		if s.maps = append(s.maps, pair); !strings.Contains(pair, "=") {
			return errors.New("it is not PREFIX=PATH")
		}
		return nil
	})
	flags.Func("timeout", "allow the time `D` for one target, such as 5s (default 1m)", func(value string) (err error) {
		if s.timeout, err = time.ParseDuration(value); err != nil || s.timeout <= 0 {
			return errors.New("it is not a time such as 5s or 2m")
		}
		return nil
	})
	flags.BoolVar(&s.strict, "strict", false, "fail the unknown fields of Agent Format files")
	flags.BoolVar(&s.offline, "offline", false, "make no request: what is not read locally is unreachable")
	flags.BoolVar(&s.allowPrivate, "allow-private", false, "permit addresses that are not public; an origin typed as an argument always is")
	flags.StringVar(&s.userAgent, "user-agent", "", "send `TEXT` as the User-Agent")
}

// fetcher returns the way to the outside, with the typed origins permitted.
func (s *settings) fetcher(c console, typed []string) (*fetch.Mux, error) {
	mux := new(fetch.Mux)
	for _, pair := range s.maps {
		cut := strings.LastIndex(pair, "=")
		if err := s.mount(mux, pair[:cut], pair[cut+1:]); err != nil {
			return nil, fmt.Errorf("--map: %w", err)
		}
	}
	if s.offline {
		return mux, nil
	}
	opts := fetch.HTTPOptions{Allow: typed, AllowPrivate: s.allowPrivate, UserAgent: s.userAgent}
	if slices.ContainsFunc([]string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"}, func(name string) bool { return c.getenv(name) != "" }) {
		opts.Client = http.DefaultClient
	}
	web, err := fetch.NewHTTP(opts)
	mux.Fallback = web
	return mux, err
}

// mount serves prefix from a file or folder that the user named.
func (s *settings) mount(mux *fetch.Mux, prefix, path string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	folder, name := path, "."
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		folder, name = filepath.Dir(path), filepath.Base(path)
	}
	root, err := s.openRoot(folder)
	if err != nil {
		return err
	}
	return mux.Mount(prefix, root.FS(), name)
}

func (s *settings) openRoot(folder string) (*os.Root, error) {
	if i := slices.IndexFunc(s.roots, func(r *os.Root) bool { return r.Name() == folder }); i >= 0 {
		return s.roots[i], nil
	}
	root, err := os.OpenRoot(folder)
	if err == nil {
		s.roots = append(s.roots, root)
	}
	return root, err
}

func (s *settings) close() {
	for _, root := range s.roots {
		_ = root.Close() // it was only read
	}
}

func (s *settings) scanner(f fetch.Fetcher, opts ...agentready.Option) (*agentready.Scanner, error) {
	limits := check.Limits{ScanTimeout: s.timeout}
	if s.timeout > time.Minute { // a patient scan is patient with each request too
		limits.RequestTimeout = s.timeout / 4
	}
	opts = append(opts, agentready.WithFetcher(f), agentready.WithLimits(limits), agentready.WithOnly(s.checks...))
	if s.strict {
		opts = append(opts, agentready.WithCheck(agentformat.New(agentformat.Options{Strict: true})))
	}
	return agentready.New(opts...)
}

// curbHeap makes the collector work harder near a size that only huge documents
// reach; left alone, the heap grows to twice what they need. It suits one target
// at a time, not a list of them.
func curbHeap(c console) {
	if c.getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(240 << 20)
	}
}
