package internal

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/apisearch"
	"github.com/agentready/agentready/formats/apicatalog"
	"github.com/agentready/agentready/formats/links"
)

// leaveToCatalog drops the catalog's links that lead to no description, where
// the api-catalog check reports them.
func leaveToCatalog(ctx context.Context, search *apisearch.Result, target *check.Target) {
	search.Descriptions = slices.DeleteFunc(search.Descriptions, func(a apisearch.Attempt) bool {
		if a.Via != apisearch.ViaCatalog {
			return false
		}
		_, badAddress := errors.AsType[*apisearch.AddressError](a.Err)
		dead := badAddress || errors.Is(a.Err, check.ErrAbsent)
		if !apicatalog.PromisesOpenAPI(a.URL, a.Type) {
			return dead
		}
		foreign := a.Doc != nil && !a.Unreadable() && !a.IsOpenAPI() && !a.Root.Get("paths").Exists() && !apisearch.Resembles(a.Doc.Text())
		return (dead || foreign) && catalogOpens(ctx, a.Lead, target)
	})
}

// catalogOpens reports whether the api-catalog check requests a link. It passes
// over items, and whatever a gate refuses.
func catalogOpens(ctx context.Context, lead apisearch.Lead, target *check.Target) bool {
	if !strings.Contains(lead.From.Pointer, "/"+apicatalog.RelDescription+"/") {
		return false
	}
	refusal, _ := links.NewGate(ctx, target).Refuses(ctx, lead.URL)
	return refusal == ""
}
