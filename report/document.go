package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/xslices"
)

const (
	// shownRepeats is how many findings of one rule a document spells out.
	shownRepeats = 3
	// How many rows of a table are drawn. Text draws only notable ones.
	textRows, markdownRows = 8, 10
)

// A medium lays out a document, and escapes all that it is given.
type medium interface {
	// entry writes a report or a diff under its title. Where room has run out, it writes only the title.
	entry(body func(), title ...span)
	// end follows the last entry.
	end()
	// line writes a paragraph. All of its spans but the last must be short.
	line(kind block, spans ...span)
	// excerpt quotes the source line of a finding.
	excerpt(at evidence.Location, tone style)
	// list writes rows of short cells. The last column takes the rest of a row's spans, as a line would.
	list(head []string, rows [][]span)
	// table writes rows of cells of any length.
	table(head []string, rows [][]span)
}

// A block is a kind of paragraph.
type block struct {
	gap    bool   // in text, a blank line comes first
	indent int    // in text
	marker string // in Markdown
}

var (
	chapter = block{true, 0, "## "}
	section = block{true, 0, "### "}
	subhead = block{false, 1, "#### "}
	apart   = block{true, 0, ""}
	flush   = block{false, 0, ""}
	caption = block{true, 2, ""}
	inset   = block{false, 2, ""}
	item    = block{false, 8, "- "}
	detail  = block{false, 10, "  "} // of an item
	closing = block{false, 8, ""}    // of a list of items
)

// A span is text in one style.
type span struct {
	style style
	text  string
}

// A style is how a span is set off from the rest.
type style struct {
	ansi         string // the parameters of an SGR sequence
	emoji        string // in Markdown, it goes before the text
	strong, code bool   // in Markdown
}

var (
	normal    = style{}
	dim       = style{ansi: "2"}
	heading   = style{ansi: "1"}
	bold      = style{ansi: "1", strong: true}
	literal   = style{code: true}
	boldCode  = style{ansi: "1", code: true}
	dimCode   = style{ansi: "2", code: true}
	boldGreen = style{ansi: "1;32", strong: true}
	cyan      = style{ansi: "36"}
	cyanLabel = style{ansi: "36", strong: true}
)

func spansOf(s style, texts []string) []span {
	return xslices.Map(texts, func(text string) span { return span{s, text} })
}

// colour returns the colour of a status, without its emoji.
func colour(s evidence.Status) style { return style{ansi: styleOf(s).ansi} }

// A document is what text and Markdown say of reports, diffs and summaries.
type document struct {
	medium
	WriterOptions
	// narrow is set for text, which saves room where it can.
	narrow bool
	// What text hints at in the end: that fix would help, and that Verbose would have shown more.
	mendable, abridged bool
}

func newDocument(b *bytes.Buffer, format Format, opts WriterOptions) document {
	if format == Markdown {
		return document{medium: &markdown{b: b, unlimited: opts.Verbose}, WriterOptions: opts}
	}
	return document{medium: &terminal{b: b, color: opts.Color}, WriterOptions: opts, narrow: true}
}

func (d *document) add(r *Report) {
	d.entry(func() { d.report(r) },
		span{styleOf(r.Status), strings.ToUpper(statusWord(r.Status)) + "  "}, span{heading, outOf100(r) + "  "}, siteSpan(r.Site()))
	d.mendable = d.mendable || d.narrow && d.Mendable != nil && d.Mendable(r)
	d.abridged = d.abridged || d.narrow && !d.Verbose && slices.ContainsFunc(r.Checks, func(c Check) bool {
		return len(d.shownTables(r, c)) > 0 ||
			slices.ContainsFunc(groupsOf(c.Steps...), func(g group) bool { return !isFault(g.Severity) || len(g.Findings) > shownRepeats })
	})
}

func (d *document) finish(s *Summary) {
	d.end()
	if s.Reports > 1 || d.Summary {
		d.summary(s.view())
	}
	hint := apart
	if d.mendable {
		d.line(hint, span{dim, `"agentready fix", given the same files or --dir folder, writes some of these fixes as a patch.`})
		hint = flush
	}
	if d.abridged {
		d.line(hint, span{dim, "Notes, further repeats and whole tables are shown with --verbose."})
	}
}

func siteSpan(site string) span { return span{boldCode, plain.Clip(site, maxSiteLength)} }

func (d *document) report(r *Report) {
	d.say(flush, span{normal, headline(r)})
	d.answers(shownAnswers(r))
	d.priorities(prioritiesOf(r))
	if len(r.Checks) > 1 && r.judged() || d.Verbose {
		d.checks(r)
	}
	for _, o := range obstaclesOf(r) {
		d.obstacle(o)
	}
	d.findings(r)
	if made := provenance(r); made != "" && (len(r.Checks) > 1 || d.Verbose || !d.narrow) {
		d.line(apart, span{dim, made})
	}
}

// listed writes rows under a title, or nothing if there are none.
func (d *document) listed(title string, rows [][]span, head ...string) {
	if len(rows) > 0 {
		d.line(section, span{heading, title})
		d.list(head, rows)
	}
}

func (d *document) answers(answers []Answer) {
	if len(answers) == 0 {
		return
	}
	var rows [][]span
	for _, a := range answers {
		verdict := span{styleOf(a.Status), a.Verdict + unless0(len(a.Reason), ": ")}
		verdict.style.strong = true
		rows = append(rows, []span{
			{heading, a.Category.Name}, {dim, fmt.Sprintf("%3s", a.Category.Score)}, {normal, a.Category.Question},
			verdict, {normal, a.Reason},
		})
	}
	d.line(flush, span{})
	d.list([]string{"Category", "Score", "Question", "Answer"}, rows)
}

func (d *document) priorities(priorities []priority) {
	if len(priorities) == 0 {
		return
	}
	d.line(section, span{heading, "Fix these first"})
	size := columnFor(priorities, 12, priority.Worth)

	for i, p := range priorities {
		d.line(block{false, 2, fmt.Sprintf("%d. ", i+1)}, severitySpan(p.Finding.Severity),
			span{boldGreen, fmt.Sprintf("  %*s  ", size, p.Worth())}, span{normal, p.Name() + ": " + p.Problem()})
		d.say(block{false, size + 10, "    "}, span{cyan, p.Advice()})
	}
}

func statusSpan(s evidence.Status) span { return span{styleOf(s), fmt.Sprintf("%-5s", statusWord(s))} }

func severitySpan(s evidence.Severity) span { return span{styleOf(s.Status()), severityWord(s)} }

// checks gives each a row, but those that do not apply share one.
func (d *document) checks(r *Report) {
	const barSize = 10
	var rows [][]span
	var folded []string
	for _, c := range r.Checks {
		if c.Status == evidence.StatusNotApplicable && !d.Verbose {
			folded = append(folded, c.ID)
			continue
		}
		if d.narrow {
			c.Category = ""
		}
		filled := bar(c.Score.Points, 100, barSize)
		points := span{colour(c.Status), fmt.Sprintf("%3s %s%s", c.Score, filled, strings.Repeat("·", barSize-cells(filled)))}
		rows = append(rows, []span{statusSpan(c.Status), {literal, c.ID}, {normal, c.Category}, points, {normal, remark(c)}})
		for i := 0; d.Verbose && i < len(c.Steps); i++ {
			rows = append(rows, []span{{}, {}, {}, {}, statusSpan(c.Steps[i].Status), {text: "  "}, {dim, stepName(c.Steps[i])}})
		}
	}
	if len(folded) > 0 {
		rows = append(rows, []span{statusSpan(evidence.StatusNotApplicable), {dim, commas(folded...)}})
	}
	d.listed("Checks", rows, "Status", "Check", "Category", "Score", "Found")
}

func (d *document) obstacle(o obstacle) {
	d.line(section, span{styleOf(evidence.StatusError), "Could not look: "}, span{dim, commas(o.Checks...)})
	if !d.Verbose && len(o.Messages) > 2 { // they differ in little but their URLs
		o.Messages = []string{o.Messages[0], andMore(len(o.Messages) - 1)}
	}
	for _, message := range o.Messages {
		d.line(block{false, 2, "- "}, span{normal, message})
	}
	d.say(inset, span{cyanLabel, "Fix: "}, span{normal, o.Fix})
}

// findings writes the groups and tables of each check. Text gives only the gist of a table with no notable row.
func (d *document) findings(r *Report) {
	var gists [][]span
	gistSize := columns - 4 - columnFor(r.Checks, maxCell, func(c Check) string { return c.ID })
	for _, c := range r.Checks {
		var tables []table
		for _, t := range d.shownTables(r, c) {
			switch notable := t.notable(); {
			case d.Verbose:
				tables = append(tables, t)
			case !d.narrow:
				tables = append(tables, t.abridged(markdownRows))
			case notable > 0:
				tables = append(tables, t.abridged(min(notable, textRows)))
			default:
				gists = append(gists, []span{{literal, c.ID}, {dim, shorten(t.Title+": "+t.gist, gistSize)}})
			}
		}
		groups := d.shown(groupsOf(c.Steps...))
		if len(groups)+len(tables) > 0 {
			d.line(section, span{boldCode, shorten(c.ID, 40) + "  "}, span{dim, c.Title})
		}
		for _, g := range groups {
			d.group(caption, g)
		}
		for _, t := range tables {
			d.evidence(t)
		}
	}
	d.listed("Also seen", gists, "Check", "Table")
}

// shown returns the part of groups that is spelt out.
func (d *document) shown(groups []group) []group {
	if d.Verbose {
		return groups
	}
	var kept []group
	for _, g := range groups {
		if g = g.first(shownRepeats); !g.stands() {
			g.Findings = settled(g.Findings)
		}
		if isFault(g.Severity) {
			kept = append(kept, g)
		}
	}
	return kept
}

func (d *document) group(opening block, g group) {
	tone := styleOf(g.Severity.Status())
	if !g.stands() {
		tone = cyan
	}
	d.line(opening, span{tone, g.Label() + "  "}, span{bold, g.Rule + unless0(g.Count()-1, " ×"+strconv.Itoa(g.Count()))})
	shared := g.hoistFix()
	for i, f := range g.Findings {
		if i == 0 || f.Message != g.Findings[i-1].Message {
			d.line(item, span{normal, f.Message})
		}
		d.say(detail, span{dimCode, place(f.Location)})
		if f.Location.Excerpt != "" {
			d.excerpt(f.Location, tone)
		}
		d.say(detail, span{cyanLabel, "Fix: "}, span{normal, f.Fix})
	}
	d.say(item, span{dim, unless0(g.Omitted, andMore(g.Omitted))})
	d.say(closing, span{cyanLabel, "Fix: "}, span{normal, shared})
	d.say(closing, span{cyanLabel, "Reason: "}, span{normal, g.Ignored})
}

func (d *document) evidence(t table) {
	if len(t.Headings) == 0 {
		return
	}
	rows := make([][]span, len(t.Rows))
	for i, row := range t.Rows {
		for _, mark := range row.Cells {
			rows[i] = append(rows[i], span{styleOf(mark.Status), mark.Text})
		}
	}
	d.line(caption, span{bold, cmp.Or(t.Title, "Evidence")})
	d.table(t.Headings, rows)
	d.say(block{indent: tableIndent}, span{dim, unless0(t.More, moreRows(t.More))})
}

// say writes a line, unless its last span is empty.
func (d *document) say(kind block, spans ...span) {
	if spans[len(spans)-1].text != "" {
		d.line(kind, spans...)
	}
}
