// Package statichost serves a build folder as a static host would: with its
// redirect and header rules, its clean URLs and its fallbacks, and without the
// files that it drops.
//
// No code is run. Where a function or a proxy decides the answer, a request fails with
// [fetch.CauseDynamic], which means "cannot tell". The error wraps [fetch.ErrUnreadRule] if
// only a rule that is not followed might answer. A rule with a condition on the visitor,
// such as a country, is judged for one who does not meet it.
//
// No live host was tested. The rules follow the vendors' documentation, and tests hold
// the model to Jekyll and to the packages of Cloudflare, Netlify and Vercel. The clean URLs
// of Netlify, Vercel and GitHub Pages follow others' reports.
package statichost

import (
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/lazy"
)

// A Host is a service that publishes a folder.
type Host string

// The hosts. The zero Host has no rules, and finds files as [fetch.FS] does.
const (
	CloudflarePages Host = "cloudflare-pages"
	Netlify         Host = "netlify"
	Vercel          Host = "vercel"
	GitHubPages     Host = "github-pages"
)

// Validate reports an error if h is neither one of the hosts nor zero.
func (h Host) Validate() error {
	if !slices.Contains([]Host{"", CloudflarePages, Netlify, Vercel, GitHubPages}, h) {
		return fmt.Errorf("the host %q is not %s, %s, %s or %s", h, CloudflarePages, Netlify, Vercel, GitHubPages)
	}
	return nil
}

// Options say how a folder is served.
type Options struct {
	// Host is the host to imitate; see [Detect].
	Host Host
	// Project is the folder that holds netlify.toml, vercel.json, functions and
	// the like. What it lacks is sought in the build folder. It may be nil.
	Project fs.FS
	// BuildPath and ProjectPath are put before the names of the two folders' files
	// in a [Problem].
	BuildPath, ProjectPath string
}

// A Site is a [fetch.FolderServer] for one build folder. Its responses are Static.
type Site struct {
	host           Host
	build, project folder
	origin         string
	base           string // decoded, with no slash at the end

	rules   []rule
	headers []headerBlock
	code    []codePath
	unread  []codePath // where rules that are not followed might answer

	ruleIndex, headerIndex index

	// hides tells the files that are not published, find applies the host's clean
	// URLs, and missing answers when nothing else has.
	hides   func(name string) bool
	find    func(path string) answer
	missing func(path string) answer
	// folded maps names in lower case to the files' own, on a host that overlooks capitals.
	folded func() map[string]string

	problems    []Problem
	slowMatches atomic.Int32
}

// New reads the rules for build, which is served at siteURL: an origin, with a base
// path if it has one. A rule that is bad is left out, and is among [Site.Problems].
//
// Under a base path, a rule that does not start with that path is taken to be
// relative to it. To keep symbolic links from leading out of a folder, pass the
// FS of an os.Root.
func New(build fs.FS, siteURL string, opts Options) (*Site, error) {
	u, err := weburl.Parse(siteURL)
	if err == nil {
		err = opts.Host.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("statichost: %w", err)
	}
	s := &Site{
		host: opts.Host, build: folder{build, opts.BuildPath}, project: folder{opts.Project, opts.ProjectPath},
		origin: u.Scheme + "://" + u.Host, base: strings.TrimSuffix(u.Path, "/"),
		hides: func(string) bool { return false }, ruleIndex: index{}, headerIndex: index{},
	}
	s.find, s.missing = s.findAny, s.errorPage
	switch opts.Host {
	case CloudflarePages:
		s.loadCloudflare()
	case Netlify:
		s.loadNetlify()
	case Vercel:
		s.loadVercel()
	case GitHubPages:
		s.loadGitHub()
	default:
		s.missing = func(string) answer { return answer{status: http.StatusNotFound} }
	}
	for i, r := range s.rules {
		s.ruleIndex.add(i, r.source)
	}
	for i, b := range s.headers {
		s.headerIndex.add(i, b.source)
	}
	return s, nil
}

// Detect returns the host that the rule files in a build folder and its project
// are written for, or "" if there are none. Either folder may be nil.
//
// Netlify and Cloudflare both read _redirects and _headers. With nothing else to
// go by it is Netlify, which accepts more. GitHub Pages has no rule files, and
// is known by a CNAME file.
func Detect(build, project fs.FS) Host {
	b, p := folder{fsys: build}, folder{fsys: project}
	headers, _ := b.text(headersFile) // New reports a file that cannot be read
	switch {
	case p.has(netlifyFile, netlifyFrameworkFile), b.has(netlifyFile):
		return Netlify
	case readWrangler(p).hasFolder, b.has(workerFile, routesFile):
		return CloudflarePages
	case p.has(vercelFile), p.has(unreadVercelFiles...), b.has(vercelFile):
		return Vercel
	case cloudflareHeaders().MatchString(headers):
		return CloudflarePages
	case b.has(redirectsFile, headersFile):
		return Netlify
	case b.has(domainFile):
		return GitHubPages
	}
	return ""
}

// cloudflareHeaders finds a line that removes a field, or that names one of Cloudflare's domains.
var cloudflareHeaders = lazy.Regexp(`(?m)^[ \t]*(! .*\S|(?i:https?)://.*\.(pages|workers)\.dev)`)

// A Kind is a sort of [Problem]. Later releases may add kinds.
type Kind string

// The kinds.
const (
	KindBadRule    Kind = "bad-rule"        // the host refuses a rule, or a whole file of them
	KindUnfollowed Kind = "unfollowed"      // the host may follow it, but a Site cannot
	KindUnused     Kind = "unused-file"     // the file holds rules for another host
	KindJekyll     Kind = "jekyll-drops"    // published files are lost for want of a .nojekyll
	KindConverted  Kind = "jekyll-converts" // Markdown in .well-known is published only as HTML
	KindUpload     Kind = "upload-drops"    // a workflow leaves .well-known out of what it deploys
)

// A Problem is something in the folders that will not work as its author meant.
type Problem struct {
	Kind Kind
	// File is a slash-separated path; see [Options].
	File string
	// Line starts at 1. It is 0 for a file as a whole.
	Line int
	// Text is that line, if the rule is written on one.
	Text string
	// Reason says what is wrong, in lower case and without a full stop.
	Reason string
}

// String returns the place and the reason.
func (p Problem) String() string { return place{file: p.File, line: p.Line}.String() + ": " + p.Reason }

const maxProblems = 1000

// Problems returns the first 1,000 problems that [New] met.
func (s *Site) Problems() []Problem { return slices.Clone(s.problems) }

// A place is a file, or a line of one.
type place struct {
	file string
	line int
	text string
}

func (at place) String() string {
	if at.line == 0 {
		return at.file
	}
	return fmt.Sprintf("%s:%d", at.file, at.line)
}

func (s *Site) report(kind Kind, at place, format string, args ...any) {
	if len(s.problems) < maxProblems {
		s.problems = append(s.problems, Problem{kind, at.file, at.line, strings.ToValidUTF8(at.text, "\uFFFD"), strings.ToValidUTF8(fmt.Sprintf(format, args...), "\uFFFD")})
	}
}

// refuse reports the rule at a place as bad, unless err is nil.
func (s *Site) refuse(at place, err error) {
	if err != nil {
		s.report(KindBadRule, at, "%v", err)
	}
}

// passOver notes rules that are not followed, and so might answer any path. If guards is
// set, they might refuse one too.
func (s *Site) passOver(at place, guards bool, format string, args ...any) {
	s.report(KindUnfollowed, at, format, args...)
	s.unread = append(s.unread, codePath{prefix: "/", doubt: unreadAt(at), guards: guards})
}

// passes reports whether rule number n, from 0, is beyond those that are followed.
// What the rest would do is then in doubt.
func (s *Site) passes(n, most int, at place) bool {
	if n >= most {
		s.passOver(at, true, "the rules from here on are not followed, as there are more than %d", most)
	}
	return n >= most
}

// reportUnused names the rule files of Netlify and Cloudflare on a host that has no use for them.
func (s *Site) reportUnused(host string) {
	for _, name := range []string{redirectsFile, headersFile} {
		if s.build.has(name) {
			s.report(KindUnused, s.build.place(name), "%s does not read %s", host, name)
		}
	}
}
