package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/lazy"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/score"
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
		"moreRows": moreRows, "percent": percent, "phrase": statusPhrase, "place": pagePlace, "direction": direction, "pretty": prettyEvidence,
		"headline": headline, "provenance": provenance, "answers": shownAnswers, "priorities": prioritiesOf, "obstacles": obstaclesOf,
		"requests": requestViews, "remark": remark, "statuses": statuses, "prefix": anchorPrefix,
		"severity": severityWord, "split": splitAtMark, "stepName": stepName, "text": pageText, "urgency": urgency,
	}).ParseFS(pageTemplates, "page/*.html"))
})

var unfitForAnchor = lazy.Regexp(`[^a-zA-Z0-9-]`)

// Anchor returns the fragment, without its "#", at which the HTML page of one
// report shows a check, or the findings of one of its rules if rule is not "".
// It stays the same between releases.
func Anchor(check, rule string) string {
	safe := func(name string) string { return unfitForAnchor().ReplaceAllString(plain.Name(name), "_") }
	return "check-" + safe(check) + unless0(len(rule), "."+safe(rule))
}

// anchorPrefix keeps apart the anchors of the reports on one page. The first has
// none, as it may be the only one.
func anchorPrefix(number int) string { return unless0(number, fmt.Sprintf("report-%d.", number)) }

type pageView struct {
	Title   string
	Policy  string
	Style   template.CSS
	Script  template.JS
	BackURL string
	Summary summaryView
	pageList
}

func writePage(b *bytes.Buffer, v pageView) error {
	// Browsers hash the text with LF line ends, whatever a checkout gave it.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	v.Style, v.Script = template.CSS(style), template.JS(script)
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

// A reportView is a Report as the page shows it.
type reportView struct {
	*Report
	// Prefix goes before each [Anchor].
	Prefix string
	Access []table
	// Sections are the checks, the most urgent first, but for the Folded, which have
	// nothing to show.
	Sections, Folded []checkView
}

type checkView struct {
	Check
	Anchor string
	Open   bool
	Groups []groupView
	Tables []table
}

// A groupView has the first few findings in sight, and the rest a click away.
type groupView struct {
	group
	// Anchor is set on the first group of its rule.
	Anchor      string
	Fix         string
	First, Rest []evidence.Finding
}

type requestView struct {
	evidence.Request
	// Next is the number, from 1, of the request that a redirect led to, or 0.
	Number, Next int
}

func requestViews(requests []evidence.Request) []requestView {
	numbers := map[[2]string]int{}
	for i, q := range slices.Backward(requests) {
		numbers[[2]string{q.URL, q.Accept}] = i + 1
	}
	views := make([]requestView, len(requests))
	for i, q := range requests {
		views[i] = requestView{Request: q, Number: i + 1}
		if to, err := weburl.Resolve(q.URL, q.Location); err == nil && q.Location != "" {
			views[i].Next = numbers[[2]string{to.String(), q.Accept}]
		}
	}
	return views
}

func viewOf(r *Report, prefix string) reportView {
	v := reportView{Report: r, Prefix: prefix}
	// One obstacle says all there is to say of a site that could not be seen.
	unseen := !r.judged()
	for _, c := range slices.SortedStableFunc(slices.Values(r.Checks), byUrgency) {
		section := checkViewOf(c, r.Target, prefix)
		switch v.Access = append(v.Access, c.accessTables()...); {
		case len(r.Checks) == 1:
			section.Open = true
		case c.Status == evidence.StatusNotApplicable, unseen && !section.Open:
			v.Folded = append(v.Folded, section)
			continue
		}
		v.Sections = append(v.Sections, section)
	}
	return v
}

func checkViewOf(c Check, origin, prefix string) checkView {
	v := checkView{Check: c, Anchor: prefix + Anchor(c.ID, ""), Tables: c.tables(origin)}
	v.Open = len(v.Tables) > 0 && c.Status != evidence.StatusNotApplicable && c.Status != evidence.StatusError
	anchored := map[string]bool{}
	for _, g := range groupsOf(c.Steps...) {
		fix, n := g.hoistFix(), min(len(g.Findings), shownRepeats)
		view := groupView{group: g, Fix: fix, First: g.Findings[:n], Rest: g.Findings[n:]}
		if !anchored[g.Rule] {
			anchored[g.Rule], view.Anchor = true, prefix+Anchor(c.ID, g.Rule)
		}
		v.Groups, v.Open = append(v.Groups, view), v.Open || isFault(g.Severity)
	}
	return v
}

// link returns resource if it is fit for an href, or "".
func link(resource string) string {
	u, err := weburl.Parse(resource)
	if err != nil || u.User != nil {
		return ""
	}
	return u.String()
}

// prettyEvidence returns e indented, and cut to a length that a person can use.
func prettyEvidence(e evidence.Evidence) string {
	const maxLength, maxDepth = 20_000, 32
	text := e.String()
	var indented bytes.Buffer
	// Indenting takes space in the square of the depth.
	if depthOf(text) <= maxDepth && json.Indent(&indented, []byte(text), "", "  ") == nil {
		text = indented.String()
	}
	return strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(plain.Clip(text, maxLength))
}

func depthOf(object string) (depth int) {
	for in := newDecoder(strings.NewReader(object)); ; depth = max(depth, in.StackDepth()) {
		if _, err := in.ReadToken(); err != nil {
			return depth
		}
	}
}

// What one page holds, so that a browser can still open it.
const (
	maxPageRows    = 5000
	maxPageColumns = 12
	maxPageDetails = 16 << 20 // bytes
	maxSiteLength  = 500
)

// A pageList is held until the end, as the page opens with the summary. It
// keeps the worst of many reports, and the details of the worst of those.
type pageList struct {
	// Rows are worst first, and the first Detailed of them have details.
	Rows     []*pageRow
	Detailed int
	// Columns are the names of categories, or the ids of checks.
	Columns []string
	bytes   int // of details
}

// A pageRow is what is kept of one report.
type pageRow struct {
	// Number is the report's place in the input, from 0.
	Number int
	Site   string
	Date   time.Time
	Verdict
	// Obstacle says why the report is incomplete, or is "".
	Obstacle string
	Cells    map[string]*pageCell // by column
	Details  template.HTML
}

// A pageCell is a category or a check in the list of reports.
type pageCell struct {
	Verdict
	// Word is the status as it is shown, and Anchor the place that explains it.
	Word, Anchor string
}

// add lists r if it is among the worst. It renders details only if they will be kept.
func (l *pageList) add(number int, r *Report) error {
	row := &pageRow{
		Number: number, Site: strings.Clone(plain.Clip(r.Site(), maxSiteLength)), Date: r.StartedAt.UTC(),
		Verdict: keptVerdict(r.Status, r.Score, r.Incomplete),
	}
	at := sort.Search(len(l.Rows), func(i int) bool { return worse(row.Verdict, l.Rows[i].Verdict) })
	if at >= maxPageRows {
		return nil
	}
	if at < l.Detailed || at == l.Detailed && l.bytes < maxPageDetails {
		var b strings.Builder
		if err := pageTemplate().ExecuteTemplate(&b, "report", viewOf(r, anchorPrefix(number))); err != nil {
			return err
		}
		row.Details, l.Detailed, l.bytes = template.HTML(b.String()), l.Detailed+1, l.bytes+b.Len()
	}
	_, obstacle := r.Obstacle()
	row.Obstacle = keptName(obstacle)
	l.Rows, row.Cells = slices.Insert(l.Rows, at, row), l.cellsOf(r)
	for l.Detailed > 0 {
		last := l.Rows[l.Detailed-1]
		if l.Detailed <= maxPageRows && l.bytes-len(last.Details) < maxPageDetails {
			break
		}
		l.Detailed, l.bytes, last.Details = l.Detailed-1, l.bytes-len(last.Details), ""
	}
	l.Rows = l.Rows[:min(len(l.Rows), maxPageRows)]
	return nil
}

// cellsOf returns r's answers, or its checks if its categories ask no question.
func (l *pageList) cellsOf(r *Report) map[string]*pageCell {
	cells := map[string]*pageCell{}
	add := func(column string, v Verdict, word, check string) {
		if column = keptName(column); !slices.Contains(l.Columns, column) {
			if len(l.Columns) == maxPageColumns {
				return
			}
			l.Columns = append(l.Columns, column)
		}
		cells[column] = &pageCell{v, word, Anchor(check, "")}
	}
	if len(r.Categories) > 1 && r.Categories[0].Question != "" {
		for _, a := range r.Answers() {
			add(a.Category.Name, keptVerdict(a.Status, a.Category.Score, false), keptName(a.Verdict), a.Check)
		}
		return cells
	}
	for _, c := range r.Checks {
		add(c.ID, keptVerdict(c.Status, c.Score, c.Incomplete()), statusWord(c.Status), c.ID)
	}
	return cells
}

func keptVerdict(status evidence.Status, s score.Score, incomplete bool) Verdict {
	return Verdict{evidence.Status(keptName(string(status))), s, incomplete}
}

// worse reports whether a needs attention before b.
func worse(a, b Verdict) bool {
	order := cmp.Or(urgency(a.Status)-urgency(b.Status), a.Rank()-b.Rank())
	return order < 0 || order == 0 && !a.Incomplete && b.Incomplete
}
