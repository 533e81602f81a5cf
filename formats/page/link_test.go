package page

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func TestHeaderLinks(t *testing.T) {
	got := HeaderLinks(http.Header{"Link": {`</a,b>;REL = next ;rel=prev; type="x, \"<y>\";", junk, < /c >; flag, </open`, `<d>; anchor="#e"`}})
	want := []Link{{Href: "/a,b", Rel: "next", Type: `x, "<y>";`}, {Href: "/c"}, {Href: "d", Anchor: "#e"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzHeaderLinks(f *testing.F) {
	f.Add(`</a>; rel="b\"", <c>;;=;d="`)
	f.Fuzz(func(t *testing.T, value string) {
		for _, link := range HeaderLinks(http.Header{"Link": {value}}) {
			if !strings.Contains(value, link.Href) {
				t.Fatalf("%q is not in the header", link.Href)
			}
		}
	})
}

func TestRelated(t *testing.T) {
	const url = "https://example.com/a/page"
	doc := &check.Document{
		URL:    url,
		Header: http.Header{"Link": {`<one>; rel="x Next"; anchor=/b, <no>; rel=next; anchor="https://other.example/", <no>; rel=up`}},
		Body:   []byte("<base href=/b/><a rel=next href=no></a>\n<link rel=prev type=a/b href=two><link rel=next href=app:three>"),
	}
	doc.Header.Set("Content-Type", "text/html")
	got, err := Related(t.Context(), doc, "next", "prev")
	want := []Reference{
		{"https://example.com/a/one", "", evidence.Location{Resource: url}},
		{"https://example.com/b/two", "a/b", evidence.Location{Resource: url, Line: 2, Column: 1}},
		{"app:three", "", evidence.Location{Resource: url, Line: 2, Column: 34}},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestLinked(t *testing.T) {
	var got []wellknown.Link
	c := check.New(check.Meta{ID: "test", Version: "1.0.0"}, func() []check.Step {
		return []check.Step{{ID: "test", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			got = Linked("card")(ctx, target)
			return nil
		}}}
	})
	const home = checktest.Origin + "/docs/"
	checktest.Run(t, c, fetchtest.New(fetchtest.Routes{"/docs/": fetchtest.HTML("<link rel=card href=card.json>")}), checktest.WithOrigin(home))
	want := []wellknown.Link{{URL: home + "card.json", From: evidence.Location{Resource: home, Line: 1, Column: 1}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if checktest.Run(t, c, fetchtest.New(nil)); got != nil {
		t.Errorf("with no home page: %v", got)
	}
}
