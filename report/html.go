package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

var (
	//go:embed page/*.html
	pageTemplates embed.FS
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"anchor": Anchor, "andMore": andMore, "count": plain.Count, "inferred": inferredTables, "link": link,
		"moreRows": moreRows, "percent": percent, "phrase": statusPhrase, "place": place, "pretty": prettyEvidence,
		"severity": severityWord, "split": splitAtMark, "stepName": stepName, "text": pageText, "urgency": urgency,
	}).ParseFS(pageTemplates, "page/*.html"))
})

// Anchor returns the fragment, without its "#", at which the HTML page of one
// report shows a check, or the findings of one of its rules if rule is not "".
// It stays the same between releases.
func Anchor(check, rule string) string {
	safe := func(name string) string {
		return strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
				return r
			}
			return '_'
		}, plain.Name(name))
	}
	return "check-" + safe(check) + unless0(len(rule), "."+safe(rule))
}

// An htmlRenderer holds the page until the end, as it opens with the summary.
type htmlRenderer struct {
	opts    WriterOptions
	summary Summary
	list    pageList
}

func (x *htmlRenderer) add(_ *bytes.Buffer, r *Report) error {
	number := x.summary.Reports
	x.summary.Add(r)
	return x.list.add(number, r, func() (template.HTML, error) {
		var b strings.Builder
		err := pageTemplate().ExecuteTemplate(&b, "report", viewOf(r, anchorPrefix(number)))
		return template.HTML(b.String()), err
	})
}

// anchorPrefix keeps apart the anchors of the reports on one page. The first has
// none, as it may be the only one.
func anchorPrefix(number int) string { return unless0(number, fmt.Sprintf("report-%d.", number)) }

// Prefix goes before each [Anchor] in the row's details.
func (r *pageRow) Prefix() string { return anchorPrefix(r.Number) }

type pageView struct {
	Title    string
	Policy   string
	Style    template.CSS
	Script   template.JS
	BackURL  string
	Reports  int
	Summary  summaryView
	Statuses []evidence.Status
	pageList
}

func (x *htmlRenderer) finish(b *bytes.Buffer) error {
	return writePage(b, pageView{BackURL: x.opts.BackURL, Reports: x.summary.Reports, Summary: x.summary.view(), pageList: x.list})
}

func writePage(b *bytes.Buffer, v pageView) error {
	// Browsers hash the text with LF line ends, whatever a checkout gave it.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	v.Style, v.Script, v.Statuses = template.CSS(style), template.JS(script), statuses()
	v.Policy = fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; img-src data:; base-uri 'none'; form-action 'none'", sourceHash(style), sourceHash(script))
	if v.Title = v.Summary.Title; len(v.Rows) == 1 {
		v.Title = v.Rows[0].Site
	}
	var page strings.Builder
	page.Grow(v.bytes + len(v.Rows)<<10)
	if err := pageTemplate().ExecuteTemplate(&page, "page", v); err != nil {
		return err
	}
	b.Grow(page.Len())
	// The template escapes markup, but not what reorders or hides text.
	for line := range strings.Lines(page.String()) {
		b.WriteString(plain.Line(strings.TrimRight(line, "\r\n")))
		b.WriteByte('\n')
	}
	return nil
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
