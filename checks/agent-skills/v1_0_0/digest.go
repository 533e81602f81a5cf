package agentskills

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/fetch/weburl"
)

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
	if isZip(body) || isGzip(body) {
		return false
	}
	unix := bytes.ReplaceAll(body, []byte("\r\n"), []byte("\n"))
	return digest(unix) == written || digest(bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))) == written
}
