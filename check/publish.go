package check

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/driver"
	"github.com/agentready/agentready/internal/plain"
)

// publish makes a result fit to leave the scan: it quotes each finding's line,
// and redacts and escapes all text. It runs last, because any check may be the
// one that detects a secret.
func (s *scan) publish(result *driver.Result, targets []Target) {
	byURL := make(map[string][]*exchange, len(s.exchanges))
	for _, x := range s.exchanges {
		if x.err == nil && len(x.resp.Body) > 0 {
			byURL[x.resp.URL] = append(byURL[x.resp.URL], x)
		}
	}
	var findings []*evidence.Finding
	var quotes []quote
	for check, steps := range result.Steps {
		for _, step := range steps {
			for i, f := range step.Findings {
				findings, quotes = append(findings, &step.Findings[i]), append(quotes, targets[check].quote(f.Location, byURL))
			}
		}
	}
	result.Base, result.Path, result.Generator = s.clean(result.Base), s.clean(result.Path), s.clean(s.generator)
	for i, f := range findings {
		f.Message, f.Fix, f.Link = s.clean(f.Message), s.clean(f.Fix), s.clean(plain.Clip(f.Link, maxMessage))
		at := &f.Location
		if s.folder != nil {
			file, _ := s.folder.File(at.Resource) // or none
			at.File = s.clean(file)
		}
		at.Resource, at.Pointer = s.clean(plain.Clip(at.Resource, maxMessage)), s.clean(plain.Clip(at.Pointer, maxMessage))
		at.Excerpt, at.ExcerptColumn = s.excerpt(quotes[i])
		if !f.Edits.IsZero() && slices.ContainsFunc(f.Edits.All(), s.revealsSecret) {
			f.Edits = evidence.Edits{}
		}
	}
	for _, steps := range result.Steps {
		for i := range steps {
			steps[i].Evidence, steps[i].Conclusion = s.cleanEvidence(steps[i].Evidence), s.clean(steps[i].Conclusion)
		}
	}
	for i := range result.Requests {
		r := &result.Requests[i]
		r.URL, r.ContentType, r.Location, r.Error = s.clean(r.URL), s.clean(r.ContentType), s.clean(r.Location), s.clean(r.Error)
	}
}

// revealsSecret reports whether e would need redacting, which would make it wrong.
func (s *scan) revealsSecret(e evidence.Edit) bool {
	return s.secrets.Redact(e.Text) != e.Text || s.secrets.Redact(e.At.Resource) != e.At.Resource
}

func (s *scan) clean(text string) string { return plain.Line(s.secrets.Redact(text)) }

// cleanEvidence redacts and shortens each string in e, apart from its kind and
// the names of its members.
func (s *scan) cleanEvidence(e evidence.Evidence) evidence.Evidence {
	object := e.String()
	var cleaned strings.Builder
	copied := 0
	for start, seen := 0, 0; ; seen++ {
		var end int
		if start, end = nextString(object, start); start < 0 {
			break
		}
		text := object[start+1 : end-1]
		if strings.Contains(text, `\`) {
			var unquoted string                                      // &text would put every string on the heap
			_ = json.Unmarshal([]byte(object[start:end]), &unquoted) // evidence is valid JSON
			text = unquoted
		}
		// Member names are a check's own, unless they are long enough to be a
		// site's text used as a map key.
		own := seen < 2 || object[end] == ':' && len(text) < 16
		if !own {
			if safe := s.secrets.Redact(plain.Clip(text, maxMessage)); safe != text {
				quoted, _ := json.Marshal(safe) // a string always encodes
				cleaned.WriteString(object[copied:start])
				cleaned.Write(quoted)
				copied = end
			}
		}
		start = end
	}
	var result evidence.Evidence
	if copied == 0 {
		return e
	}
	_ = result.UnmarshalJSON([]byte(cleaned.String() + object[copied:])) // on failure, nothing is the safe thing to keep
	return result
}

// nextString returns the bounds, with quotes, of the next string in valid JSON.
func nextString(object string, from int) (start, end int) {
	start = strings.IndexByte(object[from:], '"')
	if start < 0 {
		return -1, -1
	}
	start += from
	for end = start + 1; object[end] != '"'; end++ {
		if object[end] == '\\' {
			end++
		}
	}
	return start, end + 1
}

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
