package oauth

import (
	"context"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/xslices"
)

// A table names the optional members that clients read, by type.
type table struct{ urls, lists, flags []string }

// The identifiers and the two main endpoints have rules of their own.
var (
	serverMembers = table{
		urls: []string{"registration_endpoint", "revocation_endpoint", "introspection_endpoint", "userinfo_endpoint", "jwks_uri", "service_documentation"},
		lists: []string{
			"response_types_supported", "grant_types_supported", "code_challenge_methods_supported", "scopes_supported", "response_modes_supported",
			"token_endpoint_auth_methods_supported", "token_endpoint_auth_signing_alg_values_supported",
		},
		flags: []string{"client_id_metadata_document_supported", "authorization_response_iss_parameter_supported"},
	}
	resourceMembers = table{
		urls:  []string{"jwks_uri", "resource_policy_uri", "resource_tos_uri"},
		lists: []string{"scopes_supported", "bearer_methods_supported", "resource_signing_alg_values_supported"},
		flags: []string{"tls_client_certificate_bound_access_tokens", "dpop_bound_access_tokens_required"},
	}
)

// judge holds root to the table. Of the clients that are known, only those of MCP mind a null.
func (t table) judge(ctx context.Context, out *check.Outcome, root tree.Node, forMCP bool, more ...shape.Member) error {
	list, null := shape.List(shape.String()), ruleForm
	if forMCP {
		list, null = list.Raising(ruleRejected, shape.WrongType), ruleBadMember
	}
	url := shape.Matching("an absolute URL", weburl.IsAbsolute)
	members := slices.Concat(more, optional(url, t.urls...), optional(list, t.lists...), optional(shape.Bool(), t.flags...))
	return shape.Object(members...).Raising(ruleBadMember).Raising(ruleForm, shape.Misspelt).Raising(null, shape.Null).Check(ctx, out, root)
}

func optional(s shape.Shape, names ...string) []shape.Member {
	return xslices.Map(names, func(name string) shape.Member { return shape.Optional(name, s) })
}

// hasIdentifier reports whether the member of root is a URL, and raises a finding
// if not. Want is the value that it should have, if that is known.
func hasIdentifier(out *check.Outcome, root tree.Node, member, want string) bool {
	at, rule := root.Get(member), ruleNoIdentifier
	if want != "" {
		rule = rule.WithFix("Write %q: %q.", member, want)
	}
	switch _, err := weburl.Parse(at.Text()); {
	case err == nil:
		return true
	case root.Kind() != tree.Object:
		out.Report(rule, root, "the metadata is a JSON %s, not an object with the member %s", root.Kind(), member)
	case !at.Exists():
		out.Report(rule, root, "the metadata has no %s", member)
	default:
		out.Report(rule, at, "%s is not an absolute URL", member)
	}
	return false
}
