package ucp

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	endpoint = `, "endpoint": "https://example.com/shop"`
	service  = `{"version": "2026-08-25", "transport": "rest"` + endpoint + `}`
	checkout = `, "schema": "https://ucp.dev/checkout.json"`
	number   = "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"
	key      = `{"kid": "a", "kty": "EC", "crv": "P-256", "x": "` + number + `", "y": "` + number + `"}`
	shop     = `{"ucp": {"version": "2026-08-25",
		"services": {"dev.ucp.shopping": [` + service + `, {"version": "2026-08-25", "transport": "embedded"}]},
		"capabilities": {
			"dev.ucp.shopping.checkout": [{"version": "2026-08-25"` + checkout + `}],
			"com.example.gifts": [{"version": "2026-03-01", "schema": "https://example.com/gifts.json", "extends": ["dev.ucp.shopping.checkout", "dev.ucp.shopping.cart"]}]},
		"payment_handlers": {"com.example.pay": [{"id": "pay", "version": "2026-03-01"}]}},
		"keys": [` + key + `]}`
	firstShop = `{"ucp": {"version": "2026-01-11",
		"services": {"dev.ucp.shopping": {"version": "2026-01-11", "rest": {"endpoint": "https://example.com/shop"}}},
		"capabilities": [{"name": "dev.ucp.shopping.checkout", "version": "2026-01-11"}]}}`
)

func site(profile string, replacements ...string) fetchtest.Routes {
	return fetchtest.Routes{
		profilePath:   {Body: strings.NewReplacer(replacements...).Replace(profile), Header: http.Header{"Cache-Control": {"max-age=60, Public"}}},
		"/gifts.json": fetchtest.JSON("{}"),
	}
}

func TestRules(t *testing.T) {
	const pass, warn, fail = evidence.StatusPass, evidence.StatusWarn, evidence.StatusFail
	want := func(findings ...string) []string { return findings }
	const at = "/ucp/services/dev.ucp.shopping"
	moved := site(shop)
	moved["/ucp.json"], moved[profilePath] = moved[profilePath], fetchtest.Redirect("/ucp.json")
	uncached := site(shop)
	uncached[profilePath] = fetchtest.JSON(shop)
	checktest.Cases(t, New(Options{}), []checktest.Case{
		{Name: august, Routes: site(shop), Status: pass},
		{Name: april, Routes: site(shop, august, april, checkout, "", `"keys"`, `"signing_keys"`), Status: pass},
		{Name: january, Routes: site(shop, august, january, `"keys"`, `"signing_keys"`), Status: warn, Want: want("old-version /ucp/version")},
		{Name: first, Routes: site(firstShop), Status: warn, Want: want("old-version")},
		{Name: "later", Routes: site(shop, august, "2027-02-01", `"rest"`, `"pigeon"`), Status: pass, Want: want("newer-version", "newer-shape")},
		{Name: "absent", Status: warn, Want: want("absent")},
		{Name: "absent and optional", Options: []checktest.Option{checktest.AsOptional()}, Status: evidence.StatusNotApplicable},
		{Name: "malformed", Routes: site(shop + ","), Status: fail, Want: want("malformed")},
		{Name: "no ucp", Routes: site(`{"protocol_version": "1.0", "services": []}`), Status: fail, Want: want("not-a-profile")},
		{Name: "no date", Routes: site(shop, august, "1.0"), Status: fail, Want: want("bad-version /ucp/version")},
		{Name: "no release", Routes: site(shop, august, "2026-01-14"), Status: fail, Want: want("bad-version /ucp/version")},
		{Name: "redirect", Routes: moved, Status: fail, Want: want("redirect")},
		{Name: "uncached", Routes: uncached, Status: pass, Want: want("caching")},

		{Name: "a later layout under the first date", Routes: site(shop, august, first), Status: fail, Want: want("bad-version /ucp/version")},
		{Name: "the first layout", Routes: site(firstShop, first, april), Status: fail, Want: want("bad-shape "+at, "bad-shape /ucp/capabilities", "bad-shape /ucp")},
		{Name: "no schema", Routes: site(shop, checkout, ""), Status: fail, Want: want("bad-shape /ucp/capabilities/dev.ucp.shopping.checkout/0")},
		{Name: "a short name", Routes: site(shop, `"dev.ucp.shopping"`, `"shopping"`), Status: fail, Want: want("bad-shape /ucp/services/shopping")},
		{Name: "a short name in a list", Routes: site(firstShop, "dev.ucp.shopping.checkout", "checkout"), Status: fail, Want: want("old-version", "bad-shape /ucp/capabilities/0/name")},
		{Name: "one endpoint missing", Routes: site(shop, `"embedded"`, `"mcp"`), Status: fail, Want: want("bad-shape " + at + "/1")},
		{Name: "relative", Routes: site(shop, "https://example.com/shop", "/shop"), Status: fail, Want: want("bad-shape " + at + "/0/endpoint")},
		{Name: "plain HTTP", Routes: site(shop, "https://example.com/shop", "http://example.com/shop"), Status: fail, Want: want("insecure-endpoint")},
		{Name: "loopback", Routes: site(shop, "https://example.com/shop", "http://localhost/shop"), Status: warn, Want: want("private-address")},
		{Name: "loopback on loopback", Routes: site(shop, "https://example.com", "http://localhost"), Options: []checktest.Option{checktest.WithOrigin("http://localhost")}, Status: pass},
		{Name: "no service", Routes: site(`{"ucp": {"version": "2026-08-25", "services": {}, "payment_handlers": {}}}`), Status: warn, Want: want("nothing-offered")},
		{Name: "no endpoint", Routes: site(shop, endpoint, ""), Status: warn, Want: want("nothing-offered")},
		{Name: "a buyer", Routes: site(shop, endpoint, "", `"transport"`, `"spec": "https://ucp.dev/", "transport"`), Status: pass, Want: want("buyer-profile")},

		{Name: "foreign schema", Routes: site(shop, "ucp.dev", "ucp.dev.example.com"), Status: warn, Want: want("foreign-schema")},
		{Name: "part of a label", Routes: site(shop, "com.example.gifts", "com.examples.gifts"), Status: warn, Want: want("foreign-schema")},
		{Name: "dead schema", Routes: site(shop, "gifts.json", "gone.json"), Status: warn, Want: want("dead-schema")},
		{Name: "orphan", Routes: site(shop, `["dev.ucp.shopping.checkout", `, "["), Status: warn, Want: want("orphan-extension")},
		{Name: "private key", Routes: site(shop, `"kid"`, `"d": "c2VjcmV0IG9mIHRoZSBzaG9wcw", "kid"`), Status: fail, Want: want("private-key /keys/0/d")},
		{Name: "no kid", Routes: site(shop, `"kid"`, `"use"`), Status: warn, Want: want("bad-key /keys/0")},
		{Name: "no y", Routes: site(shop, `"y"`, `"z"`), Status: warn, Want: want("bad-key /keys/0")},
		{Name: "keys of another release", Routes: site(shop, `"keys"`, `"signing_keys"`), Status: warn, Want: want("bad-key /signing_keys")},
	})
}

func TestNoEndpointOrOtherSiteIsRequested(t *testing.T) {
	got := checktest.Run(t, New(Options{}), fetchtest.New(site(shop)))
	for _, r := range got.Requests {
		if strings.HasSuffix(r.URL, "/shop") || !strings.HasPrefix(r.URL, checktest.Origin) {
			t.Errorf("requested %s", r.URL)
		}
	}
	if p, _ := evidence.As[Profile](got.Step(stepProfile).Evidence); p.ServiceCount != 2 || len(p.Entries) != 5 || p.Buyer {
		t.Errorf("evidence %+v", p)
	}
}

func TestAPrivateKeyIsNeverQuoted(t *testing.T) {
	const secret = "Zm9yIG5vIG9uZSBidXQgdGhlIHNob3Aga2VlcGVy"
	for _, end := range []string{"}]}", ",}]}"} {
		got := checktest.Run(t, New(Options{}), fetchtest.New(site(`{"ucp":{"version":"1"},"keys":[{"kty":"EC","d":"`+secret+`"`+end)))
		if stored, _ := json.Marshal(got.Steps); got.Status != evidence.StatusFail || strings.Contains(string(stored), secret[:8]) {
			t.Errorf("%s: %s", got.Status, stored)
		}
	}
}

func TestFiles(t *testing.T) {
	c := New(Options{})
	checktest.RunFile(t, c, fstest.MapFS{"ucp": {Data: []byte("\ufeff" + shop)}}, "ucp").Want(t)
	for text, want := range map[string]bool{shop: true, firstShop: true, `{"ucp": {"version": "2026-08-25"}, "line_items": []}`: false, `{"name": "ucp"}`: false} {
		if c.Meta().Recognize([]byte(text)) != want {
			t.Errorf("recognized is not %v: %s", want, text)
		}
	}
}

// Any JSON gets a verdict, and a profile that passes names a date.
func FuzzProfile(f *testing.F) {
	f.Add(shop)
	f.Add(firstShop)
	f.Fuzz(func(t *testing.T, text string) {
		got := checktest.Run(t, New(Options{}), fetchtest.New(site(text)))
		if p, _ := evidence.As[Profile](got.Step(stepProfile).Evidence); got.Status == evidence.StatusPass && !isDate(p.Version) {
			t.Errorf("passed with %+v", p)
		}
	})
}
