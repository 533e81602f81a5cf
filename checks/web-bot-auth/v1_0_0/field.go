package webbotauth

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// An item is a value of a structured field (RFC 9651), with its parameters.
// Values are kept as they were spelt, since that is how they are signed.
type item struct {
	value  string
	list   []item // of an inner list, whose value is "("
	params []param
}

type param struct{ name, value string }

// A member is one entry of a dictionary.
type member struct {
	label string
	item
}

// param returns a parameter's value without its quotes, or "".
func (it item) param(name string) string {
	for _, p := range it.params {
		if p.name == name {
			return strings.Trim(p.value, `"`)
		}
	}
	return ""
}

// bytes returns the value of a byte sequence, or nil.
func (it item) bytes() []byte {
	encoded, ok := strings.CutPrefix(it.value, ":")
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=:"))
	if !ok || err != nil {
		return nil
	}
	return decoded
}

// String returns the canonical form.
func (it item) String() string {
	var b strings.Builder
	b.WriteString(it.value)
	for i, inner := range it.list {
		if i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(inner.String())
	}
	if it.value == "(" {
		b.WriteByte(')')
	}
	for _, p := range it.params {
		b.WriteString(";" + p.name)
		if p.value != "?1" {
			b.WriteString("=" + p.value)
		}
	}
	return b.String()
}

// maxField bounds the work on one header field. Servers allow a fraction of it.
const maxField = 32 << 10

// dictionary reads a header field. Its error completes a sentence about the field.
func dictionary(header http.Header, name string) ([]member, error) {
	text := strings.TrimSpace(strings.Join(header.Values(name), ", "))
	if len(text) > maxField {
		return nil, errors.New("is longer than 32 KiB")
	}
	s := &scanner{rest: text}
	var members []member
	for s.rest != "" && !s.failed {
		m := member{label: s.word(",;= \t")}
		if s.take("=") {
			m.item = s.itemOrList()
		} else {
			m.item = item{value: "?1", params: s.params()}
		}
		members = append(members, m)
		s.skipSpace()
		s.failed = s.failed || s.rest != "" && !s.take(",")
		s.skipSpace()
	}
	if s.failed {
		return nil, fmt.Errorf("is malformed at character %d", len(text)-len(s.rest)+1)
	}
	return members, nil
}

// A scanner consumes nothing more once it has failed.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) take(prefix string) (ok bool) {
	if !s.failed {
		s.rest, ok = strings.CutPrefix(s.rest, prefix)
	}
	return ok
}

func (s *scanner) skipSpace() {
	if !s.failed {
		s.rest = strings.TrimLeft(s.rest, " \t")
	}
}

// cut consumes n bytes, and fails unless there are some.
func (s *scanner) cut(n int) (text string) {
	if s.failed = s.failed || n <= 0 || n > len(s.rest); !s.failed {
		text, s.rest = s.rest[:n], s.rest[n:]
	}
	return text
}

func (s *scanner) word(stops string) string {
	if end := strings.IndexAny(s.rest, stops+`()"`); end >= 0 {
		return s.cut(end)
	}
	return s.cut(len(s.rest))
}

func (s *scanner) bareItem() string {
	if !strings.HasPrefix(s.rest, `"`) {
		return s.word(",; \t")
	}
	end := 1
	for ; end < len(s.rest) && s.rest[end] != '"'; end++ {
		if s.rest[end] == '\\' {
			end++
		}
	}
	return s.cut(end + 1)
}

func (s *scanner) params() (params []param) {
	for s.take(";") {
		s.skipSpace()
		p := param{s.word(",;= \t"), "?1"}
		if s.take("=") {
			p.value = s.bareItem()
		}
		params = append(params, p)
	}
	return params
}

func (s *scanner) itemOrList() item {
	if !s.take("(") {
		return item{value: s.bareItem(), params: s.params()}
	}
	it := item{value: "("}
	for s.skipSpace(); !s.failed && !s.take(")"); s.skipSpace() {
		it.list = append(it.list, item{value: s.bareItem(), params: s.params()})
	}
	it.params = s.params()
	return it
}
