package internal

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// This file has the rules of the specification that no table can hold. Each is
// given an object whose members have the right types.

func (v *validator) paths(n tree.Node) {
	first := map[string]tree.Node{}
	for path, item := range n.Members() {
		if isExtension(path) || !v.spend(len(path)/64) {
			continue
		}
		if !strings.HasPrefix(path, "/") {
			v.invalidate(startPathWithSlash, item.Key(), "the path %q does not start with /", path)
		}
		if !strings.Contains(path, "{") || v.version == swagger || !v.spend(1) {
			continue
		}
		form := withoutNames(path)
		twin, met := first[form]
		if !met {
			first[form] = item
		} else if other := twin.Key().Text(); other != path {
			// Clients manage as long as the method tells the two apart.
			rule := ruleTechnicality
			if slices.ContainsFunc(methods(), func(m string) bool { return item.Get(m).Exists() && twin.Get(m).Exists() }) {
				rule = ruleInvalid
			}
			v.report(rule.WithFix("Merge the two under one name."), item.Key(), "the path %q differs from %q only in the names of its parameters", path, other)
		}
	}
}

func withoutNames(path string) string {
	var b strings.Builder
	for path != "" {
		literal, opened, found := strings.Cut(path, "{")
		if b.WriteString(literal); found {
			b.WriteString("{}")
		}
		_, path, _ = strings.Cut(opened, "}")
	}
	return b.String()
}

func (v *validator) pathItem(n tree.Node) {
	shared := v.parameterList(n.Get("parameters"), nil)
	for _, method := range methods() {
		v.parameterList(n.Get(method).Get("parameters"), shared)
	}
	for method, operation := range n.Get("additionalOperations").Members() {
		if !v.spend(0) {
			return
		}
		if own := strings.ToLower(method); slices.Contains(methods(), own) && method == strings.ToUpper(method) {
			v.invalidate("Move it to "+own+", beside additionalOperations.", operation.Key(), "%s is not an additional method", method)
		}
		v.parameterList(operation.Get("parameters"), shared)
	}
}

func (v *validator) responses(n tree.Node) {
	count, renamed := 0, map[string]bool{}
	for status, response := range n.Members() {
		if isExtension(status) || !v.spend(0) {
			continue
		}
		count++
		switch fix := `Use a status code such as "200", or "default".`; {
		case status == "default" || v.isStatus(status):
		case v.isStatus(strings.ToUpper(status)):
			upper := strings.ToUpper(status)
			rule := ruleInvalid.WithFix("Write %q.", upper).WithEdit(response.Key(), `"`+upper+`"`)
			if renamed[upper] || n.Get(upper).Exists() {
				rule = ruleInvalid.WithFix("Merge it into %q.", upper)
			}
			renamed[upper] = true
			v.report(rule, response.Key(), "the range %q is not in upper case", status)
		default:
			v.invalidate(fix, response.Key(), "%q is not a status code", status)
		}
	}
	if count == 0 {
		v.invalidate("Describe at least the answer to a successful call.", n, "the operation declares no response")
	}
}

func (v *validator) isStatus(s string) bool {
	return len(s) == 3 && '1' <= s[0] && s[0] <= '5' && (strings.Trim(s, "0123456789") == "" || s[1:] == "XX" && v.version >= v30)
}

func (v *validator) server(n tree.Node) {
	const longest = 2048
	rest := prose.Clip(n.Get("url").Text(), longest)
	for v.spend(0) {
		_, opened, _ := strings.Cut(rest, "{")
		name, after, closed := strings.Cut(opened, "}")
		if rest = after; !closed {
			return
		}
		if !n.Get("variables").Get(name).Exists() {
			v.invalidate("Give it a default under the server's variables.", n.Get("url"), "the server's variable {%s} has no value", name)
			return
		}
	}
}

func (v *validator) variable(n tree.Node) {
	choices, chosen := n.Get("enum"), n.Get("default")
	for _, choice := range choices.Items() {
		if choice.Text() == chosen.Text() {
			return
		}
	}
	if choices.Len() > 0 && v.version >= v31 {
		v.invalidate("Add it to enum, or choose one of those.", chosen, "the default %q is not in the variable's enum", chosen.Text())
	}
}

func (v *validator) link(n tree.Node) {
	if !n.Get("operationId").IsSet() && !n.Get("operationRef").IsSet() {
		v.invalidate("Add the operationId of the operation that it leads to.", n, "the link names no operation")
	}
}

func (v *validator) flows(n tree.Node) {
	if n.Len() == 0 {
		v.invalidate("Add a flow, such as authorizationCode, with its URLs.", n, "the scheme has no flow by which to get a token")
	}
}

func (v *validator) swaggerFlow(n tree.Node) {
	needs := map[string][]string{
		"implicit": {"authorizationUrl"}, "password": {"tokenUrl"}, "application": {"tokenUrl"}, "accessCode": {"authorizationUrl", "tokenUrl"},
	}
	for _, url := range needs[n.Get("flow").Text()] {
		if n.Get(url).Text() == "" {
			v.invalidate("Add "+url+".", n, "the scheme's flow has no %s", url)
		}
	}
}
