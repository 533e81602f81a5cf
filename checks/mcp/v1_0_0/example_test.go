package mcp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	mcp "github.com/agentready/agentready/checks/mcp/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/.well-known/mcp.json": fetchtest.JSON(`{"name": "tides", "endpoint": "/mcp"}`),
		"/mcp":                  fetchtest.HTML("<!doctype html><h1>Coming soon</h1>"),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(mcp.ID), agentready.WithProbe())
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range rep.Checks[0].Steps {
		if seen, ok := evidence.As[mcp.Endpoints](step.Evidence); ok {
			fmt.Printf("%s is %s: %s\n", seen.Endpoints[0].URL, seen.Endpoints[0].State, seen.Endpoints[0].Detail)
		}
	}
	// Output: https://example.com/mcp is dead: initialize gets a web page
}
