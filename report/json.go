package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/plain"
)

type jsonRenderer struct{}

func (jsonRenderer) add(b *bytes.Buffer, r *Report) error { return writeJSON(b, "", r, "\n") }

func (jsonRenderer) finish(*bytes.Buffer) error { return nil }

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
	stored, _, err := decode(data, 1)
	if err == nil {
		*r = *stored
	}
	return err
}

// decode reads an object that starts on line, and returns the line of its fault.
func decode(object []byte, line int) (*Report, int, error) {
	lineOf := func(offset int64) int {
		return line + bytes.Count(object[:min(offset, int64(len(object)))], []byte("\n"))
	}
	if hollow(object) {
		return nil, line, errors.New("the report is damaged: its lists are full of empty items")
	}
	type members Report // without the method that calls this
	var r Report
	err := json.Unmarshal(object, (*members)(&r))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, lineOf(syntax.Offset), fmt.Errorf("malformed JSON: %w", err)
	}
	if err != nil {
		// The version decides what the fault means, and may come after it.
		var header struct {
			FormatVersion int `json:"format_version"`
		}
		_ = json.Unmarshal(object, &header) // an unusable version stays 0
		r.FormatVersion = header.FormatVersion
	}
	mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	_, badTime := errors.AsType[*time.ParseError](err)
	switch {
	case r.FormatVersion > FormatVersion:
		err = fmt.Errorf("the report has format_version %d, and this release reads up to %d; upgrade agentready", r.FormatVersion, FormatVersion)
	case r.FormatVersion < 1 && (!mistyped || mismatch.Field != "format_version"):
		err = errors.New(`this JSON is not an agentready report: it has no "format_version" number`)
	case mistyped:
		line, err = lineOf(mismatch.Offset), fmt.Errorf("the report is damaged: %q cannot be a JSON %s", mismatch.Field, plain.Clip(mismatch.Value, 40))
	case badTime:
		err = errors.New(`the report is damaged: "started_at" must have the form 2026-01-31T09:00:00Z`)
	case err != nil:
		err = fmt.Errorf("the report is damaged: %s", plain.Line(plain.Name(err.Error())))
	case r.Target == "" || r.Status == "":
		err = errors.New(`this JSON is not an agentready report: it needs a "target" and a "status"`)
	default:
		err = checkWords(&r)
		markAbsence(&r)
	}
	return &r, line, err
}

// markAbsence reads absence in the two ways in which it was stored before there was
// [evidence.Step.Absent]. They are fixed facts of format 1: no check is added here.
func markAbsence(r *Report) {
	for _, c := range r.Checks {
		for i := 0; c.Status != evidence.StatusFail && i < len(c.Steps); i++ {
			s := &c.Steps[i]
			if survey, ok := evidence.As[storedSurvey](s.Evidence); ok && len(s.Tables) == 0 {
				s.Absent = s.Absent || len(survey.Manifests) == 0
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
	if bytes.Count(object, []byte(","))+bytes.Count(object, []byte("[")) <= limit {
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
