package agentsjson

import (
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// judgeDescriptions asks whether a model is told enough to choose a flow and to
// form its arguments.
func judgeDescriptions(out *check.Outcome, c *contract, illustrated map[*fields]bool) {
	for _, f := range c.flows {
		description := first(f.node, "description", "summary")
		switch text := strings.TrimSpace(description.Text()); {
		case text == "":
			out.Report(ruleFlowDescriptionWeak, description, "flow %s has no description", f.quoted())
		case sameWords(text, f.node.Get("title").Text()), sameWords(text, f.name):
			out.Report(ruleFlowDescriptionWeak, description, "the description of flow %s only repeats its title", f.quoted())
		case wordCount(text) <= 2:
			out.Report(ruleFlowDescriptionWeak, description, "the description of flow %s is only a word or two", f.quoted())
		}
		judgeInputsDescribed(out, "flow "+f.quoted(), f.node, f.fields, illustrated[f.fields])
	}
	for a := range c.allActions() {
		// A step that names a top-level action is described there.
		if a.binding == bound && a.definition == nil {
			judgeActionDescribed(out, a)
		}
		judgeInputsDescribed(out, "action "+a.quoted(), a.node, a.fields, illustrated[a.fields])
	}
}

// judgeActionDescribed asks less than of a flow, since "List pets" says what one
// operation does.
func judgeActionDescribed(out *check.Outcome, a *action) {
	most := max(wordCount(a.operation.description), wordCount(a.node.Get("description").Text()), wordCount(a.node.Get("summary").Text()))
	if a.operation.description == "" && !described(a.node) {
		out.Report(ruleActionDescriptionMissing, a.node, "action %s has no description, here or in its operation", a.quoted())
	} else if most <= 1 {
		out.Report(ruleActionDescriptionWeak, a.node, "action %s is described in one word at most, here and in its operation", a.quoted())
	}
}

func described(n tree.Node) bool {
	return strings.TrimSpace(n.Get("description").Text()+n.Get("summary").Text()) != ""
}

func judgeInputsDescribed(out *check.Outcome, owner string, at tree.Node, f *fields, illustrated bool) {
	if f == nil {
		return
	}
	required := 0
	var bare []string
	for _, p := range f.parameters {
		if p.required {
			required++
		}
		if p.name != "" && !described(p.node) && !described(p.schema) && !p.schema.Get("$ref").Exists() {
			out.Report(ruleParameterDescriptionMissing, p.node, "parameter %q of %s has no description", p.name, owner)
		}
		if !first(p.node, "example", "examples").IsSet() && !first(p.schema, "example", "examples", "enum", "default", "const").IsSet() {
			bare = append(bare, p.name)
		}
	}
	switch {
	case !illustrated && f.bodies != nil:
		out.Report(ruleExampleMissing, at, "%s takes a request body, and has no example", owner)
	case !illustrated && required >= 3:
		out.Report(ruleExampleMissing, at, "%s has %d required parameters, and no example", owner, required)
	case bare != nil && !first(at, "example", "examples").IsSet():
		out.Report(ruleParameterExampleMissing, f.parameters[0].node, "%s gives no example value for %s", owner, prose.List(bare))
	}
}

// wordCount counts words. In scripts that put no spaces between them, two
// characters count as one, or four in those that spell with letters.
func wordCount(text string) float64 {
	count, inWord := 0.0, false
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			count, inWord = count+0.5, false
		case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
			count, inWord = count+0.25, false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			count, inWord = count+1, true
		}
		if count > 16 {
			break
		}
	}
	return count
}

func sameWords(a, b string) bool {
	return prose.Fold(strings.TrimRight(a, ".。!")) == prose.Fold(strings.TrimRight(b, ".。!"))
}
