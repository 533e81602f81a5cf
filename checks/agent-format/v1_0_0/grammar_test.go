package agentformat

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The grammar is small enough to restate as a regular expression.
func FuzzParsePath(f *testing.F) {
	grammar := regexp.MustCompile(`^[A-Za-z_]\w*\.(input|output)\.[A-Za-z_]\w*(\.([A-Za-z_]\w*|\[\]))*$`)
	for _, seed := range []string{
		"parent.input.a", "_b2.output.a.[].[].c", "", ".", "literal", "parent.input", "parent.input.", "parent.input.[]", "a.result.b",
		"a.input.b[]", "a.input.b.0", "a.input.b[0]", "a.input.b-c", "a.input..b", "{{a.input.b}}", "$.input.b", " a.input.b", "a.input.b\n", "a.input.é",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		switch p, fault := parsePath(text); {
		case grammar.MatchString(text) != (fault == nil):
			t.Errorf("parsePath(%q) disagrees with the grammar: %v", text, fault)
		case fault == nil && p.source+map[bool]string{false: ".input.", true: ".output."}[p.output]+strings.Join(p.fields, ".") != text:
			t.Errorf("parsePath(%q) = %+v", text, p)
		case fault != nil && (fault.reason == "" || fault.fix == ""):
			t.Errorf("parsePath(%q) explains nothing", text)
		}
	})
}

var templates = []struct {
	text, names, fault string
}{
	{text: `{"a": {"b": 1}}`},
	{text: "{{a}} {{ b.c }} {{{d}}} {{& e}} {{a}} {{.}}", names: "a b.c d e"},
	{text: "{{#a}}{{^b}}{{c}}{{/b}}{{/a}}{{d}}", names: "a d"},
	{text: "{{! a {{ note }}{{> partial}}"},
	{text: "{{a}}{{=<% %>=}}{{", names: "a"},
	{text: "{{a", fault: "never closed"},
	{text: "{{a} and {{b}}", fault: "never closed"},
	{text: "{{ }}", fault: "no name"},
	{text: "{{/a}}", fault: "no open section"},
	{text: "{{#a}}{{/b}}", names: "a", fault: "no open section"},
	{text: "{{#a}}", names: "a", fault: "section"},
}

func TestParseTemplate(t *testing.T) {
	for _, c := range templates {
		names, fault := parseTemplate(c.text)
		if !slices.Equal(names, strings.Fields(c.names)) || !strings.Contains(fault, c.fault) || (fault == "") != (c.fault == "") {
			t.Errorf("parseTemplate(%q) = %q, %q", c.text, names, fault)
		}
	}
}

func FuzzParseTemplate(f *testing.F) {
	for _, c := range templates {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		names, _ := parseTemplate(text)
		for i, name := range names {
			if name == "" || !strings.Contains(text, name) || slices.Contains(names[:i], name) {
				t.Errorf("parseTemplate(%q) = %q", text, names)
			}
		}
	})
}

func TestWithoutCaseFolding(t *testing.T) {
	if got := withoutCaseFolding(`i(?i)i(?m-i:i)(?P<i>i)(?`); got != `i(?s)i(?m-s:i)(?P<i>i)(?` {
		t.Error(got)
	}
}
