package markdown

import (
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	ours    = "This check's own."
	keepOr  = "Serve the page's Markdown there, or stop offering it."
	promise = "RFC 8288, section 3.4.1, and RFC 7763: the type says what the target is."
)

var rules ruletable.Table

var (
	ruleAbsent = rules.Warn(stepDiscover, "absent", ours,
		"No page that was opened is offered as Markdown.",
		`Publish each page's Markdown beside it as page.md, and link to it with <link rel="alternate" type="text/markdown" href="page.md">.`)
	ruleBroken = rules.Fail(stepDiscover, "twin-broken", promise,
		"What is offered as Markdown is missing, empty or a web page, and no other form works.",
		keepOr)
	ruleSomeBroken = rules.Warn(stepDiscover, "some-broken", promise,
		"What is offered as Markdown is missing, empty or a web page, while other forms work.",
		keepOr)
	ruleRefused = rules.Fail(stepDiscover, "accept-refused", "RFC 9110, section 12.5.1.",
		"A request that prefers Markdown gets 404, 406 or 5xx twice, where a browser gets the page. It is raised once.",
		"Where a page has no Markdown form, answer with its HTML: the Accept header allows */*.")
	ruleUnverified = rules.Info(stepDiscover, "unverified", ours,
		"A linked Markdown form was not read, so it was not judged. It is raised once.", "")

	ruleDiffers = rules.Warn(stepContent, "twin-differs", ours,
		"The Markdown form lacks most of the page's words.",
		"Make the Markdown from the page as it is rendered, with what its components and includes add.")
	ruleSource = rules.Warn(stepContent, "twin-unrendered", ours,
		"The Markdown form is MDX source: a component stands where the page has content.",
		"Make the Markdown from the page as it is rendered, and not from its source.")
	ruleNoCode = rules.Warn(stepContent, "twin-lacks-code", ours,
		"The Markdown form lacks most of the page's blocks of code.",
		"Keep the code when the Markdown is made, also that in tabs and included files.")
	ruleDeadLink = rules.Warn(stepContent, "twin-dead-link", ours,
		"A Markdown form has a dead link that no page has, such as one into the source tree.",
		"Write the links of the Markdown as the addresses that the site serves, best as whole URLs.")
	ruleMediaType = rules.Warn(stepContent, "media-type", "RFC 7763, section 2.",
		"Markdown is served as neither text/markdown nor text/plain. It is raised once.",
		"Send Content-Type: text/markdown; charset=utf-8.")

	ruleToBrowser = rules.Fail(stepNegotiation, "twin-to-browser", "RFC 9111, section 4.1.",
		"Once an agent has asked for Markdown, a browser gets Markdown at the same URL.",
		"Purge this page from the cache now. Then send Vary: Accept, and make the Accept header part of the cache's key; "+
			"if the cache cannot do that, redirect agents to a .md URL.")
	ruleNoVary = rules.Warn(stepNegotiation, "no-vary", "RFC 9110, section 12.5.5.",
		"Negotiated Markdown may be cached, and Vary does not name Accept. It is raised once.",
		"Send Vary: Accept with both the Markdown and the HTML. Then purge any cache before the site, as it may hold Markdown.")
	ruleTie = rules.Info(stepNegotiation, "html-on-a-tie", ours,
		"A request that names Markdown first and HTML second, as Claude Code's does, gets HTML.",
		"Where both types have the same q value, send the one that is named first.")
)
