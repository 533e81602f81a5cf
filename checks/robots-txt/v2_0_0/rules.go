package robotstxt

import (
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const ours = "This check's own."

var rules ruletable.Table

var (
	ruleAbsent = rules.Warn(stepDiscover, "absent", ours+" Under RFC 9309, 2.3.1.3, a crawler may then read everything.",
		"The site has no robots.txt, though the check was asked for by name.",
		`Publish /robots.txt as text/plain. "User-agent: *", "Allow: /" and a "Sitemap:" line are enough.`)
	ruleNone = rules.Info(stepDiscover, "not-needed", "RFC 9309, 2.3.1.3.",
		"The site has no robots.txt, which lets every agent read everything.", "")
	ruleNotRobots = rules.Fail(stepDiscover, "not-robots-txt", "RFC 9309, 2.2.",
		"Something is published at /robots.txt, but no line of it is a record.",
		`Replace it with lines such as "User-agent: *" and "Allow: /".`)
	ruleWithheld = rules.Warn(stepDiscover, "withheld", "RFC 9309, 2.3.1.3.",
		"The site answers, but refuses its robots.txt with a status such as 401 or 403, so no rule in it binds anyone.",
		"Let clients without credentials read /robots.txt.")
	ruleRedirects = rules.Warn(stepDiscover, "too-many-redirects", "RFC 9309, 2.3.1.2.",
		"The file lies more than five redirects away, or its redirects never end.",
		"Serve the file at /robots.txt, or redirect straight to it.")
	ruleMediaType = rules.Info(stepDiscover, "media-type", "RFC 9309, 2.3.",
		"The file is not served as text/plain.",
		"Send Content-Type: text/plain; charset=utf-8.")
	ruleEncoding = rules.Info(stepDiscover, "encoding", "RFC 9309, 2.3.",
		"The file is not in UTF-8.",
		"Save it as UTF-8.")

	ruleOutsideGroup = rules.Warn(stepSyntax, "rule-outside-group", "RFC 9309, 2.2.2.",
		"Allow or Disallow lines stand before any User-agent line, and so bind nobody.",
		`Put "User-agent: *", or the agent that they are for, above them.`)
	ruleTooLong = rules.Warn(stepSyntax, "too-long", "RFC 9309, 2.5.",
		"There are lines beyond the 500 KiB that crawlers must read.",
		"Shorten the file: replace lists of pages by the folders or patterns that cover them.")
	ruleCrowded = rules.Warn(stepSyntax, "crowded-line", "RFC 9309, 2.2 and 2.2.1.",
		"A User-agent line names several agents, or goes on with another field. Crawlers read only its first name, or none.",
		"Give each agent, and each rule, a line of its own.")
	ruleMisspelt = rules.Warn(stepSyntax, "misspelt-field", "RFC 9309, 2.2 and 2.2.4.",
		"A User-agent, Allow, Disallow or Sitemap line is misspelt or has no colon, so crawlers disagree on what the file says.",
		"Correct the line, or remove it.")
	ruleUnknownLine = rules.Info(stepSyntax, "unknown-line", "RFC 9309, 2.2.4.",
		"A line is neither a record of the standard nor a well-known extension.",
		`Correct it, or start it with "#" if it is a remark.`)
	ruleNeverMatches = rules.Info(stepSyntax, "never-matches", "RFC 9309, 2.2.2.",
		"A rule's path starts with neither / nor *, so it matches no URL.",
		"Write the path from its first slash, without scheme or host.")
	ruleJoinedGroups = rules.Info(stepSyntax, "joined-groups", "RFC 9309, 2.2 and 2.2.4.",
		"What looks like two groups is one, because the first has no Allow or Disallow line.",
		`End the first group with a rule, such as "Allow: /".`)
	ruleSitemapURL = rules.Warn(stepSyntax, "bad-sitemap-url",
		"sitemaps.org protocol, Specifying the Sitemap location in your robots.txt file.",
		"A Sitemap line does not give an absolute URL that others can reach.",
		"Give the sitemap's whole public URL, with scheme and host.")
	ruleOtherHost = rules.Info(stepSyntax, "other-host", ours,
		"Every Sitemap line names another origin, as in a preview or a local build.", "")

	ruleBadSignal = rules.Warn(stepSignals, "bad-content-signal", "Content Signals, https://contentsignals.org.",
		"A Content-Signal line states a preference in a way that cannot be read.",
		`Write it like "Content-Signal: search=yes, ai-input=yes, ai-train=no".`)
	ruleUnknownSignal = rules.Info(stepSignals, "unknown-content-signal", "Content Signals, https://contentsignals.org.",
		"A Content-Signal line has a key other than search, ai-input, ai-train and use, or a Content-Usage line has its words.",
		"Use search, ai-input or ai-train.")

	ruleBlocksEveryone = rules.Warn(stepAccess, "blocks-everyone", ours,
		"The group for * disallows the whole site, and no known AI agent has a group that lets it in.",
		"Disallow only the paths that are private, or add a group for each agent that is welcome. On a preview this line may be just right.")
	ruleNamedOnly = rules.Info(stepAccess, "named-agents-only", ours,
		"Only the agents that the file names may read the site.", "")

	ruleBlocksFile = rules.Warn(stepFiles, "blocks-discovery-file", ours,
		"The group for * disallows a file that the site publishes for agents, such as a sitemap, llms.txt or an OpenAPI description.",
		"Add an Allow line for the file to that group.")
	ruleMayBlockFile = rules.Info(stepFiles, "may-block-discovery-file", ours,
		"The group for * disallows the path of a discovery file, and whether the site publishes one is unknown.",
		"If the file is meant for agents, add an Allow line for it.")
)
