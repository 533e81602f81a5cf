package main

import (
	"slices"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/report"
)

func TestRules(t *testing.T) {
	for name, c := range map[string]struct {
		reply fetchtest.Reply
		want  []string
	}{
		"good":       {fetchtest.Text("Contact: mailto:security@example.com\n"), nil},
		"app shell":  {fetchtest.HTML("<!doctype html><div id=app>"), []string{"absent"}},
		"forbidden":  {fetchtest.Reply{Status: 403}, []string{"unreadable"}},
		"no contact": {fetchtest.Text("Policy: /policy\n"), []string{"no-contact"}},
		"plain http": {fetchtest.Text("# Ours\nContact: http://example.com/\n"), []string{"plain-http :2"}},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Run(t, securityTxt{}, fetchtest.New(fetchtest.Routes{path: c.reply})).Want(t, c.want...)
		})
	}
}

func TestRunsWithTheSuite(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{path: fetchtest.Text("Contact: tel:+1-555-0100")})
	rep, err := agentready.Scan(t.Context(), "example.com", agentready.WithFetcher(site), agentready.WithCheck(securityTxt{}))
	if err != nil {
		t.Fatal(err)
	}
	contacts, _ := report.EvidenceOf[Contacts](rep)
	if c := rep.Check("security-txt"); c == nil || c.Weight != 2 || rep.Check("robots-txt") == nil || !slices.Equal(contacts.URIs, []string{"tel:+1-555-0100"}) {
		t.Errorf("check %+v, contacts %v", c, contacts)
	}
}
