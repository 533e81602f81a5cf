package robotstxt

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

const (
	ours = "This check's own."
)

var (
	ruleAbsent = check.Rule{
		ID: "absent", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "The site has no robots.txt, so it states no policy and names no sitemap.",
		Fix:     `Publish /robots.txt as text/plain. "User-agent: *", "Allow: /" and a "Sitemap:" line are enough.`,
		Clause:  ours + " Under RFC 9309, 2.3.1.3, a crawler may then read everything.",
	}
	ruleNotRobots = check.Rule{
		ID: "not-robots-txt", Step: stepDiscover, Severity: evidence.SeverityFail,
		Summary: "Something is published at /robots.txt, but no line of it is a record.",
		Fix:     `Replace it with lines such as "User-agent: *" and "Allow: /".`,
		Clause:  "RFC 9309, 2.2.",
	}
	ruleWithheld = check.Rule{
		ID: "withheld", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "The site answers, but refuses its robots.txt with a status such as 401 or 403, so no rule in it binds anyone.",
		Fix:     "Let clients without credentials read /robots.txt.",
		Clause:  "RFC 9309, 2.3.1.3.",
	}
	ruleRedirects = check.Rule{
		ID: "too-many-redirects", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "The file lies more than five redirects away.",
		Fix:     "Serve the file at /robots.txt, or redirect straight to it.",
		Clause:  "RFC 9309, 2.3.1.2.",
	}
	ruleMediaType = check.Rule{
		ID: "media-type", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "The file is not served as text/plain.",
		Fix:     "Send Content-Type: text/plain; charset=utf-8.",
		Clause:  "RFC 9309, 2.3.",
	}
	ruleEncoding = check.Rule{
		ID: "encoding", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "The file is not in UTF-8.",
		Fix:     "Save it as UTF-8.",
		Clause:  "RFC 9309, 2.3.",
	}

	ruleOutsideGroup = check.Rule{
		ID: "rule-outside-group", Step: stepSyntax, Severity: evidence.SeverityWarn,
		Summary: "Allow or Disallow lines stand before any User-agent line, and so bind nobody.",
		Fix:     `Put "User-agent: *", or the agent that they are for, above them.`,
		Clause:  "RFC 9309, 2.2.2.",
	}
	ruleTooLong = check.Rule{
		ID: "too-long", Step: stepSyntax, Severity: evidence.SeverityWarn,
		Summary: "There are lines beyond the 500 KiB that crawlers must read.",
		Fix:     "Shorten the file: replace lists of pages by the folders or patterns that cover them.",
		Clause:  "RFC 9309, 2.5.",
	}
	ruleCrowded = check.Rule{
		ID: "crowded-line", Step: stepSyntax, Severity: evidence.SeverityWarn,
		Summary: "A User-agent line names several agents, or goes on with another field. Crawlers read only its first name, or none.",
		Fix:     "Give each agent, and each rule, a line of its own.",
		Clause:  "RFC 9309, 2.2 and 2.2.1.",
	}
	ruleMisspelt = check.Rule{
		ID: "misspelt-field", Step: stepSyntax, Severity: evidence.SeverityWarn,
		Summary: "A User-agent, Allow, Disallow or Sitemap line is misspelt or has no colon, so crawlers disagree on what the file says.",
		Fix:     "Correct the line, or remove it.",
		Clause:  "RFC 9309, 2.2 and 2.2.4.",
	}
	ruleUnknownLine = check.Rule{
		ID: "unknown-line", Step: stepSyntax, Severity: evidence.SeverityInfo,
		Summary: "A line is neither a record of the standard nor a well-known extension.",
		Fix:     `Correct it, or start it with "#" if it is a remark.`,
		Clause:  "RFC 9309, 2.2.4.",
	}
	ruleNeverMatches = check.Rule{
		ID: "never-matches", Step: stepSyntax, Severity: evidence.SeverityInfo,
		Summary: "A rule's path starts with neither / nor *, so it matches no URL.",
		Fix:     "Write the path from its first slash, without scheme or host.",
		Clause:  "RFC 9309, 2.2.2.",
	}
	ruleJoinedGroups = check.Rule{
		ID: "joined-groups", Step: stepSyntax, Severity: evidence.SeverityInfo,
		Summary: "What looks like two groups is one, because the first has no Allow or Disallow line.",
		Fix:     `End the first group with a rule, such as "Allow: /".`,
		Clause:  "RFC 9309, 2.2 and 2.2.4.",
	}
	ruleSitemapURL = check.Rule{
		ID: "bad-sitemap-url", Step: stepSyntax, Severity: evidence.SeverityWarn,
		Summary: "A Sitemap line does not give an absolute URL that others can reach.",
		Fix:     "Give the sitemap's whole public URL, with scheme and host.",
		Clause:  "sitemaps.org protocol, Specifying the Sitemap location in your robots.txt file.",
	}
	ruleOtherHost = check.Rule{
		ID: "other-host", Step: stepSyntax, Severity: evidence.SeverityInfo,
		Summary: "Every Sitemap line names another origin, as in a preview or a local build.",
		Clause:  ours,
	}

	ruleBadSignal = check.Rule{
		ID: "bad-content-signal", Step: stepSignals, Severity: evidence.SeverityWarn,
		Summary: "A Content-Signal line states a preference in a way that cannot be read.",
		Fix:     `Write it like "Content-Signal: search=yes, ai-input=yes, ai-train=no".`,
		Clause:  "Content Signals, https://contentsignals.org.",
	}
	ruleUnknownSignal = check.Rule{
		ID: "unknown-content-signal", Step: stepSignals, Severity: evidence.SeverityInfo,
		Summary: "A Content-Signal line has a key other than search, ai-input, ai-train and use.",
		Fix:     "Use search, ai-input or ai-train.",
		Clause:  "Content Signals, https://contentsignals.org.",
	}

	ruleBlocksEveryone = check.Rule{
		ID: "blocks-everyone", Step: stepAccess, Severity: evidence.SeverityWarn,
		Summary: "The group for * disallows the whole site, and no known AI agent has a group that lets it in.",
		Fix:     "Disallow only the paths that are private, or add a group for each agent that is welcome. On a preview this line may be just right.",
		Clause:  ours,
	}
	ruleNamedOnly = check.Rule{
		ID: "named-agents-only", Step: stepAccess, Severity: evidence.SeverityInfo,
		Summary: "Only the agents that the file names may read the site.",
		Clause:  ours,
	}

	ruleBlocksFile = check.Rule{
		ID: "blocks-discovery-file", Step: stepFiles, Severity: evidence.SeverityWarn,
		Summary: "The group for * disallows a file that the site publishes for agents, such as a sitemap, llms.txt or an OpenAPI description.",
		Fix:     "Add an Allow line for the file to that group.",
		Clause:  ours,
	}
	ruleMayBlockFile = check.Rule{
		ID: "may-block-discovery-file", Step: stepFiles, Severity: evidence.SeverityInfo,
		Summary: "The group for * disallows the path of a discovery file, and whether the site publishes one is unknown.",
		Fix:     "If the file is meant for agents, add an Allow line for it.",
		Clause:  ours,
	}
)

func rules() []check.Rule {
	return []check.Rule{
		ruleAbsent, ruleNotRobots, ruleWithheld, ruleRedirects, ruleMediaType, ruleEncoding,
		ruleOutsideGroup, ruleTooLong, ruleCrowded, ruleMisspelt, ruleUnknownLine, ruleNeverMatches, ruleJoinedGroups, ruleSitemapURL, ruleOtherHost,
		ruleBadSignal, ruleUnknownSignal,
		ruleBlocksEveryone, ruleNamedOnly,
		ruleBlocksFile, ruleMayBlockFile,
	}
}

func criteria() []check.Criterion {
	return []check.Criterion{
		{ID: "access-method", Summary: "The rules are at /robots.txt, as UTF-8 plain text.", Rules: []string{ruleAbsent.ID, ruleWithheld.ID, ruleRedirects.ID, ruleMediaType.ID, ruleEncoding.ID}},
		{ID: "syntax", Summary: "Rules stand in groups, and their paths can match.", Rules: []string{ruleNotRobots.ID, ruleMisspelt.ID, ruleOutsideGroup.ID, ruleNeverMatches.ID, ruleJoinedGroups.ID}},
		{ID: "other-records", Summary: "Other records are allowed, and do not end a group.", Rules: []string{ruleUnknownLine.ID, ruleSitemapURL.ID, ruleBadSignal.ID, ruleUnknownSignal.ID}},
		{ID: "limits", Summary: "Crawlers need read only 500 KiB.", Rules: []string{ruleTooLong.ID}},
	}
}
