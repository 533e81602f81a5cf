package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	hostcheck "github.com/agentready/agentready/checks/static-host/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/statichost"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
)

// A hostedBuild is a build folder as its host, if it has one, serves it.
type hostedBuild struct {
	*statichost.Site
	host   statichost.Host
	prefix string // its key in mounts.paths
}

func (s *scanCommand) registerHost(flags flagSet) {
	flags.Func("host", "serve --dir as `HOST` would: cloudflare-pages, netlify, vercel, github-pages or none (default: by its rule files)", func(name string) error {
		if s.host = name; name == fetch.NoHost {
			return nil
		}
		return statichost.Host(cmp.Or(name, " ")).Validate()
	})
}

var errHostWithoutDir = errors.New("--host needs --dir: it says how a build folder is served")

// mountBuild serves a site from the build folder. It is the last mount.
func (s *scanCommand) mountBuild(site string) error {
	if info, err := os.Stat(s.dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", s.dir)
	}
	if err := s.mounts.add(site, s.dir); err != nil {
		return err
	}
	prefix, _ := s.mounts.prefixOf(mountKey(site))
	folder := s.mounts.paths[prefix]
	root, err := s.mounts.openRoot(folder)
	if err != nil {
		return err
	}
	files := s.mounts.files(root)
	project, projectFiles := s.mounts.projectOf(folder)
	host := statichost.Host(cmp.Or(s.host, s.settings.Host, string(statichost.Detect(files, projectFiles))))
	if host == fetch.NoHost {
		host = ""
	}
	served, err := statichost.New(files, site, statichost.Options{
		Host: host, Project: projectFiles, BuildPath: inRepository(folder), ProjectPath: inRepository(project),
	})
	s.mounts.build = &hostedBuild{served, host, prefix}
	return err
}

// projectOf returns the nearest folder above a build that has a host's settings,
// as far up as the working folder, or else that one.
func (m *mounts) projectOf(build string) (string, fs.FS) {
	working, _ := resolve(".") // without it, there is no project
	folder := working
	if below, err := filepath.Rel(working, filepath.Dir(build)); err == nil && filepath.IsLocal(below) {
		folder = filepath.Dir(build)
	}
	for ; ; folder = filepath.Dir(folder) {
		root, err := m.openRoot(folder)
		if err != nil {
			return "", nil
		}
		if folder == working || statichost.Detect(nil, root.FS()) != "" {
			return folder, root.FS()
		}
	}
}

// completeBuild names the host in r, and adds what that host would refuse. The
// check runs apart, so that the report stays one of the unchanged suite.
// A folder that is not the site at all is an error.
func (s *scanCommand) completeBuild(ctx context.Context, r *report.Report) error {
	b := s.mounts.build
	if b == nil {
		return nil
	}
	if r.Host = cmp.Or(string(b.host), fetch.NoHost); s.lacksHome(ctx, r) {
		return noHomeIn(s.dir)
	}
	named := namesCheck(s.flags.only, hostcheck.ID)
	if b.host == "" || s.flags.skips(hostcheck.ID) || slices.Contains(s.settings.Skip, hostcheck.ID) || s.flags.only != nil && !named {
		return nil
	}
	own, err := agentready.Scan(context.WithoutCancel(ctx), r.Target,
		agentready.WithFetcher(new(fetch.Mux)), agentready.WithCheck(hostcheck.New(hostcheck.Options{Site: b.Site})),
		agentready.WithSuite(score.Suite{Name: hostcheck.ID, Version: "1.0.0", Entries: []score.Entry{{ID: hostcheck.ID, Unscored: !named}}}))
	if err != nil {
		return err
	}
	r.Checks = append(slices.DeleteFunc(r.Checks, func(c report.Check) bool { return c.ID == hostcheck.ID }), own.Checks...)
	return r.Rescore(r.Policy)
}

// aboveTheFolder answers, offline, for the rest of the origin that a folder lies
// under. A file that checks guess at is judged by the folder
// alone. Anything else there, such as robots.txt, is out of sight, not missing.
func aboveTheFolder(site string, sought []string, others fetch.Fetcher) fetch.Fetcher {
	return fetch.Func(func(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
		switch {
		case !weburl.SameOrigin(req.URL, site):
			return others.Fetch(ctx, req)
		case slices.ContainsFunc(sought, func(name string) bool { return strings.HasSuffix(req.URL, strings.TrimPrefix(name, "/")) }):
			return &fetch.Response{Status: http.StatusNotFound, Static: true}, nil
		}
		return nil, &fetch.Error{URL: req.URL, Cause: fetch.CauseDynamic, Err: errors.New("it lies above the folder")}
	})
}

// soughtPaths returns the paths that the checks guess at, but for robots.txt.
func soughtPaths(registry *check.Registry) (paths []string) {
	for _, c := range registry.All() {
		paths = append(paths, c.Meta().Paths...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(robots.Paths(), path) })
}

// orDomain returns the typed sites or, for a build folder with none, the one in its CNAME file.
func (s *scanCommand) orDomain(typed []string) []string {
	if s.dir == "" || len(typed) > 0 {
		return typed
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil
	}
	defer root.Close() //nolint:errcheck // it was only read
	file, err := fetch.FS(root.FS()).Fetch(context.Background(), fetch.Request{URL: "CNAME", MaxBytes: 1 << 10})
	if err != nil {
		return nil
	}
	domains := strings.Fields(strings.TrimPrefix(string(file.Body), "\uFEFF"))
	return domains[:min(len(domains), 1)]
}

// lacksHome reports whether pages were to be judged in a folder that has no home page and no API.
func (s *scanCommand) lacksHome(ctx context.Context, r *report.Report) bool {
	var wanted bool
	for _, c := range r.Checks {
		switch c.ID {
		case "page-content", "links", "forms", "browser":
			wanted = true
		case "openapi", "agents-json", "mcp", "a2a":
			if c.Status != evidence.StatusNotApplicable {
				return false
			}
		}
	}
	home, err := s.mounts.Fetch(ctx, fetch.Request{URL: s.mounts.build.prefix + "/", Method: http.MethodHead, NoRedirect: true})
	return wanted && err == nil && home.Status == http.StatusNotFound
}

func noHomeIn(dir string) error {
	for _, place := range []string{dir, filepath.Dir(filepath.Clean(dir))} {
		if meant := builtIn(os.DirFS(place), place == dir); meant != "" {
			return fmt.Errorf("--dir: %s has no index.html; did you mean --dir %s?", dir, filepath.Join(place, meant))
		}
	}
	return fmt.Errorf("--dir: %s has no index.html, and no rule of its host answers for the home page; did the build run?", dir)
}

// buildNames are where generators write. The last, public, is a source folder for many of them.
var buildNames = []string{"dist", "build", "_site", "out", "site", "_build/html", ".vitepress/dist", ".output/public", "public"}

// builtIn returns the folder of project that looks like a built site, or "". With
// deep set it looks further down, and takes any name if there is no other.
func builtIn(project fs.FS, deep bool) string {
	var patterns []string
	for _, name := range buildNames {
		patterns = append(patterns, name)
		if deep {
			patterns = append(patterns, "*/"+name)
		}
	}
	if deep {
		patterns = append(patterns, "*")
	}
	for _, pattern := range patterns {
		found, _ := fs.Glob(project, pattern+"/index.html") // the pattern is sound
		if found = slices.DeleteFunc(found, func(name string) bool { return strings.HasPrefix(name, "node_modules/") }); len(found) == 1 {
			return path.Dir(found[0])
		}
	}
	return ""
}
