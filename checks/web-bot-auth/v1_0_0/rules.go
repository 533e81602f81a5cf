package webbotauth

import (
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	draft      = "Web Bot Auth, the key directory."
	cloudflare = "Cloudflare's documentation, Web Bot Auth: host a key directory."

	sampleKey = `{"kty": "OKP", "crv": "Ed25519", "x": "..."}`
	sign      = `Sign the response once with each key: Signature-Input: binding=("@authority";req "content-digest");created=...;expires=...;keyid="THUMBPRINT";tag="` + directoryTag + `".`
)

var rules = ruletable.Table{searchRules.Absent, searchRules.Malformed}

var (
	searchRules = wellknown.NewRules(stepDiscover, "key directory", "If the site's own bots sign their requests, publish their public keys at "+directoryPath+".", draft)

	ruleRedirect = rules.Fail(stepDiscover, "redirect", draft,
		"The directory is behind a redirect.",
		"Answer with 200 at "+directoryPath+" itself.")
	ruleMediaType = rules.Warn(stepDiscover, "media-type", draft,
		"The directory is not served with its own media type.",
		"Send Content-Type: "+mediaType+".")

	rulePrivate = rules.Fail(stepKeys, "private-key", "RFC 7517, section 9.2.",
		"The directory holds a private key.",
		"Treat the key as stolen: make a new pair, and publish only its public half, "+sampleKey+".")
	ruleTestKey = rules.Fail(stepKeys, "test-key", "RFC 9421, appendix B.1; RFC 8037, appendix A.",
		"A key is a test key, with which anyone can sign.",
		`Make a key of your own, as "openssl genpkey -algorithm ed25519" does.`)
	ruleNoKey = rules.Fail(stepKeys, "no-usable-key", draft,
		"The directory has no key that is well-formed and within its dates.",
		`Publish a current key: {"keys": [`+sampleKey+`]}, where x is its 32 bytes in base64url without padding.`)
	ruleBadKey = rules.Warn(stepKeys, "bad-key", "RFC 7518, section 6; RFC 8037, section 2.",
		"One of several keys is malformed.",
		"Export the public key again as a JWK, or remove it.")
	ruleNotEd25519 = rules.Warn(stepKeys, "not-ed25519", cloudflare,
		"The directory has no Ed25519 key.",
		"Add one, "+sampleKey+", and sign with it.")
	ruleKid = rules.Warn(stepKeys, "kid-not-thumbprint", draft,
		"A key's kid is not its thumbprint.",
		"Use the thumbprint of RFC 7638.")
	ruleAlg = rules.Info(stepKeys, "alg-name", "RFC 9421, section 6.2.",
		"A key's alg is not a name from the registry of HTTP signature algorithms.", "")
	ruleTimeUnit = rules.Info(stepKeys, "time-unit", draft,
		"A key's nbf or exp is in milliseconds.", "")

	ruleUnsigned = rules.Warn(stepSignatures, "unsigned", cloudflare,
		"The response is not signed with one of its keys.",
		sign)
	ruleBadSignature = rules.Warn(stepSignatures, "bad-signature", "RFC 9421, section 3.2.",
		"A signature of the response is malformed, out of date or false.",
		sign)
	ruleWeakSignature = rules.Warn(stepSignatures, "weak-signature", draft,
		"A signature verifies, but does not cover all that the draft demands.",
		sign)
	ruleUnverified = rules.Info(stepSignatures, "unverified", "This check's own.",
		"This scan could not verify the response's signature.", "")
)
