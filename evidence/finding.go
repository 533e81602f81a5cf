package evidence

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// Severity says how much a finding matters.
type Severity string

// The severities, from least to most serious.
const (
	SeverityInfo Severity = "info" // changes no status or score
	SeverityWarn Severity = "warn"
	SeverityFail Severity = "fail"
)

// Status returns the status of a step whose worst finding has severity s.
func (s Severity) Status() Status {
	switch s {
	case SeverityFail:
		return StatusFail
	case SeverityWarn:
		return StatusWarn
	default:
		return StatusPass
	}
}

// A Finding is one defect or remark.
type Finding struct {
	// Rule is the id of the rule that raised it, stable within a check.
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Message says what is wrong. Its wording may change between releases.
	Message string `json:"message"`
	// Fix says what to change. Every warning and failure has one.
	Fix      string   `json:"fix,omitempty"`
	Location Location `json:"location,omitzero"`
	// Link is the URL that the finding is about, where it is placed at a link to that.
	Link string `json:"link,omitempty"`
	// Edits make the fix, where it is certain.
	Edits Edits `json:"edits,omitzero"`
	// Ignored is the owner's reason for accepting the finding. It moves a gate
	// and the display, never a status or a score.
	Ignored string `json:"ignored,omitempty"`
}

// A Location is a place in a document. Members that are not known are zero.
type Location struct {
	// Resource is a URL, or the slash-separated path of a local file.
	Resource string `json:"resource"`
	// File is the path of the file behind Resource, when a folder was scanned.
	File string `json:"file,omitempty"`
	// Pointer is an RFC 6901 JSON pointer into a JSON or YAML document.
	Pointer string `json:"pointer,omitempty"`
	// Line and Column start at 1. Columns count characters, not bytes.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// EndLine and EndColumn are the position after the last character.
	EndLine   int `json:"end_line,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
	// Excerpt is the text of the line, shortened and with secrets redacted.
	// A scan fills it in for every document that it fetched.
	Excerpt string `json:"excerpt,omitempty"`
	// ExcerptColumn is where in Excerpt, from 1, the character at Column is.
	ExcerptColumn int `json:"excerpt_column,omitempty"`
}

// Locate returns l, so that a Location can be passed wherever a place is wanted.
func (l Location) Locate() Location { return l }

// String returns "resource:line:column", without the parts that are unknown.
func (l Location) String() string {
	s := l.Resource
	if l.Line > 0 {
		s += ":" + strconv.Itoa(l.Line)
		if l.Column > 0 {
			s += ":" + strconv.Itoa(l.Column)
		}
	}
	return s
}

// An Edit replaces a stretch of a document's text.
type Edit struct {
	// At has a start and an end, which are equal for an insertion.
	At   Location `json:"at"`
	Text string   `json:"text"`
}

// Edits is a list of edits that are to be made together. Unlike a slice it is
// comparable, and so a [Finding] is. The zero Edits is empty.
type Edits struct {
	items string // JSON objects with commas between them
}

// With returns e and then edits.
func (e Edits) With(edits ...Edit) Edits {
	if len(edits) == 0 {
		return e
	}
	array, _ := json.Marshal(edits) // strings and numbers always encode
	items := string(array[1 : len(array)-1])
	if e.IsZero() {
		return Edits{items}
	}
	return Edits{e.items + "," + items}
}

// All returns the edits in order.
func (e Edits) All() []Edit {
	var all []Edit
	_ = json.Unmarshal([]byte("["+e.items+"]"), &all) // it was encoded from the same type
	return all
}

// IsZero reports whether there are no edits.
func (e Edits) IsZero() bool { return e.items == "" }

// Equal reports whether e and other are the same edits.
func (e Edits) Equal(other Edits) bool { return e == other }

// MarshalJSON returns an array.
func (e Edits) MarshalJSON() ([]byte, error) { return []byte("[" + e.items + "]"), nil }

// UnmarshalJSON accepts null or an array of edits.
func (e *Edits) UnmarshalJSON(data []byte) error {
	var all []Edit
	if err := json.Unmarshal(data, &all); err != nil {
		return fmt.Errorf("evidence: edits: %w", err)
	}
	*e = Edits{}.With(all...)
	return nil
}
