package oauth_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentready/agentready"
	oauth "github.com/agentready/agentready/checks/oauth/v1_0_0"
	"github.com/agentready/agentready/fetch/fetchtest"
)

func Example() {
	site := fetchtest.New(fetchtest.Routes{
		"/.well-known/oauth-authorization-server": fetchtest.JSON(`{
			"issuer": "https://example.com", "token_endpoint": "/token",
			"grant_types_supported": ["client_credentials"], "response_types_supported": []}`),
	})
	rep, err := agentready.Scan(context.Background(), "example.com",
		agentready.WithFetcher(site), agentready.WithOnly(oauth.ID))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range rep.Findings() {
		fmt.Println(f.Severity, f.Rule, f.Fix)
	}
	// Output: fail insecure-endpoint Write "https://example.com/token".
}
