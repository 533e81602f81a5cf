package actions_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/internal/formats/actions"
)

func find(t *testing.T, site fetchtest.Routes) (routes *actions.Routes, requests int) {
	t.Helper()
	step := check.Step{ID: "find", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		routes = actions.Find(ctx, target)
		return nil
	}}
	reader := check.New(check.Meta{ID: "reader", Version: "1.0.0"}, func() []check.Step { return []check.Step{step} })
	ran := checktest.Run(t, reader, fetchtest.New(site))
	return routes, len(ran.Requests)
}

func TestHas(t *testing.T) {
	routes, _ := find(t, fetchtest.Routes{
		"/ai-manifest.json": fetchtest.JSON(`{"routeInventory": "/inventory", "examples": [{"route": "/sample", "method": "POST"}]}`),
		"/inventory": fetchtest.JSON(`{"routes": [
			{"route": "/reserve/{id}", "method": "GET", "side_effect_status": "creates-resource"},
			{"path": "/orders", "agentCompatibility": {"methods": ["POST"], "restoreReadbackUrlField": "/receipts/:id"}},
			{"route": "/vague", "method": "GET"},
			{"route": "/leave", "method": "GET", "side_effect_status": "none", "get_safety": "Unsafe."},
			{"route": "/search", "method": "POST", "side_effect_status": "safe_read, no writes"},
			{"path": "/about", "title": "About"}]}`),
	})
	for url, want := range map[string]bool{
		"/reserve/7": true, "HTTPS://www.example.com/x/../%4Frders/#top": true, "/receipts/1": true, "/vague": true, "/leave": true, "/a?nonce=1": true,
		"/reserve": false, "https://example.org/orders": false, "/search": false, "/about": false, "/sample": false, "/": false,
	} {
		if got := routes.Has(url); got != want {
			t.Errorf("Has(%q) = %v", url, got)
		}
	}
}

func TestSiteWithoutManifests(t *testing.T) {
	routes, requests := find(t, nil)
	if want := len(actions.Paths()) + 1; routes.Has("/a") || routes.Err != nil || requests != want {
		t.Errorf("%+v after %d requests, want nothing after %d", routes, requests, want)
	}
}

func TestWhatCannotBeReadIsKept(t *testing.T) {
	routes, _ := find(t, fetchtest.Routes{
		"/ai-manifest.json":         {Status: http.StatusServiceUnavailable},
		"/agent-compatibility.json": fetchtest.JSON(`{"routes": [`),
	})
	if routes.Err == nil || len(routes.Unread) != 1 || len(routes.Malformed) != 1 {
		t.Errorf("%+v", routes)
	}
}

func TestTooManyRoutesMakeEverythingAnAction(t *testing.T) {
	routes, _ := find(t, fetchtest.Routes{"/ai-manifest.json": fetchtest.JSON(`{"pages": [` + strings.Repeat(`{"path": "/a"},`, 20_001) + `{}]}`)})
	if !routes.Truncated || !routes.Has("/b") {
		t.Error("an address that may be among the unread routes is not an action")
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`{"/a/{id}": {"methods": "GET", "agentCompatibility": {"getSafety": "unsafe"}}, "manifest": {"url": "/a/1"}, "routeInventory": "/b"}`)
	f.Fuzz(func(t *testing.T, manifest string) {
		routes, _ := find(t, fetchtest.Routes{"/ai-manifest.json": fetchtest.JSON(manifest)})
		for _, r := range routes.Records {
			if r.Reads && r.Writes || !r.Reads && !routes.Has(r.Route) {
				t.Fatalf("%+v", r)
			}
		}
	})
}
