package cli

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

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
