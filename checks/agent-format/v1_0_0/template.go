package agentformat

import (
	"fmt"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
)

// parseTemplate returns the names that a Mustache template looks up at its top
// level, each once, and the first fault in it, if any. Names inside a section
// may belong to the section's value, so they are left out.
func parseTemplate(text string) (names []string, fault string) {
	var sections []string
	seen := map[string]bool{}
	for {
		_, rest, found := strings.Cut(text, "{{")
		if !found {
			break
		}
		tag, after, closed := strings.Cut(rest, "}}")
		if !closed || strings.Contains(tag, "{{") && !strings.HasPrefix(tag, "!") {
			return names, fmt.Sprintf("%q is never closed with }}", "{{"+prose.Clip(rest, 20))
		}
		text = after
		sigil, name := splitTag(tag)
		switch last := len(sections) - 1; {
		case sigil == '=': // new delimiters, so the rest is not ours to read
			return names, ""
		case sigil == '!' || sigil == '>':
			continue
		case name == "":
			return names, "a placeholder has no name"
		case sigil == '/' && (last < 0 || sections[last] != name):
			return names, fmt.Sprintf("%q closes no open section", "{{/"+prose.Clip(name, 60)+"}}")
		case sigil == '/':
			sections = sections[:last]
			continue
		case last < 0 && name != "." && !seen[name]:
			seen[name], names = true, append(names, name)
		}
		if sigil == '#' || sigil == '^' {
			sections = append(sections, name)
		}
	}
	if len(sections) > 0 {
		return names, fmt.Sprintf("section %q is never closed", prose.Clip(sections[0], 60))
	}
	return names, ""
}

func splitTag(tag string) (sigil byte, name string) {
	if tag = strings.TrimSpace(tag); tag != "" && strings.IndexByte("#^/!>&{=", tag[0]) >= 0 {
		return tag[0], strings.TrimSpace(tag[1:])
	}
	return 0, tag
}

// template reports a fault in a template, or else returns the names in it.
func (j judge) template(at tree.Node) []string {
	names, fault := parseTemplate(at.Text())
	if fault != "" {
		j.out.Report(ruleMalformedTemplate, at, "in %s, %s", at.Key().Text(), fault)
		return nil
	}
	return names
}

func (j judge) promptTemplate(at tree.Node) {
	for _, name := range j.template(at) {
		j.lookUp(ruleUnknownPlaceholder, at, schema.NewPath("interface.input", strings.TrimSuffix(name, ".length")), j.input)
	}
}
