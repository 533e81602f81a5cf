// Package evidence holds what a scan saw: the result of each step, its placed
// findings, its typed evidence and the requests that were made. It is data
// only, and every type has a stable JSON form.
package evidence

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// A Value is a check's own evidence type: a struct that encodes as a JSON
// object with no member named "kind".
type Value interface {
	// Kind names the type in stored reports, by convention "check-id/topic".
	// It is called on the zero value.
	Kind() string
}

// Evidence is a [Value] in its stored form. It is the same in a fresh report
// and in one read back, and it needs no registration, so evidence of an
// unknown kind survives reading and writing. Use [As] to get the value.
//
// The zero Evidence holds nothing.
type Evidence struct {
	kind   string
	object string // compact JSON, with its "kind" member
}

// New returns v in its stored form.
func New(v Value) (Evidence, error) {
	kind := v.Kind()
	if kind == "" {
		return Evidence{}, fmt.Errorf("evidence: %T has an empty kind", v)
	}
	members, err := json.Marshal(v)
	if err != nil {
		return Evidence{}, fmt.Errorf("evidence: encoding %q: %w", kind, err)
	}
	if members[0] != '{' {
		return Evidence{}, fmt.Errorf("evidence: %T does not encode as a JSON object", v)
	}
	if bytes.Contains(members, []byte(`"kind":`)) && hasKind(members) {
		return Evidence{}, fmt.Errorf(`evidence: %T has a member named "kind", which is reserved`, v)
	}
	name, _ := json.Marshal(kind) // a string always encodes
	comma := ","
	if len(members) == len("{}") {
		comma = ""
	}
	return Evidence{kind, `{"kind":` + string(name) + comma + string(members[1:])}, nil
}

func hasKind(object []byte) bool {
	var members map[string]json.RawMessage
	return json.Unmarshal(object, &members) == nil && members["kind"] != nil
}

// As returns the value that e holds, if it is a T.
func As[T Value](e Evidence) (T, bool) {
	var v, none T
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		v = reflect.New(t.Elem()).Interface().(T)
	}
	if e.IsZero() || t.Kind() == reflect.Interface || v.Kind() != e.kind || json.Unmarshal([]byte(e.object), &v) != nil {
		return none, false
	}
	return v, true
}

// Kind returns the kind of the value that e holds, or "".
func (e Evidence) Kind() string { return e.kind }

// IsZero reports whether e holds nothing.
func (e Evidence) IsZero() bool { return e.object == "" }

// Equal reports whether e and other have the same stored form.
func (e Evidence) Equal(other Evidence) bool { return e == other }

// String returns e as compact JSON.
func (e Evidence) String() string {
	if e.IsZero() {
		return "null"
	}
	return e.object
}

// MarshalJSON returns the value's members in one object with its "kind".
func (e Evidence) MarshalJSON() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalJSON accepts null or any object that has a "kind".
func (e *Evidence) UnmarshalJSON(data []byte) error {
	// As New wrote it, it is kept without being parsed: most readers never look inside.
	if rest, ok := bytes.CutPrefix(data, []byte(`{"kind":"`)); ok {
		if end := bytes.IndexAny(rest, `"\`); end > 0 && rest[end] == '"' && bytes.IndexByte(rest, '\n') < 0 {
			*e = Evidence{string(rest[:end]), string(data)}
			return nil
		}
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return fmt.Errorf("evidence: %w", err)
	}
	if members == nil {
		*e = Evidence{}
		return nil
	}
	var kind string
	if json.Unmarshal(members["kind"], &kind) != nil || kind == "" {
		return errors.New(`evidence: the object has no "kind"`)
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return fmt.Errorf("evidence: %w", err)
	}
	*e = Evidence{kind, compact.String()}
	return nil
}

// A Tabular is a [Value] that says how a report shows it to people.
type Tabular interface {
	Value
	// Tables describes them. One that would have no rows is left out of the report.
	Tables() []Table
}

// A Table shows one list in a step's evidence. It names JSON members and holds
// no data, so a stored report can be drawn without the check that made it.
type Table struct {
	Title string `json:"title"`
	// Rows is the member of the evidence that holds an array of objects.
	Rows    string   `json:"rows"`
	Columns []Column `json:"columns"`
}

// A Column shows one member of each row: a string, a number, a boolean or an
// array of those.
type Column struct {
	Heading string `json:"heading"`
	Member  string `json:"member"`
	// Marks gives words and a status to some values, spelt as in JSON but
	// without quotes, such as "true" or "not_found".
	Marks map[string]Mark `json:"marks,omitempty"`
	// Compared makes a diff say where the value changed. The other columns name the row.
	Compared bool `json:"compared,omitempty"`
}

// A Mark is how one value of a [Column] is shown.
type Mark struct {
	Text   string `json:"text"`
	Status Status `json:"status,omitempty"`
}
