package secret

import (
	"strings"
	"testing"
)

// madeUp has the form of a credential, and is none.
const madeUp = "h3Vq8ZtK2mWx7RbN4cLp9DfY6sJg1TeA"

// In each text the secret stands between « and ».
var secrets = []string{
	"use «sk_live_" + madeUp + "» here", "«ghp_" + madeUp + "»", "«sk-proj-" + madeUp + "»", "«xoxb-12-" + madeUp + "»",
	"«AKIA" + "Q7ZR2LMX9VTB4KPW»", "«AIza" + madeUp + "abc»",
	"«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + madeUp + "».",
	"-----BEGIN RSA PRIVATE" + " KEY-----«\n" + madeUp + "\n»-----END",
	"Authorization: Bearer «" + madeUp + "».", "bearer «0123456789abcdef0123»", "Basic «YW5uOnQxZGVUYWJsZQ==»",
	"https://ann:«hunter2»@example.com/", "postgres://admin:«admin»@db/x", "https://«" + madeUp + "»@example.com",
	"/a?x=1&api_key=«k3y9v2m8q1»&y=2", "/a?password=«letmein»", "/a?token=«opensesamenow»", "/a?api_key=«839201748392017483»",
	"API key «" + madeUp + "»", "The api key is «" + madeUp + "».", "The password is «S3cr3t!pass9»", "Bearer\n«" + madeUp + "»", "?api%5Fkey=«" + madeUp + "»",
	"password: «$up3rS3cret!x»", "password: «Winter.2024»", "password: «1password9»", "/a?key=«" + madeUp + "»", "/a?X-Amz-Signature=«" + madeUp + "»",
	`{"client_secret": "«` + madeUp + `»"}`, `\"password\":\"«t1de&Table»\"`, "api_key: «k9Xq2Lm7Zr4T»", "X-API-Key: «" + madeUp + "»", "The password=«t1deTable».",
}

var harmless = []string{
	"Bearer $token", "Bearer ${API_KEY}", "Bearer {{key}}", "Bearer <api_key>", "Bearer YOUR_API_KEY_GOES_HERE", "Bearer xxxxxxxxxxxxxxxxxxxx",
	"Bearer authentication_is_required", "Bearer sk_live_xxxxxxxxxxxxxxxxxxxxxxxx", "Basic authentication", "Basic dXNlcjpwYXNzd29yZA==",
	"?api_key=YOUR_API_KEY", "?api_key={key}", "?api_key=%7Bkey%7D", "?token=", "?key=name", "?api_key=your-api-key-123", "?password=password",
	"token: data.api_key", "token: $.token", "token: responses.success.items.0.access_token", "token: https://id.example.com/oauth2/token",
	"?cursor=" + madeUp, "?page_token=" + madeUp, `"nextToken": "` + madeUp + `"`, `"key": "` + madeUp + `"`, "eyJwYWdlIjoyLCJzaXplIjoxMH0",
	"api_key=3f2b8c1e-7a4d-4e9b-b1c6-5d8e2f7a9c03", "AKIAIOSFODNN7EXAMPLE", "sk-learn-is-a-library-for-python",
	"The password is base64-encoded", "password (8+ characters)", "the page token " + madeUp, "API key OAuth2ClientCredentials", "token: 0x" + madeUp + "12345678",
	"Bearer OAuth2-access-tokens", "password: 12-character minimum", "password: $PASSWORD", "password: user.password", "?token=access_token_value",
	"password: required", "Password: the one you chose", `"password": "string"`, "password: 密码必须填写", "api_key: STRIPE_SECRET_KEY",
	"https://user:<password>@host", "https://ann@example.com", "https://example.com:8080/a@b", "mailto:ann@example.com",
	"-----BEGIN PRIVATE" + " KEY-----\n...\n-----END PRIVATE KEY-----", "-----BEGIN PUBLIC KEY-----\n" + madeUp,
}

func TestFind(t *testing.T) {
	for _, marked := range secrets {
		before, rest, _ := strings.Cut(marked, "«")
		value, after, _ := strings.Cut(rest, "»")
		if got, want := Redact(before+value+after), before+Mask+after; got != want {
			t.Errorf("redacted to %q, want %q", got, want)
		}
	}
	for _, text := range harmless {
		if found := Find(text); found != nil {
			t.Errorf("%q holds %+v", text, found)
		}
	}
}

func TestInField(t *testing.T) {
	for value, want := range map[string]bool{
		"correct-horse-battery": true, "hunter2": true, "the_user_password": false, "required": false, "At least 8 characters": false, "": false,
	} {
		if _, got := InField("adminPassword", value); got != want {
			t.Errorf("InField(%q) = %v", value, got)
		}
	}
}

func TestRedactorKnowsPartsAndEscapes(t *testing.T) {
	var r Redactor
	r.Add("p@ss/" + madeUp)
	r.Add("tide")
	for text, want := range map[string]string{
		"cut " + madeUp[3:19] + "…": "cut " + Mask + "…",
		"p%40ss%2F" + madeUp:        Mask,
		"tide, tides and ebbtide":   Mask + ", tides and ebbtide",
	} {
		if got := r.Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
	for offset, want := range map[int]int{0: 0, 2: 2, 4: 2, 7: 3 + len(Mask), 8: 4 + len(Mask)} {
		if _, got := r.RedactAt("a tide b", offset); got != want {
			t.Errorf("offset %d went to %d, want %d", offset, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range append(secrets, harmless...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, m := range Find(text) {
			if m.Start < end || m.End <= m.Start || m.End > len(text) {
				t.Fatalf("match %+v after %d", m, end)
			}
			end = m.End
		}
		var r Redactor
		r.Learn(text)
		if redacted := r.Redact(text); end > 0 && !strings.Contains(redacted, Mask) {
			t.Fatalf("redacted to %q", redacted)
		}
	})
}
