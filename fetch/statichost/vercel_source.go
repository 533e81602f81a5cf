package statichost

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/agentready/agentready/internal/lazy"
)

// A vercelSource is a pattern in the notation of path-to-regexp 6.
type vercelSource struct {
	prefix string // the text before the first parameter
	expr   string
	names  []string // of the groups in expr; "" for one without a name
}

// A parameter is :name, (expr) or {before:name(expr)after}, with a modifier.
type parameter struct{ before, name, expr, after, modifier string }

func parseSource(text string) (src vercelSource, err error) {
	if len(text) > maxPath {
		return src, errors.New("it is too long")
	}
	for first := true; ; first = false {
		var plain string
		var p parameter
		start := text
		plain, text = cutPlain(text)
		written := start[:len(start)-len(text)]
		if text != "" && text[0] != '{' && strings.HasSuffix(strings.ReplaceAll(plain, ".", "/"), "/") && !strings.HasSuffix(written[:len(written)-1], `\`) {
			plain, p.before = plain[:len(plain)-1], plain[len(plain)-1:]
		}
		if src.expr += regexp.QuoteMeta(unescape(plain)); first {
			src.prefix = unescape(plain)
		}
		if text == "" {
			return src, nil
		}
		if text, err = p.read(text); err != nil {
			return src, err
		}
		if src.expr += p.expression(); p.expr != "" {
			src.names = append(src.names, p.name)
		}
	}
}

// cutPlain returns the text up to the first mark of the notation, less its backslashes.
func cutPlain(text string) (plain, rest string) {
	var b strings.Builder
	for text != "" && !strings.ContainsRune(":(){}*+?", rune(text[0])) || strings.HasPrefix(text, ")") {
		if text[0] == '\\' && len(text) > 1 {
			text = text[1:]
		}
		_, size := utf8.DecodeRuneInString(text)
		b.WriteString(text[:size])
		text = text[size:]
	}
	return b.String(), text
}

func (p *parameter) read(text string) (rest string, err error) {
	text, braced := strings.CutPrefix(text, "{")
	if braced {
		p.before, text = cutPlain(text)
	}
	if strings.HasPrefix(text, ":") {
		if p.name = word(text[1:]); p.name == "" {
			return "", errors.New(`a ":" has no name after it`)
		}
		p.expr, text = "[^/]+?", text[1+len(p.name):]
	}
	if strings.HasPrefix(text, "(") {
		if p.expr, text, err = cutGroup(text); err != nil {
			return "", err
		}
	}
	if braced {
		if p.after, text = cutPlain(text); !strings.HasPrefix(text, "}") {
			return "", errors.New(`a "{" is not closed`)
		}
		text = text[1:]
	} else if p.expr == "" {
		return "", fmt.Errorf(`a %q follows no parameter; write "(.*)" or ":path*" to match anything`, text[:1])
	}
	if text != "" && strings.ContainsRune("*+?", rune(text[0])) {
		p.modifier, text = text[:1], text[1:]
	}
	return text, nil
}

// cutGroup returns what is between the brackets that text starts with. Unlike in
// a regular expression, a bracket counts even inside a class.
func cutGroup(text string) (expr, rest string, err error) {
	depth := 1
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			if depth++; !strings.HasPrefix(text[i:], "(?") {
				return "", "", errors.New(`a group inside a group must start with "(?:"`)
			}
		case ')':
			if depth--; depth == 0 && (i == 1 || text[1] == '?') {
				return "", "", errors.New(`a group is empty, or starts with "?"`)
			} else if depth == 0 {
				return text[1:i], text[i+1:], nil
			}
		}
	}
	return "", "", errors.New(`a "(" is not closed`)
}

func (p *parameter) expression() string {
	before, after := regexp.QuoteMeta(p.before), regexp.QuoteMeta(p.after)
	switch {
	case p.expr == "":
		return "(?:" + before + after + ")" + p.modifier
	case before+after != "" && (p.modifier == "*" || p.modifier == "+"):
		repeated := fmt.Sprintf("(?:%[1]s((?:%[2]s)(?:%[3]s%[1]s(?:%[2]s))*)%[3]s)", before, p.expr, after)
		if p.modifier == "*" {
			repeated += "?"
		}
		return repeated
	}
	return "(?:" + before + "(" + p.expr + ")" + after + ")" + p.modifier
}

// vercelPattern returns, with any error, a pattern that is in doubt about what src may match.
func (s *Site) vercelPattern(src vercelSource) (pattern, error) {
	if src.expr == regexp.QuoteMeta(src.prefix) {
		return literal(src.prefix), nil
	}
	p, err := capturing(src.expr, src.names)
	// What a backreference names turns on groups that Vercel's compiler adds, so it is not followed.
	if _, beyondGo := errors.AsType[*syntax.Error](err); beyondGo && !backreference().MatchString(src.expr) {
		p, err = s.backtracking(src.expr, src.names)
	}
	if err != nil {
		p = func(path string) (map[string]string, verdict) {
			return nil, min(maybe, verdictOf(strings.HasPrefix(path, src.prefix)))
		}
	}
	return p, err
}

var backreference = lazy.Regexp(`\\[1-9k]`)

// A sound pattern takes microseconds. After so many that took too long, no more are tried.
const matchTime, maxSlowMatches = 100 * time.Millisecond, 10

// backtracking is like capturing for an expression that needs JavaScript's engine, as
// a lookahead does. It is in doubt about a path that takes too long.
func (s *Site) backtracking(text string, names []string) (pattern, error) {
	re, err := regexp2.Compile("^"+text+"$", regexp2.ECMAScript)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = matchTime
	return func(path string) (map[string]string, verdict) {
		if s.slowMatches.Load() >= maxSlowMatches {
			return nil, maybe
		}
		match, err := re.FindStringMatch(path)
		if err != nil {
			s.slowMatches.Add(1)
			return nil, maybe
		}
		var groups []string
		for i := 0; match != nil && i < match.GroupCount(); i++ {
			groups = append(groups, match.GroupByNumber(i).String())
		}
		return named(groups, names)
	}, nil
}

// destination drops the modifier that may follow a parameter in to.
func (src vercelSource) destination(to string) string {
	parts := strings.Split(to, ":")
	for i := 1; i < len(parts); i++ {
		name := word(parts[i])
		if rest := parts[i][len(name):]; name != "" && slices.Contains(src.names, name) && (rest == "?" || strings.ContainsAny(cmp.Or(rest, " ")[:1], "*+")) {
			parts[i] = name + rest[1:]
		}
	}
	return strings.Join(parts, ":")
}
