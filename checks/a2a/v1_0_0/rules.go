package a2a

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

const (
	discovery = "A2A 0.3 and 1.0, Agent Discovery."
	agentCard = "A2A 0.3 and 1.0, AgentCard."
	reaching  = "A2A 0.3 and 1.0, AgentInterface: the address at which the interface is available."
)

var (
	searchRules = wellknown.NewRules(stepDiscover, "A2A Agent Card", "If the site runs an A2A agent, publish its card at "+cardPath+".", discovery)

	ruleOldPath = check.Rule{
		ID: "old-path", Step: stepDiscover, Severity: evidence.SeverityWarn, Clause: discovery,
		Summary: "The card is only at the path of A2A 0.2.",
		Fix:     "Serve the same card at " + cardPath + ".",
	}
	ruleNotACard = check.Rule{
		ID: "not-a-card", Step: stepDiscover, Severity: evidence.SeverityFail, Clause: agentCard,
		Summary: "The file at the card's path describes no A2A agent.",
		Fix:     "Publish the card that your A2A server generates. If the site runs no A2A agent, remove the file.",
	}

	ruleNoInterface = check.Rule{
		ID: "no-interface", Step: stepCard, Severity: evidence.SeverityFail, Clause: agentCard,
		Summary: "The card gives no address with a binding that any SDK knows.",
		Fix:     `List the endpoint in "supportedInterfaces": [{"url": "https://...", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]. The other bindings are "HTTP+JSON" and "GRPC".`,
	}
	ruleCustomBinding = check.Rule{
		ID: "custom-binding", Step: stepCard, Severity: evidence.SeverityWarn, Clause: agentCard,
		Summary: "The card offers only a binding of its own.",
		Fix:     `Also offer "JSONRPC", "HTTP+JSON" or "GRPC".`,
	}
	ruleInterface = check.Rule{
		ID: "bad-interface", Step: stepCard, Severity: evidence.SeverityWarn, Clause: agentCard,
		Summary: "An interface lacks or misspells a member, and some SDKs refuse the card for it.",
		Fix:     "Give each interface its url, binding and protocol version.",
	}
	ruleSpareInterface = check.Rule{
		ID: "unused-interface", Step: stepCard, Severity: evidence.SeverityInfo, Clause: agentCard,
		Summary: "SDKs pass over an interface, and use another.",
	}
	ruleMissing = check.Rule{
		ID: "missing-member", Step: stepCard, Severity: evidence.SeverityWarn, Clause: agentCard,
		Summary: "A required member is missing.",
		Fix:     "Add the member.",
	}
	ruleWrongType = check.Rule{
		ID: "wrong-type", Step: stepCard, Severity: evidence.SeverityWarn, Clause: agentCard,
		Summary: "A value has the wrong type, and SDKs that decode the card into types refuse it.",
		Fix:     "Give the value its type.",
	}
	ruleSecurityScheme = check.Rule{
		ID: "security-scheme", Step: stepCard, Severity: evidence.SeverityWarn, Clause: "A2A 0.3 and 1.0, SecurityScheme.",
		Summary: "A security scheme is not in the form of a version that the card offers.",
		Fix:     `For 0.3, write such as {"type": "http", "scheme": "bearer"}; for 1.0, {"httpAuthSecurityScheme": {"scheme": "bearer"}}. One object may hold both.`,
	}
	ruleEncoding = check.Rule{
		ID: "encoding", Step: stepCard, Severity: evidence.SeverityWarn, Clause: "RFC 8259, section 8.1.",
		Summary: "The card is UTF-16, or starts with a byte-order mark.",
		Fix:     "Save it as UTF-8 without a byte-order mark.",
	}
	ruleOneVersion = check.Rule{
		ID: "one-version", Step: stepCard, Severity: evidence.SeverityInfo, Clause: "This check's own.",
		Summary: "The card serves the SDKs of A2A 0.3 or those of 1.0, and not both.",
		Fix:     `If the agent also speaks 1.0, add "supportedInterfaces": [{"url": "https://...", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}].`,
	}

	ruleDead = check.Rule{
		ID: "endpoint-dead", Step: stepEndpoints, Severity: evidence.SeverityFail, Clause: reaching,
		Summary: "No A2A agent answers at any address of the card.",
		Fix:     "Give the address and version of a running A2A server. If there is none, remove the card.",
	}
	ruleOneDead = check.Rule{
		ID: "interface-dead", Step: stepEndpoints, Severity: evidence.SeverityWarn, Clause: reaching,
		Summary: "No A2A agent answers at one of several addresses.",
		Fix:     "Correct or remove this interface: a client that picks it does not try another.",
	}
	ruleSuspect = check.Rule{
		ID: "endpoint-suspect", Step: stepEndpoints, Severity: evidence.SeverityWarn, Clause: reaching,
		Summary: "An address looks like something other than an A2A endpoint.",
		Fix:     "Give the address to which clients POST their requests. If this is it, a scan with --probe proves so.",
	}
	rulePrivate = check.Rule{
		ID: "private-address", Step: stepEndpoints, Severity: evidence.SeverityWarn, Clause: reaching,
		Summary: "An address is on a loopback or private network.",
		Fix:     "Give the agent's public URL, not the address that its server listens on.",
	}
	ruleAddress = check.Rule{
		ID: "bad-address", Step: stepEndpoints, Severity: evidence.SeverityWarn, Clause: reaching,
		Summary: "An address is not an absolute HTTPS URL.",
		Fix:     `Write the whole URL, starting with "https://".`,
	}
	ruleUnproved = check.Rule{
		ID: "endpoint-unproved", Step: stepEndpoints, Severity: evidence.SeverityInfo, Clause: reaching,
		Summary: "The scan could not tell whether an agent answers.",
		Fix:     "If you answer for the site, scan it on the web with --probe.",
	}
)

func rules() []check.Rule {
	return []check.Rule{
		searchRules.Absent, searchRules.Foreign, searchRules.Malformed, ruleOldPath, ruleNotACard,
		ruleNoInterface, ruleCustomBinding, ruleInterface, ruleSpareInterface, ruleMissing, ruleWrongType, ruleSecurityScheme, ruleEncoding, ruleOneVersion,
		ruleDead, ruleOneDead, ruleSuspect, rulePrivate, ruleAddress, ruleUnproved,
	}
}
