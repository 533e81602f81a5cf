package robots

import (
	"slices"
	"strconv"
	"strings"
)

// A Policy is what a file says to one agent.
type Policy struct {
	// Named is set when a group names the agent, so that "*" does not apply.
	Named bool
	// Groups holds the indexes of the groups that apply, in order.
	Groups []int

	file *File
}

// For returns the policy for the agent with this product token. That of "*" is
// the policy for every agent that no group names.
func (f *File) For(agent string) Policy {
	p := Policy{Groups: f.groupsOf(agent), file: f}
	if p.Named = agent != "*" && len(p.Groups) > 0; !p.Named {
		p.Groups = f.groupsOf("*")
	}
	return p
}

func (f *File) groupsOf(agent string) []int {
	var found []int
	for i, group := range f.Groups {
		if slices.ContainsFunc(group.Agents, func(line Line) bool { return strings.EqualFold(Token(line.Value), agent) }) {
			found = append(found, i)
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
	if path == "/robots.txt" {
		return true, nil
	}
	path = normalize(path, "*$")
	for rule := range p.Rules {
		longer := by == nil || len(rule.pattern) > len(by.pattern) ||
			len(rule.pattern) == len(by.pattern) && rule.Allows() && !by.Allows()
		if longer && rule.pattern != "" && matches(rule.pattern, path) {
			by = rule
		}
	}
	return by == nil || by.Allows(), by
}

// Rules yields the rules that apply, in the order of the file.
func (p Policy) Rules(yield func(*Rule) bool) {
	for _, i := range p.Groups {
		rules := p.file.Groups[i].Rules
		for j := range rules {
			if !yield(&rules[j]) {
				return
			}
		}
	}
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

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
