package apicatalog_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	apicatalog "github.com/agentready/agentready/checks/api-catalog/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	path  = "/.well-known/api-catalog"
	label = `application/linkset+json; profile="https://www.rfc-editor.org/info/rfc9727"`
	item  = `"item": [{"href": "@/never"}]`
	api   = `"anchor": "@/never", "status": [{"href": "@/never/up"}], "service-doc": [{"href": "@/docs"}], "service-desc": [{"href": "@/openapi.json"}]`
)

func linkset(elements ...string) fetchtest.Reply {
	body := `{"linkset": [{` + strings.Join(elements, "}, {") + `}]}`
	return fetchtest.Reply{
		ContentType: label, Header: http.Header{"Link": {"<" + path + ">; rel=api-catalog"}}, Body: strings.ReplaceAll(body, "@", checktest.Origin),
	}
}

func site(catalog fetchtest.Reply, more fetchtest.Routes) fetchtest.Routes {
	routes := fetchtest.Routes{path: catalog, "/docs": fetchtest.HTML("<!doctype html><h1>Tides</h1>"), "/openapi.json": fetchtest.JSON(`{"openapi": "3.1.0"}`)}
	maps.Copy(routes, more)
	return routes
}

func nesting(url string) string { return `"api-catalog": [{"href": "` + url + `"}]` }

func served(contentType string, header http.Header) fetchtest.Routes {
	return site(fetchtest.Reply{ContentType: contentType, Header: header, Body: linkset(item).Body}, nil)
}

func newCheck() check.Check { return apicatalog.New(apicatalog.Options{}) }

func TestRules(t *testing.T) {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	type routes = fetchtest.Routes
	row := func(name string, r routes, status evidence.Status, want ...string) checktest.Case {
		return checktest.Case{Name: name, Routes: r, Status: status, Want: want}
	}
	link := linkset().Header
	checktest.Cases(t, newCheck(), []checktest.Case{
		row("one element for each API", site(linkset(api), nil), pass),
		row("items", site(linkset(item, `"item": [{"href": "wss://example.com/live"}], "https://example.com/rel": [{"href": "@/"}]`), nil), pass),
		row("by negotiation", site(fetchtest.HTML("<!doctype html>").When("Accept", "linkset", linkset(api)), nil), pass),
		row("linked from the home page", routes{"/": fetchtest.HTML(`<link rel=api-catalog href=/apis>`), "/apis": linkset(item)}, pass),
		row("nested", site(linkset(nesting("@/a"), nesting("https://example.org/never")), routes{"/a": linkset(api)}), pass),
		row("a description in another format", site(linkset(`"service-desc": [{"href": "@/docs"}]`), nil), pass),

		row("absent", nil, warn, "absent"),
		{Name: "not offered", Routes: routes{"*": fetchtest.HTML("<!doctype html>")}, Status: evidence.StatusNotApplicable, Options: []checktest.Option{checktest.AsOptional()}},
		row("cut short", site(fetchtest.JSON(`{"linkset": [`), nil), fail, "malformed :1"),
		row("a nested one is gone", site(linkset(item, nesting("@/a")), nil), warn, "broken-link /linkset/1/api-catalog/0/href"),
		row("a nested one is private", site(linkset(item, nesting("@/a")), routes{"/a": {Status: 401}}), warn, "unreachable"),
		row("a nested one is busy", site(linkset(item, nesting("@/a")), routes{"/a": {Status: 502}}), pass, "unverified"),

		row("an invented shape", site(fetchtest.JSON(`{"apis": []}`), nil), fail, "not-a-linkset"),
		row("empty", site(fetchtest.JSON(`{"linkset": []}`), nil), fail, "no-links /linkset"),
		row("only a links array", site(linkset(`"links": [{"rel": "item", "href": "@/a"}]`), nil), fail, "no-links /linkset/0/links/0"),
		row("only strings", site(linkset(`"service-desc": "@/a"`), nil), fail, "no-links /linkset/0/service-desc"),
		row("only itself", site(linkset(nesting(path)), nil), fail, "no-links /linkset/0/api-catalog/0/href"),
		row("itself among others", site(linkset(item, nesting("@"+path)), nil), pass, "lists-itself"),
		row("a ring", site(linkset(nesting("@/a")), routes{"/a": linkset(item, nesting("@"+path))}), pass, "lists-itself /linkset/1/api-catalog/0/href"),
		row("a flat link", site(linkset(item, `"rel": "item", "href": "@/a", "title": "A"`), nil), warn, "bad-element /linkset/1"),
		row("a links array", site(linkset(item+`, "links": [{"rel": "item", "href": "@/a"}]`), nil), warn, "bad-element /linkset/0/links"),
		row("no array", site(linkset(`"item": {"href": "@/never"}, "anchor": 1`), nil), warn, "bad-element /linkset/0/item", "bad-element /linkset/0/anchor"),
		row("a string, as in the RFC", site(linkset(item+`, "api-catalog": "@/other"`), nil), pass, "catalog-as-string"),
		row("no href", site(linkset(item+`, "service-doc": ["@/a", "@/b"]`), nil), warn, "bad-element /linkset/0/service-doc/0"),
		row("no web URL", site(linkset(item+`, "service-doc": [{"href": "file:///a"}]`), nil), warn, "bad-element /linkset/0/service-doc/0/href"),
		row("relative", site(linkset(`"item": [{"href": "/a"}, {"href": "/b"}]`), nil), pass, "relative-url /linkset/0/item/0/href"),
		row("stray members", site(linkset(item+`, "title": "A", "service_doc": [{"href": "@/a"}]`), nil), pass, "unknown-relation", "unknown-relation"),

		row("dead links", routes{path: linkset(api)}, warn, "dead-link /linkset/0/service-doc/0/href", "dead-link /linkset/0/service-desc/0/href"),
		row("a viewer", site(linkset(api), routes{"/openapi.json": fetchtest.HTML("<!doctype html>")}), warn, "not-a-description"),
		row("prose", site(linkset(api), routes{"/openapi.json": fetchtest.Text("# Tides")}), warn, "not-a-description"),
		row("a busy manual", site(linkset(api), routes{"/docs": {Status: 502}}), pass, "unverified-link"),

		row("plain text", served("text/plain", link), warn, "media-type"),
		row("no profile", served("application/linkset+json", link), pass, "no-profile"),
		row("no Link header", served(label, nil), pass, "no-head-link"),
		{Name: "a folder", Site: fetch.FS(fstest.MapFS{path[1:]: {Data: []byte(linkset(item).Body)}}), Status: pass, Want: []string{"media-type-unseen"}},
	})
}

func TestEndpointsAreNeverRequested(t *testing.T) {
	got := checktest.Run(t, newCheck(), fetchtest.New(site(linkset(api, item, nesting("https://example.org/never")), nil)))
	for _, request := range got.Requests {
		if strings.Contains(request.URL, "never") {
			t.Errorf("requested %s", request.URL)
		}
	}
	opened, _ := evidence.As[apicatalog.Opened](got.Step("open-links").Evidence)
	contents, _ := evidence.As[apicatalog.Contents](got.Step("validate-catalog").Evidence)
	if diff := cmp.Diff(apicatalog.Opened{ListedCount: 2, OpenedCount: 2}, opened); diff != "" || contents.LinkCount != 4 {
		t.Errorf("%d links\n%s", contents.LinkCount, diff)
	}
}

func TestEndlessNestingEnds(t *testing.T) {
	endless := fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply { return linkset(nesting(req.URL+"a"), nesting(req.URL+"b")) }}
	got := checktest.Run(t, newCheck(), fetchtest.New(fetchtest.Routes{"*": endless}))
	if found, _ := evidence.As[apicatalog.Discovery](got.Step("discover-catalog").Evidence); len(found.Attempts) != 6 {
		t.Errorf("read %d catalogs", len(found.Attempts))
	}
}

func TestLocalFile(t *testing.T) {
	files := fstest.MapFS{"api-catalog": {Data: []byte(linkset(api, `"item": [{"href": "/a"}]`, `"href": "/b"`, nesting("@/a")).Body)}}
	got := checktest.RunFile(t, newCheck(), files, "api-catalog")
	got.Want(t, "relative-url", "bad-element /linkset/2")
	for text, want := range map[string]bool{linkset(item).Body: true, `{"a": {"linkset": []}}`: false, `{"linkset": 1}`: false} {
		if newCheck().Meta().Recognize([]byte(text)) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(linkset(api, item, nesting(path), `"links": [{"rel": "a"}], "href": 1`).Body)
	f.Fuzz(func(t *testing.T, text string) {
		for _, finding := range checktest.Run(t, newCheck(), fetchtest.New(site(fetchtest.JSON(text), nil))).Findings() {
			if finding.Location.Resource == "" {
				t.Errorf("%s has no place", finding.Rule)
			}
		}
	})
}
