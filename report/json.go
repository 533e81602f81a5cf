package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

// writeJSON writes v on one line between before and after, or nothing. It
// escapes what encoding/json leaves raw but a terminal would obey.
func writeJSON(b *bytes.Buffer, before string, v any, after string) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	b.WriteString(before)
	copied := 0
	for i := 0; i < len(data); {
		if c := data[i]; ' ' <= c && c < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if plain.Unsafe(r) || r == utf8.RuneError && size == 1 {
			b.Write(data[copied:i])
			fmt.Fprintf(b, `\u%04x`, r)
			copied = i + size
		}
		i += size
	}
	b.Write(data[copied:])
	b.WriteString(after)
	return nil
}

// UnmarshalJSON reads one stored report of any released format, as [Read] does.
// It refuses a newer format, and JSON that is no report.
func (r *Report) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	stored, _, err := decode(data, 1, everything)
	if err == nil {
		*r = *stored
	}
	return err
}

// lenient takes all the JSON that encoding/json does.
var lenient = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A depth says how much of a report is decoded. The rest need only be JSON.
type depth int

const (
	everything depth = iota
	noRequests
	onlyHead // nor the checks
)

// An optional is a member that is passed over, unless it has somewhere to go.
type optional[T any] struct{ into *T }

func (o *optional[T]) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if o.into == nil {
		return in.SkipValue()
	}
	return jsonv2.UnmarshalDecode(in, o.into)
}

// decode reads an object that starts on line, and returns the line of its fault.
func decode(object []byte, line int, d depth) (*Report, int, error) {
	if hollow(object) {
		return nil, line, errors.New("the report is damaged: its lists are full of empty items")
	}
	type Members Report // without the method that calls this
	var stored struct {
		Members
		Checks   optional[[]Check]            `json:"checks"`
		Requests optional[[]evidence.Request] `json:"requests"`
	}
	r := (*Report)(&stored.Members)
	if d < onlyHead {
		stored.Checks.into = &r.Checks
	}
	if d < noRequests {
		stored.Requests.into = &r.Requests
	}
	err := jsonv2.Unmarshal(object, &stored, lenient)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, lineAt(object, line, syntax.ByteOffset), fmt.Errorf("malformed JSON: %w", syntax.Err)
	}
	wrong, _ := errors.AsType[*jsonv2.SemanticError](err)
	if wrong != nil { // the version decides what the fault means, and may come after it
		var header struct {
			FormatVersion int `json:"format_version"`
		}
		_ = jsonv2.Unmarshal(object, &header, lenient) // an unusable version stays 0
		r.FormatVersion = header.FormatVersion
	}
	switch {
	case r.FormatVersion > FormatVersion:
		err = fmt.Errorf("the report has format_version %d, and this release reads up to %d; upgrade agentready", r.FormatVersion, FormatVersion)
	case r.FormatVersion < 1 && (wrong == nil || wrong.JSONPointer != "/format_version"):
		err = errors.New(`this JSON is not an agentready report: it has no "format_version" number`)
	case wrong != nil:
		line, err = lineAt(object, line, wrong.ByteOffset), fmt.Errorf("the report is damaged: %s", plain.Line(plain.Name(misfit(wrong))))
	case r.Target == "" || r.Status == "":
		err = errors.New(`this JSON is not an agentready report: it needs a "target" and a "status"`)
	default:
		err = checkWords(r)
		markAbsence(r)
	}
	return r, line, err
}

// lineAt returns the line of an offset in text, which starts on line.
func lineAt(text []byte, line int, offset int64) int {
	return line + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))
}

// misfit says what is wrong with a member, without the names of Go's types.
func misfit(wrong *jsonv2.SemanticError) string {
	member := strings.TrimPrefix(string(wrong.JSONPointer), "/")
	switch {
	case member == "started_at":
		return `"started_at" must have the form 2026-01-31T09:00:00Z`
	case wrong.Err != nil:
		return fmt.Sprintf("%q: %v", member, wrong.Err)
	}
	kind := cmp.Or(map[jsontext.Kind]string{'{': "object", '[': "array"}[wrong.JSONKind], wrong.JSONKind.String())
	return fmt.Sprintf("%q cannot be a JSON %s", member, kind)
}

// markAbsence reads absence in the two ways in which it was stored before there was
// [evidence.Step.Absent]. They are fixed facts of format 1: no check is added here.
func markAbsence(r *Report) {
	for _, c := range r.Checks {
		for i := 0; c.Status != evidence.StatusFail && i < len(c.Steps); i++ {
			s := &c.Steps[i]
			if s.Absent {
				continue
			}
			if s.Evidence.Kind() == (storedSurvey{}).Kind() && len(s.Tables) == 0 {
				survey, ok := evidence.As[storedSurvey](s.Evidence)
				s.Absent = ok && len(survey.Manifests) == 0
			} else if s.Stopped && slices.ContainsFunc(s.Findings, func(f evidence.Finding) bool { return f.Rule == "absent" }) {
				s.Absent = true
			}
		}
	}
}

type storedSurvey struct {
	Manifests []string `json:"manifests"`
}

func (storedSurvey) Kind() string { return "agent-executability/ladder" }

// hollow reports whether object has more list items than real ones would fit in
// it. An empty item takes 3 bytes there, and 40 times as many in a Report.
func hollow(object []byte) bool {
	const harmless, smallestItem = 100_000, 32
	limit := max(harmless, len(object)/smallestItem)
	if len(object) <= harmless || bytes.Count(object, []byte(","))+bytes.Count(object, []byte("[")) <= limit {
		return false
	}
	in := newDecoder(bytes.NewBuffer(object))
	for items := 0; items <= limit; {
		parent, read := in.StackIndex(in.StackDepth())
		token, err := in.ReadToken()
		switch {
		case err != nil: // the end, or a fault that decoding will name
			return false
		case parent == '[' && token.Kind() != ']':
			items++
		case parent == '{' && read%2 == 0 && token.Kind() == '"' && token.String() == "evidence":
			_ = in.SkipValue() // it stays text; an error comes again from ReadToken
		}
	}
	return true
}

// checkWords refuses a status or severity that scoring would silently pass over.
func checkWords(r *Report) error {
	unknown := func(what, word string) error {
		return fmt.Errorf("the report is damaged: %q is not a %s", plain.Clip(word, 40), what)
	}
	known := statuses()
	if !slices.Contains(known, r.Status) {
		return unknown("status", string(r.Status))
	}
	for _, c := range r.Checks {
		if !slices.Contains(known, c.Status) {
			return unknown("status of a check", string(c.Status))
		}
		for _, step := range c.Steps {
			if !slices.Contains(known, step.Status) && step.Status != evidence.StatusSkipped {
				return unknown("status of a step", string(step.Status))
			}
		}
	}
	for _, f := range r.Findings() {
		if !isFault(f.Severity) && f.Severity != evidence.SeverityInfo {
			return unknown("severity", string(f.Severity))
		}
	}
	return nil
}
