package oauth

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

const (
	mcpSpec = "MCP, Authorization: "

	info = evidence.SeverityInfo
	warn = evidence.SeverityWarn
	fail = evidence.SeverityFail
)

var found = func() wellknown.Rules {
	r := wellknown.NewRules(stepDiscover, "OAuth metadata",
		"If agents must sign in, publish "+resourcePath+" for the API and "+serverPath+" for the server that issues its tokens.",
		"RFC 8414 and RFC 9728, section 3: metadata is a JSON object at a well-known path of its identifier.")
	r.BrokenLink.Summary = "A challenge or a resource names metadata that is not there."
	return r
}()

var (
	ruleSpareServer = check.Rule{
		ID: "dead-spare-server", Step: stepDiscover, Severity: warn, Clause: "RFC 9728, section 2: authorization_servers holds issuer identifiers.",
		Summary: "A server after the first in a resource's list has no metadata.",
		Fix:     "Publish its metadata, or take it off the list.",
	}
	ruleBadChallenge = check.Rule{
		ID: "bad-challenge", Step: stepDiscover, Severity: warn, Clause: "RFC 9728, section 5.1: resource_metadata is the URL of the metadata.",
		Summary: "The resource_metadata of a 401 is not an absolute URL, so clients ignore it.",
		Fix:     "Give the whole URL.",
	}
	ruleUndiscoverable = check.Rule{
		ID: "undiscoverable", Step: stepDiscover, Severity: warn, Clause: mcpSpec + "a protected server publishes resource metadata.",
		Summary: "An MCP endpoint answers 401, and nothing says how to sign in.",
		Fix:     "Publish resource metadata, or say in the card which header a person must supply.",
	}
	ruleKeyOnly = check.Rule{
		ID: "key-only", Step: stepDiscover, Severity: info, Clause: mcpSpec + "it is optional.",
		Summary: "An MCP endpoint takes a key that a person supplies, and has no OAuth.",
	}
	ruleMediaType = check.Rule{
		ID: "media-type", Step: stepDiscover, Severity: warn, Clause: "RFC 8414 and RFC 9728, section 3.2: the type is application/json.",
		Summary: "Metadata is not served as application/json, so the MCP Go SDK refuses it.",
		Fix:     "Send Content-Type: application/json. A static host needs a header rule for this, as the file has no extension.",
	}
	ruleNoIdentifier = check.Rule{
		ID: "no-identifier", Severity: fail, Clause: "RFC 8414 and RFC 9728, section 2: issuer and resource are required URLs.",
		Summary: "Metadata does not say whose it is, so every client rejects it.",
		Fix:     "Add the identifier, as a whole https URL.",
	}
	ruleBadMember = check.Rule{
		ID: "bad-member", Severity: warn, Clause: "RFC 8414 and RFC 9728, section 2.",
		Summary: "A member has the wrong type or form, so strict clients reject the document.",
		Fix:     "Correct the member, or leave it out.",
	}
	ruleRejected = check.Rule{
		ID: "mcp-rejected", Severity: fail, Clause: ruleBadMember.Clause,
		Summary: "Behind an MCP endpoint, a list has the wrong type, so the official clients reject the document.",
		Fix:     "Write a list of strings.",
	}
	ruleForm = check.Rule{
		ID: "form", Severity: info, Clause: "RFC 8414, section 2; OpenID Connect Discovery, section 3; RFC 9728, section 2.",
		Summary: "Something is missing that no client here needs.",
	}

	ruleWrongResource = check.Rule{
		ID: "wrong-resource", Step: stepResources, Severity: fail, Clause: "RFC 9728, section 3.3: after a challenge, resource is the URL that was requested.",
		Summary: "The metadata behind an MCP endpoint's 401 is that of another resource.",
		Fix:     "Make resource the endpoint's URL.",
	}
	ruleInexactResource = check.Rule{
		ID: "inexact-resource", Step: stepResources, Severity: warn, Clause: "RFC 9728, section 3.3: resource is identical to the identifier that was looked up.",
		Summary: "The resource is not exactly the one that its metadata was sought for, so strict clients ignore it.",
		Fix:     "Make resource that identifier, character for character.",
	}

	ruleWrongIssuer = check.Rule{
		ID: "wrong-issuer", Step: stepServers, Severity: fail, Clause: "RFC 8414, section 3.3: issuer is identical to the identifier that was looked up.",
		Summary: "A server that clients are led to gives another issuer, so they stop.",
		Fix:     "Make the two the same.",
	}
	ruleInexactIssuer = check.Rule{
		ID: "inexact-issuer", Step: stepServers, Severity: warn, Clause: ruleWrongIssuer.Clause,
		Summary: "The issuer differs by a final slash, or metadata at the site's root is that of another issuer.",
		Fix:     ruleWrongIssuer.Fix,
	}
	ruleNoFlow = check.Rule{
		ID: "no-flow", Step: stepServers, Severity: fail, Clause: "RFC 8414, section 2: the endpoints that a grant uses are required.",
		Summary: "No grant has the endpoints and response type that it needs, so no token can be had.",
		Fix:     "List a grant that the server supports, such as authorization_code or client_credentials, with its endpoints. If the site has no OAuth, remove the file.",
	}
	ruleInsecure = check.Rule{
		ID: "insecure-endpoint", Step: stepServers, Severity: fail, Clause: "RFC 6749, sections 3.1 and 3.2: the endpoints need TLS.",
		Summary: "The authorization or token endpoint is not a public https URL.",
		Fix:     "Give its whole, public https URL.",
	}

	ruleNoSignIn = check.Rule{
		ID: "mcp-no-sign-in", Step: stepSignIn, Severity: fail, Clause: mcpSpec + "a resource names a server, which offers the code flow with PKCE and S256.",
		Summary: "An MCP client cannot start to sign in.",
		Fix:     "Name an authorization server that offers the authorization code grant with S256.",
	}
	ruleSomeClients = check.Rule{
		ID: "mcp-some-clients", Step: stepSignIn, Severity: warn, Clause: mcpSpec + "clients stop without code_challenge_methods_supported; the TypeScript SDK's schemas.",
		Summary: "The server's metadata lacks what some MCP clients demand.",
		Fix:     "Add the member.",
	}
	ruleNoRegistration = check.Rule{
		ID: "mcp-no-registration", Step: stepSignIn, Severity: warn, Clause: mcpSpec + "a client is arranged beforehand, has a metadata document, or registers.",
		Summary: "Only MCP clients that were arranged beforehand can sign in.",
		Fix:     `Accept client metadata documents and say "client_id_metadata_document_supported": true, or offer a registration_endpoint.`,
	}
)

func rules() []check.Rule {
	return append(found.All(),
		ruleSpareServer, ruleBadChallenge, ruleUndiscoverable, ruleKeyOnly, ruleMediaType, ruleNoIdentifier, ruleBadMember, ruleRejected, ruleForm,
		ruleWrongResource, ruleInexactResource, ruleWrongIssuer, ruleInexactIssuer, ruleNoFlow, ruleInsecure,
		ruleNoSignIn, ruleSomeClients, ruleNoRegistration,
	)
}
