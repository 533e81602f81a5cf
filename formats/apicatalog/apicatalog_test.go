package apicatalog_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/formats/apicatalog"
)

func read(ctx context.Context, text string) ([]apicatalog.Link, error) {
	doc := &check.Document{URL: "https://example.com" + apicatalog.Path, Body: []byte(text)}
	root, err := doc.JSON(ctx)
	return slices.Collect(apicatalog.Links(doc, root)), err
}

func ExampleLinks() {
	doc := &check.Document{URL: "https://example.com" + apicatalog.Path, Body: []byte(`{"linkset": [
		{"anchor": "/tides", "service-desc": [{"href": "/tides/openapi.json"}]}
	]}`)}
	root, err := doc.JSON(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for link := range apicatalog.Links(doc, root) {
		fmt.Println(link.Relation, link.URL, apicatalog.PromisesOpenAPI(link.URL, link.Type))
	}
	// Output: service-desc https://example.com/tides/openapi.json true
}

const untidy = `{"linkset": [
	{"item": [{"href": "a", "type": "text/csv"}, "b", {"href": 1}, {"href": " "}, {"href": "mailto:c"}]},
	{"Service-Doc": {"href": "//docs.example.com/"}, "href": "/d", "links": [{"url": "/e"}]}, 7]}`

func TestLinks(t *testing.T) {
	links, err := read(t.Context(), untidy)
	var got []string
	for _, link := range links {
		got = append(got, fmt.Sprint(link.Element.Pointer(), " ", link.Relation, " ", link.URL, " ", link.Type))
	}
	want := []string{"/linkset/0 item https://example.com/.well-known/a text/csv", "/linkset/0 item mailto:c ", "/linkset/1 service-doc https://docs.example.com/ "}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestPromisesOpenAPI(t *testing.T) {
	for link, want := range map[[2]string]bool{
		{"/v1/Swagger.YAML?v=2", ""}: true, {"/spec", "application/vnd.oai.openapi+json"}: true,
		{"/openapi.html", ""}: false, {"/openapi/", "application/json"}: false, {"/a?b=/openapi.json", ""}: false,
	} {
		if apicatalog.PromisesOpenAPI(link[0], link[1]) != want {
			t.Errorf("%q: want %v", link, want)
		}
	}
}

func FuzzLinks(f *testing.F) {
	f.Add(untidy)
	f.Fuzz(func(t *testing.T, text string) {
		links, _ := read(t.Context(), text)
		for _, link := range links {
			if link.URL == "" || link.Href.Locate().EndLine == 0 {
				t.Errorf("a link has no URL or place: %+v", link)
			}
		}
	})
}
