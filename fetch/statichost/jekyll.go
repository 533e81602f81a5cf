package statichost

import (
	"bufio"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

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
