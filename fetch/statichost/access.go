package statichost

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentready/agentready/internal/lazy"
)

// Guarded returns a test of whether visitors may be kept from a path below siteURL:
// by a password, a role, middleware, an .htaccess, or rules that cannot be read.
// It heeds the files of every host, as a wrong guess at the host would give a page
// away. The project may be nil. The test is not for concurrent use.
func Guarded(build, project fs.FS, siteURL string) (func(path string) bool, error) {
	var sites []*Site
	for _, host := range []Host{CloudflarePages, Netlify, Vercel} {
		for _, home := range []fs.FS{project, build} {
			s, err := New(build, siteURL, Options{Host: host, Project: home})
			if err != nil {
				return nil, err
			}
			sites = append(sites, s)
		}
	}
	apache := htaccess{folder{fsys: build}, map[string][]*regexp.Regexp{}}
	return func(p string) bool {
		clean := strings.TrimSuffix(p, ".html")
		return apache.guards(p) || slices.ContainsFunc(sites, func(s *Site) bool { return s.guards(p) || s.guards(clean) })
	}, nil
}

func (s *Site) guards(p string) bool {
	guards := func(c codePath) bool { return c.guards && c.covers(p) }
	return slices.ContainsFunc(s.code, guards) || slices.ContainsFunc(s.unread, guards) ||
		slices.ContainsFunc(s.ruleIndex.near(p), func(i int) bool { return s.rules[i].guards && s.rules[i].covers(p) }) ||
		slices.ContainsFunc(s.headerIndex.near(p), func(i int) bool { return s.headers[i].set["Basic-Auth"] != nil && s.headers[i].covers(p) })
}

// An htaccess reads the access rules of Apache, once for each folder.
type htaccess struct {
	build  folder
	closed map[string][]*regexp.Regexp // by folder
}

var (
	apacheScope   = lazy.Regexp(`(?i)^<Files(Match|\s+~)?\s+"?(.*?)"?\s*>`)
	apacheDenial  = lazy.Regexp(`(?i)^(Require\s|Deny\s+from\s+all|Order\s+allow,\s*deny)`)
	apacheGrant   = lazy.Regexp(`(?im)^\s*(Require\s+(all\s+granted|not\s)|Allow\s+from\s+all)`)
	apacheRefusal = lazy.Regexp(`(?i)^(?:RewriteRule\s+"?(\S+?)"?\s.*[\[,](?:F|forbidden|R=40\d)[,\]]|Redirect(?:Match)?\s+40\d\s+"?([^\s"]+))`)
)

func (h htaccess) guards(p string) bool {
	for dir := path.Dir(p); ; dir = path.Dir(dir) {
		if _, known := h.closed[dir]; !known {
			h.closed[dir] = h.read(path.Join(".", dir, ".htaccess"))
		}
		for _, re := range h.closed[dir] { // a directive is about a path, the part below its folder, or a name
			if re.MatchString(p) || re.MatchString(strings.TrimPrefix(p[len(dir):], "/")) || re.MatchString(path.Base(p)) {
				return true
			}
		}
		if dir == path.Dir(dir) {
			return false
		}
	}
}

// read returns what a file closes. Where it is in doubt, that is everything.
func (h htaccess) read(name string) (closed []*regexp.Regexp) {
	shut := func(expr string) {
		re, err := compileSmall(expr)
		if err != nil || strings.HasPrefix(expr, "!") {
			re = regexp.MustCompile("")
		}
		closed = append(closed, re)
	}
	text, err := h.build.text(name)
	if err != nil && h.build.has(name) {
		shut("")
	}
	scope, granted := "", apacheGrant().MatchString(text)
	for _, line := range (ruleFile{text: text}).lines() {
		files, refusal, lower := apacheScope().FindStringSubmatch(line), apacheRefusal().FindStringSubmatch(line), strings.ToLower(line)
		switch {
		case files != nil && files[1] != "":
			scope = files[2]
		case files != nil:
			scope = "^" + strings.NewReplacer(".", `\.`, "*", ".*", "?", ".").Replace(files[2]) + "$"
		case strings.HasPrefix(lower, "</files"):
			scope = ""
		case refusal != nil:
			shut(refusal[1] + refusal[2])
		case strings.HasPrefix(lower, "order") && granted:
		case apacheDenial().MatchString(line) && !apacheGrant().MatchString(line):
			shut(scope)
		}
	}
	return closed
}
