package a2a

import (
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	discovery = "A2A 0.3 and 1.0, Agent Discovery."
	agentCard = "A2A 0.3 and 1.0, AgentCard."
	reaching  = "A2A 0.3 and 1.0, AgentInterface: the address at which the interface is available."
)

var rules = ruletable.Table{searchRules.Absent, searchRules.Foreign, searchRules.Malformed}

var (
	searchRules = wellknown.NewRules(stepDiscover, "A2A Agent Card", "If the site runs an A2A agent, publish its card at "+cardPath+".", discovery)

	ruleOldPath = rules.Warn(stepDiscover, "old-path", discovery,
		"The card is only at the path of A2A 0.2.",
		"Serve the same card at "+cardPath+".")
	ruleNotACard = rules.Fail(stepDiscover, "not-a-card", agentCard,
		"The file at the card's path describes no A2A agent.",
		"Publish the card that your A2A server generates. If the site runs no A2A agent, remove the file.")

	ruleNoInterface = rules.Fail(stepCard, "no-interface", agentCard,
		"The card gives no address with a binding that any SDK knows.",
		`List the endpoint in "supportedInterfaces": [{"url": "https://...", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]. The other bindings are "HTTP+JSON" and "GRPC".`)
	ruleCustomBinding = rules.Warn(stepCard, "custom-binding", agentCard,
		"The card offers only a binding of its own.",
		`Also offer "JSONRPC", "HTTP+JSON" or "GRPC".`)
	ruleInterface = rules.Warn(stepCard, "bad-interface", agentCard,
		"An interface lacks or misspells a member, and some SDKs refuse the card for it.",
		"Give each interface its url, binding and protocol version.")
	ruleSpareInterface = rules.Info(stepCard, "unused-interface", agentCard,
		"SDKs pass over an interface, and use another.", "")
	ruleMissing = rules.Warn(stepCard, "missing-member", agentCard,
		"A required member is missing.",
		"Add the member.")
	ruleWrongType = rules.Warn(stepCard, "wrong-type", agentCard,
		"A value has the wrong type, and SDKs that decode the card into types refuse it.",
		"Give the value its type.")
	ruleSecurityScheme = rules.Warn(stepCard, "security-scheme", "A2A 0.3 and 1.0, SecurityScheme.",
		"A security scheme is not in the form of a version that the card offers.",
		`For 0.3, write such as {"type": "http", "scheme": "bearer"}; for 1.0, {"httpAuthSecurityScheme": {"scheme": "bearer"}}. One object may hold both.`)
	ruleEncoding = rules.Warn(stepCard, "encoding", "RFC 8259, section 8.1.",
		"The card is UTF-16, or starts with a byte-order mark.",
		"Save it as UTF-8 without a byte-order mark.")
	ruleOneVersion = rules.Info(stepCard, "one-version", "This check's own.",
		"The card serves the SDKs of A2A 0.3 or those of 1.0, and not both.",
		`If the agent also speaks 1.0, add "supportedInterfaces": [{"url": "https://...", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}].`)

	ruleDead = rules.Fail(stepEndpoints, "endpoint-dead", reaching,
		"No A2A agent answers at any address of the card.",
		"Give the address and version of a running A2A server. If there is none, remove the card.")
	ruleOneDead = rules.Warn(stepEndpoints, "interface-dead", reaching,
		"No A2A agent answers at one of several addresses.",
		"Correct or remove this interface: a client that picks it does not try another.")
	ruleSuspect = rules.Warn(stepEndpoints, "endpoint-suspect", reaching,
		"An address looks like something other than an A2A endpoint.",
		"Give the address to which clients POST their requests. If this is it, a scan with --probe proves so.")
	rulePrivate = rules.Warn(stepEndpoints, "private-address", reaching,
		"An address is on a loopback or private network.",
		"Give the agent's public URL, not the address that its server listens on.")
	ruleAddress = rules.Warn(stepEndpoints, "bad-address", reaching,
		"An address is not an absolute HTTPS URL.",
		`Write the whole URL, starting with "https://".`)
	ruleUnproved = rules.Info(stepEndpoints, "endpoint-unproved", reaching,
		"The scan could not tell whether an agent answers.",
		"If you answer for the site, scan it on the web with --probe.")
)
