package pagecontent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/internal/xslices"
	"github.com/agentready/agentready/site"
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

func (r *run) readData(ctx context.Context, doc *check.Document, out *check.Outcome) error {
	p, err := page.Read(ctx, doc)
	if err != nil {
		return err
	}
	blocks, tools := p.JSONLD[:min(len(p.JSONLD), maxEmbedded)], toolForms(p)
	defects, err := judgeJSONLD(ctx, p, blocks)
	if defects = append(defects, judgeTools(p, tools)...); len(defects) > 0 {
		r.badData++
	}
	for _, d := range defects {
		if !r.said[d.message] {
			r.said[d.message] = true
			out.Report(d.rule, d.at, "%s", d.message)
		}
	}
	r.data.JSONLDCount += len(blocks)
	for _, form := range tools {
		if name := prose.Name(form.Tool.Name); name != "" && len(r.data.Tools) < maxEmbedded && !slices.Contains(r.data.Tools, name) {
			r.data.Tools = append(r.data.Tools, name)
		}
	}
	if i := slices.IndexFunc(p.Links, func(l page.Link) bool { return l.Has("canonical") }); i >= 0 {
		if url, err := p.Resolve(p.Links[i].Href); err == nil && !site.SamePage(weburl.Origin(doc.URL)+weburl.Path(url), doc.URL) {
			r.copies[doc.URL] = page.Reference{URL: url, At: doc.At(p.Links[i].Offset)}
		}
	}
	return err
}

func (r *run) validateData(_ context.Context, target *check.Target, out *check.Outcome) error {
	s := site.Of(target)
	home := cmp.Or(s.Sitemap.PreviewOf, weburl.Origin(s.Home.URL))
	for _, p := range s.Pages {
		named, isCopy := r.copies[p.URL]
		toHome := site.SamePage(named.URL, home+weburl.Path(s.Home.URL)) || site.SamePage(named.URL, home+target.Base())
		// A page with the title and the length of home is a true copy.
		isHome := s.Home.Page != nil && p.Title == s.Home.Page.Title && p.Characters == s.Home.Page.Characters
		if isCopy && toHome && p.InSitemap && !isHome {
			r.badData++
			out.Report(ruleCanonical, named.At, "%s names the home page as canonical, so search engines drop it as a copy", weburl.Path(p.URL))
		}
	}
	if r.data.JSONLDCount+len(r.data.Tools)+r.badData == 0 {
		out.NotApplicable()
		return nil
	}
	out.Record(r.data)
	out.Share(len(s.Pages)-r.badData, len(s.Pages))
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

func toolForms(p *page.Page) []page.Form {
	return xslices.Take(xslices.Filter(p.Forms, func(form page.Form) bool { return form.Tool != nil }), maxEmbedded)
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
			if i := slices.IndexFunc(form.Controls, func(c page.Control) bool { return c.Required && c.Name == "" }); i >= 0 {
				add(ruleToolIncomplete.WithFix("Give the control a name attribute."), form.Controls[i].Offset,
					"the tool "+name+" has a required control with no name, which an agent cannot fill in")
			}
		}
	}
	return defects
}

func isNotInName(c rune) bool {
	return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '_' && c != '-' && c != '.'
}
