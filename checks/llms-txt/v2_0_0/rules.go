package llmstxt

import (
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	ours   = "This check's own."
	format = "llmstxt.org, Format: "
)

var rules ruletable.Table

var (
	ruleAbsent = rules.Warn(stepDiscover, "absent", ours,
		"The site has no llms.txt.",
		`Publish /llms.txt in Markdown: "# Site name", a "> summary", and "## " sections that list your key pages as "- [name](url): note".`)
	ruleMissingFile = rules.Warn(stepDiscover, "missing-file", ours,
		"The home page points to an llms.txt that is not there.",
		"Publish the file there, or remove the link.")
	ruleMediaType = rules.Info(stepDiscover, "media-type", ours,
		"The file is served as neither plain text nor Markdown.",
		"Send Content-Type: text/plain; charset=utf-8, or text/markdown.")
	ruleEncoding = rules.Info(stepDiscover, "encoding", ours,
		"The file is in an encoding that nothing declares.",
		"Save it as UTF-8.")

	ruleGarbled = rules.Warn(stepDiscover, "garbled", ours,
		"The file has text that was read in the wrong encoding and saved again.",
		"Make the program that writes the file read its sources as UTF-8.")
	ruleTooLong = rules.Warn(stepDiscover, "too-long", ours,
		"The file is longer than what a client gives its model at once.",
		"Keep the key pages here, and move each large section to an llms.txt of its own that this one links to.")
	ruleNoTitle = rules.Fail(stepOutline, "no-title", format+"the H1 is the only required section.",
		"The file has no H1 that names the site.",
		`Start the file with "# " and the site's name.`)
	ruleTitleNotFirst = rules.Info(stepOutline, "title-not-first", format+"the sections come in a set order.",
		"Something stands before the H1.",
		"Move the H1 to the top.")
	ruleSecondTitle = rules.Info(stepOutline, "second-title", format+"one H1, and sections under H2 headings.",
		"The file has more than one H1.",
		`Start each section with "## ". In Markdown a line that starts with "# " is a title, not a comment.`)
	ruleNoSummary = rules.Info(stepOutline, "no-summary", format+"an optional blockquote with a short summary.",
		"No blockquote says what the site is.",
		`Under the title, add a line that starts with "> " and says what the site offers.`)
	ruleCrawlRules = rules.Info(stepOutline, "crawl-rules", "llmstxt.org, Existing standards.",
		"The file holds robots.txt rules, which have no effect there.",
		"Move them to /robots.txt.")

	ruleBadLink = rules.Warn(stepLinks, "bad-link", format+"each item of a file list has a Markdown link.",
		"A link, or the base URL, is mistyped or leads nowhere that an agent can go.",
		`Write it as "[name](url)", with a relative, http or https URL and each space in that as %20.`)
	ruleBackslash = rules.Warn(stepLinks, "backslash", ours,
		"Links have a backslash in their path. Browsers and Node take it for a slash; curl and Python do not. It is raised once.",
		"Join the parts of a URL with slashes, also when the site is built on Windows.")
	ruleOnlyBareURLs = rules.Warn(stepLinks, "only-bare-urls", format+"each item of a file list has a Markdown link.",
		"The sections list bare URLs, and the file has no Markdown link.",
		`Write each item as "- [name](url): note".`)
	ruleBareURL = rules.Info(stepLinks, "bare-url", format+"each item of a file list has a Markdown link.",
		"Beside its links, a section lists bare URLs, which parsers pass over.",
		`Write each item as "- [name](url): note".`)
	ruleNoLinks = rules.Info(stepLinks, "no-links", format+"optional sections of file lists.",
		"The file links to nothing.",
		`Add a "## " section that lists your key pages as "- [name](url): note".`)
	ruleLocalHost = rules.Warn(stepLinks, "local-host", ours,
		"On a public site, most links name localhost or a private address. It is raised once.",
		"Set the site's base URL to its public address and build the file again, or make the links relative.")
	ruleOtherHost = rules.Info(stepLinks, "other-host", ours,
		"No link leads to the scanned site, as in a preview or a local build. It is raised once.", "")

	ruleFullText = rules.Warn(stepOpen, "missing-full-text", ours,
		"The file or the home page links to an llms-full.txt that is missing, or is a web page.",
		"Publish it there as text, or remove the link.")

	rulesOfLinks = listed.NewRules(&rules, stepOpen)
)
