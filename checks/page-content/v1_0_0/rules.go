package pagecontent

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
)

const (
	ours      = "This check's own."
	prerender = "Render the pages on the server, or at build time, so that their text is in the HTML."
	webMCP    = "WebMCP, declarative API: "
)

var (
	ruleEmptyShell = check.Rule{
		ID: "empty-shell", Step: stepText, Severity: evidence.SeverityFail,
		Summary: "No page that was opened has content without JavaScript, and the home page has no Markdown form.",
		Fix:     prerender,
		Clause:  ours,
	}
	ruleSomeShells = check.Rule{
		ID: "some-shells", Step: stepText, Severity: evidence.SeverityWarn,
		Summary: "Some pages have no content without JavaScript, or have it only as Markdown. It is raised once.",
		Fix:     prerender,
		Clause:  ours,
	}
	ruleNoText = check.Rule{
		ID: "no-text", Step: stepText, Severity: evidence.SeverityWarn,
		Summary: "A page has neither text nor links.",
		Fix:     "Say in text what the page offers, and link to the rest of the site.",
		Clause:  ours,
	}
	ruleNoPage = check.Rule{
		ID: "not-a-page", Step: stepText, Severity: evidence.SeverityFail,
		Summary: "In place of a page come compressed or binary bytes that no header declares, or PHP that was not run.",
		Fix:     "Send Content-Encoding with a file that is compressed ahead, and have the server run its programs.",
		Clause:  "RFC 9110, sections 8.3 and 8.4.",
	}
	ruleScriptRedirect = check.Rule{
		ID: "script-redirect", Step: stepText, Severity: evidence.SeverityWarn,
		Summary: "A page only redirects, by a script or a meta refresh, and has no link to follow instead.",
		Fix:     "Redirect with status 301 or 302 and a Location header, or add a plain link to the destination.",
		Clause:  "RFC 9110, section 15.4.",
	}
	ruleLinkedRedirect = check.Rule{
		ID: "linked-redirect", Step: stepText, Severity: evidence.SeverityInfo,
		Summary: "A page only redirects, by a script or a meta refresh, but has a link that an agent can follow.",
		Fix:     "If the host allows it, redirect with status 301 or 302 and a Location header.",
		Clause:  "RFC 9110, section 15.4.",
	}
	ruleNoHome = check.Rule{
		ID: "no-home-page", Step: stepText, Severity: evidence.SeverityWarn,
		Summary: "There is no page at the address that was scanned.",
		Fix:     "Serve a page there, or a redirect to one, that says what the site is. If the site lies under a path, scan that URL.",
		Clause:  ours,
	}
	ruleUnread = check.Rule{
		ID: "unread-page", Step: stepText, Severity: evidence.SeverityInfo,
		Summary: "A listed page could not be read, so it was not judged.",
		Clause:  ours,
	}

	ruleLate = check.Rule{
		ID: "content-late", Step: stepLength, Severity: evidence.SeverityWarn,
		Summary: "More than 20,000 characters of menus come before a page's content. It is raised once.",
		Fix:     "Put the main element before the menus in the HTML and place it with CSS, or shorten the menus.",
		Clause:  ours,
	}
	ruleLong = check.Rule{
		ID: "page-long", Step: stepLength, Severity: evidence.SeverityWarn,
		Summary: "A page has more than 100,000 characters of text, or 4 MiB of HTML, and no shorter Markdown form.",
		Fix:     "Split the page into several.",
		Clause:  ours,
	}

	ruleSoft404 = check.Rule{
		ID: "soft-404", Step: stepMissing, Severity: evidence.SeverityWarn,
		Summary: "A made-up path gets status 200, with the home page, an empty shell or an error page.",
		Fix:     "Answer with status 404 for paths that do not exist. The body can stay as it is.",
		Clause:  "RFC 9110, section 15.5.5.",
	}

	ruleJSONLD = check.Rule{
		ID: "json-ld-malformed", Step: stepData, Severity: evidence.SeverityWarn,
		Summary: "A JSON-LD block is not JSON.",
		Fix:     "Write the block with a JSON encoder, and do not escape it as HTML.",
		Clause:  "JSON-LD 1.1, section 7: Embedding JSON-LD in HTML Documents.",
	}
	ruleToolIncomplete = check.Rule{
		ID: "webmcp-incomplete", Step: stepData, Severity: evidence.SeverityWarn,
		Summary: "A form that declares a tool lacks a name, a description, or the name of a required control.",
		Fix:     "Give the form both toolname and tooldescription.",
		Clause:  webMCP + "a form with both attributes is a tool, and its named controls are the parameters.",
	}
	ruleToolName = check.Rule{
		ID: "webmcp-name", Step: stepData, Severity: evidence.SeverityWarn,
		Summary: "A tool's name is not allowed, or is that of a different tool on the page.",
		Fix:     `Give each tool a name of its own, of 1 to 128 ASCII letters, digits, "_", "-" and ".".`,
		Clause:  "WebMCP, registerTool.",
	}
)

func rules() []check.Rule {
	return []check.Rule{
		ruleEmptyShell, ruleSomeShells, ruleNoText, ruleNoPage, ruleScriptRedirect, ruleLinkedRedirect, ruleNoHome, ruleUnread,
		ruleLate, ruleLong, ruleSoft404, ruleJSONLD, ruleToolIncomplete, ruleToolName,
	}
}
