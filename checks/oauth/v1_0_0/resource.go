package oauth

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/xslices"
)

func (r *run) validateResources(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if len(r.resources) == 0 {
		out.NotApplicable()
		return nil
	}
	seen := &Resources{}
	out.Record(seen)
	for _, res := range r.resources {
		servers := res.Root.Get("authorization_servers")
		seen.Resources = append(seen.Resources, Resource{
			URL: res.Doc.URL, Resource: prose.Name(res.Root.Get("resource").Text()),
			Servers: firstTexts(servers), Scopes: firstTexts(res.Root.Get("scopes_supported")),
		})
		gates := xslices.Filter(r.gates, func(g *gate) bool { return g.resource == res })
		want := res.identifier
		if len(gates) > 0 {
			want = gates[0].endpoint.URL
		}
		if !hasIdentifier(out, res.Root, "resource", want) {
			continue
		}
		for _, g := range gates {
			judgeGuarded(out, g)
		}
		listed := shape.Any() // behind a gate, the lack of a list is the sign-in's fault
		if len(gates) == 0 {
			r.judgeUnguarded(ctx, target, out, res)
			listed = shape.List(shape.Any())
		}
		if err := resourceMembers.judge(ctx, out, res.Root, len(gates) > 0, shape.Optional("authorization_servers", listed), shape.Optional("resource_name", shape.String())); err != nil {
			return err
		}
	}
	return nil
}

// judgeGuarded holds a resource to the endpoint whose 401 leads to it.
func judgeGuarded(out *check.Outcome, g *gate) {
	at := g.resource.Root.Get("resource")
	want, _, _ := strings.Cut(g.endpoint.URL, "?")
	origin, path := split(at.Text())
	wantOrigin, wantPath := split(want)
	atRoot := g.resource.Doc.URL == wantOrigin+resourcePath
	// With nothing that it accepts, the Go SDK guesses that the origin is the issuer.
	guessable := g.server == nil || strings.TrimSuffix(g.server.Root.Get("issuer").Text(), "/") == wantOrigin
	switch given := at.Text(); {
	case given == want && wantPath != "" && atRoot && !g.pointed && !guessable:
		out.Report(ruleInexactResource.WithFix("Serve it at %s too, or name it in the 401's resource_metadata.", resourceURLs(want)[0]), at,
			"the metadata of %s is only at the root, where the MCP Go SDK expects that of %s", want, wantOrigin)
	case given == want, given == g.endpoint.URL, given == g.reply.URL, given+"/" == want && path == "":
	case given == wantOrigin && atRoot:
	case origin == wantOrigin && strings.HasPrefix(wantPath+"/", path+"/") && (path == "" || given != want+"/"):
		out.Report(ruleInexactResource.WithFix("Write %q.", want), at, "resource is %q, not the endpoint %s, so the MCP Go SDK ignores the metadata", given, want)
	default:
		out.Report(ruleWrongResource.WithFix("Write %q.", want), at, "resource is %q, but the client asked for %s, so it stops", given, want)
	}
}

// judgeUnguarded holds a resource that no 401 leads to to the place where it is.
func (r *run) judgeUnguarded(ctx context.Context, target *check.Target, out *check.Outcome, res *metadata) {
	at := res.Root.Get("resource")
	if servers := res.Root.Get("authorization_servers"); servers.Len() == 0 && servers.Text() == "" {
		out.Report(ruleForm.WithFix("List the issuer in authorization_servers. If nothing here needs a token, remove the file."), servers,
			"the resource names no authorization server, so it leads a client nowhere")
	}
	home := resourceURLs(at.Text())[0]
	if res.identifier == "" || home == res.Doc.URL || home == resourceURLs(res.identifier)[0] {
		return
	}
	// A copy at the root serves the clients that look only there.
	if weburl.SameOrigin(home, res.Doc.URL) && search.Follow(ctx, target, wellknown.Link{URL: home})[0].Found() ||
		slices.ContainsFunc(r.resources, func(other *metadata) bool { return other.Doc.URL == home }) {
		return
	}
	out.Report(ruleInexactResource.WithFix("Write %q, or serve this metadata at %s.", res.identifier, home), at,
		"resource is %q, but a client that looks here expects %s", at.Text(), res.identifier)
}
