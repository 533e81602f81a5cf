package webbotauth

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

const (
	draft      = "Web Bot Auth, the key directory."
	cloudflare = "Cloudflare's documentation, Web Bot Auth: host a key directory."

	sampleKey = `{"kty": "OKP", "crv": "Ed25519", "x": "..."}`
	sign      = `Sign the response once with each key: Signature-Input: binding=("@authority";req "content-digest");created=...;expires=...;keyid="THUMBPRINT";tag="` + directoryTag + `".`
)

var (
	searchRules = wellknown.NewRules(stepDiscover, "key directory", "If the site's own bots sign their requests, publish their public keys at "+directoryPath+".", draft)

	ruleRedirect = check.Rule{
		ID: "redirect", Step: stepDiscover, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "The directory is behind a redirect.",
		Fix:     "Answer with 200 at " + directoryPath + " itself.",
	}
	ruleMediaType = check.Rule{
		ID: "media-type", Step: stepDiscover, Severity: evidence.SeverityWarn, Clause: draft,
		Summary: "The directory is not served with its own media type.",
		Fix:     "Send Content-Type: " + mediaType + ".",
	}

	rulePrivate = check.Rule{
		ID: "private-key", Step: stepKeys, Severity: evidence.SeverityFail, Clause: "RFC 7517, section 9.2.",
		Summary: "The directory holds a private key.",
		Fix:     "Treat the key as stolen: make a new pair, and publish only its public half, " + sampleKey + ".",
	}
	ruleTestKey = check.Rule{
		ID: "test-key", Step: stepKeys, Severity: evidence.SeverityFail, Clause: "RFC 9421, appendix B.1; RFC 8037, appendix A.",
		Summary: "A key is a test key, with which anyone can sign.",
		Fix:     `Make a key of your own, as "openssl genpkey -algorithm ed25519" does.`,
	}
	ruleNoKey = check.Rule{
		ID: "no-usable-key", Step: stepKeys, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "The directory has no key that is well-formed and within its dates.",
		Fix:     `Publish a current key: {"keys": [` + sampleKey + `]}, where x is its 32 bytes in base64url without padding.`,
	}
	ruleBadKey = check.Rule{
		ID: "bad-key", Step: stepKeys, Severity: evidence.SeverityWarn, Clause: "RFC 7518, section 6; RFC 8037, section 2.",
		Summary: "One of several keys is malformed.",
		Fix:     "Export the public key again as a JWK, or remove it.",
	}
	ruleNotEd25519 = check.Rule{
		ID: "not-ed25519", Step: stepKeys, Severity: evidence.SeverityWarn, Clause: cloudflare,
		Summary: "The directory has no Ed25519 key.",
		Fix:     "Add one, " + sampleKey + ", and sign with it.",
	}
	ruleKid = check.Rule{
		ID: "kid-not-thumbprint", Step: stepKeys, Severity: evidence.SeverityWarn, Clause: draft,
		Summary: "A key's kid is not its thumbprint.",
		Fix:     "Use the thumbprint of RFC 7638.",
	}
	ruleAlg = check.Rule{
		ID: "alg-name", Step: stepKeys, Severity: evidence.SeverityInfo, Clause: "RFC 9421, section 6.2.",
		Summary: "A key's alg is not a name from the registry of HTTP signature algorithms.",
	}
	ruleTimeUnit = check.Rule{
		ID: "time-unit", Step: stepKeys, Severity: evidence.SeverityInfo, Clause: draft,
		Summary: "A key's nbf or exp is in milliseconds.",
	}

	ruleUnsigned = check.Rule{
		ID: "unsigned", Step: stepSignatures, Severity: evidence.SeverityWarn, Clause: cloudflare,
		Summary: "The response is not signed with one of its keys.",
		Fix:     sign,
	}
	ruleBadSignature = check.Rule{
		ID: "bad-signature", Step: stepSignatures, Severity: evidence.SeverityWarn, Clause: "RFC 9421, section 3.2.",
		Summary: "A signature of the response is malformed, out of date or false.",
		Fix:     sign,
	}
	ruleUnverified = check.Rule{
		ID: "unverified", Step: stepSignatures, Severity: evidence.SeverityInfo, Clause: "This check's own.",
		Summary: "This scan could not verify the response's signature.",
	}
)

func rules() []check.Rule {
	return []check.Rule{
		searchRules.Absent, searchRules.Malformed, ruleRedirect, ruleMediaType,
		rulePrivate, ruleTestKey, ruleNoKey, ruleBadKey, ruleNotEd25519, ruleKid, ruleAlg, ruleTimeUnit,
		ruleUnsigned, ruleBadSignature, ruleUnverified,
	}
}
