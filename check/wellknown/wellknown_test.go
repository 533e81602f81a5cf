package wellknown_test

import (
	"context"
	"testing"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// cardCheck seeks a card at two paths, and wherever /link says.
func cardCheck() check.Check {
	rules := wellknown.NewRules("find", "card", "Publish a card.", "None.")
	search := wellknown.Search{
		Paths:   []string{"/.well-known/card.json", "card.json"},
		Is:      func(root tree.Node) bool { return root.Get("card").Exists() },
		Foreign: "a birthday card", IsForeign: func(path string, _ tree.Node) bool { return path == "card.json" },
		Links: func(ctx context.Context, target *check.Target) []wellknown.Link {
			doc, err := target.Get(ctx, check.Resource{URL: "/link"})
			if err != nil {
				return nil
			}
			url, _ := doc.Resolve(string(doc.Body))
			return []wellknown.Link{{URL: url, From: doc.At(0)}}
		},
	}
	return check.New(check.Meta{ID: "card", Version: "1.0.0", Paths: search.Paths, Rules: rules.All()}, func() []check.Step {
		return []check.Step{{ID: "find", Weight: 1, Run: func(ctx context.Context, target *check.Target, out *check.Outcome) error {
			found, err := rules.Judge(out, search.Find(ctx, target))
			out.Conclude("%d", len(found))
			return err
		}}}
	})
}

func TestSearch(t *testing.T) {
	type routes = fetchtest.Routes
	const usual = "/.well-known/card.json"
	card, link := fetchtest.JSON(`{"card": 1}`), fetchtest.Text("/elsewhere")
	optional := []checktest.Option{checktest.AsOptional()}
	checktest.Cases(t, cardCheck(), []checktest.Case{
		{Name: "at a usual path", Routes: routes{usual: card}, Status: evidence.StatusPass},
		{Name: "linked", Routes: routes{"/link": link, "/elsewhere": card}, Status: evidence.StatusPass},
		{Name: "under the base", Routes: routes{"/a/card.json": card}, Status: evidence.StatusPass, Options: []checktest.Option{checktest.WithOrigin(checktest.Origin + "/a/b/")}},
		{Name: "absent", Status: evidence.StatusWarn, Want: []string{"absent"}},
		{Name: "absent and optional", Status: evidence.StatusNotApplicable, Options: optional},
		{Name: "a catch-all", Routes: routes{"/link": {Status: 404}, "*": fetchtest.JSON(`{}`)}, Want: []string{"absent"}},
		{Name: "the request is rejected", Routes: routes{usual: {Status: 405}}, Want: []string{"absent"}},
		{Name: "another format", Routes: routes{"/card.json": fetchtest.JSON(`{}`)}, Status: evidence.StatusNotApplicable, Want: []string{"other-format"}, Options: optional},
		{Name: "malformed", Routes: routes{usual: fetchtest.JSON(`{"card": }`)}, Status: evidence.StatusFail, Want: []string{"malformed :1"}, Options: optional},
		{Name: "a dead link", Routes: routes{"/link": link}, Status: evidence.StatusFail, Want: []string{"broken-link :1"}, Options: optional},
		{Name: "a closed link", Routes: routes{"/link": link, "/elsewhere": {Status: 401}}, Status: evidence.StatusWarn, Want: []string{"unreachable :1"}},
		{Name: "a link out of sight", Routes: routes{"/link": link, "/elsewhere": {Err: &fetch.Error{Cause: fetch.CauseOffline}}}, Status: evidence.StatusNotApplicable, Want: []string{"unverified :1"}},
		{Name: "a busy path", Routes: routes{usual: {Status: 503}}, Status: evidence.StatusError, Want: []string{"unreadable"}},
		{Name: "a busy path beside a card", Routes: routes{usual: card, "/card.json": {Status: 503}}, Status: evidence.StatusPass},
	})
}

func TestOneDocumentIsFoundOnce(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{"/.well-known/card.json": fetchtest.Redirect("/card.json"), "/link": fetchtest.Text("/card.json"), "/card.json": fetchtest.JSON(`{"card": 1}`)})
	if got := checktest.Run(t, cardCheck(), site).Step("find").Conclusion; got != "1" {
		t.Errorf("found %s", got)
	}
}

func TestFirstStopsAtAFile(t *testing.T) {
	search := wellknown.Search{Paths: []string{"/a.txt", "/b.txt", "/c.txt"}, Text: func(*check.Document) bool { return true }}
	var got []wellknown.Attempt
	c := check.New(check.Meta{ID: "text", Version: "1.0.0"}, func() []check.Step {
		return []check.Step{{ID: "find", Weight: 1, Run: func(ctx context.Context, target *check.Target, _ *check.Outcome) error {
			got = search.First(ctx, target)
			return nil
		}}}
	})
	checktest.Run(t, c, fetchtest.New(fetchtest.Routes{"/b.txt": fetchtest.Text("{ no JSON"), "/c.txt": fetchtest.Text("c")}))
	if len(got) != 2 || got[0].Found() || !got[1].Found() || got[1].Path != "/b.txt" {
		t.Errorf("got %+v", got)
	}
}
