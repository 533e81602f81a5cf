package check

import (
	"bytes"
	"cmp"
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
	head := resp.Body[:min(len(resp.Body), 16<<10)]
	if resp.Status/100 != 2 {
		head = bytes.ToLower(head)
		return cmp.Or(firstSign(head, pageSigns, strings.ToLower), firstSign(head, refusalSigns, strings.ToLower))
	}
	// Ordinary pages load these vendors' scripts too, and may write about them.
	vendor := firstSign(head, pageSigns, func(mark string) string { return mark })
	if vendor == "" || len(resp.Body) > challengeBytes || bytes.Contains(head, []byte("<article")) || bytes.Contains(head, []byte("<code")) {
		return ""
	}
	return vendor
}

type sign struct{ mark, vendor string }

// pageSigns are the marks of a challenge page itself, as its vendor spells them.
var pageSigns = []sign{
	{"<title>Just a moment...</title>", "Cloudflare"},
	{"window._cf_chl_opt", "Cloudflare"},
	{"Incapsula incident ID", "Imperva"},
	{"/.well-known/sgcaptcha/", "SiteGround"},
	{`id="anubis_challenge"`, "Anubis"},
}

// refusalSigns count only on an answer that is no success.
var refusalSigns = []sign{
	{"errors&#46;edgesuite&#46;net", "Akamai"},
	{"errors.edgesuite.net", "Akamai"},
	{"captcha-delivery.com", "DataDome"},
	{"px-captcha", "HUMAN"},
	{"ddos-guard", "DDoS-Guard"},
	{"verify you are human", "the site"},
	{"checking your browser", "the site"},
}

func firstSign(head []byte, signs []sign, spell func(string) string) string {
	for _, s := range signs {
		// A search is far quicker from a letter that pages seldom have.
		mark := []byte(spell(s.mark))
		if bytes.Contains(head, mark[max(bytes.IndexAny(mark, "JI_k"), 0):]) && bytes.Contains(head, mark) {
			return s.vendor
		}
	}
	return ""
}
