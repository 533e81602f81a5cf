package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/source"
	"github.com/agentready/agentready/report"
)

// A remedy is the edits of one finding, which are made together or not at all.
type remedy struct {
	reason string
	edits  []evidence.Edit
}

// edit makes the edits of the reports, and reports whether a file changed. A
// resource's file is "" if the folder does not hold it.
func (d *draft) edit(reports []*report.Report, fileOf func(resource string) string) (changed bool) {
	remedies := map[string][]remedy{}
	for _, r := range reports {
		for c, f := range r.Findings() {
			edits := f.Edits.All()
			if len(edits) == 0 || f.Ignored != "" {
				continue
			}
			resource, reason := edits[0].At.Resource, c.ID+"/"+f.Rule
			if slices.ContainsFunc(edits, func(e evidence.Edit) bool { return e.At.Resource != resource }) {
				d.note(resource, fmt.Errorf("the edits of %s span several files", reason))
				continue
			}
			remedies[resource] = append(remedies[resource], remedy{reason, edits})
		}
	}
	// All are looked up first: a file may have two URLs, and its positions hold
	// only until it changes.
	byFile, isRobots := map[string][]remedy{}, map[string]bool{}
	for _, resource := range slices.Sorted(maps.Keys(remedies)) {
		name := fileOf(resource)
		if name == "" {
			d.note(resource, fmt.Errorf("it is no file of the folder, so %s is left for a person", remedies[resource][0].reason))
			continue
		}
		byFile[name] = append(byFile[name], remedies[resource]...)
		isRobots[name] = isRobots[name] || strings.EqualFold(path.Base(resource), "robots.txt") ||
			slices.ContainsFunc(remedies[resource], func(r remedy) bool { return strings.HasPrefix(r.reason, "robots-txt/") })
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		edited, err := d.editFile(name, byFile[name], isRobots[name])
		if changed = changed || edited; err != nil {
			d.note(name, err)
		}
	}
	return changed
}

func (d *draft) note(name string, why error) {
	d.notes = append(d.notes, fmt.Sprintf("%s is not edited: %v", name, why))
}

// editFile leaves a remedy that touches an earlier one to the next round, in which
// its finding is gone or has new positions.
func (d *draft) editFile(name string, remedies []remedy, isRobots bool) (changed bool, err error) {
	old, err := d.editable(name)
	if err != nil {
		return false, err
	}
	t, err := decode(old)
	if err != nil {
		return false, err
	}
	var taken []splice // in order
	var reasons []string
	var unplaced error
	for _, r := range remedies {
		splices, err := t.place(r.edits)
		unplaced = cmp.Or(unplaced, err)
		if len(splices) == 0 || slices.ContainsFunc(splices, func(s splice) bool { _, touches := slices.BinarySearchFunc(taken, s, order); return touches }) {
			continue
		}
		for _, s := range splices {
			at, _ := slices.BinarySearchFunc(taken, s, order)
			taken = slices.Insert(taken, at, s)
		}
		reasons = append(reasons, r.reason)
	}
	mended := t.with(taken)
	if isRobots && !slices.Equal(crawlRules(t.body), crawlRules(mended)) {
		return false, errors.New("its edits could change who may crawl")
	}
	content, err := t.encode(mended)
	if err != nil || bytes.Equal(content, old) {
		return false, cmp.Or(err, unplaced)
	}
	d.replace(name, old, content, reasons)
	return true, nil
}

// order is 0 for splices that overlap or touch.
func order(a, b splice) int {
	switch {
	case a.end < b.start:
		return -1
	case b.end < a.start:
		return 1
	}
	return 0
}

// crawlRules returns all that a robots.txt's verdicts depend on: its groups, as
// far as crawlers must read.
func crawlRules(text []byte) (lines []string) {
	for _, group := range robots.Parse(text).Groups {
		for _, agent := range group.Agents {
			lines = append(lines, agent.Name, agent.Value)
		}
		for _, rule := range group.Rules {
			lines = append(lines, rule.Name, rule.Value)
		}
	}
	return lines
}

// A text is a file as the checks see it, with the way back to its bytes.
type text struct {
	body     []byte
	lines    *source.Lines
	lineEnd  string
	mark     []byte // what precedes the body in the file
	encoding encoding.Encoding
	// legacy is set for an 8-bit encoding, which only a header may name.
	legacy bool
}

func decode(content []byte) (*text, error) {
	from := map[string]encoding.Encoding{
		"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	}[string(content[:min(len(content), 2)])]
	body, _ := source.Decode(content, "")
	t := &text{body: body, lines: source.NewLines(body), lineEnd: "\n", legacy: !utf8.Valid(body)}
	if at := bytes.IndexAny(body, "\r\n"); at >= 0 && bytes.HasPrefix(body[at:], []byte("\r\n")) {
		t.lineEnd = "\r\n"
	} else if at >= 0 {
		t.lineEnd = string(body[at])
	}
	if t.mark, t.encoding = content[:min(len(content), 2)], from; from == nil {
		t.mark, t.encoding = content[:len(content)-len(body)], encoding.Nop
	}
	if again, err := t.encode(body); err != nil || !bytes.Equal(again, content) {
		return nil, errors.New("it is not valid UTF-16; save it as UTF-8")
	}
	return t, nil
}

func (t *text) encode(body []byte) ([]byte, error) {
	encoded, err := t.encoding.NewEncoder().Bytes(body)
	return slices.Concat(t.mark, encoded), err
}

// A splice puts text in place of body[start:end].
type splice struct {
	start, end int
	text       string
}

// place returns the edits in order, with the file's own line ends.
func (t *text) place(edits []evidence.Edit) ([]splice, error) {
	splices := make([]splice, len(edits))
	lineEnds := strings.NewReplacer("\r\n", t.lineEnd, "\n", t.lineEnd)
	for i, e := range edits {
		start, startErr := t.offset(e.At.Line, e.At.Column)
		end, endErr := t.offset(e.At.EndLine, e.At.EndColumn)
		switch err := cmp.Or(startErr, endErr); {
		case err != nil:
			return nil, err
		case end < start:
			return nil, fmt.Errorf("the edit on line %d ends before it starts", e.At.Line)
		case t.legacy && !isASCII([]byte(e.Text)):
			return nil, errLegacy
		}
		splices[i] = splice{start, end, lineEnds.Replace(e.Text)}
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	splices = slices.Compact(splices)
	for i := 1; i < len(splices); i++ {
		if splices[i].start < splices[i-1].end {
			return nil, errors.New("the edits of one finding overlap")
		}
	}
	return splices, nil
}

var errLegacy = errors.New("it is not UTF-8, so its characters cannot be counted for certain; save it as UTF-8")

func (t *text) offset(line, column int) (int, error) {
	offset, _ := t.lines.Offset(line, column)
	if l, c := t.lines.Position(offset); l != line || c != column {
		return 0, fmt.Errorf("it has no line %d, column %d", line, column)
	}
	if t.legacy && !isASCII(t.body[bytes.LastIndexAny(t.body[:offset], "\r\n")+1:offset]) {
		return 0, errLegacy
	}
	return offset, nil
}

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
}

// with returns the body after splices that are in order.
func (t *text) with(splices []splice) []byte {
	mended, done := make([]byte, 0, len(t.body)), 0
	for _, s := range splices {
		mended, done = append(append(mended, t.body[done:s.start]...), s.text...), s.end
	}
	return append(mended, t.body[done:]...)
}
