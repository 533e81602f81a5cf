package agentsjson

import (
	"context"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// A secretScan is the result of searching a document for credentials.
type secretScan struct {
	strings int
	found   []exposure
	redact  func(string)
}

type exposure struct {
	at   tree.Node
	kind string
}

// findSecrets searches every name and string, and passes each secret to redact.
func findSecrets(ctx context.Context, root tree.Node, redact func(string)) secretScan {
	s := secretScan{redact: redact}
	s.value(ctx, root, "")
	return s
}

func (s *secretScan) report(out *check.Outcome) {
	for _, found := range s.found {
		out.Report(ruleSecretExposed, found.at, "a secret is published here (%s)", found.kind)
	}
}

// value searches n, which is the value of something called name.
func (s *secretScan) value(ctx context.Context, n tree.Node, name string) {
	if ctx.Err() != nil {
		return
	}
	switch n.Kind() {
	case tree.String:
		s.text(n, name)
	case tree.Array:
		for _, item := range n.Items() {
			s.value(ctx, item, name)
		}
	case tree.Object:
		subject, paging := subjectOf(n, name), isAboutPaging(prose.Name(name)+" "+prose.Name(n.Get("description").Text()))
		for key, member := range n.Members() {
			if s.text(member.Key(), ""); slices.Contains([]string{"value", "default", "example", "examples", "const", "enum"}, key) {
				key = subject
			} else if key == "key" && isAuthName(name) {
				key = "api_key"
			}
			if paging && key == "token" { // a cursor
				key = ""
			}
			s.value(ctx, member, key)
		}
	default:
	}
}

func isAboutPaging(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"cursor", "pagin", "paging", "next page", "continuation"}, func(word string) bool { return strings.Contains(text, word) })
}

// subjectOf returns the name of what an object describes, so that its value,
// default or example is judged by that name: a parameter's, the end of an
// override's path, or the object's own key.
func subjectOf(n tree.Node, key string) string {
	if path := n.Get("fieldPath").Text(); path != "" {
		return path[strings.LastIndexByte(path, '.')+1:]
	}
	if kind := prose.Fold(n.Get("type").Text()); kind == "apikey" || kind == "bearer" || kind == "http" || isAuthName(key) {
		return "api_key"
	}
	if name := n.Get("name").Text(); name != "" {
		return name
	}
	return key
}

func (s *secretScan) text(n tree.Node, name string) {
	s.strings++
	text := n.Text()
	if strings.HasPrefix(text, "eyJ") && isAboutPaging(prose.Name(name)) { // a signed cursor
		return
	}
	for _, m := range check.Secrets(name, text) {
		s.redact(m.Value)
		s.found = append(s.found, exposure{n, m.Kind})
	}
}
