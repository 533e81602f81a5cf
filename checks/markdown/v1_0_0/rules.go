package markdown

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

const (
	ours    = "This check's own."
	keepOr  = "Serve the page's Markdown there, or stop offering it."
	promise = "RFC 8288, section 3.4.1, and RFC 7763: the type says what the target is."
)

var (
	ruleAbsent = check.Rule{
		ID: "absent", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "No page that was opened is offered as Markdown.",
		Fix:     `Publish each page's Markdown beside it as page.md, and link to it with <link rel="alternate" type="text/markdown" href="page.md">.`,
		Clause:  ours,
	}
	ruleBroken = check.Rule{
		ID: "twin-broken", Step: stepDiscover, Severity: evidence.SeverityFail,
		Summary: "What is offered as Markdown is missing, empty or a web page, and no other form works.",
		Fix:     keepOr,
		Clause:  promise,
	}
	ruleSomeBroken = check.Rule{
		ID: "some-broken", Step: stepDiscover, Severity: evidence.SeverityWarn,
		Summary: "What is offered as Markdown is missing, empty or a web page, while other forms work.",
		Fix:     keepOr,
		Clause:  promise,
	}
	ruleRefused = check.Rule{
		ID: "accept-refused", Step: stepDiscover, Severity: evidence.SeverityFail,
		Summary: "A request that prefers Markdown gets 404, 406 or 5xx twice, where a browser gets the page. It is raised once.",
		Fix:     "Where a page has no Markdown form, answer with its HTML: the Accept header allows */*.",
		Clause:  "RFC 9110, section 12.5.1.",
	}
	ruleUnverified = check.Rule{
		ID: "unverified", Step: stepDiscover, Severity: evidence.SeverityInfo,
		Summary: "A linked Markdown form was not read, so it was not judged. It is raised once.",
		Clause:  ours,
	}

	ruleDiffers = check.Rule{
		ID: "twin-differs", Step: stepContent, Severity: evidence.SeverityWarn,
		Summary: "The Markdown form lacks most of the page's words.",
		Fix:     "Make the Markdown from the page as it is rendered, with what its components and includes add.",
		Clause:  ours,
	}
	ruleMediaType = check.Rule{
		ID: "media-type", Step: stepContent, Severity: evidence.SeverityWarn,
		Summary: "Markdown is served as neither text/markdown nor text/plain. It is raised once.",
		Fix:     "Send Content-Type: text/markdown; charset=utf-8.",
		Clause:  "RFC 7763, section 2.",
	}

	ruleToBrowser = check.Rule{
		ID: "twin-to-browser", Step: stepNegotiation, Severity: evidence.SeverityFail,
		Summary: "Once an agent has asked for Markdown, a browser gets Markdown at the same URL.",
		Fix: "Purge this page from the cache now. Then send Vary: Accept, and make the Accept header part of the cache's key; " +
			"if the cache cannot do that, redirect agents to a .md URL.",
		Clause: "RFC 9111, section 4.1.",
	}
	ruleNoVary = check.Rule{
		ID: "no-vary", Step: stepNegotiation, Severity: evidence.SeverityWarn,
		Summary: "Negotiated Markdown may be cached, and Vary does not name Accept. It is raised once.",
		Fix:     "Send Vary: Accept with both the Markdown and the HTML. Then purge any cache before the site, as it may hold Markdown.",
		Clause:  "RFC 9110, section 12.5.5.",
	}
	ruleTie = check.Rule{
		ID: "html-on-a-tie", Step: stepNegotiation, Severity: evidence.SeverityInfo,
		Summary: "A request that names Markdown first and HTML second, as Claude Code's does, gets HTML.",
		Fix:     "Where both types have the same q value, send the one that is named first.",
		Clause:  ours,
	}
)

func rules() []check.Rule {
	return []check.Rule{
		ruleAbsent, ruleBroken, ruleSomeBroken, ruleRefused, ruleUnverified,
		ruleDiffers, ruleMediaType, ruleToBrowser, ruleNoVary, ruleTie,
	}
}
