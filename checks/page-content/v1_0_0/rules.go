package pagecontent

import (
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	ours      = "This check's own."
	prerender = "Render the pages on the server, or at build time, so that their text is in the HTML."
	redirects = "RFC 9110, section 15.4."
	clients   = "The published clients, as package view describes them."
)

var rules ruletable.Table

var (
	ruleEmptyShell = rules.Fail(stepText, "empty-shell", ours,
		"The home page, or over half of the pages, have no content without JavaScript, and no Markdown form.",
		prerender)
	ruleNoContent = rules.Fail(stepText, "no-content", ours,
		"The site has no page; or the home page, or over half of the pages, are empty, cut away whole, or ask for consent.",
		"Serve a page at the site's address that says in text what the site is. If the site lies under a path, scan that URL.")
	ruleSomeShells = rules.Warn(stepText, "some-shells", ours,
		"A page has no content without JavaScript, or has it only as Markdown.",
		prerender)
	ruleNoscript = rules.Warn(stepText, "only-noscript", clients,
		"A page has its content only in a noscript element, which Claude Code drops.",
		"Put the text in the element that the script later fills, and not in noscript.")
	rulePanels = rules.Warn(stepText, "empty-panels", ours,
		"Closed tabs or accordion panels hold nothing until a script fills them.",
		"Render every panel, and hide the closed ones with the hidden attribute. Component libraries call that forceMount or keepMounted.")
	ruleNoText = rules.Warn(stepText, "no-text", ours,
		"A page has neither text nor links.",
		"Say in text what the page offers, and link to the rest of the site.")
	ruleNoPage = rules.Warn(stepText, "not-a-page", "RFC 9110, sections 8.3 and 8.4.",
		"In place of a page come compressed or binary bytes that no header declares, or PHP that was not run.",
		"Send Content-Encoding with a file that is compressed ahead, and have the server run its programs.")
	ruleConsent = rules.Warn(stepText, "consent-wall", ours,
		"A request to accept cookies stands in place of a page.",
		"Serve the page's text to a visitor without cookies, and ask for consent in a banner over it.")
	ruleLate = rules.Warn(stepText, "content-late", clients,
		"All of a page's content lies beyond the point where a client cuts it.",
		"Put the content first in the HTML, and move inline scripts, data and images into files; or send Markdown to clients that ask for it.")
	ruleScriptRedirect = rules.Warn(stepText, "script-redirect", redirects,
		"A page only redirects, by a script or on the way home by a meta refresh, and has no link to follow instead.",
		"Redirect with status 301 or 302 and a Location header, or add a plain link to the destination.")
	ruleLinkedRedirect = rules.Info(stepText, "linked-redirect", redirects,
		"Other pages only redirect, by a meta refresh or beside a link. It is raised once.",
		"If the host allows it, redirect with status 301 or 302 and a Location header.")
	ruleNoHome = rules.Warn(stepText, "no-home-page", ours,
		"There is no page at the address that was scanned, though the site's lists lead to some.",
		"Serve a page there, or a redirect to one, that says what the site is. If the site lies under a path, scan that URL.")
	ruleUnread = rules.Info(stepText, "unread-page", ours,
		"The home page could not be read, so only the others were judged.", "")

	ruleLong = rules.Warn(stepLength, "page-long", clients,
		"A client's cut loses over half of a page's content.",
		"Split the page into several, and move inline scripts, data and images into files.")
	ruleFirstAnswer = rules.Info(stepLength, "first-answer-cut", clients,
		"A client loses over half of an index, or of a page in which it can read on. It is raised once.", "")

	ruleSoft404 = rules.Warn(stepMissing, "soft-404", "RFC 9110, section 15.5.5.",
		"A made-up path gets status 200, with the home page, an empty shell or an error page.",
		"Answer with status 404 for paths that do not exist. The body can stay as it is.")

	ruleCanonical = rules.Warn(stepData, "canonical-home", "RFC 6596, section 3.",
		"A page in the sitemap names the home page as canonical, and so as a copy of it.",
		"Give each page a canonical link to itself, or none. A link in a shared layout is inherited by every page.")
	ruleJSONLD = rules.Warn(stepData, "json-ld-malformed", "JSON-LD 1.1, section 7: Embedding JSON-LD in HTML Documents.",
		"A JSON-LD block is not JSON.",
		"Write the block with a JSON encoder, and do not escape it as HTML.")
	ruleToolIncomplete = rules.Warn(stepData, "webmcp-incomplete",
		"WebMCP, declarative API: a form with both attributes is a tool, and its named controls are the parameters.",
		"A form that declares a tool lacks a name, a description, or the name of a required control.",
		"Give the form both toolname and tooldescription.")
	ruleToolName = rules.Warn(stepData, "webmcp-name", "WebMCP, registerTool.",
		"A tool's name is not allowed, or is that of a different tool on the page.",
		`Give each tool a name of its own, of 1 to 128 ASCII letters, digits, "_", "-" and ".".`)
)
