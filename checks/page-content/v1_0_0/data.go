package pagecontent

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/page"
)

const (
	// maxEmbedded is the most JSON-LD blocks, and tools, that are judged on a page.
	maxEmbedded = 100
	maxToolName = 128
)

// A defect is a finding that may come of a template, and so be on every page.
type defect struct {
	rule    check.Rule
	at      evidence.Location
	message string
}

func (r *run) validateData(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	var data Embedded
	reported := map[string]bool{}
	for _, p := range r.webPages() {
		blocks, tools := p.JSONLD[:min(len(p.JSONLD), maxEmbedded)], toolForms(p)
		defects, err := judgeJSONLD(ctx, p, blocks)
		if err != nil {
			return err
		}
		for _, d := range append(defects, judgeTools(p, tools)...) {
			if !reported[d.message] {
				reported[d.message] = true
				out.Report(d.rule, d.at, "%s", d.message)
			}
		}
		data.JSONLDCount += len(blocks)
		for _, form := range tools {
			if name := prose.Name(form.Tool.Name); name != "" && !slices.Contains(data.Tools, name) {
				data.Tools = append(data.Tools, name)
			}
		}
	}
	if data.JSONLDCount+len(data.Tools)+len(reported) == 0 {
		out.NotApplicable()
		return nil
	}
	out.Record(data)
	return nil
}

func judgeJSONLD(ctx context.Context, p *page.Page, blocks []page.Span) ([]defect, error) {
	var defects []defect
	text := p.Doc.Text()
	for _, block := range blocks {
		start, json := unwrap(text[block.Start:block.End])
		if len(json) == 0 || p.Doc.Partial && block.End == len(text) {
			continue
		}
		_, err := tree.ParseJSON(ctx, json, tree.Options{})
		if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
			at := shift(p.Doc.At(block.Start+start), syntax.Location)
			defects = append(defects, defect{ruleJSONLD, at, "a JSON-LD block is not JSON, so readers drop it: " + syntax.Reason})
		} else if ctx.Err() != nil { // a block that passes a limit is not known to be wrong
			return nil, context.Cause(ctx)
		}
	}
	return defects, nil
}

// unwrap removes the guards that XHTML and old templates put around a script.
// It also returns where the rest starts.
func unwrap(block []byte) (start int, json []byte) {
	json = bytes.TrimSpace(block)
	for _, guard := range [...][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}} {
		inner, opened := bytes.CutPrefix(bytes.TrimLeft(json, commentMarks), []byte(guard[0]))
		inner, closed := bytes.CutSuffix(bytes.TrimRight(inner, commentMarks), []byte(guard[1]))
		if opened && closed {
			json = bytes.Trim(inner, commentMarks)
		}
	}
	return bytes.Index(block, json), json
}

const commentMarks = "/* \t\r\n"

// shift returns the place in a page of a place inside a block that starts at origin.
func shift(origin, inside evidence.Location) evidence.Location {
	if inside.Line > 1 {
		origin.Line, origin.Column = origin.Line+inside.Line-1, inside.Column
	} else if inside.Column > 0 {
		origin.Column += inside.Column - 1
	}
	return origin
}

func toolForms(p *page.Page) (forms []page.Form) {
	for _, form := range p.Forms {
		if form.Tool != nil && len(forms) < maxEmbedded {
			forms = append(forms, form)
		}
	}
	return forms
}

func judgeTools(p *page.Page, forms []page.Form) (defects []defect) {
	described := map[string]string{}
	for _, form := range forms {
		tool, name := form.Tool, `"`+prose.Name(form.Tool.Name)+`"`
		add := func(rule check.Rule, offset int, message string) {
			defects = append(defects, defect{rule, p.Doc.At(offset), message})
		}
		switch earlier, taken := described[tool.Name]; {
		case tool.Name == "":
			add(ruleToolIncomplete, form.Offset, "a form has no toolname, so it is not offered to agents as a tool")
		case tool.Description == "":
			add(ruleToolIncomplete, form.Offset, "the form "+name+" has no tooldescription, so it is not offered to agents as a tool")
		case len(tool.Name) > maxToolName || strings.ContainsFunc(tool.Name, isNotInName):
			add(ruleToolName, form.Offset, "browsers refuse "+name+" as the name of a tool")
		case taken && earlier != tool.Description: // one form is often there twice, for wide and narrow screens
			add(ruleToolName, form.Offset, "two different tools are named "+name+", so an agent gets only one")
		default:
			described[tool.Name] = tool.Description
			if len(tool.Unnamed) > 0 {
				add(ruleToolIncomplete.WithFix("Give the control a name attribute."), tool.Unnamed[0],
					"the tool "+name+" has a required control with no name, which an agent cannot fill in")
			}
		}
	}
	return defects
}

func isNotInName(c rune) bool {
	return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '_' && c != '-' && c != '.'
}
