// Package jwk reads the public keys that a site publishes as JSON Web Keys
// (RFC 7517), and finds the private parts that it published by mistake.
package jwk

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/lazy"
)

// A Key is a well-formed public key.
type Key struct {
	// Type is "OKP", "EC" or "RSA". An RSA key has no Curve.
	Type, Curve string
	// Thumbprint is the base64url SHA-256 thumbprint of RFC 7638.
	Thumbprint string
	// Ed25519 is nil for a key of any other kind.
	Ed25519 ed25519.PublicKey
}

// An Error says why a value is not a public key, and where.
type Error struct {
	Reason string
	At     tree.Node
}

// Error returns the reason.
func (e *Error) Error() string { return e.Reason }

// Locate returns the place of the member that is wrong.
func (e *Error) Locate() evidence.Location { return e.At.Locate() }

var (
	// numbers names the members that hold each type's public part.
	numbers = map[string][]string{"OKP": {"x"}, "EC": {"x", "y"}, "RSA": {"n", "e"}}
	// curveBytes is the length of a coordinate, by type and curve.
	curveBytes = map[[2]string]int{
		{"OKP", "Ed25519"}: 32, {"OKP", "Ed448"}: 57, {"OKP", "X25519"}: 32, {"OKP", "X448"}: 56,
		{"EC", "P-256"}: 32, {"EC", "P-384"}: 48, {"EC", "P-521"}: 66, {"EC", "secp256k1"}: 32,
	}
)

// Parse reads the public part of the key at n. Any error is an [*Error].
func Parse(n tree.Node) (Key, error) {
	key := Key{Type: n.Get("kty").Text()}
	if numbers[key.Type] == nil {
		return Key{}, &Error{`its "kty" is not "OKP", "EC" or "RSA"`, n.Get("kty")}
	}
	hashed, size := map[string]string{"kty": key.Type}, 0
	if key.Type != "RSA" {
		key.Curve = n.Get("crv").Text()
		if size = curveBytes[[2]string{key.Type, key.Curve}]; size == 0 {
			return Key{}, &Error{fmt.Sprintf(`its "crv" is %q, which is no curve of an %s key`, prose.Name(key.Curve), key.Type), n.Get("crv")}
		}
		hashed["crv"] = key.Curve
	}
	for _, name := range numbers[key.Type] {
		member := n.Get(name)
		text := member.Text()
		raw, err := base64.RawURLEncoding.DecodeString(text)
		switch {
		case text == "":
			return Key{}, &Error{fmt.Sprintf("it has no %q", name), member}
		case err != nil || strings.ContainsAny(text, "\r\n"): // the decoder skips line breaks
			return Key{}, &Error{fmt.Sprintf("its %q is not base64url without padding", name), member}
		case size > 0 && len(raw) != size:
			return Key{}, &Error{fmt.Sprintf("its %q holds %d bytes, where %s has %d", name, len(raw), key.Curve, size), member}
		case key.Curve == "Ed25519":
			key.Ed25519 = raw
		}
		hashed[name] = text
	}
	canonical, _ := json.Marshal(hashed) // strings always encode, and in the order of their names
	sum := sha256.Sum256(canonical)
	key.Thumbprint = base64.RawURLEncoding.EncodeToString(sum[:])
	return key, nil
}

// privateNames are the members that hold a private or symmetric key (RFC 7518, section 6).
var privateNames = []string{"d", "p", "q", "dp", "dq", "qi", "k"}

// Private returns the name, never the value, of the first member that holds a
// private key, in each object at or below root. A key in PEM counts too.
func Private(root tree.Node) (names []tree.Node) {
	for n := range root.Walk() {
		if values := privateMembers(n); values != nil {
			names = append(names, values[0].Key())
		}
	}
	return names
}

func privateMembers(n tree.Node) (values []tree.Node) {
	isKey := n.Has("kty", "crv")
	for name, value := range n.Members() {
		if text := value.Text(); isKey && text != "" && slices.Contains(privateNames, name) || strings.Contains(text, "PRIVATE KEY-----") {
			values = append(values, value)
		}
	}
	return values
}

// privateValue allows any quotes around the name and the value, or none.
var privateValue = lazy.Regexp(`\b(?:` + strings.Join(privateNames, "|") + `)\b[^\w{}\[\],./<>-]+([\w+/-][\w+/=\\-]{15,})`)

// Redact keeps the private keys in doc out of the scan's report. Call it whether
// or not doc parsed, as a finding about malformed JSON quotes the file too. Doc
// may be nil, and root need not exist.
func Redact(target *check.Target, doc *check.Document, root tree.Node) {
	if doc == nil {
		return
	}
	for _, match := range privateValue().FindAllSubmatch(doc.Text(), -1) {
		target.Redact(string(match[1]))
	}
	for n := range root.Walk() { // where a name or a value may be spelt with escapes
		for _, value := range privateMembers(n) {
			target.Redact(value.Text())
		}
	}
}
