package statichost

import (
	"regexp"
	"strconv"
	"strings"
)

// A pattern matches decoded paths, and names parts of them.
type pattern struct {
	prefix string // of every path that it matches
	match  func(path string) (map[string]string, verdict)
}

func (p pattern) covers(path string) bool {
	if !strings.HasPrefix(path, p.prefix) {
		return false
	}
	_, v := p.match(path)
	return v != no
}

// literal matches just one path, with one more slash if it is loose.
func literal(text string, loose bool) pattern {
	return pattern{text, func(path string) (map[string]string, verdict) {
		return nil, verdictOf(path == text || loose && path[len(text):] == "/")
	}}
}

// capturing gives the groups of an expression their names, and their numbers too.
func capturing(prefix string, expr expression, names []string) pattern {
	return pattern{prefix, func(path string) (map[string]string, verdict) {
		groups, v := expr(path)
		if v != yes {
			return nil, v
		}
		values := map[string]string{}
		for i, name := range names {
			values[name], values["$"+strconv.Itoa(i+1)] = groups[i+1], groups[i+1]
		}
		return values, yes
	}}
}

// splatPattern compiles a path in which * takes anything and :name takes what
// segment matches. The expression ends with tail.
func splatPattern(text, segment, tail string) (pattern, error) {
	var names []string
	var expr, plain strings.Builder
	prefix, found := "", false
	for i := 0; i < len(text); i++ {
		name, group := "splat", "(.*)"
		if text[i] == ':' && i+1 < len(text) && isLetter(text[i+1]) {
			name, group = word(text[i+1:]), "("+segment+")"
			i += len(name)
		} else if text[i] != '*' {
			plain.WriteByte(text[i])
			continue
		}
		if !found {
			prefix, found = unescape(plain.String()), true
		}
		expr.WriteString(regexp.QuoteMeta(unescape(plain.String())) + group)
		plain.Reset()
		names = append(names, name)
	}
	if !found && tail == "" {
		return literal(unescape(text), false), nil
	} else if !found {
		prefix = unescape(text)
	}
	compiled, err := compile("^" + expr.String() + regexp.QuoteMeta(unescape(plain.String())) + tail + "$")
	return capturing(prefix, compiled, names), err
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// word returns the letters, digits and underscores that text starts with.
func word(text string) string {
	end := 0
	for end < len(text) && (isLetter(text[end]) || '0' <= text[end] && text[end] <= '9' || text[end] == '_') {
		end++
	}
	return text[:end]
}

// fill replaces each :name and $1 that values has. Nothing else is touched.
func fill(template string, values map[string]string, quote func(string) string) string {
	var b strings.Builder
	for len(values) > 0 && b.Len() <= 4*maxPath {
		i := strings.IndexAny(template, ":$")
		if i < 0 {
			break
		}
		name := word(template[i+1:])
		key := name
		if template[i] == '$' {
			if digits := len(name) - len(strings.TrimLeft(name, "0123456789")); digits > 0 {
				name = name[:digits]
				key = "$" + name
			}
		}
		end := i + 1 + len(name)
		if value, ok := values[key]; ok && name != "" {
			b.WriteString(template[:i] + quote(value))
		} else {
			b.WriteString(template[:end])
		}
		template = template[end:]
	}
	return b.String() + template
}
