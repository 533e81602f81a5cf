package check

import (
	"encoding/json"
	"slices"
	"strings"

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
			text = unquote(object[start:end])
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

func unquote(quoted string) (text string) {
	_ = json.Unmarshal([]byte(quoted), &text) // evidence is valid JSON
	return text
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
