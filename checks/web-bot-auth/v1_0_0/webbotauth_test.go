package webbotauth

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// The server's clock reads 1767225600.
const (
	date  = "Thu, 01 Jan 2026 00:00:00 GMT"
	input = `("@authority";req "content-digest");created=1767225590;expires=1767229200;keyid="KID";tag="` + directoryTag + `"`
	// rfcX is the public test key of RFC 9421.
	rfcX = "JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs"
)

var (
	encode  = base64.RawURLEncoding.EncodeToString
	private = ed25519.NewKeyFromSeed([]byte("a seed of thirty-two bytes, here"))
	x       = encode(private.Public().(ed25519.PublicKey))
	sum     = sha256.Sum256([]byte(`{"crv":"Ed25519","kty":"OKP","x":"` + x + `"}`))
	kid     = encode(sum[:])
	sound   = `{"kty": "OKP", "crv": "Ed25519", "x": "` + x + `", "kid": "` + kid + `"}`
)

func keys(keys ...string) string { return `{"keys": [` + strings.Join(keys, ", ") + `]}` }

func having(members string) string { return strings.Replace(sound, "}", ", "+members+"}", 1) }

// signed serves body with a signature, whose input has some replacements.
func signed(body string, replacements ...string) fetchtest.Routes {
	params := strings.ReplaceAll(strings.NewReplacer(replacements...).Replace(input), "KID", kid)
	hash := sha256.Sum256([]byte(body))
	digest := "sha-256=:" + base64.StdEncoding.EncodeToString(hash[:]) + ":"
	base := params[1:strings.IndexAny(params+" ", " )")] + ": example.com\n"
	if strings.Contains(params, "content-digest") {
		base += `"content-digest": ` + digest + "\n"
	}
	value := base64.StdEncoding.EncodeToString(ed25519.Sign(private, []byte(base+`"@signature-params": `+params)))
	return fetchtest.Routes{directoryPath: {ContentType: mediaType, Body: body, Header: http.Header{
		"Date": {date}, "Content-Digest": {digest}, "Signature-Input": {"binding=" + params}, "Signature": {"binding=:" + value + ":"},
	}}}
}

func TestRules(t *testing.T) {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	altered := func(alter func(*fetchtest.Reply)) fetchtest.Routes {
		reply := signed(keys(sound))[directoryPath]
		alter(&reply)
		return fetchtest.Routes{directoryPath: reply}
	}
	cached := signed(keys(sound), "1767225590", "1767218400")
	cached[directoryPath].Header.Set("Age", "7200")
	want := func(findings ...string) []string { return findings }
	p256 := `{"kty": "EC", "crv": "P-256", "x": "` + x + `", "y": "` + x + `"}`
	other := `{"kty": "OKP", "crv": "Ed25519", "x": "` + kid + `"`
	checktest.Cases(t, New(Options{}), []checktest.Case{
		{Name: "sound", Routes: signed(keys(sound)), Status: pass},
		{Name: "without a digest", Routes: signed(keys(sound), ` "content-digest"`, ""), Status: warn, Want: want("weak-signature")},
		{Name: "without the flag req", Routes: signed(keys(sound), ";req", ""), Status: warn, Want: want("weak-signature")},
		{Name: "from a cache that sends the present date", Routes: cached, Status: pass},
		{Name: "beside an expired key and another kind", Routes: signed(keys(other+`, "exp": 1}`, p256, sound)), Status: pass},
		{Name: "absent", Status: warn, Want: want("absent")},
		{Name: "absent and optional", Options: []checktest.Option{checktest.AsOptional()}, Status: evidence.StatusNotApplicable},
		{Name: "malformed", Routes: signed(`{"keys": [,]}`), Status: fail, Want: want("malformed")},
		{Name: "redirect", Routes: fetchtest.Routes{directoryPath: fetchtest.Redirect("/keys"), "/keys": signed(keys(sound))[directoryPath]}, Status: fail, Want: want("redirect")},
		{Name: "plain JSON", Routes: altered(func(r *fetchtest.Reply) { r.ContentType = "application/json" }), Status: warn, Want: want("media-type")},

		{Name: "private", Routes: signed(keys(having(`"d": "` + encode(private.Seed()) + `"`))), Status: fail, Want: want("private-key /keys/0/d")},
		{Name: "test key", Routes: signed(keys(`{"kty": "OKP", "crv": "Ed25519", "x": "` + rfcX + `"}`)), Status: fail, Want: want("test-key /keys/0/x")},
		{Name: "a lone key", Routes: signed(sound), Status: fail, Want: want("no-usable-key")},
		{Name: "empty", Routes: signed(keys()), Status: fail, Want: want("no-usable-key /keys")},
		{Name: "expired", Routes: signed(keys(having(`"exp": 1767225599`))), Status: fail, Want: want("no-usable-key /keys/0/exp")},
		{Name: "not yet valid", Routes: signed(keys(having(`"nbf": 1777225600`))), Status: fail, Want: want("no-usable-key /keys/0/nbf")},
		{Name: "milliseconds", Routes: signed(keys(having(`"nbf": 1767225000000`))), Status: pass, Want: want("time-unit /keys/0/nbf")},
		{Name: "one bad key", Routes: signed(keys(sound, `{"kty": "OKP", "crv": "Ed25519", "x": "AA"}`)), Status: warn, Want: want("bad-key /keys/1/x")},
		{Name: "only P-256", Routes: signed(keys(p256)), Status: warn, Want: want("not-ed25519")},
		{Name: "a label as kid", Routes: signed(keys(strings.Replace(sound, kid, "2026", 1))), Status: warn, Want: want("kid-not-thumbprint /keys/0/kid")},
		{Name: "EdDSA", Routes: signed(keys(having(`"alg": "EdDSA"`))), Status: pass, Want: want("alg-name /keys/0/alg")},

		{Name: "unsigned", Routes: altered(func(r *fetchtest.Reply) { r.Header = nil }), Status: warn, Want: want("unsigned")},
		{Name: "one key unsigned", Routes: signed(keys(sound, other+"}")), Status: warn, Want: want("unsigned /keys/1")},
		{Name: "body changed", Routes: altered(func(r *fetchtest.Reply) { r.Body += "\n" }), Status: warn, Want: want("bad-signature /keys/0")},
		{Name: "no Signature", Routes: altered(func(r *fetchtest.Reply) { r.Header.Del("Signature") }), Status: warn, Want: want("bad-signature")},
		{Name: "cached too long", Routes: altered(func(r *fetchtest.Reply) { r.Header.Set("Age", "7200") }), Status: warn, Want: want("bad-signature")},
		{Name: "another host", Routes: signed(keys(sound)), Options: []checktest.Option{checktest.WithOrigin("https://other.example")}, Status: warn, Want: want("bad-signature")},
		{Name: "a request's tag", Routes: signed(keys(sound), directoryTag, "web-bot-auth"), Status: warn, Want: want("bad-signature")},
		{Name: "created in milliseconds", Routes: signed(keys(sound), "590", "590000"), Status: warn, Want: want("bad-signature")},
		{Name: "unclosed list", Routes: signed(keys(sound), ")", ""), Status: warn, Want: want("bad-signature")},
		{Name: "a header of our request", Routes: signed(keys(sound), ")", ` "accept";req)`), Status: pass, Want: want("unverified")},
	})
}

// The vector is that of the draft's appendix.
func TestTheDraftsSignatureVerifies(t *testing.T) {
	const id = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U"
	r := response{
		url: &url.URL{Scheme: "https", Host: "signature-agent.test"}, now: time.Unix(1735689700, 0),
		body: []byte(`{"keys":[{"kty":"OKP","crv":"Ed25519","kid":"` + id + `","x":"` + rfcX + `","use":"sig"}]}`),
		header: http.Header{
			"Content-Digest":  {"sha-256=:CADMT2aBdV/rqQr/NIru64ERQkCobVvllA4V0fLFDu0=:"},
			"Signature-Input": {`binding=("@authority";req "content-digest");created=1735689600;expires=4889289600;keyid="` + id + `";tag="` + directoryTag + `"`},
			"Signature":       {"binding=:l6P8R67tm3kujAxbHWio7ll01qrEZ0dKD/WWlGhNYEmTnFZM8Wt0VQ9zqGfvo7T/UMkBxsigzChM1Gpz7gOVBg==:"},
		},
	}
	public, _ := base64.RawURLEncoding.DecodeString(rfcX)
	signatures, err := r.signatures()
	if err != nil {
		t.Fatal(err)
	}
	if err := r.verify(signatures[0], public); err != nil {
		t.Error(err)
	}
}

func TestAPrivateKeyIsNeverQuoted(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, layout := range []string{
		`{"keys":[{"kty":"OKP","crv":"Ed25519","x":"X","kid":"label","d":"D","alg":"EdDSA"}]}`,
		"{\r\n  \"keys\": [{\r\n    \"kty\": \"OKP\",\r\n    \"d\":\r\n      \"D\", \"kid\": 1, \"crv\": \"Ed25519\", \"x\": \"X\"\r\n}]}",
		`{"keys":[{"kty":"RSA","n":"X","e":"AQAB","kid":"1","p":"D","q":"D","dp":"D","dq":"D","qi":"D","d":"D"}]}`,
		`{"keys":[{"kty":"OKP","\u0064":"D"}]}`, `{"keys":[{"d":"D"}]}`, `{"kty":"oct","k":"D"}`,
		`{"keys":[{"pem":"-----BEGIN PRIVATE KEY-----\nD\n"}]}`,
		`{"keys":[{"kty":"OKP","d":"D",}]}`, `{"keys":[{"kty":"OKP" "d":"D"}]}`, `{"keys":[{"d":"D`,
		`{keys:[{kty:'OKP',d:'D'}]}`, `{“keys”: [{“d”: “D”}]}`, "keys:\n  - d: D\n", `"{\"keys\":[{\"d\":\"D\"}]}"`,
	} {
		for range 10 {
			var secrets []string
			body := strings.Replace(layout, `"X"`, `"`+x+`"`, 1)
			parts := strings.Split(strings.NewReplacer("EdDSA", "Ed25519", x, "\x00").Replace(body), "D")
			for i := range parts[1:] {
				secret := make([]byte, 32)
				_, _ = random.Read(secret)
				secrets = append(secrets, encode(secret))
				parts[i] += encode(secret)
			}
			body = strings.ReplaceAll(strings.Join(parts, ""), "\x00", x)
			got := checktest.Run(t, New(Options{}), fetchtest.New(signed(body)))
			stored, err := json.Marshal(got.Steps)
			if err != nil || got.Status != evidence.StatusFail {
				t.Fatalf("%s: %s, %v", layout, got.Status, err)
			}
			for _, secret := range secrets {
				for i := range len(secret) - 7 {
					if strings.Contains(string(stored), secret[i:i+8]) {
						t.Fatalf("%s: %s is in %s", layout, secret, stored)
					}
				}
			}
		}
	}
}

func TestFiles(t *testing.T) {
	c := New(Options{})
	files := fstest.MapFS{directoryPath[1:]: {Data: []byte(keys(sound))}}
	checktest.RunFile(t, c, files, directoryPath[1:]).Want(t)
	checktest.Run(t, c, fetch.FS(files)).Want(t, "media-type", "unverified")
	for text, want := range map[string]bool{keys(sound): true, keys(): false, keys(sound, `{"kty": "RSA"}`): false, `{"ucp": {}, ` + keys(sound)[1:]: false} {
		if c.Meta().Recognize([]byte(text)) != want {
			t.Errorf("recognized is not %v: %s", want, text)
		}
	}
}

// Without the key's own signature, no header binds it.
func FuzzSignatureInput(f *testing.F) {
	f.Add("a=" + input + `, b=("x";y @1 %"z");keyid=1`)
	f.Add(`a=1, c`)
	f.Fuzz(func(t *testing.T, field string) {
		header := http.Header{"Signature-Input": {field}, "Signature": {"a=:AA==:"}}
		r := response{url: &url.URL{Scheme: "https", Host: "example.com"}, header: header}
		signatures, _ := r.signatures()
		for _, s := range signatures {
			if r.verify(s, bytes.Repeat([]byte{9}, 32)) == nil {
				t.Errorf("%s verifies", s.label)
			}
		}
	})
}
