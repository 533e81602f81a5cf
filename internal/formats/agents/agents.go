// Package agents lists the AI agents that their operators have made known: what
// each is called in robots.txt, why it reads a site, and how it introduces itself.
//
// The table is as of December 2026, by copies and quotations of each row's source.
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
	// Source is the page to renew the row from.
	Source string
	// UserAgent is the header that it sends, for the six agents whose names a probe gives.
	UserAgent string
	// ControlOnly is set for a token that sends no request, and only says how
	// the pages that another crawler fetched may be used.
	ControlOnly bool
	// Engine is set for the crawler of a general search engine, which also feeds its AI answers.
	Engine bool
	// MayIgnoreRobots is set if its operator says, or others have seen, that it
	// does not always heed robots.txt.
	MayIgnoreRobots bool
	// Fallback is the token whose rules it follows if no group names its own.
	Fallback string
}

// TrainingOptOut is the token by which a site refuses training to all operators at once.
// It is no agent's name, and the rules for * do not apply to it.
const TrainingOptOut = "__usage_ai-training"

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
	for _, a := range known {
		if strings.EqualFold(a.Token, token) {
			return a, true
		}
	}
	return Agent{}, false
}

// Known returns the agents that fetch for a user, then those for search, then
// those for training. The caller may modify the slice.
func Known() []Agent { return slices.Clone(known) }

const (
	user, search, training = evidence.PurposeUser, evidence.PurposeSearch, evidence.PurposeTraining

	webKit = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko"
	chrome = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36"

	openAI, anthropic   = "developers.openai.com/api/docs/bots", "support.claude.com/en/articles/8896518"
	perplexity, mistral = "docs.perplexity.ai/docs/resources/perplexity-crawlers", "docs.mistral.ai/robots"
	google, amazon      = "developers.google.com/crawling/docs/crawlers-fetchers", "developer.amazon.com/amazonbot"
	meta, apple         = "developers.facebook.com/docs/sharing/webmasters/web-crawlers", "support.apple.com/en-us/119829"
	directory           = "github.com/ai-robots-txt/ai.robots.txt" // for an operator that publishes nothing
)

var known = []Agent{
	{Token: "ChatGPT-User", Operator: "OpenAI", Purpose: user, Source: openAI, MayIgnoreRobots: true,
		UserAgent: webKit + "); compatible; ChatGPT-User/1.0; +https://openai.com/bot"},
	{Token: "Claude-User", Operator: "Anthropic", Purpose: user, Source: anthropic,
		UserAgent: webKit + "; compatible; Claude-User/1.0; +Claude-User@anthropic.com)"},
	{Token: "Perplexity-User", Operator: "Perplexity", Purpose: user, Source: perplexity, MayIgnoreRobots: true,
		UserAgent: webKit + "; compatible; Perplexity-User/1.0; +https://perplexity.ai/perplexity-user)"},
	{Token: "Google-Agent", Operator: "Google", Purpose: user, Source: google, MayIgnoreRobots: true},
	{Token: "meta-externalfetcher", Operator: "Meta", Purpose: user, Source: meta, MayIgnoreRobots: true},
	{Token: "Amzn-User", Operator: "Amazon", Purpose: user, Source: amazon, MayIgnoreRobots: true},
	{Token: "MistralAI-User", Operator: "Mistral", Purpose: user, Source: mistral},
	{Token: "DuckAssistBot", Operator: "DuckDuckGo", Purpose: user, Source: "duckduckgo.com/duckassistbot.html"},

	{Token: "OAI-SearchBot", Operator: "OpenAI", Purpose: search, Source: openAI,
		UserAgent: chrome + "; compatible; OAI-SearchBot/1.3; +https://openai.com/searchbot"},
	{Token: "Claude-SearchBot", Operator: "Anthropic", Purpose: search, Source: anthropic,
		UserAgent: webKit + "; compatible; Claude-SearchBot/1.0; +https://www.anthropic.com)"},
	{Token: "PerplexityBot", Operator: "Perplexity", Purpose: search, Source: perplexity,
		UserAgent: webKit + "; compatible; PerplexityBot/1.0; +https://perplexity.ai/perplexitybot)"},
	{Token: "Googlebot", Operator: "Google", Purpose: search, Source: google, Engine: true},
	{Token: "Bingbot", Operator: "Microsoft", Purpose: search, Source: "www.bing.com/bingbot.htm", Engine: true},
	{Token: "meta-webindexer", Operator: "Meta", Purpose: search, Source: meta},
	{Token: "Applebot", Operator: "Apple", Purpose: search, Source: apple, Fallback: "Googlebot"},
	{Token: "Amzn-SearchBot", Operator: "Amazon", Purpose: search, Source: amazon, Fallback: "Googlebot"},
	{Token: "MistralAI-Index", Operator: "Mistral", Purpose: search, Source: mistral},

	{Token: "GPTBot", Operator: "OpenAI", Purpose: training, Source: openAI},
	{Token: "ClaudeBot", Operator: "Anthropic", Purpose: training, Source: anthropic, Fallback: TrainingOptOut},
	{Token: "Google-Extended", Operator: "Google", Purpose: training, Source: google, ControlOnly: true},
	{Token: "meta-externalagent", Operator: "Meta", Purpose: training, Source: meta},
	{Token: "Applebot-Extended", Operator: "Apple", Purpose: training, Source: apple, ControlOnly: true},
	{Token: "Amazonbot", Operator: "Amazon", Purpose: training, Source: amazon},
	{Token: "MistralAI-Training", Operator: "Mistral", Purpose: training, Source: mistral},
	{Token: "CCBot", Operator: "Common Crawl", Purpose: training, Source: "commoncrawl.org/ccbot"},
	{Token: "Bytespider", Operator: "ByteDance", Purpose: training, Source: directory, MayIgnoreRobots: true},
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
