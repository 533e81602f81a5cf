package statichost

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/statichost"
	"github.com/agentready/agentready/internal/driver"
)

func TestRules(t *testing.T) {
	const secret = "sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc"
	for _, c := range []struct {
		host       statichost.Host
		name, text string
		want       []string
	}{
		{statichost.Netlify, "_redirects", "/a /b\n", nil},
		{statichost.Netlify, "_redirects", "/a /b\n/c https://b.example/?api_key=" + secret + " soon\n", []string{"bad-rule _redirects:2"}},
		{statichost.Vercel, "_redirects", "/a /b\n", []string{"unused-file _redirects:0"}},
		{statichost.Vercel, "vercel.json", `{"routes": [{}]}`, []string{"unfollowed vercel.json:0"}},
		{statichost.GitHubPages, ".well-known/a", "", []string{"jekyll-drops .well-known/a:0"}},
		{statichost.GitHubPages, ".gitignore", "", nil},
	} {
		site, err := statichost.New(fstest.MapFS{c.name: {Data: []byte(c.text)}}, "https://a.example", statichost.Options{Host: c.host})
		if err != nil {
			t.Fatal(err)
		}
		result, err := check.Run(t.Context(), driver.Job{Target: "https://a.example", Fetcher: new(fetch.Mux)}, check.Limits{}, New(Options{Site: site}))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range result.Steps[0][0].Findings {
			if got = append(got, fmt.Sprintf("%s %s:%d", f.Rule, f.Location.Resource, f.Location.Line)); strings.Contains(fmt.Sprint(f), secret) {
				t.Errorf("a finding shows a secret: %v", f)
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s on %s: %s", c.name, c.host, diff)
		}
	}
}
