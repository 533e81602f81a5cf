package robots

import (
	"slices"
	"strconv"
	"strings"
)

// A Policy is what a file says to one agent. The zero Policy allows everything.
type Policy struct {
	// Named is set when a group names the agent, so that "*" does not apply.
	Named bool

	groups []*Group
}

// For returns the policy for the agent with this product token. That of "*" is
// the policy for every agent that no group names.
func (f *File) For(agent string) Policy {
	p := Policy{groups: f.groupsOf(agent)}
	if p.Named = agent != "*" && len(p.groups) > 0; !p.Named {
		p.groups = f.groupsOf("*")
	}
	return p
}

func (f *File) groupsOf(agent string) []*Group {
	var found []*Group
	for i, group := range f.Groups {
		if slices.ContainsFunc(group.Agents, func(line Line) bool { return strings.EqualFold(Token(line.Value), agent) }) {
			found = append(found, &f.Groups[i])
		}
	}
	return found
}

// Token returns the product token that a User-agent value starts with, such as
// "GPTBot" for "GPTBot/1.2", or "*". It allows digits, which real names have.
func Token(value string) string {
	if value == "*" || strings.HasPrefix(value, "* ") || strings.HasPrefix(value, "*\t") {
		return "*"
	}
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return value[:len(value)-len(strings.TrimLeft(value, letters))]
}

// Decide reports whether the agent may read a path, given with its query as in
// a request, and by which rule. The rule is nil when none matches.
func (p Policy) Decide(path string) (allowed bool, by *Rule) {
	if path == location {
		return true, nil
	}
	path = normalize(path, "*$")
	plain := plainQuery(path)
	for rule := range p.Rules {
		longer := by == nil || len(rule.pattern) > len(by.pattern) ||
			len(rule.pattern) == len(by.pattern) && rule.Allows() && !by.Allows()
		if longer && rule.pattern != "" && rule.covers(path, plain) {
			by = rule
		}
	}
	return by == nil || by.Allows(), by
}

// Rules yields the rules that apply, in the order of the file.
func (p Policy) Rules(yield func(*Rule) bool) {
	for _, group := range p.groups {
		for i := range group.Rules {
			if !yield(&group.Rules[i]) {
				return
			}
		}
	}
}

func (r *Rule) covers(path, plain string) bool {
	return matches(r.pattern, path) || (plain != path || r.plain != r.pattern) && matches(r.plain, plain)
}

// matches takes the first occurrence of each literal part, which is never
// wrong, and so needs no backtracking.
func matches(pattern, path string) bool {
	pattern, pinned := strings.CutSuffix(pattern, "$")
	part, pattern, wild := strings.Cut(pattern, "*")
	path, ok := strings.CutPrefix(path, part)
	for ok && wild {
		if part, pattern, wild = strings.Cut(pattern, "*"); pinned && !wild {
			return strings.HasSuffix(path, part)
		}
		_, path, ok = strings.Cut(path, part)
	}
	return ok && (!pinned || path == "")
}

func normalizePattern(pattern string) string {
	if body, pinned := strings.CutSuffix(pattern, "$"); pinned {
		return normalize(body, "$") + "$"
	}
	return normalize(pattern, "$")
}

// normalize gives each octet one spelling (RFC 9309, section 2.2.2): unreserved
// characters are literal, and others than ASCII, and those in escape, are escaped.
func normalize(s, escape string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == '%' || r <= ' ' || r > '~' }) && !strings.ContainsAny(s, escape) {
		return s
	}
	const hex = "0123456789ABCDEF"
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		escaped := c <= ' ' || c > '~' || c == '%' || strings.IndexByte(escape, c) >= 0
		if c == '%' && i+2 < len(s) {
			if octet, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(octet), i+2
				escaped = !unreserved(c)
			}
		}
		if escaped {
			b.Write([]byte{'%', hex[c>>4], hex[c&15]})
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// plainQuery unescapes, in the query of a normalized path or pattern, the
// delimiters that delimit nothing there. So "?to=https://a" meets
// "?to=https%3A%2F%2Fa", as in the table of RFC 9309, section 2.2.2.
func plainQuery(s string) string {
	path, query, _ := strings.Cut(s, "?")
	if !strings.Contains(query, "%") {
		return s
	}
	for _, pair := range [...][2]string{{"%3A", ":"}, {"%2F", "/"}, {"%3F", "?"}, {"%40", "@"}} {
		query = strings.ReplaceAll(query, pair[0], pair[1])
	}
	return path + "?" + query
}

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
