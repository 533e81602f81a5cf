// Package agents lists the AI agents that their operators have made known: what
// each is called in robots.txt, why it reads a site, and how it introduces itself.
//
// The list is as of December 2026. Later releases add to it and correct it.
package agents

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/robots"
)

// An Agent is one name that a site can let in or refuse.
type Agent struct {
	// Token is its name in robots.txt, such as "GPTBot".
	Token    string
	Operator string
	Purpose  evidence.Purpose
	// UserAgent is the header that it sends, though versions change. It is
	// empty for a control token.
	UserAgent string
	// ControlOnly is set for a token that sends no request, and only says how
	// the pages that another crawler fetched may be used.
	ControlOnly bool
	// MayIgnoreRobots is set if its operator says, or others have seen, that it
	// does not always heed robots.txt.
	MayIgnoreRobots bool
	// Fallback is the token whose rules it follows if no group names its own.
	Fallback string
}

// Policy returns what f says to a.
func (a Agent) Policy(f *robots.File) robots.Policy {
	policy := f.For(a.Token)
	if !policy.Named && a.Fallback != "" {
		return f.For(a.Fallback)
	}
	return policy
}

// Lookup returns the known agent with this token, in any case.
func Lookup(token string) (Agent, bool) {
	for _, a := range Known() {
		if strings.EqualFold(a.Token, token) {
			return a, true
		}
	}
	return Agent{}, false
}

// Known returns the agents that fetch for a user, then those for search, then
// those for training. The caller may modify the slice.
func Known() []Agent {
	const (
		user, search, training = evidence.PurposeUser, evidence.PurposeSearch, evidence.PurposeTraining

		webKit   = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko"
		mac      = "Mozilla/5.0 (Macintosh; Intel Mac OS X "
		metaPage = "/1.1 (+https://developers.facebook.com/docs/sharing/webmasters/crawler)"
	)
	return []Agent{
		{Token: "ChatGPT-User", Operator: "OpenAI", Purpose: user, MayIgnoreRobots: true,
			UserAgent: webKit + "); compatible; ChatGPT-User/1.0; +https://openai.com/bot"},
		{Token: "Claude-User", Operator: "Anthropic", Purpose: user,
			UserAgent: webKit + "; compatible; Claude-User/1.0; +Claude-User@anthropic.com)"},
		{Token: "Perplexity-User", Operator: "Perplexity", Purpose: user, MayIgnoreRobots: true,
			UserAgent: webKit + "; compatible; Perplexity-User/1.0; +https://perplexity.ai/perplexity-user)"},
		{Token: "Google-Agent", Operator: "Google", Purpose: user, MayIgnoreRobots: true,
			UserAgent: "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko; compatible; Google-Agent)"},
		{Token: "meta-externalfetcher", Operator: "Meta", Purpose: user, MayIgnoreRobots: true,
			UserAgent: "meta-externalfetcher" + metaPage},
		{Token: "Amzn-User", Operator: "Amazon", Purpose: user,
			UserAgent: "Mozilla/5.0 (compatible; Amzn-User; +https://developer.amazon.com/)"},
		{Token: "MistralAI-User", Operator: "Mistral", Purpose: user,
			UserAgent: webKit + "; compatible; MistralAI-User/1.0; +https://docs.mistral.ai/robots)"},
		{Token: "DuckAssistBot", Operator: "DuckDuckGo", Purpose: user,
			UserAgent: "DuckAssistBot/1.2; (+http://duckduckgo.com/duckassistbot.html)"},

		{Token: "OAI-SearchBot", Operator: "OpenAI", Purpose: search,
			UserAgent: mac + "10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36; compatible; OAI-SearchBot/1.3; +https://openai.com/searchbot"},
		{Token: "Claude-SearchBot", Operator: "Anthropic", Purpose: search,
			UserAgent: webKit + "; compatible; Claude-SearchBot/1.0; +https://www.anthropic.com)"},
		{Token: "PerplexityBot", Operator: "Perplexity", Purpose: search,
			UserAgent: webKit + "; compatible; PerplexityBot/1.0; +https://perplexity.ai/perplexitybot)"},
		{Token: "meta-webindexer", Operator: "Meta", Purpose: search,
			UserAgent: "meta-webindexer" + metaPage},
		{Token: "Applebot", Operator: "Apple", Purpose: search, Fallback: "Googlebot",
			UserAgent: mac + "10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Safari/605.1.15 (Applebot/0.1; +http://www.apple.com/go/applebot)"},
		{Token: "Amzn-SearchBot", Operator: "Amazon", Purpose: search,
			UserAgent: webKit + "; compatible; Amzn-SearchBot/0.1) Chrome/119.0.6045.214 Safari/537.36"},
		{Token: "MistralAI-Index", Operator: "Mistral", Purpose: search,
			UserAgent: webKit + "; compatible; MistralAI-Index/1.0; +https://docs.mistral.ai/robots)"},

		{Token: "GPTBot", Operator: "OpenAI", Purpose: training,
			UserAgent: webKit + "); compatible; GPTBot/1.3; +https://openai.com/gptbot"},
		{Token: "ClaudeBot", Operator: "Anthropic", Purpose: training,
			UserAgent: webKit + "; compatible; ClaudeBot/1.0; +claudebot@anthropic.com)"},
		{Token: "Google-Extended", Operator: "Google", Purpose: training, ControlOnly: true},
		{Token: "meta-externalagent", Operator: "Meta", Purpose: training,
			UserAgent: "meta-externalagent" + metaPage},
		{Token: "Applebot-Extended", Operator: "Apple", Purpose: training, ControlOnly: true},
		{Token: "Amazonbot", Operator: "Amazon", Purpose: training,
			UserAgent: mac + "10_10_1) AppleWebKit/600.2.5 (KHTML, like Gecko) Version/8.0.2 Safari/600.2.5 (Amazonbot/0.1; +https://developer.amazon.com/support/amazonbot)"},
		{Token: "CCBot", Operator: "Common Crawl", Purpose: training,
			UserAgent: "CCBot/2.0 (https://commoncrawl.org/faq/)"},
		{Token: "Bytespider", Operator: "ByteDance", Purpose: training, MayIgnoreRobots: true,
			UserAgent: "Bytespider"},
	}
}

// With returns list, and then an Agent for each further product token, of which
// nothing else is known. Empty and repeated ones are left out.
func With(list []Agent, tokens ...string) []Agent {
	all := slices.Clone(list)
	for _, token := range tokens {
		token = robots.Token(strings.TrimSpace(token))
		if token != "" && token != "*" && !slices.ContainsFunc(all, func(a Agent) bool { return strings.EqualFold(a.Token, token) }) {
			all = append(all, Agent{Token: token})
		}
	}
	return all
}
