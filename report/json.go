package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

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
