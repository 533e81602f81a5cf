package jwk

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
)

// privateNames are the members that hold a private or symmetric key (RFC 7518, section 6).
var privateNames = []string{"d", "p", "q", "dp", "dq", "qi", "k"}

// Private yields the name, never the value, of the first member that holds a
// private key, in each object at or below root. A key in PEM counts too.
func Private(root tree.Node) iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		for n := range root.Walk() {
			for value := range privateMembers(n) {
				if !yield(value.Key()) {
					return
				}
				break
			}
		}
	}
}

func privateMembers(n tree.Node) iter.Seq[tree.Node] {
	return func(yield func(tree.Node) bool) {
		isKey := n.Get("kty").Exists() || n.Get("crv").Exists()
		for name, value := range n.Members() {
			text := value.Text()
			if (isKey && text != "" && slices.Contains(privateNames, name) || strings.Contains(text, "PRIVATE KEY-----")) && !yield(value) {
				return
			}
		}
	}
}

// privateValue allows any quotes around the name and the value, or none.
var privateValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + strings.Join(privateNames, "|") + `)\b[^\w{}\[\],./<>-]+([\w+/-][\w+/=\\-]{15,})`)
})

// Redact keeps the private keys in doc out of the scan's report. Call it whether
// or not doc parsed, as a finding about malformed JSON quotes the file too. Doc
// may be nil, and root need not exist.
func Redact(target *check.Target, doc *check.Document, root tree.Node) {
	if doc == nil {
		return
	}
	for _, match := range privateValue().FindAllSubmatch(doc.Text(), -1) {
		target.Redact(string(match[1]))
	}
	for n := range root.Walk() { // where a name or a value may be spelt with escapes
		for value := range privateMembers(n) {
			target.Redact(value.Text())
		}
	}
}
