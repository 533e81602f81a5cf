package mcp

import (
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	ours          = "This check's own."
	cardSpec      = "MCP Server Card extension: "
	catalogSpec   = "AI Catalog: "
	transportSpec = "MCP, Transports: "
	lifecycleSpec = "MCP 2025-11-25, Lifecycle: "
	toolSpec      = "MCP, Tools: "

	// claudeCode is the version whose handling of tools was measured.
	claudeCode = "Claude Code 2.1.358"
)

// cardPath is where most sites have their card.
const cardPath = "/.well-known/mcp/server-card.json"

var search = wellknown.NewRules(stepDiscover, "MCP server card",
	"If the site has an MCP server, publish its card at "+cardPath+" and list that in /.well-known/ai-catalog.json.",
	cardSpec+"a card is JSON, and the site's AI catalog lists it.")

var rules = ruletable.Table(search.All())

var (
	ruleEndpointListed = rules.Warn(stepDiscover, "endpoint-listed", catalogSpec+"an entry's url or data gives the artifact of its type.",
		"A catalog gives the server's endpoint where its card is due.",
		"Serve the card at the endpoint's address followed by /server-card, and list that.")
	ruleCatalogLoop = rules.Warn(stepDiscover, "catalog-loop", ours,
		"A catalog lists itself, directly or through another.",
		"Remove the entry.")

	ruleNoEndpoint = rules.Fail(stepCards, "no-endpoint", ours,
		"No card gives an address with an MCP transport, or anything to install.",
		`Add "remotes": [{"type": "streamable-http", "url": "https://…/mcp"}], or remove the card if there is no server.`)
	ruleEndpointUnnamed = rules.Warn(stepCards, "endpoint-unnamed", cardSpec+"remotes is optional, and tells a client where to connect.",
		"No card gives an address, but a card is otherwise valid or a server answers at /mcp.",
		ruleNoEndpoint.Fix)
	ruleLocalOnly = rules.Warn(stepCards, "local-only", ours,
		"The server can only be installed, so an agent that visits the site cannot use it.",
		"Host the server over streamable HTTP, and add its address to remotes.")
	ruleBadAddress = rules.Warn(stepCards, "bad-address", cardSpec+"a remote has a url, and the type streamable-http or sse.",
		"Beside a usable address, a card gives one that is not.",
		"Correct the address, or remove it.")
	rulePrivateEndpoint = rules.Warn(ruletable.AnyStep, "private-endpoint", cardSpec+"a public card names no private endpoint.",
		"An endpoint is at a loopback or private address, which is never requested.",
		"Give the server's public https address.")
	ruleInsecure = rules.Warn(stepCards, "insecure-endpoint", cardSpec+"HTTPS in production.",
		"An endpoint is plain HTTP.",
		"Serve it over HTTPS.")
	ruleOldShape = rules.Info(stepCards, "old-shape", cardSpec+"the endpoint is in remotes.",
		"No card gives its endpoint where the Server Card extension puts it.", "")
	ruleUnlisted = rules.Info(stepCards, "unlisted", cardSpec+"clients find a card through the site's AI catalog.",
		"No catalog lists a card.", "")
	ruleCardForm = rules.Info(stepCards, "card-form", cardSpec+"schema v1, and CORS.",
		"A card in the extension's shape departs from it. No official SDK depends on that.", "")

	ruleDead = rules.Fail(stepEndpoints, "dead-endpoint", ours,
		"No MCP server is at an endpoint, and no other endpoint answers.",
		"Start the server or correct the address. If there is no server, remove the card.")
	ruleDeadSpare = rules.Warn(stepEndpoints, "dead-spare-endpoint", ours,
		"No MCP server is at an endpoint, but another endpoint answers.",
		"Correct the address, or remove it.")
	ruleSuspect = rules.Warn(stepEndpoints, "suspect-endpoint", transportSpec+"an endpoint answers GET with an event stream or 405.",
		"A GET finds nothing or a web page at an endpoint. Only a probe can prove that no server is there.",
		"Scan with --probe to try the handshake. If the server takes only POST, have it answer GET with 405; if there is none, remove the card.")
	ruleRedirect = rules.Warn(stepEndpoints, "endpoint-redirects", "The TypeScript SDK follows no redirect to another origin.",
		"An endpoint redirects to another origin.",
		"Give the final address in the card.")
	ruleHostRefused = rules.Warn(stepEndpoints, "host-refused", transportSpec+"a server guards against DNS rebinding.",
		"The server refuses the host name that its own card gives.",
		"Add the public host name to the SDK's allowed hosts, or have the proxy send a Host header that is on that list.")
	ruleHandshake = rules.Fail(stepEndpoints, "bad-handshake",
		lifecycleSpec+"the result of initialize has a known protocolVersion, capabilities and serverInfo.",
		"The server's handshake makes clients give up.",
		"Answer initialize as the specification says; an official SDK does.")
	ruleHandshakeSomeClients = rules.Warn(stepEndpoints, "handshake-some-clients", lifecycleSpec+"a capability is an object.",
		"The server's handshake makes some clients give up.",
		ruleHandshake.Fix)
	ruleNoReply = rules.Warn(ruletable.AnyStep, "no-reply", transportSpec+"the stream that answers a request carries its response.",
		"The server opens a stream and does not answer on it.",
		"Send the JSON-RPC response as an event that ends in a blank line, and turn off any proxy's buffering.")
	ruleOneEra = rules.Warn(stepEndpoints, "one-era",
		"The TypeScript clients open with initialize; HTTP+SSE is deprecated since 2025-03-26.",
		"The server speaks only the stateless revision, or only the old SSE transport.",
		"Also accept initialize over streamable HTTP, with revision 2025-11-25.")
	ruleNotVerified = rules.Info(ruletable.AnyStep, "not-verified", ours,
		"An endpoint or its tools could not be seen, which proves nothing.", "")

	ruleToolList = rules.Fail(stepTools, "bad-tool-list", toolSpec+"a server that declares the capability answers tools/list.",
		"The server declares tools, and does not list them in a form that clients accept.",
		`Answer tools/list with {"tools": […]}, and leave nextCursor out of the last page.`)
	ruleEndlessList = rules.Warn(stepTools, "endless-tool-list", "MCP, Pagination: a missing nextCursor ends the results.",
		"The pages of tools go round, or go on with no new tool.",
		"Leave nextCursor out of the last page, and put more tools on each.")
	ruleToolRejected = rules.Fail(stepTools, "tool-rejected", toolSpec+"a tool has a name, and an inputSchema of type object.",
		"A tool makes both TypeScript clients reject the whole list.",
		"Correct the tool's definition.")
	ruleToolSomeClients = rules.Warn(stepTools, "tool-some-clients",
		toolSpec+"x-mcp-header; the TypeScript SDK; the Claude API's input_schema.",
		"A tool makes some clients drop it, or reject the whole list.",
		ruleToolRejected.Fix)
	ruleToolName = rules.Warn(stepTools, "tool-name",
		toolSpec+"names are unique. Claude and OpenAI take 1 to 64 of A-Z, a-z, 0-9, _ and -.",
		"A tool's name is repeated, or is one that the models' APIs refuse or a client drops.",
		"Rename the tool.")
	ruleToolArgument = rules.Warn(stepTools, "tool-argument-name", claudeCode+", as it was run.",
		"An argument's name makes Claude Code drop the tool.",
		"Use 1 to 64 letters of ASCII, digits, _, . and -, and map the name in the server.")
	ruleToolSchema = rules.Warn(stepTools, "tool-invalid-schema", toolSpec+"inputSchema is a valid JSON Schema, by default of 2020-12.",
		"An inputSchema is not valid, or refers to what the tool does not carry.",
		"Correct the keyword.")
	ruleToolArray = rules.Warn(stepTools, "tool-array-without-items", "toolSchemaNormalizer.ts in microsoft/vscode-copilot-chat, at 1700547.",
		"An array in an inputSchema does not say what it holds, so VS Code fails every request.",
		`Add "items", such as {"type": "string"}; {} allows any value.`)
	ruleToolShortened = rules.Info(stepTools, "tool-shortened", claudeCode+" and Gemini CLI 0.72.0, as they were run.",
		"A client shortens a tool's name or description.",
		"Keep a name to 64 characters, and a description to 4,000.")
	ruleManyTools = rules.Info(stepTools, "many-tools", "As users of VS Code and of OpenAI's API report.",
		"The server has more than 128 tools, which some clients do not send in one request.",
		"Merge tools that do nearly the same, or offer several smaller servers.")
	ruleNoTools = rules.Info(stepTools, "no-tools", toolSpec+"a server that has tools declares the capability.",
		"The server offers no tools, resources or prompts.",
		`If it has tools, declare "capabilities": {"tools": {}} and list them.`)
)
