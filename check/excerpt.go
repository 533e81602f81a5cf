package check

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

const (
	excerptReach  = 1024 // bytes on each side of a place that are searched for secrets
	passingReach  = 256  // the same, in a document that is not kept
	excerptBefore = 60   // characters that are shown before it, on a long line
	excerptLength = 160
)

// A quote is a stretch of one line, and the offset of a place in it, or -1.
type quote struct {
	text   string
	offset int
}

// quote returns the text around one of t's findings. It learns the secrets there, as
// a message may repeat one without the words that give it away.
func (t *Target) quote(at evidence.Location, byURL map[string][]*exchange) (q quote) {
	if at.Excerpt != "" {
		q = quote{at.Excerpt, offsetOfColumn(at.Excerpt, at.ExcerptColumn)}
	} else if at.Line > 0 {
		q = t.sourceOf(at, byURL[at.Resource]).quote(at)
	}
	t.scan.secrets.Learn(q.text)
	t.scan.secrets.LearnAt(at.Pointer, q.text)
	return q
}

func offsetOfColumn(text string, column int) int {
	for offset := range text {
		if column--; column == 0 {
			return offset
		}
	}
	return -1
}

// sourceOf returns the one of a URL's bodies that a place is in, or nil.
func (t *Target) sourceOf(at evidence.Location, answers []*exchange) *Document {
	for _, fits := range [...]func(*exchange) bool{
		func(x *exchange) bool { return slices.Contains(x.askers, t) },
		func(x *exchange) bool {
			return at.Pointer == "" && t.scan.document(x.resp).places.has(at.Line, at.Column)
		},
		func(x *exchange) bool { return t.scan.document(x.resp).places.parsed.Load() },
	} {
		if slices.ContainsFunc(answers, fits) {
			answers = slices.DeleteFunc(slices.Clone(answers), func(x *exchange) bool { return !fits(x) })
		}
	}
	if len(answers) == 0 || slices.ContainsFunc(answers[1:], func(x *exchange) bool { return !bytes.Equal(x.resp.Body, answers[0].resp.Body) }) {
		return nil
	}
	return t.scan.document(answers[0].resp)
}

// places remembers which locations a document gave out, since a location names
// only a URL, and one URL can have several bodies.
type places struct {
	parsed atomic.Bool // into a tree, whose nodes locate themselves

	mu    sync.Mutex
	given [][2]int
}

func (p *places) add(line, column int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.given) < 10*defaultFindings {
		p.given = append(p.given, [2]int{line, column})
	}
}

func (p *places) has(line, column int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Contains(p.given, [2]int{line, column})
}

func (d *Document) quote(at evidence.Location) quote {
	if d == nil || bytes.HasPrefix(d.Text(), []byte("\x1f\x8b")) { // gzip has no lines to quote
		return quote{}
	}
	offset, ok := d.lines.Offset(at.Line, max(at.Column, 1))
	if !ok {
		return quote{}
	}
	before, after := d.lines.Around(offset, excerptReach)
	if at.Column == 0 {
		return quote{string(after), -1}
	}
	return quote{string(before) + string(after), len(before)}
}

// excerpt redacts q and then cuts it, so that no cut can hide a secret's shape.
func (s *scan) excerpt(q quote) (text string, column int) {
	if q.text == "" {
		return "", 0
	}
	text, offset := s.secrets.RedactAt(q.text, max(q.offset, 0))
	before := []rune(strings.TrimLeft(plain.Line(text[:offset]), " "))
	after := []rune(strings.TrimRight(plain.Line(text[offset:]), " "))
	if len(before)+len(after) > excerptLength && len(before) > excerptBefore {
		before = slices.Concat([]rune("…"), before[len(before)-excerptBefore:])
	}
	if room := excerptLength - len(before); len(after) > room {
		after = append(after[:room], '…')
	}
	if text = string(before) + string(after); q.offset < 0 || text == "" {
		return strings.TrimSpace(text), 0
	}
	return text, len(before) + 1
}
