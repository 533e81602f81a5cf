package wellknown_test

import (
	"context"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestRedirected(t *testing.T) {
	const here, there = checktest.Origin, "https://www.example.com"
	for _, c := range []struct {
		name   string
		routes fetchtest.Routes
		want   bool
	}{
		{"in place", fetchtest.Routes{}, false},
		{"to another path", fetchtest.Routes{"/doc": fetchtest.Redirect("/doc.json")}, true},
		{"to another host", fetchtest.Routes{here + "/doc": fetchtest.Redirect(there + "/doc")}, true},
		{"with the whole site", fetchtest.Routes{here + "/doc": fetchtest.Redirect(there + "/doc"), here + "/": fetchtest.Redirect(there + "/")}, false},
	} {
		c.routes["*"] = fetchtest.JSON("{}")
		step := func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			if got := (wellknown.Search{Paths: []string{"/doc"}}).Find(ctx, target)[0].Redirected(ctx, target); got != c.want {
				t.Errorf("%s: got %v", c.name, got)
			}
			return ctx.Err()
		}
		probe := check.New(check.Meta{ID: "probe", Version: "1.0.0"}, func() []check.Step { return []check.Step{{ID: "find", Weight: 1, Run: step}} })
		checktest.Run(t, probe, fetchtest.New(c.routes))
	}
}
