package site

import (
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/formats/mcp"
)

// isEndpoint reports whether url is an endpoint that the mcp or a2a check judges.
func (g *Gate) isEndpoint(ctx context.Context, url string) bool {
	if g.endpoints.Load() == nil {
		g.endpoints.Store(new(slices.Concat(mcpEndpoints(ctx, g.target), a2aEndpoints(ctx, g.target))))
	}
	return slices.Contains(*g.endpoints.Load(), url)
}

func mcpEndpoints(ctx context.Context, target *check.Target) (urls []string) {
	for _, e := range mcp.Find(ctx, target).Endpoints {
		urls = append(urls, e.URL)
	}
	return urls
}

// maxInterfaces is the most that are read of each list in an agent card.
const maxInterfaces = 20

func a2aEndpoints(ctx context.Context, target *check.Target) (urls []string) {
	for _, path := range [...]string{"/.well-known/agent-card.json", "/.well-known/agent.json"} {
		doc, err := target.Get(ctx, check.Resource{URL: path})
		if err != nil {
			continue
		}
		card, _ := doc.JSON(ctx) // the a2a check judges the card
		holders := []tree.Node{card}
		for i := range maxInterfaces {
			holders = append(holders, card.Get("supportedInterfaces").Index(i), card.Get("additionalInterfaces").Index(i))
		}
		for _, holder := range holders {
			if ref := holder.Get("url").Text(); ref != "" {
				url, _ := doc.Resolve(ref) // "" matches no link
				urls = append(urls, url)
			}
		}
	}
	return urls
}
