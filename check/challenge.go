package check

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/agentready/agentready/fetch"
)

// challengeBytes is the size above which a success is taken for real content.
const challengeBytes = 64 << 10

// Challenger names who put a bot challenge in place of the resource, such as
// "Cloudflare", or returns "". [Target.Get] asks it of every answer.
func Challenger(resp *fetch.Response) string {
	switch {
	case strings.EqualFold(resp.Header.Get("Cf-Mitigated"), "challenge"):
		return "Cloudflare"
	case strings.EqualFold(resp.Header.Get("X-Vercel-Mitigated"), "challenge"), strings.EqualFold(resp.Header.Get("X-Vercel-Mitigated"), "deny"):
		return "Vercel"
	case resp.Header.Get("X-Amzn-Waf-Action") != "":
		return "AWS WAF"
	case resp.Status == http.StatusNotFound, resp.Status == http.StatusGone,
		!bytes.HasPrefix(bytes.TrimSpace(resp.Body), []byte("<")):
		return ""
	}
	refused := resp.Status/100 != 2
	if !refused && len(resp.Body) > challengeBytes {
		return ""
	}
	head := bytes.ToLower(resp.Body[:min(len(resp.Body), 16<<10)])
	// Ordinary pages load these vendors' scripts too, so on a success only the
	// marks of a challenge page itself count.
	if !refused && (bytes.Contains(head, []byte("<article")) || bytes.Contains(head, []byte("<code"))) {
		return "" // a page that writes about challenges
	}
	for _, sign := range [...]struct {
		mark, vendor string
		anyStatus    bool
	}{
		{"<title>just a moment...</title>", "Cloudflare", true},
		{"window._cf_chl_opt", "Cloudflare", true},
		{"incapsula incident id", "Imperva", true},
		{"/.well-known/sgcaptcha/", "SiteGround", true},
		{`id="anubis_challenge"`, "Anubis", true},
		{"errors&#46;edgesuite&#46;net", "Akamai", false},
		{"errors.edgesuite.net", "Akamai", false},
		{"captcha-delivery.com", "DataDome", false},
		{"px-captcha", "HUMAN", false},
		{"ddos-guard", "DDoS-Guard", false},
		{"verify you are human", "the site", false},
		{"checking your browser", "the site", false},
	} {
		if (refused || sign.anyStatus) && bytes.Contains(head, []byte(sign.mark)) {
			return sign.vendor
		}
	}
	return ""
}
