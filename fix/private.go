package fix

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
	"github.com/agentready/agentready/internal/lazy"
)

var (
	draftName = lazy.Regexp(`(?i)(^|/)_?drafts?/|[._]draft\.`)

	metaTag   = lazy.Regexp(`<meta\s[^>]*`)
	describes = lazy.Regexp(`(name|property)\s*=\s*["']?[\w:.]*(description|keywords|title)`)
	noIndex   = lazy.Regexp(`\bno[-_ ]?index\b`)
	none      = lazy.Regexp(`(^|[^\w-])none\b`)
	crawler   = lazy.Regexp(`bot|spider|crawl|yandex|slurp|-user`)
	noPreview = lazy.Regexp(`max-image-preview\s*:\s*none`)

	// meantDisallow starts a line of robots.txt that is a refusal, however it is spelt.
	meantDisallow = lazy.Regexp(`(?im)^[ \t]*(?:d[a-z -]{4,9}|noindex)[ \t:]+([/*])`)
)

// isNoIndex heeds a directive for any one crawler, and one that is misspelt.
func isNoIndex(header http.Header, text []byte) bool {
	tags := metaTag().FindAll(bytes.ToLower(text), -1)
	tags = append(tags, []byte("robots "+strings.ToLower(strings.Join(header.Values("X-Robots-Tag"), ","))))
	return slices.ContainsFunc(tags, func(tag []byte) bool {
		return !describes().Match(tag) && (noIndex().Match(tag) || crawler().Match(tag) && none().Match(noPreview().ReplaceAll(tag, nil)))
	})
}

// readRobots returns robots.txt as its owner meant it, or nil if it is out of sight.
func (b *build) readRobots(ctx context.Context) *robots.File {
	resp, err := b.fetcher.Fetch(ctx, fetch.Request{URL: b.report.Target + "/robots.txt", Partial: true})
	switch {
	case err != nil || resp.Status >= http.StatusInternalServerError || resp.Status == http.StatusTooManyRequests:
		return nil
	case resp.Status != http.StatusOK:
		return new(robots.File)
	}
	const forStrayRules = "User-agent: *\nDisallow:\n"
	return robots.Parse(meantDisallow().ReplaceAll(append([]byte(forStrayRules), textOf(resp)...), []byte("Disallow: $1")))
}

// withoutRefused drops the pages that are refused to all, or to a search or user
// agent that may read others. To shut an agent out says nothing of any one page.
func withoutRefused(pages []entry, rules *robots.File) []entry {
	refusedBy := func(policy robots.Policy) func(entry) bool {
		return func(e entry) bool {
			return slices.ContainsFunc(e.paths, func(path string) bool {
				allowed, _ := policy.Decide(path)
				return !allowed
			})
		}
	}
	pages = slices.DeleteFunc(pages, refusedBy(rules.For("*")))
	open := slices.Clone(pages)
	for _, agent := range agents.With(agents.Known(), "Googlebot", "Bingbot", "DuckDuckBot", "Yandex", "Baiduspider") {
		policy := agent.Policy(rules)
		refused := refusedBy(policy)
		if policy.Named && agent.Purpose != evidence.PurposeTraining && slices.ContainsFunc(open, func(e entry) bool { return !refused(e) }) {
			pages = slices.DeleteFunc(pages, refused)
		}
	}
	return pages
}

// readPatterns makes the excluded paths into the rules of a robots.txt.
func (b *build) readPatterns() error {
	text := "User-agent: *\n"
	for _, pattern := range b.patterns {
		if strings.IndexAny(pattern, "/*") != 0 || strings.ContainsAny(pattern, "#\r\n") {
			return fmt.Errorf("cannot exclude %q: a pattern starts with / or *, as in robots.txt, and has no # or line break", pattern)
		}
		text += "Disallow: " + strings.ReplaceAll(pattern, " ", "%20") + "\n"
	}
	b.excluded = robots.Parse([]byte(text)).For("*")
	return nil
}

func (b *build) excludes(url string) bool {
	path, own := strings.CutPrefix(url, b.report.Target+"/")
	allowed, _ := b.excluded.Decide("/" + path)
	return own && !allowed
}

// A visitor is the build as the public meets it, so that the walk finds no page by way
// of one that is guarded or a draft. It asks nothing of other sites.
type visitor struct {
	*build
	mu      sync.Mutex
	guarded func(path string) bool
}

func (v *visitor) Fetch(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	address, _, _ := strings.Cut(req.URL, "?")
	if below, ok := strings.CutPrefix(address, v.base()); ok && v.isKeptFrom(unescape(below)) || !weburl.SameOrigin(req.URL, v.base()) {
		return &fetch.Response{URL: req.URL, Status: http.StatusNotFound, Header: http.Header{}}, nil
	}
	return v.fetcher.Fetch(ctx, req)
}

func (v *visitor) Folder(site string) *fetch.Folder {
	if server, ok := v.fetcher.(fetch.FolderServer); ok {
		return server.Folder(site)
	}
	return nil
}

func (v *visitor) isKeptFrom(name string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return draftName().MatchString(name) || v.guarded("/"+name)
}
