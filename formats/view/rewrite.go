package view

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
)

// closeFrom ends the open elements from a depth on, and each rewrites its content.
func (c *converter) closeFrom(depth int) {
	for len(c.frames) > depth {
		f := *c.top()
		content := string(c.out[f.start:min(len(c.out), f.start+c.most+1)])
		c.out, c.frames = c.out[:f.start], c.frames[:len(c.frames)-1]
		c.rewrite(f, content)
	}
}

func (c *converter) rewrite(f frame, content string) {
	trimmed := strings.Trim(content, blanks)
	switch f.kind {
	case atom.A:
		c.link(content, f.label)
	case atom.B:
		c.span("**", content, "**")
	case atom.I:
		c.span(c.emphasis, content, c.emphasis)
	case atom.Code:
		if ticks := fence(content, "`"); ticks == "`" {
			c.span(ticks, strings.ReplaceAll(content, "\n", " "), ticks)
		} else {
			c.span(ticks+" ", content, " "+ticks)
		}
	case atom.Td, atom.Tr:
		c.tabulate(f, trimmed)
	case atom.Table:
		c.block(trimmed, 2)
	case atom.Li:
		c.block(f.label+strings.ReplaceAll(trimmed, "\n", "\n"+strings.Repeat(" ", len(f.label))), 1)
	case atom.Ul:
		if c.top().kind == atom.Li {
			c.block(trimmed, 1)
		} else {
			c.block(trimmed, 2)
		}
	case atom.Blockquote:
		c.block("> "+strings.ReplaceAll(trimmed, "\n", "\n> "), 2)
	case atom.H1:
		c.block(c.heading(f.count, trimmed), 2)
	case atom.Pre:
		if content = strings.Trim(content, "\n"); f.code && c.fences {
			ticks := fence(content, "```")
			content = ticks + f.label + "\n" + content + "\n" + ticks
		} else if f.code {
			content = "    " + strings.ReplaceAll(content, "\n", "\n    ")
		}
		c.block(content, 2)
	}
}

// fence returns a run of backticks that code does not have.
func fence(code, least string) string {
	for strings.Contains(code, least) {
		least += least
	}
	return least
}

func (c *converter) link(content, target string) {
	before := "["
	if c.page != nil {
		space := content[:len(content)-len(strings.TrimPrefix(content, " "))]
		if content = space + strings.TrimLeft(strings.Join(strings.Fields(content), " "), "# "); isOrnament(content) {
			return
		}
	}
	if target == "" {
		before = ""
	}
	c.span(before, content, target)
}

// tabulate writes a cell, or ends a row. A cell with code or a table only lays out the page.
func (c *converter) tabulate(f frame, content string) {
	switch parent := c.top(); {
	case f.kind == atom.Td && (strings.Contains(content, "```") || strings.Contains(content, "|\n")):
		c.block(content, 2)
	case f.kind == atom.Td:
		parent.count++
		c.out = append(c.out, "| "+strings.ReplaceAll(strings.Join(strings.Fields(content), " "), "|", `\|`)+" "...)
	case f.count == 0 || strings.Contains(content, "\n"):
		c.block(strings.TrimLeft(content, "| \n"), 2)
	case parent.kind == atom.Table && parent.count == 0:
		parent.count++
		c.block(content+" |\n|"+strings.Repeat(" --- |", f.count), 1)
	default:
		c.block(content+" |", 1)
	}
}

func (s style) heading(level int, text string) string {
	switch {
	case text == "":
		return ""
	case s.underlines && level <= 2:
		return text + "\n" + strings.Repeat("=-"[level-1:level], utf8.RuneCountInString(text))
	}
	return strings.Repeat("#", level) + " " + text
}

// span puts delimiters around content, and a space before it outside them. Only a link may be empty.
func (c *converter) span(before, content, after string) {
	if words, spaced := strings.CutPrefix(content, " "); spaced {
		c.out, content = append(c.out, ' '), words
	}
	if before != "[" && strings.Trim(content, blanks) == "" {
		before, after = "", ""
	}
	c.out = append(c.out, before+content+after...)
}

// block sets text apart by n line feeds.
func (c *converter) block(text string, n int) {
	c.endLines(n)
	c.out = append(c.out, text...)
	c.endLines(n)
}
