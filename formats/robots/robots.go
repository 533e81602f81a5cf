// Package robots reads robots.txt and answers, as RFC 9309 does, whether an
// agent may read a path and which line decides.
package robots

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/fetch"
)

// MaxBytes is how much of a file crawlers must read (RFC 9309, section 2.5).
// Beyond it only Sitemap lines are kept.
const MaxBytes = 500 << 10

// A File is a parsed robots.txt. It must not be modified.
type File struct {
	// Doc is nil for the result of [Parse].
	Doc    *check.Document
	Groups []Group
	// RuleCount counts the rules of all the groups.
	RuleCount int
	// Sitemaps are the Sitemap lines, wherever they stand.
	Sitemaps []Line
	// Orphans are the Allow and Disallow lines before any User-agent line.
	Orphans []Line
	// Others are the remaining lines that are neither blank nor comments.
	Others []Line
	// Overflow is the offset of the first line that MaxBytes cut off, or 0.
	Overflow int
}

// A Group is some User-agent lines and the rules that follow them.
type Group struct {
	Agents []Line
	Rules  []Rule
}

// A Line is one record, without its comment.
type Line struct {
	// Name is in lower case. It is empty if the line is not "name: value".
	Name, Value string
	// Offset and ValueOffset are positions in the text.
	Offset, ValueOffset int
	// Group is the index of the group that it stands in, or -1.
	Group int
}

// A Rule is an Allow or Disallow line.
type Rule struct {
	Line
	pattern, plain string // Value, in the two spellings that paths are compared in
}

// Allows reports whether r is an Allow line.
func (r *Rule) Allows() bool { return r.Name == "allow" }

// String returns the line in its usual spelling, such as "Disallow: /", with a
// very long path cut short.
func (r *Rule) String() string {
	name := "Disallow: "
	if r.Allows() {
		name = "Allow: "
	}
	return strings.TrimSpace(name + prose.Name(r.Value))
}

const location = "/robots.txt"

// Paths returns the paths that [Get] asks for, for [check.Meta].
func Paths() []string { return []string{location} }

// Resource is how every check asks for the file.
func Resource() check.Resource {
	return check.Resource{URL: location, Plausible: func(doc *check.Document) bool {
		f := read(doc)
		return len(f.Groups)+len(f.Sitemaps)+len(f.Orphans) > 0 || len(f.Others) == 0
	}}
}

// Get returns the site's robots.txt. Its errors are those of [check.Target.Get].
func Get(ctx context.Context, target *check.Target) (*File, error) {
	return GetAs(ctx, target, Resource())
}

// GetAs is like [Get] for a [Resource] that the caller has changed. Of a file
// that passes [check.Limits.DocumentBytes] it reads the start, as crawlers do.
func GetAs(ctx context.Context, target *check.Target, r check.Resource) (*File, error) {
	doc, err := target.Get(ctx, r)
	if passed, ok := errors.AsType[*fetch.LimitError](err); ok && passed.Limit == "DocumentBytes" {
		r.Partial = true
		if start, startErr := target.Get(ctx, r); startErr == nil && len(start.Body) >= MaxBytes {
			doc, err = start, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return read(doc), nil
}

// Unavailable reports whether an error of [Get] lets a crawler read everything:
// the file is absent, or is refused with a 4xx status that will not pass (RFC
// 9309, section 2.3.1.3). After any other error a crawler must read nothing.
func Unavailable(err error) bool {
	refusal, ok := errors.AsType[*fetch.Error](err)
	passed, _ := errors.AsType[*fetch.LimitError](err)
	endless := errors.Is(err, fetch.ErrRedirectLoop) || passed != nil && passed.Limit == "Redirects" // section 2.3.1.2
	return errors.Is(err, check.ErrAbsent) || endless || ok && refusal.Cause == fetch.CauseStatus && refusal.Status/100 == 4 && !fetch.Transient(err)
}

// read parses doc, once in a scan.
func read(doc *check.Document) *File {
	f, _ := check.Parse(doc, "robots", func() (*File, error) { // parsing cannot fail
		text := doc.Text()
		if doc.Partial { // half a line could say something else
			text = text[:bytes.LastIndexAny(text, "\r\n")+1]
		}
		f := Parse(text)
		if doc.Partial && f.Overflow == 0 {
			f.Overflow = max(bytes.LastIndexAny(text[:min(len(text), MaxBytes)], "\r\n")+1, 1)
		}
		f.Doc = doc
		return f, nil
	})
	return f
}

// maxSitemaps is as many as a sitemap index may list.
const maxSitemaps = 50_000

// Parse reads UTF-8 text. Every text is a robots.txt, if one with no effect.
func Parse(text []byte) *File {
	f := &File{}
	for offset := 0; offset < len(text); {
		length := bytes.IndexAny(text[offset:], "\r\n")
		if length < 0 {
			length = len(text) - offset
		}
		line, ok := parseLine(text[offset:offset+length], offset)
		switch offset += length + 1; {
		case !ok:
		case line.Name == "sitemap":
			if len(f.Sitemaps) < maxSitemaps {
				f.Sitemaps = append(f.Sitemaps, line)
			}
		case line.ValueOffset+len(line.Value) <= MaxBytes:
			f.add(line)
		case f.Overflow == 0:
			f.Overflow = max(line.Offset, 1)
		}
	}
	return f
}

func (f *File) add(line Line) {
	last := len(f.Groups) - 1
	if line.Name == "user-agent" && (last < 0 || len(f.Groups[last].Rules) > 0) {
		f.Groups, last = append(f.Groups, Group{}), last+1
	}
	line.Group = last
	switch {
	case line.Name == "user-agent":
		f.Groups[last].Agents = append(f.Groups[last].Agents, line)
	case line.Name != "allow" && line.Name != "disallow":
		f.Others = append(f.Others, line)
	case last < 0:
		f.Orphans = append(f.Orphans, line)
	default:
		f.RuleCount++
		pattern := normalizePattern(line.Value)
		f.Groups[last].Rules = append(f.Groups[last].Rules, Rule{line, pattern, plainQuery(pattern)})
	}
}

// parseLine is false for a blank line or a comment.
func parseLine(raw []byte, offset int) (Line, bool) {
	raw, _, _ = bytes.Cut(raw, []byte("#"))
	raw = bytes.TrimRightFunc(raw, isBlank)
	text := string(bytes.TrimLeftFunc(raw, isBlank))
	end := offset + len(raw)
	line := Line{Value: text, Offset: end - len(text), Group: -1}
	name, value, ok := strings.Cut(text, ":")
	if name = strings.TrimRightFunc(name, isBlank); ok && name != "" && !strings.ContainsAny(name, `<{["`) {
		line.Name, line.Value = strings.ToLower(name), strings.TrimLeftFunc(value, isBlank)
	}
	line.ValueOffset = end - len(line.Value)
	return line, text != ""
}

// isBlank includes the marks that editors and concatenation leave in a file.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\x1a' || r == 0 }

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
	return path + "?" + plainDelimiters.Replace(query)
}

var plainDelimiters = strings.NewReplacer("%3A", ":", "%2F", "/", "%3F", "?", "%40", "@")

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
