package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/agentready/agentready/internal/plain"
)

type jsonRenderer struct{}

func (jsonRenderer) add(b *bytes.Buffer, r *Report) error { return writeJSON(b, "", r, "\n") }

func (jsonRenderer) finish(*bytes.Buffer) error { return nil }

// writeJSON writes v on one line between before and after, or nothing. It
// escapes what encoding/json leaves raw but a terminal would obey.
func writeJSON(b *bytes.Buffer, before string, v any, after string) error {
	size := b.Len()
	b.WriteString(before)
	start := b.Len()
	if err := json.NewEncoder(b).Encode(v); err != nil {
		b.Truncate(size)
		return err
	}
	b.Truncate(b.Len() - len("\n"))
	if at := slices.IndexFunc(b.Bytes()[start:], func(c byte) bool { return c >= 0x7f }); at >= 0 {
		rest := bytes.Clone(b.Bytes()[start+at:])
		b.Truncate(start + at)
		writeEscaped(b, rest)
	}
	b.WriteString(after)
	return nil
}

func writeEscaped(b *bytes.Buffer, data []byte) {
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
}
