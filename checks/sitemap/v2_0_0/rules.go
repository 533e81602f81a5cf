package sitemap

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/evidence"
)

const (
	ours     = "This check's own."
	protocol = "sitemaps.org protocol, "
)

var (
	ruleAbsent = check.Rule{
		ID: "absent", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "The site has no sitemap.",
		Fix:     `Publish /sitemap.xml with the URL of each public page, and name it in a "Sitemap:" line of robots.txt.`,
		Clause:  ours,
	}
	ruleUndeclared = check.Rule{
		ID: "undeclared", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "There is a /sitemap.xml, but robots.txt does not name it.",
		Fix:     `Add a "Sitemap:" line to robots.txt.`,
		Clause:  protocol + "Specifying the Sitemap location in your robots.txt file.",
	}
	ruleUnseen = check.Rule{
		ID: "unseen", Severity: evidence.SeverityInfo,
		Summary: "A sitemap is on another host, and the scan is offline.",
		Fix:     "Scan with the network on, or supply a local copy (--map URL=FILE).",
		Clause:  ours,
	}

	ruleMalformed = check.Rule{
		ID: "malformed", Step: stepFormat, Severity: evidence.SeverityFail,
		Summary: "A sitemap is not well-formed, or is in none of the protocol's formats.",
		Fix:     "Serve well-formed UTF-8 XML with a <urlset> or <sitemapindex> root, or a text file with one URL a line. Write it with an XML library, which escapes & and <.",
		Clause:  protocol + "XML format, Entity escaping and Other Sitemap formats.",
	}
	ruleIllFormed = check.Rule{
		ID: "ill-formed", Step: stepFormat, Severity: evidence.SeverityWarn,
		Summary: "Only a lenient parser reads the sitemap: something precedes its XML declaration, a prefix is not declared, or text stands outside the root.",
		Fix:     "Write the file with an XML library, and send nothing else with it.",
		Clause:  "XML 1.0, 2.1 and 2.8; Namespaces in XML 1.0, 5.",
	}
	ruleNestedRoot = check.Rule{
		ID: "nested-urlset", Step: stepFormat, Severity: evidence.SeverityWarn,
		Summary: "A <urlset> or <sitemapindex> is nested in another element, so its entries are lost.",
		Fix:     "Keep one root element, and put every entry directly in it.",
		Clause:  protocol + "XML format.",
	}
	ruleEncoding = check.Rule{
		ID: "encoding", Step: stepFormat, Severity: evidence.SeverityInfo,
		Summary: "A sitemap is not in UTF-8.",
		Fix:     "Save it as UTF-8, and say so in its XML declaration.",
		Clause:  protocol + "XML format.",
	}
	ruleTooLarge = check.Rule{
		ID: "too-large", Step: stepFormat, Severity: evidence.SeverityFail,
		Summary: "A sitemap has more than 50,000 entries, or more than 50 MiB once unpacked.",
		Fix:     "Split it, and list the parts in a sitemap index.",
		Clause:  protocol + "Using Sitemap index files.",
	}
	ruleNamespace = check.Rule{
		ID: "namespace", Step: stepFormat, Severity: evidence.SeverityWarn,
		Summary: "The root element is not in the protocol's namespace.",
		Fix:     `Give the root element xmlns="` + namespace + `".`,
		Clause:  protocol + "XML format.",
	}

	ruleNoURLs = check.Rule{
		ID: "no-usable-url", Step: stepURLs, Severity: evidence.SeverityFail,
		Summary: "The sitemaps list no usable URL at all.",
		Fix:     "List each public page as <url><loc>https://host/path</loc></url>.",
		Clause:  protocol + "XML tag definitions.",
	}
	ruleBadURL = check.Rule{
		ID: "bad-url", Step: stepURLs, Severity: evidence.SeverityWarn,
		Summary: "Some entries have no loc, or one that is not an absolute http or https URL of under 2,048 characters.",
		Fix:     "Give each entry one whole URL, with scheme and host.",
		Clause:  protocol + "XML tag definitions.",
	}
	ruleOtherHost = check.Rule{
		ID: "other-host", Step: stepURLs, Severity: evidence.SeverityWarn,
		Summary: "Pages are listed on another scheme, host or port. It is raised once, however many there are.",
		Fix:     "List only this site's pages, and give each other host a sitemap of its own.",
		Clause:  protocol + "Sitemap file location.",
	}
	rulePreview = check.Rule{
		ID: "preview", Step: stepURLs, Severity: evidence.SeverityInfo,
		Summary: "All pages are listed on another public host, as in a preview or a local build.",
		Clause:  ours,
	}
	ruleUnescaped = check.Rule{
		ID: "unescaped-url", Step: stepURLs, Severity: evidence.SeverityWarn,
		Summary: "A URL holds a space, which some clients refuse to send.",
		Fix:     "Write each space in a URL as %20.",
		Clause:  protocol + "Entity escaping.",
	}
	ruleOutOfScope = check.Rule{
		ID: "out-of-scope", Step: stepURLs, Severity: evidence.SeverityInfo,
		Summary: "A sitemap lists pages outside its own folder, which a strict crawler discards.",
		Fix:     "Serve the sitemap from the root, or from a folder above all of its pages.",
		Clause:  protocol + "Sitemap file location.",
	}
	ruleRepeatedURL = check.Rule{
		ID: "repeated-url", Step: stepURLs, Severity: evidence.SeverityInfo,
		Summary: "A sitemap lists a URL more than once.",
		Fix:     "List each URL once.",
		Clause:  ours,
	}

	ruleBadDate = check.Rule{
		ID: "bad-lastmod", Step: stepDates, Severity: evidence.SeverityWarn,
		Summary: "A lastmod is not a W3C date or date and time.",
		Fix:     "Write it like 2026-03-14 or 2026-03-14T09:30:00Z, or leave it out.",
		Clause:  protocol + "XML tag definitions.",
	}
	ruleBadHint = check.Rule{
		ID: "bad-hint", Step: stepDates, Severity: evidence.SeverityWarn,
		Summary: "A changefreq or priority has a value that the protocol does not allow.",
		Fix:     "Use always, hourly, daily, weekly, monthly, yearly or never, and a priority from 0.0 to 1.0; or leave them out.",
		Clause:  protocol + "XML tag definitions.",
	}
	ruleBuildTime = check.Rule{
		ID: "lastmod-is-build-time", Step: stepDates, Severity: evidence.SeverityInfo,
		Summary: "Ten or more pages, all those of a sitemap, were last modified at the same instant.",
		Fix:     "Give the time when each page's content changed, or leave lastmod out.",
		Clause:  protocol + "XML tag definitions.",
	}

	ruleMissing = check.Rule{
		ID: "missing-sitemap", Step: stepListed, Severity: evidence.SeverityWarn,
		Summary: "robots.txt, an index or a link names a sitemap that is not there.",
		Fix:     "Publish it, or remove the reference.",
		Clause:  ours,
	}
	ruleDeadIndex = check.Rule{
		ID: "dead-index", Step: stepListed, Severity: evidence.SeverityFail,
		Summary: "The site has only an index, and none of the sampled sitemaps in it is there.",
		Fix:     "Publish the sitemaps that it lists, or build the index again.",
		Clause:  ours,
	}
	ruleNestedIndex = check.Rule{
		ID: "nested-index", Step: stepListed, Severity: evidence.SeverityWarn,
		Summary: "An index lists another index, which is not followed.",
		Fix:     "List the inner index's sitemaps in the outer one, or name both in robots.txt.",
		Clause:  protocol + "Sitemap Index XML Tag Definitions: a loc is a sitemap, a feed or a text file.",
	}
	ruleSampled = check.Rule{
		ID: "sampled", Step: stepListed, Severity: evidence.SeverityInfo,
		Summary: "Only some of the site's sitemaps were read.",
		Clause:  ours,
	}
)

func rules() []check.Rule {
	return append([]check.Rule{
		ruleAbsent, ruleUndeclared, ruleUnseen,
		ruleMalformed, ruleIllFormed, ruleNestedRoot, ruleEncoding, ruleTooLarge, ruleNamespace,
		ruleNoURLs, ruleBadURL, ruleOtherHost, rulePreview, ruleUnescaped, ruleOutOfScope, ruleRepeatedURL,
		ruleBadDate, ruleBadHint, ruleBuildTime,
		ruleMissing, ruleDeadIndex, ruleNestedIndex, ruleSampled,
	}, listed.NewRules(stepOpen).All()...)
}

func criteria() []check.Criterion {
	return []check.Criterion{
		{ID: "format", Summary: "A sitemap is escaped XML in the protocol's namespace, a feed, or a list of URLs.", Rules: []string{ruleMalformed.ID, ruleIllFormed.ID, ruleNestedRoot.ID, ruleEncoding.ID, ruleNamespace.ID}},
		{ID: "limits", Summary: "It has at most 50,000 entries and 52,428,800 bytes.", Rules: []string{ruleTooLarge.ID}},
		{ID: "loc", Summary: "Each entry has an absolute URL on the sitemap's own site.", Rules: []string{ruleNoURLs.ID, ruleBadURL.ID, ruleOtherHost.ID, ruleUnescaped.ID, ruleOutOfScope.ID}},
		{ID: "optional-tags", Summary: "lastmod, changefreq and priority have their defined forms and meanings.", Rules: []string{ruleBadDate.ID, ruleBadHint.ID, ruleBuildTime.ID}},
		{ID: "index", Summary: "An index lists sitemaps.", Rules: []string{ruleMissing.ID, ruleDeadIndex.ID, ruleNestedIndex.ID}},
	}
}
