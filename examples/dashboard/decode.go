package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/agentready/agentready/report"
)

// contents are the whole reports of a data file, and notices of the rest.
type contents struct {
	reports []*report.Report
	notices []string
}

// A decoder reads a data file again and again. It goes on after a damaged line,
// and decodes only the lines that it did not meet the last time.
type decoder struct {
	known map[[sha256.Size]byte][]*report.Report
}

// decode returns an error only if data is something else than reports.
func (d *decoder) decode(name string, data []byte) (contents, error) {
	var c contents
	var damage []error
	whole := withoutTornEnd(data)
	known := map[[sha256.Size]byte][]*report.Report{}
	for line, record := range records(whole) {
		key := sha256.Sum256(record)
		reports, ok := d.known[key]
		var err error
		if !ok {
			reports, err = readRecord(line, record)
		}
		if c.reports = append(c.reports, reports...); err != nil {
			damage = append(damage, err)
		} else {
			known[key] = reports
		}
	}
	d.known = known

	if len(damage) > 0 {
		if len(c.reports) == 0 {
			return contents{}, damage[0]
		}
		c.notices = append(c.notices, fmt.Sprintf("%s is damaged in %s, first at %v. Its whole reports are shown.",
			name, count(len(damage), "place"), damage[0]))
	}
	if len(whole) < len(data) {
		c.notices = append(c.notices, fmt.Sprintf("The report on line %d of %s is cut short, as after a crash. "+
			"It is left out, and the next report takes its place.", 1+bytes.Count(whole, []byte("\n")), name))
	}
	return c, nil
}

// records yields the parts of data that can be read on their own, each with its
// first line. A part starts at each line that starts with a brace.
func records(data []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if isUTF16(data) || bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \t\r\n"), []byte("[")) {
			yield(1, data)
			return
		}
		for line := 1; len(data) > 0; {
			end := bytes.Index(data, []byte("\n{")) + 1
			if end == 0 {
				end = len(data)
			}
			if !yield(line, data[:end]) {
				return
			}
			line, data = line+bytes.Count(data[:end], []byte("\n")), data[end:]
		}
	}
}

// readRecord returns the reports before the first error in a record that starts on line.
func readRecord(line int, record []byte) ([]*report.Report, error) {
	var reports []*report.Report
	for r, err := range report.Read(bytes.NewReader(record)) {
		if cause := errors.Unwrap(err); cause != nil && line > 1 {
			err = fmt.Errorf("line %d: %w", line, cause) // Read counted from the record's start
		}
		if err != nil {
			return reports, err
		}
		reports = append(reports, r)
	}
	return reports, nil
}

// withoutTornEnd returns data less a last line that is only the start of a
// report, and less the zeros that a file system may pad it with after a crash.
func withoutTornEnd(data []byte) []byte {
	if isUTF16(data) {
		return data
	}
	data = bytes.TrimRight(data, "\x00")
	text := bytes.TrimRight(data, " \t\r\n")
	start := bytes.LastIndexByte(text, '\n') + 1
	last, opening := text[start:], []byte(`{"format_version":`)
	if !bytes.HasPrefix(last, opening) && !bytes.HasPrefix(opening, last) {
		return data
	}
	if err := json.NewDecoder(bytes.NewReader(last)).Decode(new(struct{})); !errors.Is(err, io.ErrUnexpectedEOF) {
		return data
	}
	return data[:start]
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) ||
		len(data) > 3 && (data[0] == 0) != (data[1] == 0) && (data[2] == 0) != (data[3] == 0)
}
