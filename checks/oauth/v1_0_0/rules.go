package oauth

import (
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const mcpSpec = "MCP, Authorization: "

var found = func() wellknown.Rules {
	r := wellknown.NewRules(stepDiscover, "OAuth metadata",
		"If agents must sign in, publish "+resourcePath+" for the API and "+serverPath+" for the server that issues its tokens.",
		"RFC 8414 and RFC 9728, section 3: metadata is a JSON object at a well-known path of its identifier.")
	r.BrokenLink.Summary = "A challenge or a resource names metadata that is not there."
	return r
}()

var rules = ruletable.Table(found.All())

var (
	ruleSpareServer = rules.Warn(stepDiscover, "dead-spare-server", "RFC 9728, section 2: authorization_servers holds issuer identifiers.",
		"A server after the first in a resource's list has no metadata.",
		"Publish its metadata, or take it off the list.")
	ruleBadChallenge = rules.Warn(stepDiscover, "bad-challenge", "RFC 9728, section 5.1: resource_metadata is the URL of the metadata.",
		"The resource_metadata of a 401 is not an absolute URL, or is not in a Bearer challenge, so clients ignore it.",
		"Give the whole URL.")
	ruleUndiscoverable = rules.Warn(stepDiscover, "undiscoverable", mcpSpec+"a protected server publishes resource metadata.",
		"An MCP endpoint answers 401, and nothing says how to sign in.",
		"Publish resource metadata, or say in the card which header a person must supply.")
	ruleKeyOnly = rules.Info(stepDiscover, "key-only", mcpSpec+"it is optional.",
		"An MCP endpoint takes a key that a person supplies, and has no OAuth.", "")
	ruleMediaType = rules.Warn(stepDiscover, "media-type", "RFC 8414 and RFC 9728, section 3.2: the type is application/json.",
		"Metadata is not served as application/json, so the MCP Go SDK refuses it.",
		"Send Content-Type: application/json. A static host needs a header rule for this, as the file has no extension.")
	ruleNoIdentifier = rules.Fail(ruletable.AnyStep, "no-identifier",
		"RFC 8414 and RFC 9728, section 2: issuer and resource are required URLs.",
		"Metadata does not say whose it is, so every client rejects it.",
		"Add the identifier, as a whole https URL.")
	ruleBadMember = rules.Warn(ruletable.AnyStep, "bad-member", "RFC 8414 and RFC 9728, section 2.",
		"A member has the wrong type or form, so strict clients reject the document.",
		"Correct the member, or leave it out.")
	ruleRejected = rules.Fail(ruletable.AnyStep, "mcp-rejected", ruleBadMember.Clause,
		"Behind an MCP endpoint, a list has the wrong type, so the official clients reject the document.",
		"Write a list of strings.")
	ruleForm = rules.Info(ruletable.AnyStep, "form", "RFC 8414, section 2; OpenID Connect Discovery, section 3; RFC 9728, section 2.",
		"Something is missing that no client here needs.", "")

	ruleWrongResource = rules.Fail(stepResources, "wrong-resource",
		"RFC 9728, section 3.3: after a challenge, resource is the URL that was requested.",
		"The metadata behind an MCP endpoint's 401 is that of another resource.",
		"Make resource the endpoint's URL.")
	ruleInexactResource = rules.Warn(stepResources, "inexact-resource",
		"RFC 9728, section 3.3: resource is identical to the identifier that was looked up.",
		"The resource is not exactly the one that its metadata was sought for, so strict clients ignore it.",
		"Make resource that identifier, character for character.")

	ruleWrongIssuer = rules.Fail(stepServers, "wrong-issuer",
		"RFC 8414, section 3.3: issuer is identical to the identifier that was looked up.",
		"A server that clients are led to gives another issuer, so they stop.",
		"Make the two the same.")
	ruleInexactIssuer = rules.Warn(stepServers, "inexact-issuer", ruleWrongIssuer.Clause,
		"The issuer differs by a final slash, or metadata at the site's root is that of another issuer.",
		ruleWrongIssuer.Fix)
	ruleNoFlow = rules.Fail(stepServers, "no-flow", "RFC 8414, section 2: the endpoints that a grant uses are required.",
		"No grant has the endpoints and response type that it needs, so no token can be had.",
		"List a grant that the server supports, such as authorization_code or client_credentials, with its endpoints. If the site has no OAuth, remove the file.")
	ruleInsecure = rules.Fail(stepServers, "insecure-endpoint", "RFC 6749, sections 3.1 and 3.2: the endpoints need TLS.",
		"The authorization or token endpoint is not a public https URL.",
		"Give its whole, public https URL.")

	ruleNoSignIn = rules.Fail(stepSignIn, "mcp-no-sign-in",
		mcpSpec+"a resource names a server, which offers the code flow with PKCE and S256.",
		"An MCP client cannot start to sign in.",
		"Name an authorization server that offers the authorization code grant with S256.")
	ruleSomeClients = rules.Warn(stepSignIn, "mcp-some-clients",
		mcpSpec+"clients stop without code_challenge_methods_supported; the TypeScript SDK's schemas.",
		"The server's metadata lacks what some MCP clients demand.",
		"Add the member.")
	ruleNoRegistration = rules.Warn(stepSignIn, "mcp-no-registration",
		mcpSpec+"a client is arranged beforehand, has a metadata document, or registers.",
		"Only MCP clients that were arranged beforehand can sign in.",
		`Accept client metadata documents and say "client_id_metadata_document_supported": true, or offer a registration_endpoint.`)
)
