package agentskills

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/weburl"
)

func (x *index) judgeFile(ctx context.Context, target *check.Target, s *skill, file *check.Document) error {
	kind, packed := s.entry.Get("type"), isArchive(file.Body)
	retype := func(right, said string) {
		x.drop(s, ruleBadEntry.WithFix("Write %q.", right).WithEdit(kind, `"`+right+`"`), kind, "%q is %s: the client drops the skill", s.name, said)
	}
	switch archive := !x.legacy && kind.Text() == typeArchive; {
	case !x.legacy && kind.Text() == typeFile && packed:
		retype(typeArchive, "an archive, not a SKILL.md")
	case archive && !packed && looksLikeSkill(file):
		retype(typeFile, "a SKILL.md, not an archive")
	case !archive:
		return x.judgeSkillFile(ctx, target, s, file.URL, file.Body, nil)
	default:
		start, err := check.Parse(file, "agent-skills.archive", func() ([]byte, error) { return unpack(ctx, file.Body) })
		if err == nil {
			return x.judgeSkillFile(ctx, target, s, file.URL, start, x.source(s))
		}
		x.drop(s, ruleArchive, x.source(s), "the client refuses the archive of %q: %v", s.name, err)
	}
	return context.Cause(ctx)
}

// judgeSkillFile judges a SKILL.md. What is in an archive has no place of its
// own, so packedAt then stands for it.
func (x *index) judgeSkillFile(ctx context.Context, target *check.Target, s *skill, url string, text []byte, packedAt check.Locator) error {
	place := func(at check.Locator) (check.Locator, string) {
		if packedAt != nil {
			return packedAt, fmt.Sprintf(" (line %d of SKILL.md in the archive)", at.Locate().Line)
		}
		return at, ""
	}
	limits := target.Limits()
	front, err := frontMatter(ctx, text, tree.Options{Resource: url, Depth: limits.Depth, Values: limits.Values, Growth: limits.Growth})
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		rule := ruleFrontMatter
		if name := s.entry.Get("name").Text(); isName(name) {
			rule = rule.WithFix(`Start the file with the lines ---, name: %s, description: "..." and ---. Quote a value that holds a colon.`, name)
		}
		at, where := place(syntax)
		x.drop(s, rule, at, "the client drops the skill: %s%s", syntax.Reason, where)
		return nil
	} else if err != nil && !s.entry.Exists() {
		return err
	} else if err != nil {
		x.unverified(s, err)
		return nil
	}
	if name := front.Get("name"); s.name != "" && prose.Name(name.Text()) != s.name {
		at, where := place(name)
		x.fault(ruleNameDiffers, at, "the skill calls itself %q, and the index calls it %q%s", prose.Name(name.Text()), s.name, where)
	}
	if internal := front.Get("metadata").Get("internal"); internal.Bool() {
		at, where := place(internal)
		x.fault(ruleInternal, at, "the skill is marked internal, so the client installs it only when it is asked for by name%s", where)
	}
	if s.state == StateNotOpened {
		s.state = StateInstalls
	}
	return nil
}

// frontMatter reads the YAML at the top of a SKILL.md as strictly as the client
// does. What the client refuses is a *tree.SyntaxError, placed in the whole file.
func frontMatter(ctx context.Context, file []byte, opts tree.Options) (tree.Node, error) {
	refuse := func(at evidence.Location, format string, args ...any) error {
		return &tree.SyntaxError{Reason: fmt.Sprintf(format, args...), Location: at}
	}
	top := evidence.Location{Resource: opts.Resource, Line: 1}
	file = bytes.TrimPrefix(file, []byte("\ufeff"))
	end := bytes.Index(file, []byte("\n---"))
	switch opened := bytes.HasPrefix(file, []byte("---\n")) || bytes.HasPrefix(file, []byte("---\r\n")); {
	case bytes.HasPrefix(file, []byte("\xff\xfe")), bytes.HasPrefix(file, []byte("\xfe\xff")):
		return tree.Node{}, refuse(top, "the file is UTF-16, and is read as UTF-8")
	case !opened && bytes.HasPrefix(bytes.TrimSpace(file), []byte("---")):
		return tree.Node{}, refuse(top, `the first line must be "---" alone, with no blank line or space around it`)
	case !opened:
		return tree.Node{}, refuse(top, "the file has no front matter")
	case end < 0:
		return tree.Node{}, refuse(top, `no line of "---" closes the front matter`)
	}
	// The opening line is YAML too, and keeps the line numbers those of the file.
	root, err := tree.ParseYAML(ctx, bytes.Map(printable, file[:end+1]), opts)
	if err != nil {
		return tree.Node{}, err
	}
	for repeat := range root.Repeats() {
		return tree.Node{}, refuse(repeat.Locate(), "the front matter has %q twice", repeat.Text())
	}
	for _, name := range []string{"name", "description"} {
		if member := root.Get(name); !member.IsSet() {
			return tree.Node{}, refuse(top, "the front matter has no %q", name)
		} else if member.Kind() != tree.String {
			return tree.Node{}, refuse(member.Locate(), "YAML reads the %s as a value of type %s, not as text", name, member.Kind())
		}
	}
	return root, nil
}

// printable replaces what YAML forbids and the client's parser lets pass: control
// characters and, by way of [bytes.Map], bytes that are not UTF-8.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

// digestOf returns an entry's digest, or the member that stands in its place.
func digestOf(entry tree.Node) tree.Node {
	if mistaken := entry.Get("sha256"); mistaken.Exists() && !entry.Get("digest").Exists() {
		return mistaken
	}
	return entry.Get("digest")
}

func digest(body []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(body)) }

// respell returns the right form of a digest that has all its digits, or "".
func respell(written string) string {
	hex := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(written)), "sha256:")
	if len(hex) != 2*sha256.Size || strings.Trim(hex, "0123456789abcdef") != "" {
		return ""
	}
	return "sha256:" + hex
}

// judgeDigest holds an entry's digest to its file, which is nil if it was not read.
func (x *index) judgeDigest(s *skill, file *check.Document) {
	at, actual := digestOf(s.entry), ""
	if file != nil {
		actual, _ = check.Parse(file, "agent-skills.digest", func() (string, error) { return digest(file.Body), nil })
	}
	written := at.Text()
	right := cmp.Or(actual, respell(written))
	misnamed := at.Exists() && at.Key().Text() != "digest"
	if right != "" && written == right && !misnamed {
		return
	}
	// A digest pins a file. What another host serves may be older, or the very
	// change that the pin is there to catch.
	certain := right == respell(written) || file != nil && (file.Static || weburl.SameOrigin(file.URL, at.Locate().Resource))
	mend := func(rule check.Rule) check.Rule {
		if right == "" {
			return rule
		}
		if rule = rule.WithFix(`Write "digest": %q, and compute it whenever the site is built.`, right); at.Kind() != tree.String || !certain {
			return rule
		}
		if misnamed {
			rule = rule.WithEdit(at.Key(), `"digest"`)
		}
		return rule.WithEdit(at, `"`+right+`"`)
	}
	const dropped = ": the client drops the skill"
	switch {
	case misnamed:
		x.drop(s, mend(ruleBadDigest), at.Key(), `%q has "sha256" in place of "digest"`+dropped, s.name)
	case !at.Exists():
		x.drop(s, mend(ruleBadDigest), s.entry, "%q has no digest"+dropped, s.name)
	case written == "" || written != respell(written):
		x.drop(s, mend(ruleBadDigest), at, `the digest of %q is not "sha256:" and 64 lower-case hex digits`+dropped, s.name)
	case hashedWithOtherLineEnds(file.Body, written):
		x.drop(s, mend(ruleDigest), at, "the digest of %q was taken when its file had other line endings, as Git gives it on Windows"+dropped, s.name)
	default:
		x.drop(s, mend(ruleDigest), at, "the digest of %q is not that of its file"+dropped, s.name)
	}
}

func hashedWithOtherLineEnds(body []byte, written string) bool {
	if isArchive(body) {
		return false
	}
	unix := bytes.ReplaceAll(body, []byte("\r\n"), []byte("\n"))
	return digest(unix) == written || digest(bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))) == written
}
