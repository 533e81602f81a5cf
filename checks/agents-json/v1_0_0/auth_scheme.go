package agentsjson

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// schemeType returns the type of a scheme, which its shorthand or its name may give.
func schemeType(name string, n tree.Node) string {
	switch declared := first(n, "type", "scheme", "method"); {
	case n.Kind() == tree.String:
		return n.Text()
	case n.Kind() == tree.Bool && !n.Bool():
		return "none"
	case declared.IsSet() || !knownType(name):
		return declared.Text()
	}
	return name
}

func isOpen(kind string) bool {
	return slices.Contains([]string{"none", "public", "anonymous", "noauth", "open"}, prose.Fold(kind))
}

// needsNoMore reports whether the type alone tells a client what to send.
func needsNoMore(kind string) bool {
	return isOpen(kind) || slices.Contains([]string{"bearer", "bearertoken", "basic", "jwt", "digest", "mutualtls", "x402"}, prose.Fold(kind))
}

func isOAuth(kind string) bool {
	kind = prose.Fold(kind)
	return strings.HasPrefix(kind, "oauth") || kind == "openidconnect" || kind == "oidc"
}

func knownType(kind string) bool {
	return needsNoMore(kind) || isOAuth(kind) || prose.Fold(kind) == "apikey" || prose.Fold(kind) == "http"
}

// judgeSchemeFields reports whether a scheme is sound and complete.
func judgeSchemeFields(out *check.Outcome, kind string, n tree.Node) bool {
	switch place := first(n, "in", "location"); {
	case n.Kind() == tree.Number, n.Kind() == tree.Array, n.Kind() == tree.Null:
		out.Report(ruleAuthMalformed, n, "an auth declaration is %s, not an object", schema.Article(n.Kind()))
		return false
	case !memberKinds(out, n, tree.String, "type", "name", "in", "scheme"):
		return false
	case place.IsSet() && !slices.Contains([]string{"header", "query", "cookie"}, strings.ToLower(place.Text())):
		out.Report(ruleAuthMalformed.WithFix("Use header, query or cookie."), place, "credentials cannot be sent in %q", place.Scalar())
	case kind == "":
		out.Report(ruleAuthIncomplete, n, "the auth declaration has no type")
	case needsNoMore(kind), prose.Fold(kind) == "http" && n.Get("scheme").Text() != "":
		return true
	case prose.Fold(kind) == "http":
		out.Report(ruleAuthIncomplete.WithFix(`Add "scheme": "bearer" or "basic".`), n, "the http auth declaration has no scheme")
	case prose.Fold(kind) == "apikey":
		return judgeAPIKey(out, n)
	case isOAuth(kind):
		return judgeOAuth(out, n)
	default:
		out.Report(ruleAuthIncomplete.WithFix("Use apiKey, http, oauth2, openIdConnect or mutualTLS."), n, "the auth type %q is not a known one", kind)
	}
	return false
}

// memberKinds reports whether each of the named members that n has is of the kind.
func memberKinds(out *check.Outcome, n tree.Node, kind tree.Kind, names ...string) bool {
	for _, name := range names {
		if member := n.Get(name); member.IsSet() && member.Kind() != kind {
			out.Report(ruleAuthMalformed, member, "%s of an auth declaration is %s, not %s", name, schema.Article(member.Kind()), schema.Article(kind))
			return false
		}
	}
	return true
}

func judgeAPIKey(out *check.Outcome, n tree.Node) bool {
	header := first(n, "header", "headerName", "header_name").Text() != ""
	var lacks []string
	if first(n, "name", "param", "parameter", "keyName").Text() == "" && !header {
		lacks = append(lacks, "name")
	}
	if !first(n, "in", "location").IsSet() && !header {
		lacks = append(lacks, `place ("in")`)
	}
	if lacks != nil {
		out.Report(ruleAuthIncomplete, n, "the API key has no %s", strings.Join(lacks, " and no "))
	}
	return lacks == nil
}

func judgeOAuth(out *check.Outcome, n tree.Node) bool {
	if flows := n.Get("flows"); flows.IsSet() && flows.Kind() < tree.Array {
		return memberKinds(out, n, tree.Object, "flows")
	}
	var server, scopes, discovery bool
	for value := range n.Walk() {
		given := value.Text() != "" || value.Len() > 0
		switch prose.Fold(value.Key().Text()) {
		case "openidconnecturl", "discoveryurl", "metadataurl", "oauth2metadataurl", "resourcemetadata":
			discovery = discovery || given // that document lists the scopes too
		case "issuer", "authorizationurl", "authorizationendpoint", "tokenurl", "tokenendpoint",
			"authorizationserver", "authorizationservers", "deviceauthorizationurl":
			server = server || given
		case "scopes", "scope", "scopessupported":
			scopes = scopes || given
		default:
			continue
		}
		if kind := value.Kind(); kind == tree.Number || kind == tree.Bool {
			out.Report(ruleAuthMalformed, value, "%s of an auth declaration is %s", value.Key().Text(), schema.Article(kind))
			return false
		}
	}
	switch {
	case discovery || server && scopes:
		return true
	case server:
		out.Report(ruleOAuthIncomplete.WithFix("List the scopes, each with what it allows."), n, "OAuth is declared with no scopes")
	case scopes:
		out.Report(ruleOAuthIncomplete, n, "OAuth is declared with no endpoints and no issuer")
	default:
		out.Report(ruleOAuthIncomplete, n, "OAuth is declared with no endpoints, no issuer and no scopes")
	}
	return false
}
