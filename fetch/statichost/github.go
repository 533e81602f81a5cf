package statichost

import (
	"bufio"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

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

const (
	jekyllConfig    = "_config.yml"
	maxJekyllConfig = 256 << 10
)

var errJekyllPage = mayAnswer("a page that Jekyll makes")

func (s *Site) isJekyllSource() bool { return s.build.has(jekyllConfig, "_posts", "_layouts") }

// loadJekyll takes the folder for Jekyll's input. A file with front matter is a
// template there: Markdown gives way to HTML, and anything else may change.
func (s *Site) loadJekyll() {
	var config struct{ Include []string }
	if f := s.read(jekyllConfig, s.build); len(f.text) > maxJekyllConfig || yaml.Unmarshal([]byte(f.text), &config) != nil {
		s.report(KindUnfollowed, f.place, `the file is not YAML with a list as its "include"`)
	}
	s.hides = func(name string) bool { return jekyllDrops(name, config.Include) }
	find := s.find
	s.find = func(p string) answer {
		switch a := find(p); {
		case !s.hasFrontMatter(a.file):
			return a
		case isMarkdown(a.file.name):
			return s.errorPage(p)
		}
		return answer{doubt: errJekyllPage}
	}
	s.missing = s.missingUnderJekyll
	s.reportDropped()
}

func isMarkdown(name string) bool { return path.Ext(name) == ".md" || path.Ext(name) == ".markdown" }

// hasFrontMatter looks as Jekyll does, to which a byte-order mark means that there is none.
func (s *Site) hasFrontMatter(f file) bool {
	if f.info == nil || !f.info.Mode().IsRegular() {
		return false
	}
	in, err := s.build.fsys.Open(f.name)
	if err != nil {
		return false
	}
	defer in.Close()
	line, err := bufio.NewReaderSize(in, 128).ReadSlice('\n')
	return err == nil && strings.TrimRight(string(line), " \t\r\n") == "---"
}

func jekyllDrops(name string, include []string) bool {
	end := 0
	for segment := range strings.SplitSeq(name, "/") {
		end += len(segment) + 1
		special := strings.ContainsAny(segment[:1], "._#") || strings.HasSuffix(segment, "~")
		if special && !slices.ContainsFunc(include, func(pattern string) bool {
			pattern = strings.Trim(pattern, "/")
			matched, _ := path.Match(pattern, segment) // a bad pattern includes nothing
			return matched || pattern == name || pattern == name[:end-1]
		}) {
			return true
		}
	}
	return false
}

// missingUnderJekyll allows for the pages that Jekyll makes: of Markdown, and
// of anything at all in a site that is configured for it.
func (s *Site) missingUnderJekyll(p string) answer {
	page := strings.TrimSuffix(p, ".html")
	source := s.first(page+".md", page+".markdown", strings.TrimSuffix(p, ".css")+".scss", page+"/index.md", page+"/README.md")
	if source.given() || !s.hides(path.Clean("/" + p + "/x")[1:]) && s.build.has("_posts", "_layouts") {
		return answer{doubt: errJekyllPage}
	}
	return s.errorPage(p)
}

// reportDropped names the folders that were built to be published. In the source
// of a Jekyll site, those that start with an underscore are Jekyll's own.
func (s *Site) reportDropped() {
	var lost []string
	var at place
	for _, entry := range s.build.list(".") {
		if dir := entry.Name(); entry.IsDir() && (dir == ".well-known" || dir[0] == '_' && !s.isJekyllSource()) {
			if name := s.firstHidden(dir); name != "" {
				if lost = append(lost, dir+"/"); len(lost) == 1 {
					at = s.build.place(name)
				}
			}
		}
	}
	if len(lost) > 0 {
		s.report(KindJekyll, at, "without a .nojekyll file, GitHub Pages runs Jekyll on a branch, and Jekyll leaves out %s",
			strings.Join(lost, " and "))
	}
}

// firstHidden returns a file under dir that is lost because dir is. On the way, it
// reports the Markdown that Jekyll would take for a page, as it does every SKILL.md.
func (s *Site) firstHidden(dir string) (found string) {
	_ = fs.WalkDir(s.build.fsys, dir, func(name string, entry fs.DirEntry, err error) error { // what cannot be listed is not named
		if err != nil || entry.IsDir() || entry.Name()[0] == '.' {
			return err
		}
		if s.hides(name) {
			found = name
			return fs.SkipAll
		}
		if isMarkdown(name) && s.hasFrontMatter(s.exact(name).file) {
			s.report(KindConverted, s.build.place(name), "the file has front matter, so Jekyll makes HTML of it, and its own URL answers 404")
		}
		return nil
	})
	return found
}
