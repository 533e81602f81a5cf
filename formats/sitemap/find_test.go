package sitemap

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// probe is a check of one step.
type probe func(context.Context, *check.Target)

func (probe) Meta() check.Meta { return check.Meta{ID: "probe", Version: "1.0.0"} }

func (p probe) Steps() []check.Step {
	return []check.Step{{ID: "probe", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		p(ctx, target)
		return nil
	}}}
}

func TestFindRequestsOnlyWhatIsAllowed(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{
		"/robots.txt": fetchtest.Text("Sitemap: https://example.com/no/a\nSitemap: https://example.com/moved\nSitemap: https://example.com/yes"),
		"/moved":      fetchtest.Redirect("/no/b"),
		"/yes":        fetchtest.Text("https://example.com/1\nhttps://example.com/2"),
	})
	var pages []string
	got := checktest.Run(t, probe(func(ctx context.Context, target *check.Target) {
		for _, e := range Find(ctx, target, func(url string) bool { return !strings.Contains(url, "/no/") }).Pages {
			pages = append(pages, e.Loc.Text)
		}
	}), site)
	if diff := cmp.Diff([]string{"https://example.com/1", "https://example.com/2"}, pages); diff != "" {
		t.Error(diff)
	}
	if len(got.Requests) != 3 {
		t.Errorf("requested %v", got.Requests)
	}
}

func TestFindUnpacksOneBombAtMost(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{
		"/robots.txt": fetchtest.Text("Sitemap: https://example.com/a\nSitemap: https://example.com/b"),
		"*":           {Body: strings.Repeat(pack(t, strings.Repeat(" ", 1<<20)), 60)},
	})
	var found *Site
	checktest.Run(t, probe(func(ctx context.Context, target *check.Target) { found = Find(ctx, target, nil) }), site)
	if len(found.Sources) != 1 || found.Unread != 1 {
		t.Errorf("read %d, left %d", len(found.Sources), found.Unread)
	}
}
