package apisearch

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/formats/apicatalog"
)

// searcher is a check that only searches.
type searcher struct {
	Options
	result *Result
}

func (*searcher) Meta() check.Meta { return check.Meta{ID: "searcher", Version: "1.0.0"} }

func (s *searcher) Steps() []check.Step {
	return []check.Step{{ID: "search", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
		s.result = Find(ctx, target, s.Options)
		return nil
	}}}
}

func TestFind(t *testing.T) {
	header := func(values ...string) fetchtest.Reply { return fetchtest.Reply{Header: http.Header{"Link": values}} }
	for name, tt := range map[string]struct {
		routes fetchtest.Routes
		via    Via
	}{
		"second header line": {fetchtest.Routes{"/": header("</a>; rel=preload", `<v2/openapi.json>; rel="x SERVICE-DESC"`)}, ViaHeader},
		"header with an anchor": {fetchtest.Routes{"/": header(`</call>; rel=service-desc; anchor="https://other.example/"`,
			`</v2/openapi.json>; rel=service-desc; anchor="/v2"`)}, ViaHeader},
		"after a redirect":       {fetchtest.Routes{"/": fetchtest.Redirect("/v2/"), "/v2/": header("<openapi.json>; rel=service-desc")}, ViaHeader},
		"header of a redirect":   {fetchtest.Routes{"/": {Status: 302, Header: http.Header{"Location": {"/en/"}, "Link": {"<v2/openapi.json>; rel=service-desc"}}}}, ViaHeader},
		"header of a 404":        {fetchtest.Routes{"/": {Status: 404, Header: http.Header{"Link": {"</v2/openapi.json>; rel=service-desc"}}}}, ViaHeader},
		"anchor with a relation": {fetchtest.Routes{"/": fetchtest.HTML(`<a rel=service-desc href=/v2/openapi.json>API</a>`)}, ViaHTML},
		"catalog by negotiation": {fetchtest.Routes{apicatalog.Path: fetchtest.HTML("<!doctype html>").When("Accept", "linkset",
			fetchtest.JSON(`{"linkset": [{"service-desc": [{"href": "/v2/openapi.json"}]}]}`))}, ViaCatalog},
		"link element":    {fetchtest.Routes{"/": fetchtest.HTML(`<base href=/v2/><link rel=service-desc href=openapi.json>`)}, ViaHTML},
		"typed alternate": {fetchtest.Routes{"/": fetchtest.HTML(`<link rel=alternate type=application/openapi+json href=/v2/openapi.json>`)}, ViaHTML},
		"anchor":          {fetchtest.Routes{"/": fetchtest.HTML(`<a href=https://other.example/openapi.json></a><a href=/v2/openapi.json>API</a>`)}, ViaAnchor},
		"catalog":         {fetchtest.Routes{apicatalog.Path: fetchtest.JSON(`{"linkset": [{"service-desc": [{"href": "/v2/openapi.json"}]}]}`)}, ViaCatalog},
		"catalog item":    {fetchtest.Routes{apicatalog.Path: fetchtest.JSON(`{"linkset": [{"item": [{"href": "/call"}, {"href": "/v2/openapi.json"}]}]}`)}, ViaCatalog},
		"catalogs in a loop": {fetchtest.Routes{
			"/":  header("</a>; rel=api-catalog"),
			"/a": fetchtest.JSON(`{"linkset": [{"api-catalog": [{"href": "/b"}]}]}`),
			"/b": fetchtest.JSON(`{"linkset": [{"api-catalog": [{"href": "/a"}], "service-desc": {"href": "/v2/openapi.json"}}]}`),
		}, ViaCatalog},
	} {
		tt.routes["/v2/openapi.json"] = fetchtest.JSON(`{"openapi": "3.1.0"}`)
		s := &searcher{}
		for _, request := range checktest.Run(t, s, fetchtest.New(tt.routes)).Requests {
			if strings.HasSuffix(request.URL, "/call") || strings.Contains(request.URL, "other.example") {
				t.Errorf("%s: requested %s", name, request.URL)
			}
		}
		if found := s.result.Found(); len(found) != 1 || found[0].Via != tt.via || found[0].URL != checktest.Origin+"/v2/openapi.json" {
			t.Errorf("%s: found %+v", name, found)
		}
	}
}

func TestFindRequestsOnlyWhatIsAllowed(t *testing.T) {
	s := &searcher{Options: Options{Paths: []string{"/moved", "/no/a"}, Allow: func(url string) bool { return !strings.Contains(url, "/no/") }}}
	got := checktest.Run(t, s, fetchtest.New(fetchtest.Routes{
		"/":      fetchtest.HTML(`<link rel=service-desc href=/no/b><link rel=api-catalog href=/no/c><a href=/no/openapi.json>`),
		"/moved": fetchtest.Redirect("/no/d"),
	}))
	if len(got.Requests) != 8 {
		t.Errorf("requested %v", got.Requests)
	}
}

func TestResembles(t *testing.T) {
	for text, want := range map[string]bool{
		`{"info": {}, "openapi" :` + "\n" + `"3.1`: true,
		"swagger: '2.0'":                       true,
		`{"error": "/openapi.json not found"}`: false,
		`{"openapi": "/docs/spec"}`:            false,
		"openapi":                              false,
	} {
		if Resembles([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestALinkedDescriptionSparesTheGuesses(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{
		"/":       fetchtest.HTML(`<link rel=service-desc href=/v2/api>`),
		"/v2/api": fetchtest.JSON(`{"openapi": "3.1.0"}`),
	})
	if got := checktest.Run(t, &searcher{}, site); len(got.Requests) != 3 {
		t.Errorf("requests: %v", got.Requests)
	}
}
