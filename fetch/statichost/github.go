package statichost

import (
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/agentready/agentready/internal/lazy"
)

const domainFile = "CNAME"

func (s *Site) loadGitHub() {
	s.reportUnused("GitHub Pages")
	s.find = func(p string) answer { return s.findPretty(p, http.StatusMovedPermanently) }
	s.hides = func(name string) bool { return strings.HasPrefix(name, ".git/") || strings.HasPrefix(name, ".github/") }
	d := s.readWorkflows()
	if !s.build.has(".nojekyll") && (!d.skipsJekyll || s.isJekyllSource()) {
		s.loadJekyll()
	}
	hidden := s.hides
	if d.dropsDots.file != "" {
		s.hides = func(name string) bool { return strings.Contains("/"+name, "/.") || hidden(name) }
	}
	switch {
	case !s.build.has(".well-known"):
	case d.dropsDots.file != "":
		s.report(KindUpload, d.dropsDots,
			"upload-pages-artifact leaves out .well-known, unless it is v5 or later and has include-hidden-files: true")
	case !d.known && !hidden(".well-known/file"):
		s.report(KindUnfollowed, s.build.place(".well-known"),
			"no workflow shows how the folder is deployed; "+
				"from v4 on, upload-pages-artifact leaves out .well-known unless it has include-hidden-files: true")
	}
}

// A deployment is what a project's workflows show of how it reaches GitHub Pages.
type deployment struct {
	known, skipsJekyll bool
	dropsDots          place // the step that leaves out every name that starts with a dot, if any
}

var (
	// An action that is pinned to a commit has its version in a comment, if anywhere.
	uploadStep    = lazy.Regexp(`actions/upload-pages-artifact@(?:v(\d+)|\S+\s+#\s*v?(\d+))?`)
	keepsHidden   = lazy.Regexp(`(?m)^[^#\n]*include-hidden-files:\s*["']?(true|\$)`)
	addsNoJekyll  = lazy.Regexp(`peaceiris/actions-gh-pages@|mkdocs gh-deploy`)
	asksForJekyll = lazy.Regexp(`(?m)^[^#\n]*(enable_jekyll:\s*["']?true|actions/jekyll-build-pages@)`)
)

func (s *Site) readWorkflows() (d deployment) {
	const dir = ".github/workflows/"
	for _, entry := range s.project.list(path.Clean(dir)) {
		text, _ := s.project.text(dir + entry.Name()) // what cannot be read shows nothing
		if ext := path.Ext(entry.Name()); ext != ".yml" && ext != ".yaml" {
			continue
		}
		// Jekyll writes _site, and does not run on it again.
		skips := !asksForJekyll().MatchString(text) || path.Base(s.build.path) == "_site"
		for at, line := range (ruleFile{s.project.place(dir + entry.Name()), text}).lines() {
			upload := uploadStep().FindStringSubmatch(line)
			deploys := upload != nil || addsNoJekyll().MatchString(line)
			d.known = d.known || deploys
			d.skipsJekyll = d.skipsJekyll || skips && (deploys || strings.Contains(line, "actions/deploy-pages@"))
			if upload == nil {
				continue
			}
			if major, err := strconv.Atoi(upload[1] + upload[2]); major == 4 || (major > 4 || err != nil) && !keepsHidden().MatchString(text) {
				d.dropsDots = at
			}
		}
	}
	return d
}
