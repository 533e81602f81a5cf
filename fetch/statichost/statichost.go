// Package statichost serves a build folder as a static host would: with its
// redirect and header rules, its clean URLs and its fallbacks, and without the
// files that it drops.
//
// No code is run. Where a function, a proxy or a visitor's location decides the
// answer, a request fails with [fetch.CauseDynamic], which means "cannot tell".
package statichost

import (
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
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

// A Site is a [fetch.Fetcher] for one build folder. Its responses are Static.
type Site struct {
	build, project folder
	origin         string
	base           string // decoded, with no slash at the end

	rules   []rule
	headers []headerBlock
	code    []codePath

	ruleIndex, headerIndex index

	// hides tells the files that are not published, find applies the host's clean
	// URLs, and missing answers when nothing else has.
	hides   func(name string) bool
	find    func(path string) answer
	missing func(path string) answer
	// joinsHeaders makes a later block add to a field, not replace it.
	joinsHeaders bool

	problems []Problem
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
		build: folder{build, opts.BuildPath}, project: folder{opts.Project, opts.ProjectPath},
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
