package check

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

const (
	excerptReach  = 1024 // bytes on each side of a place that are searched for secrets
	excerptBefore = 60   // characters that are shown before it, on a long line
	excerptLength = 160
)

// publish makes a result fit to leave the scan: it quotes each finding's line,
// and redacts and escapes all text. It runs last, because any check may be the
// one that detects a secret.
func (s *scan) publish(result *Result) {
	var findings []*evidence.Finding
	for _, steps := range result.Steps {
		for _, step := range steps {
			for i := range step.Findings {
				findings = append(findings, &step.Findings[i])
			}
		}
	}
	quotes := s.quote(findings)
	for i, f := range findings {
		f.Message, f.Fix = s.clean(f.Message), s.clean(f.Fix)
		at := &f.Location
		at.Resource, at.Pointer = s.clean(plain.Clip(at.Resource, maxMessage)), s.clean(plain.Clip(at.Pointer, maxMessage))
		at.Excerpt, at.ExcerptColumn = s.excerpt(quotes[i])
	}
	for _, steps := range result.Steps {
		for i := range steps {
			steps[i].Evidence = s.cleanEvidence(steps[i].Evidence)
		}
	}
	for i := range result.Requests {
		r := &result.Requests[i]
		r.URL, r.ContentType, r.Error = s.clean(r.URL), s.clean(r.ContentType), s.clean(r.Error)
	}
}

func (s *scan) clean(text string) string { return plain.Line(s.secrets.Redact(text)) }

// A quote is a stretch of one line, and the offset of a place in it, or -1.
type quote struct {
	text   string
	offset int
}

// quote returns the text around each finding. It learns the secrets there, as a
// message may repeat one without the words that give it away.
func (s *scan) quote(findings []*evidence.Finding) []quote {
	quotes := make([]quote, len(findings))
	var documents map[string]*Document
	for i, f := range findings {
		at := f.Location
		if at.Excerpt != "" {
			quotes[i] = quote{at.Excerpt, offsetOfColumn(at.Excerpt, at.ExcerptColumn)}
		} else if at.Line > 0 {
			if documents == nil {
				documents = s.documentsByURL()
			}
			quotes[i] = documents[at.Resource].quote(at)
		}
		s.secrets.Learn(quotes[i].text)
	}
	return quotes
}

func offsetOfColumn(text string, column int) int {
	for offset := range text {
		if column--; column == 0 {
			return offset
		}
	}
	return -1
}

// documentsByURL leaves out a URL that gave different bodies to different requests.
func (s *scan) documentsByURL() map[string]*Document {
	documents := make(map[string]*Document, len(s.documents))
	for _, d := range s.documents {
		if other, seen := documents[d.URL]; seen && (other == nil || !bytes.Equal(other.Body, d.Body)) {
			documents[d.URL] = nil
		} else {
			documents[d.URL] = d
		}
	}
	return documents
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
			_ = json.Unmarshal([]byte(object[start:end]), &text) // evidence is valid JSON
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
