package mcp

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

const (
	ours          = "This check's own."
	cardSpec      = "MCP Server Card extension: "
	catalogSpec   = "AI Catalog: "
	transportSpec = "MCP, Transports: "
	lifecycleSpec = "MCP 2025-11-25, Lifecycle: "
	toolSpec      = "MCP, Tools: "

	info = evidence.SeverityInfo
	warn = evidence.SeverityWarn
	fail = evidence.SeverityFail
)

// cardPath is where most sites have their card.
const cardPath = "/.well-known/mcp/server-card.json"

var search = wellknown.NewRules(stepDiscover, "MCP server card",
	"If the site has an MCP server, publish its card at "+cardPath+" and list that in /.well-known/ai-catalog.json.",
	cardSpec+"a card is JSON, and the site's AI catalog lists it.")

var (
	ruleEndpointListed = check.Rule{
		ID: "endpoint-listed", Step: stepDiscover, Severity: warn, Clause: catalogSpec + "an entry's url or data gives the artifact of its type.",
		Summary: "A catalog gives the server's endpoint where its card is due.",
		Fix:     "Serve the card at the endpoint's address followed by /server-card, and list that.",
	}
	ruleCatalogLoop = check.Rule{
		ID: "catalog-loop", Step: stepDiscover, Severity: warn, Clause: ours,
		Summary: "A catalog lists itself, directly or through another.",
		Fix:     "Remove the entry.",
	}

	ruleNoEndpoint = check.Rule{
		ID: "no-endpoint", Step: stepCards, Severity: fail, Clause: ours,
		Summary: "No card gives an address with an MCP transport, or anything to install.",
		Fix:     `Add "remotes": [{"type": "streamable-http", "url": "https://…/mcp"}], or remove the card if there is no server.`,
	}
	ruleEndpointUnnamed = check.Rule{
		ID: "endpoint-unnamed", Step: stepCards, Severity: warn, Clause: cardSpec + "remotes is optional, and tells a client where to connect.",
		Summary: "No card gives an address, but a card is otherwise valid or a server answers at /mcp.",
		Fix:     ruleNoEndpoint.Fix,
	}
	ruleLocalOnly = check.Rule{
		ID: "local-only", Step: stepCards, Severity: warn, Clause: ours,
		Summary: "The server can only be installed, so an agent that visits the site cannot use it.",
		Fix:     "Host the server over streamable HTTP, and add its address to remotes.",
	}
	ruleBadAddress = check.Rule{
		ID: "bad-address", Step: stepCards, Severity: warn, Clause: cardSpec + "a remote has a url, and the type streamable-http or sse.",
		Summary: "Beside a usable address, a card gives one that is not.",
		Fix:     "Correct the address, or remove it.",
	}
	rulePrivateEndpoint = check.Rule{
		ID: "private-endpoint", Severity: warn, Clause: cardSpec + "a public card names no private endpoint.",
		Summary: "An endpoint is at a loopback or private address, which is never requested.",
		Fix:     "Give the server's public https address.",
	}
	ruleInsecure = check.Rule{
		ID: "insecure-endpoint", Step: stepCards, Severity: warn, Clause: cardSpec + "HTTPS in production.",
		Summary: "An endpoint is plain HTTP.",
		Fix:     "Serve it over HTTPS.",
	}
	ruleOldShape = check.Rule{
		ID: "old-shape", Step: stepCards, Severity: info, Clause: cardSpec + "the endpoint is in remotes.",
		Summary: "No card gives its endpoint where the Server Card extension puts it.",
	}
	ruleUnlisted = check.Rule{
		ID: "unlisted", Step: stepCards, Severity: info, Clause: cardSpec + "clients find a card through the site's AI catalog.",
		Summary: "No catalog lists a card.",
	}
	ruleCardForm = check.Rule{
		ID: "card-form", Step: stepCards, Severity: info, Clause: cardSpec + "schema v1, and CORS.",
		Summary: "A card in the extension's shape departs from it. No official SDK depends on that.",
	}

	ruleDead = check.Rule{
		ID: "dead-endpoint", Step: stepEndpoints, Severity: fail, Clause: ours,
		Summary: "No MCP server is at an endpoint, and no other endpoint answers.",
		Fix:     "Start the server or correct the address. If there is no server, remove the card.",
	}
	ruleDeadSpare = check.Rule{
		ID: "dead-spare-endpoint", Step: stepEndpoints, Severity: warn, Clause: ours,
		Summary: "No MCP server is at an endpoint, but another endpoint answers.",
		Fix:     "Correct the address, or remove it.",
	}
	ruleSuspect = check.Rule{
		ID: "suspect-endpoint", Step: stepEndpoints, Severity: warn, Clause: transportSpec + "an endpoint answers GET with an event stream or 405.",
		Summary: "A GET finds nothing or a web page at an endpoint. Only a probe can prove that no server is there.",
		Fix:     "Scan with --probe to try the handshake. If the server takes only POST, have it answer GET with 405; if there is none, remove the card.",
	}
	ruleRedirect = check.Rule{
		ID: "endpoint-redirects", Step: stepEndpoints, Severity: warn, Clause: "The TypeScript SDK follows no redirect to another origin.",
		Summary: "An endpoint redirects to another origin.",
		Fix:     "Give the final address in the card.",
	}
	ruleHandshake = check.Rule{
		ID: "bad-handshake", Step: stepEndpoints, Severity: fail, Clause: lifecycleSpec + "the result of initialize has a known protocolVersion, capabilities and serverInfo.",
		Summary: "The server's handshake makes clients give up.",
		Fix:     "Answer initialize as the specification says; an official SDK does.",
	}
	ruleHandshakeSomeClients = check.Rule{
		ID: "handshake-some-clients", Step: stepEndpoints, Severity: warn, Clause: lifecycleSpec + "a capability is an object.",
		Summary: "The server's handshake makes some clients give up.",
		Fix:     ruleHandshake.Fix,
	}
	ruleNoReply = check.Rule{
		ID: "no-reply", Severity: warn, Clause: transportSpec + "the stream that answers a request carries its response.",
		Summary: "The server opens a stream and does not answer on it.",
		Fix:     "Send the JSON-RPC response as an event that ends in a blank line, and turn off any proxy's buffering.",
	}
	ruleOneEra = check.Rule{
		ID: "one-era", Step: stepEndpoints, Severity: warn, Clause: "The TypeScript clients open with initialize; HTTP+SSE is deprecated since 2025-03-26.",
		Summary: "The server speaks only the stateless revision, or only the old SSE transport.",
		Fix:     "Also accept initialize over streamable HTTP, with revision 2025-11-25.",
	}
	ruleNotVerified = check.Rule{
		ID: "not-verified", Severity: info, Clause: ours,
		Summary: "An endpoint or its tools could not be seen, which proves nothing.",
	}

	ruleToolList = check.Rule{
		ID: "bad-tool-list", Step: stepTools, Severity: fail, Clause: toolSpec + "a server that declares the capability answers tools/list.",
		Summary: "The server declares tools, and does not list them in a form that clients accept.",
		Fix:     `Answer tools/list with {"tools": […]}, and leave nextCursor out of the last page.`,
	}
	ruleEndlessList = check.Rule{
		ID: "endless-tool-list", Step: stepTools, Severity: warn, Clause: "MCP, Pagination: a missing nextCursor ends the results.",
		Summary: "The pages of tools go round, or go on with no new tool.",
		Fix:     "Leave nextCursor out of the last page, and put more tools on each.",
	}
	ruleToolRejected = check.Rule{
		ID: "tool-rejected", Step: stepTools, Severity: fail, Clause: toolSpec + "a tool has a name, and an inputSchema of type object.",
		Summary: "A tool makes both TypeScript clients reject the whole list.",
		Fix:     "Correct the tool's definition.",
	}
	ruleToolSomeClients = check.Rule{
		ID: "tool-some-clients", Step: stepTools, Severity: warn, Clause: toolSpec + "x-mcp-header; the TypeScript SDK; the Claude API's input_schema.",
		Summary: "A tool makes some clients drop it, or reject the whole list.",
		Fix:     ruleToolRejected.Fix,
	}
	ruleToolName = check.Rule{
		ID: "tool-name", Step: stepTools, Severity: warn, Clause: toolSpec + "names are unique. Claude and OpenAI take 1 to 64 of A-Z, a-z, 0-9, _ and -.",
		Summary: "A tool's name is repeated, or is one that major hosts refuse.",
		Fix:     "Rename the tool.",
	}
	ruleNoTools = check.Rule{
		ID: "no-tools", Step: stepTools, Severity: info, Clause: toolSpec + "a server that has tools declares the capability.",
		Summary: "The server offers no tools, resources or prompts.",
		Fix:     `If it has tools, declare "capabilities": {"tools": {}} and list them.`,
	}
)

func rules() []check.Rule {
	return append(search.All(),
		ruleEndpointListed, ruleCatalogLoop,
		ruleNoEndpoint, ruleEndpointUnnamed, ruleLocalOnly, ruleBadAddress, rulePrivateEndpoint, ruleInsecure, ruleOldShape, ruleUnlisted, ruleCardForm,
		ruleDead, ruleDeadSpare, ruleSuspect, ruleRedirect, ruleHandshake, ruleHandshakeSomeClients, ruleNoReply, ruleOneEra, ruleNotVerified,
		ruleToolList, ruleEndlessList, ruleToolRejected, ruleToolSomeClients, ruleToolName, ruleNoTools,
	)
}
