package agentaccess

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

const (
	ours       = "This check's own."
	directives = "Google's and Bing's documentation of robots meta tags and X-Robots-Tag."
)

var (
	ruleShutOut = check.Rule{
		ID: "agents-shut-out", Step: stepRules, Severity: evidence.SeverityFail,
		Summary: "robots.txt refuses the site to all the search and user agents of OpenAI, Anthropic and Perplexity.",
		Fix:     "Disallow only what is private, or give the agents that are welcome a group with \"Allow: /\". Training agents such as GPTBot can stay refused. On a preview the line may be just right.",
		Clause:  ours,
	}
	ruleRefused = check.Rule{
		ID: "agent-refused", Step: stepRules, Severity: evidence.SeverityWarn,
		Summary: "robots.txt refuses some of those six agents the site, its home page, or pages that it lists.",
		Fix:     "Remove these agents from the group, or narrow the rule. They find and fetch pages for answers; training has other names, such as GPTBot and ClaudeBot.",
		Clause:  ours,
	}
	ruleOthersRefused = check.Rule{
		ID: "other-agents-refused", Step: stepRules, Severity: evidence.SeverityInfo,
		Summary: "robots.txt refuses search or user agents of other operators.",
		Clause:  ours,
	}
	ruleContradiction = check.Rule{
		ID: "contradictory-rules", Step: stepAgree, Severity: evidence.SeverityWarn,
		Summary: "One agent is both allowed and refused the same path, as when a CDN puts its own groups before the site's.",
		Fix:     "Keep the line that you mean, and remove the other. If it is not in your file, look at your CDN's managed robots.txt.",
		Clause:  "RFC 9309, 2.2.1 and 2.2.2.",
	}
	ruleRulesDown = check.Rule{
		ID: "robots-txt-down", Step: stepRules, Severity: evidence.SeverityWarn,
		Summary: "The site answers but its robots.txt gives a server error, which closes the whole site to crawlers.",
		Fix:     "Make /robots.txt answer 200, or 404 if there is none.",
		Clause:  "RFC 9309, 2.3.1.4.",
	}

	ruleRulesUnseen = check.Rule{
		ID: "robots-txt-unseen", Step: stepRules, Severity: evidence.SeverityInfo,
		Summary: "A build folder does not show the site's robots.txt: it lies above the folder, or code may answer it.",
		Fix:     "Scan the deployed site to see whom it lets in.",
		Clause:  "This check's own.",
	}

	ruleChallenged = check.Rule{
		ID: "challenged", Severity: evidence.SeverityWarn,
		Summary: "A plain request meets a bot challenge, twice. Verified crawlers may be spared it; agents on a person's own machine are not.",
		Fix:     "Exempt public pages and robots.txt from the challenge, and keep it for forms and sign-ins.",
		Clause:  ours,
	}
	rulePriced = check.Rule{
		ID: "priced", Severity: evidence.SeverityInfo,
		Summary: "A page answers 402 with terms that an agent can read.",
		Clause:  ours,
	}
	ruleUnpriced = check.Rule{
		ID: "unpriced-402", Step: stepAnswers, Severity: evidence.SeverityWarn,
		Summary: "A page answers 402, and does not say how to pay.",
		Fix:     "Serve the page, or state the terms in a Crawler-Price, Payment-Required or WWW-Authenticate header. A host also answers 402 for a site whose plan has run out.",
		Clause:  ours,
	}
	ruleWellKnown = check.Rule{
		ID: "well-known-closed", Step: stepAnswers, Severity: evidence.SeverityInfo,
		Summary: "The server refuses every path under /.well-known, so nothing can be published there.",
		Fix:     "If you mean to publish a card or a catalog, exempt /.well-known/ from the rule that hides dot files.",
		Clause:  "RFC 8615.",
	}

	ruleNoIndex = check.Rule{
		ID: "noindex", Step: stepDirectives, Severity: evidence.SeverityWarn,
		Summary: "The home page, or a page in the sitemap, asks search engines to leave it out.",
		Fix:     "Remove the directive from pages that are to be found, or take them out of the sitemap. On a preview it is just right.",
		Clause:  directives,
	}
	ruleLimited = check.Rule{
		ID: "limited-use", Step: stepDirectives, Severity: evidence.SeverityInfo,
		Summary: "A page has a directive that limits its use in AI answers, such as nosnippet or noarchive.",
		Clause:  directives,
	}

	ruleNameRefused = check.Rule{
		ID: "name-refused", Step: stepNames, Severity: evidence.SeverityWarn,
		Summary: "The server refuses, twice, the name of an agent that robots.txt allows, between two plain requests that succeed.",
		Fix:     "Look for a rule on the User-Agent in the server, firewall or CDN. If it refuses only requests from outside the operator's addresses, nothing needs to change.",
		Clause:  ours,
	}
	ruleNameUnverified = check.Rule{
		ID: "name-unverified", Step: stepNames, Severity: evidence.SeverityInfo,
		Summary: "An edge that verifies crawlers refuses an agent's name, as it would an impostor's.",
		Fix:     "See in the edge's settings whether AI agents are blocked.",
		Clause:  ours,
	}
)

func rules() []check.Rule {
	return []check.Rule{
		ruleShutOut, ruleRefused, ruleOthersRefused, ruleContradiction, ruleRulesDown, ruleRulesUnseen,
		ruleChallenged, rulePriced, ruleUnpriced, ruleWellKnown,
		ruleNoIndex, ruleLimited,
		ruleNameRefused, ruleNameUnverified,
	}
}
