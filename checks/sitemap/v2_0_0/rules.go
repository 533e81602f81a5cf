package sitemap

import (
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	ours     = "This check's own."
	protocol = "sitemaps.org protocol, "
)

var rules ruletable.Table

var (
	ruleAbsent = rules.Warn(stepDiscover, "absent", ours,
		"The site has no sitemap.",
		`Publish /sitemap.xml with the URL of each public page, and name it in a "Sitemap:" line of robots.txt.`)
	ruleEmpty = rules.Warn(stepDiscover, "empty", ours,
		"The sitemap has no entries, and so is worth as much as none.",
		"List each public page as <url><loc>https://host/path</loc></url>. Most generators do so once they are given the site's address.")
	ruleUndeclared = rules.Info(stepDiscover, "undeclared", protocol+"Specifying the Sitemap location in your robots.txt file.",
		"There is a /sitemap.xml, but robots.txt does not name it.",
		`Add a "Sitemap:" line to robots.txt.`)
	ruleUnseen = rules.Info(ruletable.AnyStep, "unseen", ours,
		"A sitemap is on another host, and the scan is offline.",
		"Scan with the network on, or supply a local copy (--map URL=FILE).")

	ruleMalformed = rules.Fail(stepFormat, "malformed", protocol+"XML format, Entity escaping and Other Sitemap formats.",
		"A sitemap is not well-formed, or is in none of the protocol's formats.",
		"Serve well-formed UTF-8 XML with a <urlset> or <sitemapindex> root, or a text file with one URL a line. Write it with an XML library, which escapes & and <.")
	ruleIllFormed = rules.Warn(stepFormat, "ill-formed", "XML 1.0, 2.1 and 2.8; Namespaces in XML 1.0, 5.",
		"Only a lenient parser reads the sitemap: something precedes its XML declaration, a prefix is not declared, or text stands outside the root.",
		"Write the file with an XML library, and send nothing else with it.")
	ruleNestedRoot = rules.Warn(stepFormat, "nested-urlset", protocol+"XML format.",
		"A <urlset> or <sitemapindex> is nested in another element, so its entries are lost.",
		"Keep one root element, and put every entry directly in it.")
	ruleEncoding = rules.Info(stepFormat, "encoding", protocol+"XML format.",
		"A sitemap is not in UTF-8.",
		"Save it as UTF-8, and say so in its XML declaration.")
	ruleTooLarge = rules.Fail(stepFormat, "too-large", protocol+"Using Sitemap index files.",
		"A sitemap has more than 50,000 entries, or more than 50 MiB once unpacked.",
		"Split it, and list the parts in a sitemap index.")
	ruleNamespace = rules.Warn(stepFormat, "namespace", protocol+"XML format.",
		"The root element is not in the protocol's namespace.",
		`Give the root element xmlns="`+namespace+`".`)

	ruleNoURLs = rules.Fail(stepURLs, "no-usable-url", protocol+"XML tag definitions.",
		"The sitemaps list no usable URL at all.",
		"List each public page as <url><loc>https://host/path</loc></url>.")
	ruleBadURL = rules.Warn(stepURLs, "bad-url", protocol+"XML tag definitions.",
		"Some entries have no loc, or one that is not an absolute http or https URL of under 2,048 characters.",
		"Give each entry one whole URL, with scheme and host.")
	ruleOtherHost = rules.Warn(stepURLs, "other-host", protocol+"Sitemap file location.",
		"Pages are listed on another scheme, host or port. It is raised once, however many there are.",
		"List only this site's pages, and give each other host a sitemap of its own.")
	rulePreview = rules.Info(stepURLs, "preview", ours,
		"All pages are listed on another public host, as in a preview or a local build.", "")
	ruleUnescaped = rules.Warn(stepURLs, "unescaped-url", protocol+"Entity escaping.",
		"A URL holds a space, which some clients refuse to send.",
		"Write each space in a URL as %20.")
	ruleOutOfScope = rules.Info(stepURLs, "out-of-scope", protocol+"Sitemap file location.",
		"A sitemap lists pages outside its own folder, which a strict crawler discards.",
		"Serve the sitemap from the root, or from a folder above all of its pages.")
	ruleRepeatedURL = rules.Info(stepURLs, "repeated-url", ours,
		"A sitemap lists a URL more than once.",
		"List each URL once.")

	ruleBadDate = rules.Warn(stepDates, "bad-lastmod", protocol+"XML tag definitions.",
		"A lastmod is not a W3C date or date and time.",
		"Write it like 2026-03-14 or 2026-03-14T09:30:00Z, or leave it out.")
	ruleBadHint = rules.Warn(stepDates, "bad-hint", protocol+"XML tag definitions.",
		"A changefreq or priority has a value that the protocol does not allow.",
		"Use always, hourly, daily, weekly, monthly, yearly or never, and a priority from 0.0 to 1.0; or leave them out.")
	ruleBuildTime = rules.Info(stepDates, "lastmod-is-build-time", protocol+"XML tag definitions.",
		"Ten or more pages, all those of a sitemap, were last modified at the same instant.",
		"Give the time when each page's content changed, or leave lastmod out.")

	ruleMissing = rules.Warn(stepListed, "missing-sitemap", ours,
		"robots.txt, an index or a link names a sitemap that is not there.",
		"Publish it, or remove the reference.")
	ruleDeadIndex = rules.Fail(stepListed, "dead-index", ours,
		"The site has only an index, and none of the sampled sitemaps in it is there.",
		"Publish the sitemaps that it lists, or build the index again.")
	ruleNestedIndex = rules.Warn(stepListed, "nested-index",
		protocol+"Sitemap Index XML Tag Definitions: a loc is a sitemap, a feed or a text file.",
		"An index lists another index, which is not followed.",
		"List the inner index's sitemaps in the outer one, or name both in robots.txt.")
	ruleSampled = rules.Info(stepListed, "sampled", ours,
		"Only some of the site's sitemaps were read.", "")

	rulesOfLinks = listed.NewRules(&rules, stepOpen)
)
