package webbotauth

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/jwk"
	"github.com/agentready/agentready/internal/xslices"
)

// maxKeys is the most keys that are judged. Private parts are sought in all.
const maxKeys = 100

var (
	// testKeys names, by thumbprint, the keys whose private halves are in print.
	testKeys = map[string]string{
		"poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U": "RFC 9421",
		"kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k": "RFC 8037",
	}
	// algorithms gives the registered names for each curve, and for RSA, which has none.
	algorithms = map[string][]string{
		"Ed25519": {"ed25519"}, "P-256": {"ecdsa-p256-sha256"}, "P-384": {"ecdsa-p384-sha384"}, "": {"rsa-pss-sha512", "rsa-v1_5-sha256"},
	}
)

type key struct {
	jwk.Key
	node tree.Node
	// unusable completes "the key ...", and at is where that shows.
	unusable string
	at       check.Locator
}

func (d *directory) validateKeys(_ context.Context, _ *check.Target, out *check.Outcome) error {
	for _, name := range jwk.Private(d.root) {
		out.Report(rulePrivate, name, "the key has the private member %q, so anyone can sign as this site's bots", name.Text())
		out.Stop()
	}
	var keys []key
	for i, n := range d.root.Get("keys").Items() {
		if i < maxKeys {
			keys = append(keys, d.readKey(out, n))
		}
	}
	out.Record(Keys{xslices.Map(keys, func(k key) Key { return Key{k.Thumbprint, k.Type, k.Curve, k.unusable == ""} })})
	valid := xslices.Filter(keys, func(k key) bool { return k.unusable == "" })
	d.usable = xslices.Filter(valid, func(k key) bool { return k.Ed25519 != nil })

	for _, k := range keys {
		switch {
		case k.unusable == "":
			judgeKey(out, k)
		case len(valid) == 0:
			out.Report(ruleNoKey, k.at, "the key %s, and the directory has no other that is valid", k.unusable)
		case k.Thumbprint == "":
			out.Report(ruleBadKey, k.at, "the key %s", k.unusable)
		}
	}
	switch {
	case len(keys) == 0:
		out.Report(ruleNoKey, d.root.Get("keys"), `the directory has no key in an array called "keys"`)
		fallthrough
	case len(valid) == 0:
		out.Stop()
	case len(d.usable) == 0:
		out.Report(ruleNotEd25519, d.root.Get("keys"), "no valid key is Ed25519, the only kind that Cloudflare takes")
	default:
		out.Conclude("%s for its own bots", prose.Count(len(valid), "valid key"))
	}
	return nil
}

func (d *directory) readKey(out *check.Outcome, n tree.Node) key {
	public, err := jwk.Parse(n)
	if bad, ok := errors.AsType[*jwk.Error](err); ok {
		return key{node: n, unusable: "is malformed: " + bad.Reason, at: bad}
	}
	k := key{Key: public, node: n}
	if from, ok := instant(out, n.Get("nbf")); ok && from.After(d.now.Add(clockSkew)) {
		k.unusable, k.at = "is not valid until "+from.Format(time.DateOnly), n.Get("nbf")
	}
	if until, ok := instant(out, n.Get("exp")); ok && until.Before(d.now) {
		k.unusable, k.at = "expired on "+until.Format(time.DateOnly), n.Get("exp")
	}
	return k
}

// instant reads Unix seconds. Cloudflare's own sample has milliseconds.
func instant(out *check.Outcome, n tree.Node) (time.Time, bool) {
	const latest = 1e11 // the year 5138
	seconds, ok := n.Float()
	if seconds > latest && seconds < 1000*latest {
		seconds /= 1000
		out.Report(ruleTimeUnit.WithFix("Write %d.", int64(seconds)), n, "%s is in milliseconds, not seconds", n.Key().Text())
	}
	return time.Unix(int64(min(max(seconds, 0), latest)), 0).UTC(), ok
}

func judgeKey(out *check.Outcome, k key) {
	if source := testKeys[k.Thumbprint]; source != "" {
		out.Report(ruleTestKey, k.node.Get("x"), "this is the test key of %s, whose private half is public", source)
		out.Stop()
	}
	if kid := k.node.Get("kid"); kid.IsSet() && kid.Text() != k.Thumbprint {
		out.Report(ruleKid.WithFix("Write %q, here and as the keyid of each signature.", k.Thumbprint), kid, "the kid is not the key's thumbprint, so a verifier that goes by kid misses the key")
	}
	if alg, names := k.node.Get("alg"), algorithms[k.Curve]; alg.IsSet() && names != nil && !slices.Contains(names, alg.Text()) {
		out.Report(ruleAlg.WithFix("Write %q, or leave alg out.", names[0]), alg, "%q is not this key's name in the registry of HTTP signature algorithms", alg.Scalar())
	}
}
