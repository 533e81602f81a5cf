package statichost

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/agentready/agentready/internal/lazy"
)

// A pattern matches decoded paths, and names parts of them.
type pattern func(path string) (map[string]string, verdict)

// literal matches just these paths.
func literal(paths ...string) pattern {
	return func(path string) (map[string]string, verdict) { return nil, verdictOf(slices.Contains(paths, path)) }
}

// capturing compiles an expression, and gives its groups their names and numbers.
func capturing(text string, names []string) (pattern, error) {
	re, err := compileSmall("^" + text + "$")
	return func(path string) (map[string]string, verdict) { return named(re.FindStringSubmatch(path), names) }, err
}

// named takes a match and its groups, or nil if there was none.
func named(groups, names []string) (map[string]string, verdict) {
	if len(groups) <= len(names) {
		return nil, no
	}
	values := map[string]string{}
	for i, name := range names {
		values[name], values["$"+strconv.Itoa(i+1)] = groups[i+1], groups[i+1]
	}
	return values, yes
}

var placeholder = lazy.Regexp(`\*|:[A-Za-z]\w*`)

// splatPattern compiles a path in which * takes anything and :name takes what segment matches.
func splatPattern(text, segment string) (pattern, error) {
	plain := placeholder().Split(text, -1)
	if len(plain) == 1 {
		return literal(unescape(text)), nil
	}
	var names []string
	var expr strings.Builder
	for i, written := range placeholder().FindAllString(text, -1) {
		name, group := written[1:], "("+segment+")"
		if written == "*" {
			name, group = "splat", "(.*)"
		}
		names = append(names, name)
		expr.WriteString(regexp.QuoteMeta(unescape(plain[i])) + group)
	}
	return capturing(expr.String()+regexp.QuoteMeta(unescape(plain[len(plain)-1])), names)
}

// word returns the letters, digits and underscores that text starts with.
func word(text string) string {
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
	return text[:len(text)-len(rest)]
}

var mention = lazy.Regexp(`\$\d+|[:$]\w+`)

// fill replaces each :name and $1 that values has. Nothing else is touched.
func fill(template string, values map[string]string) string {
	room := 4 * maxPath
	return mention().ReplaceAllStringFunc(template, func(written string) string {
		value, ok := values[written]
		if !ok {
			value, ok = values[written[1:]]
		}
		if room -= len(value); !ok || room < 0 {
			return written
		}
		return escape(value)
	})
}

// An index finds the few selectors of a list that may match a path. It files each
// under text that starts a segment of every path that it matches, or else under "".
type index map[string][]int

// maxKey bounds the lookups for one segment.
const maxKey = 100

// grouped takes in all that may be optional in a pattern of any host.
var grouped = lazy.Regexp(`(?s)[({].*[)}]`)

// add files a position under the least used of the keys that its pattern gives.
func (x index) add(position int, source string) {
	best := ""
	for _, segment := range strings.Split(grouped().ReplaceAllString(strings.ToUpper(unescape(source)), "*"), "/")[1:] {
		key := strings.TrimRight(segment[:min(strings.IndexAny(segment+"*", `*:\%`), maxKey)], ".")
		if key != "" && (best == "" || len(x[key]) <= len(x[best])) {
			best = key
		}
	}
	x[best] = append(x[best], position)
}

// near returns, in order, the positions of the selectors that may match path.
func (x index) near(path string) []int {
	found := slices.Clone(x[""])
	for segment := range strings.SplitSeq(strings.ToUpper(path), "/") {
		for end := range min(len(segment), maxKey) {
			found = append(found, x[segment[:end+1]]...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// maxIgnores bounds the patterns that each name is held against.
const maxIgnores = 1000

// readIgnores returns a test of whether f, in the notation of .gitignore, leaves a file out.
// As in Wrangler, capitals do not count.
func (s *Site) readIgnores(f ruleFile) func(name string) bool {
	type ignore struct {
		re             *regexp.Regexp
		keeps, folders bool
	}
	var ignores []ignore
	wildcards := strings.NewReplacer(`/\*\*/`, "/(.*/)?", `/\*\*$`, "/.+$", `\*`, "[^/]*", `\?`, "[^/]", `\[!`, "[^", `\[`, "[", `\]`, "]")
	for at, line := range f.lines() {
		if s.passes(len(ignores), maxIgnores, at) {
			break
		}
		line, keeps := strings.CutPrefix(line, "!")
		line, folders := strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		expr := wildcards.Replace(regexp.QuoteMeta("/"+strings.TrimPrefix(line, "/")) + "$")
		if re, err := compileSmall("(?i)^" + expr); err == nil { // a bad pattern matches nothing
			ignores = append(ignores, ignore{re, keeps, folders})
		}
	}
	return func(name string) (ignored bool) {
		var upTo string
		for segment := range strings.SplitSeq(name, "/") {
			upTo += "/" + segment
			for _, i := range ignores {
				if (!i.folders || upTo[1:] != name) && i.re.MatchString(upTo) {
					ignored = !i.keeps
				}
			}
			if ignored { // what is in an ignored folder cannot be kept
				return true
			}
		}
		return false
	}
}

// compileSmall refuses an expression whose program would be much larger than its text.
func compileSmall(text string) (*regexp.Regexp, error) {
	const longest, growth = 8 << 10, 1000
	if parsed, err := syntax.Parse(text, syntax.Perl); err == nil && sizeOf(parsed) > min(len(text), longest)+growth {
		return nil, errors.New("the pattern is too large")
	}
	return regexp.Compile(text)
}

func sizeOf(re *syntax.Regexp) int {
	size := 1
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += sizeOf(sub)
	}
	return size * max(re.Min, re.Max, 1)
}
