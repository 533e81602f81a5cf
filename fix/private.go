package fix

import (
	"bytes"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
)

var (
	draftName = lazy(`(?i)(^|/)_?drafts?/|[._]draft\.`)
	// doubtfulName is that of a backup, or an address that is meant not to be guessed.
	doubtfulName = lazy(`(?i)(^|/)_|(\b|_)(old|bak|backups?|orig|copy|te?mp|drafts?|private)(\b|[_\d])|` +
		`[a-z\d]{20}|\d[a-z\d]{9}|[a-z\d]{9}\d|[a-z\d]{4}\d[a-z\d]{5}`)

	metaTag   = lazy(`<meta\s[^>]*`)
	describes = lazy(`(name|property)\s*=\s*["']?[\w:.]*(description|keywords|title)`)
	noIndex   = lazy(`\bno[-_ ]?index\b`)
	none      = lazy(`(^|[^\w-])none\b`)
	crawler   = lazy(`bot|spider|crawl|yandex|slurp|-user`)
	noPreview = lazy(`max-image-preview\s*:\s*none`)

	// meantDisallow starts a line of robots.txt that is a refusal, however it is spelt.
	meantDisallow = lazy(`(?im)^[ \t]*(?:d[a-z -]{4,9}|noindex)[ \t:]+([/*])`)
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
func (s *site) readRobots(ctx context.Context) *robots.File {
	resp, err := s.fetcher.Fetch(ctx, fetch.Request{URL: s.report.Target + "/robots.txt", Partial: true})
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

// vouchedFor drops the pages that are in doubt, unless a page that is kept links to
// them. If the owner has a sitemap, those are all that it does not name.
func vouchedFor(pages []entry, home string, mapped map[string]bool) (kept []entry) {
	doubted := map[string][]entry{}
	for _, e := range pages {
		if key := pageKey(e.url); key == home || mapped[key] || len(mapped) == 0 && !doubtfulName().MatchString(e.name) {
			kept = append(kept, e)
		} else {
			doubted[key] = append(doubted[key], e)
		}
	}
	for i := 0; i < len(kept); i++ {
		for _, key := range kept[i].links {
			kept = append(kept, doubted[key]...)
			delete(doubted, key)
		}
	}
	return kept
}

// lazy compiles an expression when it is first used, so that an import does no work.
func lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
