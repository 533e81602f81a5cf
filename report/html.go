package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
)

// What one page holds, so that a browser can still open it.
const (
	maxPageRows    = 5000
	maxPageColumns = 12
	maxPageDetails = 16 << 20 // bytes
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
		"andMore": andMore, "band": scoreBand, "count": plain.Count,
		"link": link, "place": place, "split": splitForPage, "stepName": stepName, "pretty": prettyEvidence,
		"phrase": statusPhrase, "severity": severityWord, "percent": percent, "word": statusWord,
	}).ParseFS(pageTemplates, "page/*.html"))
})

// An htmlRenderer holds the page until the end, as it opens with the summary.
type htmlRenderer struct {
	summary Summary
	rows    []pageRow
	columns []string // check ids
	details int      // bytes
}

// A pageRow is what is kept of one report.
type pageRow struct {
	Target string
	Verdict
	Level string
	// Checks has a place for each of the columns that were known by then.
	Checks []*Verdict
	// Details is empty once the page is full.
	Details template.HTML
}

func (x *htmlRenderer) add(_ *bytes.Buffer, r *Report) error {
	if x.summary.Add(r); len(x.rows) >= maxPageRows {
		return nil
	}
	row := pageRow{Target: strings.Clone(plain.Clip(r.Target, 500)), Verdict: keptVerdict(r.Status, r.Score), Checks: make([]*Verdict, maxPageColumns)}
	for _, c := range r.Checks {
		id := keptName(c.ID)
		if !slices.Contains(x.columns, id) && len(x.columns) < maxPageColumns {
			x.columns = append(x.columns, id)
		}
		if at := slices.Index(x.columns, id); at >= 0 {
			row.Checks[at] = new(keptVerdict(c.Status, c.Score))
		}
		if l := ladderOf(c); l != nil && c.Status != evidence.StatusError {
			row.Level = keptName(l.Level)
		}
	}
	if x.details < maxPageDetails {
		var b strings.Builder
		if err := pageTemplate().ExecuteTemplate(&b, "report", viewOf(r)); err != nil {
			return err
		}
		row.Details, x.details = template.HTML(b.String()), x.details+b.Len()
	}
	x.rows = append(x.rows, row)
	return nil
}

func keptVerdict(status evidence.Status, s score.Score) Verdict {
	return Verdict{evidence.Status(keptName(string(status))), s}
}

type pageView struct {
	Title     string
	Policy    string
	Style     template.CSS
	Script    template.JS
	Reports   int
	Summary   summaryView
	Statuses  []evidence.Status
	Columns   []string
	HasLevels bool
	Rows      []pageRow
	Detailed  int
}

func (x *htmlRenderer) finish(b *bytes.Buffer) error {
	// Browsers hash the text with LF line ends, whatever a checkout gave it.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	v := pageView{
		Style: template.CSS(style), Script: template.JS(script),
		Policy:  fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; img-src data:; base-uri 'none'; form-action 'none'", sourceHash(style), sourceHash(script)),
		Reports: x.summary.Reports, Summary: x.summary.view(), Statuses: statuses(), Columns: x.columns, Rows: x.rows,
	}
	if v.Title = v.Summary.Title; v.Reports == 1 {
		v.Title = x.rows[0].Target
	}
	for i := range x.rows {
		row := &x.rows[i]
		row.Checks, v.HasLevels = row.Checks[:len(x.columns)], v.HasLevels || row.Level != ""
		if row.Details != "" {
			v.Detailed++
		}
	}
	var page strings.Builder
	page.Grow(x.details + len(x.rows)<<10)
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
