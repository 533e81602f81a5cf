package agentaccess

import (
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	ours       = "This check's own."
	directives = "Google's and Bing's documentation of robots meta tags and X-Robots-Tag."
)

var rules ruletable.Table

var (
	ruleShutOut = rules.Fail(stepRules, "agents-shut-out", ours,
		"robots.txt refuses the site to all the search and user agents of OpenAI, Anthropic and Perplexity.",
		"Disallow only what is private, or give the agents that are welcome a group with \"Allow: /\". Training agents such as GPTBot can stay refused. On a preview the line may be just right.")
	ruleRefused = rules.Warn(stepRules, "agent-refused", ours,
		"robots.txt refuses some of those six agents the site, its home page, or pages that it lists.",
		"Remove these agents from the group, or narrow the rule. They find and fetch pages for answers; training has other names, such as GPTBot and ClaudeBot.")
	ruleOthersRefused = rules.Info(stepRules, "other-agents-refused", ours,
		"robots.txt refuses search or user agents of other operators.", "")
	ruleTraining = rules.Info(stepRules, "training-refused",
		"draft-kelley-aipref-training-preference-signal-00; Google's documentation of Google-Extended.",
		"A refusal of training reaches further than one agent's training.", "")
	ruleContradiction = rules.Warn(stepAgree, "contradictory-rules", "RFC 9309, 2.2.1 and 2.2.2.",
		"One agent is both allowed and refused the same path, as when a CDN puts its own groups before the site's.",
		"Keep the line that you mean, and remove the other. If it is not in your file, look at your CDN's managed robots.txt.")
	ruleRulesDown = rules.Warn(stepRules, "robots-txt-down", "RFC 9309, 2.3.1.4.",
		"The site answers but its robots.txt gives a server error, which closes the whole site to crawlers.",
		"Make /robots.txt answer 200, or 404 if there is none.")

	ruleRulesUnseen = rules.Info(stepRules, "robots-txt-unseen", "This check's own.",
		"A build folder does not show the site's robots.txt: it lies above the folder, or code may answer it.",
		"Scan the deployed site to see whom it lets in.")

	ruleChallenged = rules.Warn(ruletable.AnyStep, "challenged", ours,
		"A plain request meets a bot challenge, twice. Verified crawlers may be spared it; agents on a person's own machine are not.",
		"Exempt public pages and robots.txt from the challenge, and keep it for forms and sign-ins.")
	rulePriced = rules.Info(ruletable.AnyStep, "priced", ours,
		"A page answers 402 with terms that an agent can read.", "")
	ruleUnpriced = rules.Warn(stepAnswers, "unpriced-402", ours,
		"A page answers 402, and does not say how to pay.",
		"Serve the page, or state the terms in a Crawler-Price, Payment-Required or WWW-Authenticate header. A host also answers 402 for a site whose plan has run out.")
	ruleWellKnown = rules.Info(stepAnswers, "well-known-closed", "RFC 8615.",
		"The server refuses every path under /.well-known, so nothing can be published there.",
		"If you mean to publish a card or a catalog, exempt /.well-known/ from the rule that hides dot files.")

	ruleNoIndex = rules.Warn(stepDirectives, "noindex", directives,
		"The home page, or a page in the sitemap, asks search engines to leave it out.",
		"Remove the directive from pages that are to be found, or take them out of the sitemap. On a preview it is just right.")
	ruleLimited = rules.Info(stepDirectives, "limited-use", directives,
		"A page has a directive that limits its use in AI answers, such as nosnippet or noarchive.", "")

	ruleNameRefused = rules.Warn(stepNames, "name-refused", ours,
		"The server refuses, twice, the name of an agent that robots.txt allows, between two plain requests that succeed.",
		"Look for a rule on the User-Agent in the server, firewall or CDN. If it refuses only requests from outside the operator's addresses, nothing needs to change.")
	ruleNameUnverified = rules.Info(stepNames, "name-unverified", ours,
		"An edge that verifies crawlers refuses an agent's name, as it would an impostor's.",
		"See in the edge's settings whether AI agents are blocked.")
)
