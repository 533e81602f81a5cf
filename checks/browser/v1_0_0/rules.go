package browser

import "github.com/agentready/agentready/checks/internal/ruletable"

const (
	playwright = "Playwright MCP 0.0.86 "
	webMCP     = "WebMCP, as Chromium 156 has it."
)

var rules ruletable.Table

var (
	ruleCovered = rules.Warn(stepPages, "covered", playwright+"fails the click, and Chrome DevTools MCP clicks the cover.",
		"A control lies under something that has no way to dismiss it.",
		"Remove the element that lies on top, give it pointer-events: none, or give it a button that closes it.")
	ruleUnnamed = rules.Warn(stepPages, "unnamed", playwright+"lists such controls all alike.",
		"A control has no name, so an agent cannot tell what it does.",
		"Give it text, a label or an aria-label.")
	ruleNotInTree = rules.Warn(stepPages, "not-in-tree", playwright+"or Chrome DevTools MCP 1.13.0 does not list it.",
		"A visible control is missing from the accessibility tree.",
		"Make it a button or a link with a name, outside aria-hidden and closed shadow roots.")
	ruleHoverOnly = rules.Warn(stepPages, "hover-only", playwright+"does not list it.",
		"A control appears only while the pointer is over something that gives no sign of it.",
		"Show it always, or let a button with aria-expanded open it.")
	ruleMoving = rules.Warn(stepPages, "moving", playwright+"waits for a control to stand still.",
		"A control never stops moving.",
		"End the animation after a few rounds, or animate something inside the control that does not change its box.")
	ruleScriptText = rules.Warn(stepPages, "script-text", "This check's own.",
		"Scripts bring over half of a page's text, which agents without a browser never get.",
		"Render that text on the server, or when the site is built.")
	ruleOldPlace = rules.Warn(stepPages, "webmcp-old-place", webMCP,
		"A script offers WebMCP tools where the browser no longer looks.",
		"Call document.modelContext.registerTool for each tool.")
	ruleBadTool = rules.Warn(stepPages, "webmcp-malformed", webMCP,
		"A WebMCP tool is refused by the browser, or cannot be called.",
		"Give each tool a name of its own, a description, and an inputSchema of type object; give each field of a form a name.")
	ruleUnconfirmed = rules.Info(stepPages, "unconfirmed", "This check's own.",
		"A page was drawn without a script or style that the scan could not get.",
		"Scan the deployed site, with the network on.")
	ruleUnseen = rules.Info(stepPages, "page-unseen", "This check's own.",
		"A page hung or crashed the browser, or has no content without a POST.", "")
)
