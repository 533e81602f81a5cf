package llmstxt

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/checks/internal/listed"
	"github.com/agentready/agentready/evidence"
)

const (
	ours   = "This check's own."
	format = "llmstxt.org, Format: "
)

var (
	ruleAbsent = check.Rule{
		ID: "absent", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "The site has no llms.txt.",
		Fix:     `Publish /llms.txt in Markdown: "# Site name", a "> summary", and "## " sections that list your key pages as "- [name](url): note".`,
		Clause:  ours,
	}
	ruleMissingFile = check.Rule{
		ID: "missing-file", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "The home page points to an llms.txt that is not there.",
		Fix:     "Publish the file there, or remove the link.",
		Clause:  ours,
	}
	ruleMediaType = check.Rule{
		ID: "media-type", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "The file is served as neither plain text nor Markdown.",
		Fix:     "Send Content-Type: text/plain; charset=utf-8, or text/markdown.",
		Clause:  ours,
	}
	ruleEncoding = check.Rule{
		ID: "encoding", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "The file is in an encoding that nothing declares.",
		Fix:     "Save it as UTF-8.",
		Clause:  ours,
	}

	ruleNoTitle = check.Rule{
		ID: "no-title", Step: stepOutline, Severity: evidence.SeverityFail,
		Summary: "The file has no H1 that names the site.",
		Fix:     `Start the file with "# " and the site's name.`,
		Clause:  format + "the H1 is the only required section.",
	}
	ruleTitleNotFirst = check.Rule{
		ID: "title-not-first", Step: stepOutline, Severity: evidence.SeverityInfo,
		Summary: "Something stands before the H1.",
		Fix:     "Move the H1 to the top.",
		Clause:  format + "the sections come in a set order.",
	}
	ruleSecondTitle = check.Rule{
		ID: "second-title", Step: stepOutline, Severity: evidence.SeverityInfo,
		Summary: "The file has more than one H1.",
		Fix:     `Start each section with "## ". In Markdown a line that starts with "# " is a title, not a comment.`,
		Clause:  format + "one H1, and sections under H2 headings.",
	}
	ruleNoSummary = check.Rule{
		ID: "no-summary", Step: stepOutline, Severity: evidence.SeverityInfo,
		Summary: "No blockquote says what the site is.",
		Fix:     `Under the title, add a line that starts with "> " and says what the site offers.`,
		Clause:  format + "an optional blockquote with a short summary.",
	}
	ruleCrawlRules = check.Rule{
		ID: "crawl-rules", Step: stepOutline, Severity: evidence.SeverityInfo,
		Summary: "The file holds robots.txt rules, which have no effect there.",
		Fix:     "Move them to /robots.txt.",
		Clause:  "llmstxt.org, Existing standards.",
	}

	ruleBadLink = check.Rule{
		ID: "bad-link", Step: stepLinks, Severity: evidence.SeverityWarn,
		Summary: "A link, or the base URL, is mistyped or leads nowhere that an agent can go.",
		Fix:     `Write it as "[name](url)", with a relative, http or https URL and each space in that as %20.`,
		Clause:  format + "each item of a file list has a Markdown link.",
	}
	ruleOnlyBareURLs = check.Rule{
		ID: "only-bare-urls", Step: stepLinks, Severity: evidence.SeverityWarn,
		Summary: "The sections list bare URLs, and the file has no Markdown link.",
		Fix:     `Write each item as "- [name](url): note".`,
		Clause:  format + "each item of a file list has a Markdown link.",
	}
	ruleBareURL = check.Rule{
		ID: "bare-url", Step: stepLinks, Severity: evidence.SeverityInfo,
		Summary: "Beside its links, a section lists bare URLs, which parsers pass over.",
		Fix:     `Write each item as "- [name](url): note".`,
		Clause:  format + "each item of a file list has a Markdown link.",
	}
	ruleNoLinks = check.Rule{
		ID: "no-links", Step: stepLinks, Severity: evidence.SeverityInfo,
		Summary: "The file links to nothing.",
		Fix:     `Add a "## " section that lists your key pages as "- [name](url): note".`,
		Clause:  format + "optional sections of file lists.",
	}
	ruleLocalHost = check.Rule{
		ID: "local-host", Step: stepLinks, Severity: evidence.SeverityWarn,
		Summary: "On a public site, most links name localhost or a private address. It is raised once.",
		Fix:     "Set the site's base URL to its public address and build the file again, or make the links relative.",
		Clause:  ours,
	}
	ruleOtherHost = check.Rule{
		ID: "other-host", Step: stepLinks, Severity: evidence.SeverityInfo,
		Summary: "No link leads to the scanned site, as in a preview or a local build. It is raised once.",
		Clause:  ours,
	}

	ruleFullText = check.Rule{
		ID: "missing-full-text", Step: stepOpen, Severity: evidence.SeverityWarn,
		Summary: "The file or the home page links to an llms-full.txt that is missing, or is a web page.",
		Fix:     "Publish it there as text, or remove the link.",
		Clause:  ours,
	}
)

func rules() []check.Rule {
	return append([]check.Rule{
		ruleAbsent, ruleMissingFile, ruleMediaType, ruleEncoding,
		ruleNoTitle, ruleTitleNotFirst, ruleSecondTitle, ruleNoSummary, ruleCrawlRules,
		ruleBadLink, ruleOnlyBareURLs, ruleBareURL, ruleNoLinks, ruleLocalHost, ruleOtherHost,
		ruleFullText,
	}, listed.NewRules(stepOpen).All()...)
}

func criteria() []check.Criterion {
	return []check.Criterion{
		{ID: "location", Summary: "The file is at /llms.txt, or has that name in a folder.", Rules: []string{ruleAbsent.ID, ruleMissingFile.ID}},
		{ID: "title", Summary: "It starts with an H1 that names the site.", Rules: []string{ruleNoTitle.ID, ruleTitleNotFirst.ID, ruleSecondTitle.ID}},
		{ID: "summary", Summary: "A blockquote may sum the site up.", Rules: []string{ruleNoSummary.ID}},
		{ID: "file-lists", Summary: "H2 sections may list Markdown links.", Rules: []string{ruleBadLink.ID, ruleOnlyBareURLs.ID, ruleBareURL.ID, ruleNoLinks.ID}},
	}
}
