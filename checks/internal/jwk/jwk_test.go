package jwk_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/jwk"
)

// x is the public key of RFC 8037, appendix A.
const x = "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"

func parse(t *testing.T, text string) tree.Node {
	t.Helper()
	root, err := tree.ParseJSON(t.Context(), []byte(text), tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestThumbprintOfRFC8037(t *testing.T) {
	key, err := jwk.Parse(parse(t, `{"x": "`+x+`", "kid": "ignored", "kty": "OKP", "crv": "Ed25519"}`))
	if err != nil || key.Thumbprint != "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k" || len(key.Ed25519) != 32 {
		t.Errorf("got %+v, %v", key, err)
	}
}

func TestParse(t *testing.T) {
	for text, wrong := range map[string]string{
		`{"kty": "EC", "crv": "P-256", "x": "X", "y": "X"}`: "",
		`{"kty": "RSA", "n": "X", "e": "AQAB"}`:             "",
		`"X"`:                                               "kty",
		`{"kty": "oct"}`:                                    "kty",
		`{"kty": "EC", "crv": "Ed25519", "x": "X"}`:         "crv",
		`{"kty": "EC", "crv": "P-256", "x": "X"}`:           "y",
		`{"kty": "EC", "crv": "P-384", "x": "X", "y": "X"}`: "x",
		`{"kty": "OKP", "crv": "Ed25519", "x": "X="}`:       "x",
		`{"kty": "OKP", "crv": "Ed25519", "x": "X\n"}`:      "x",
	} {
		key, err := jwk.Parse(parse(t, strings.ReplaceAll(text, "X", x)))
		bad, failed := errors.AsType[*jwk.Error](err)
		if failed != (wrong != "") || failed && !strings.Contains(bad.Reason, `"`+wrong+`"`) || key.Ed25519 != nil {
			t.Errorf("%s: got %+v, %v", text, key, err)
		}
	}
}

func TestPrivateYieldsOneNameForEachKey(t *testing.T) {
	root := parse(t, `{"q": "search", "pem": "-----BEGIN PRIVATE KEY-----", "keys": [{"kty": "RSA", "p": "1", "d": "2"}, {"kty": "OKP", "d": null}, {"in": {"kty": "oct", "k": "3"}}]}`)
	var names []string
	for _, name := range jwk.Private(root) {
		names = append(names, name.Text())
	}
	if !slices.Equal(names, []string{"pem", "p", "k"}) {
		t.Errorf("got %q", names)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"kty": "OKP", "crv": "Ed25519", "x": "` + x + `"}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, _ := tree.ParseJSON(t.Context(), []byte(text), tree.Options{})
		if key, err := jwk.Parse(root); err == nil && (len(key.Thumbprint) != 43 || key.Curve == "Ed25519" && len(key.Ed25519) != 32) {
			t.Errorf("accepted %+v", key)
		}
	})
}
