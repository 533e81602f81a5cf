package internal

import (
	"cmp"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

// parameter has kin-openapi judge how a parameter is written into a request, and
// adds what that does not know.
func (v *validator) parameter(n tree.Node) {
	switch name, in := n.Get("name"), n.Get("in").Text(); {
	case in == "querystring" && (n.Get("schema").Exists() || n.Get("content").Len() != 1):
		v.invalidate("Describe the whole query by one media type under content, not by schema.", n, "a querystring parameter needs content")
	case v.judgeName(name, in):
		v.serialization(n, in, false)
	}
}

func (v *validator) header(n tree.Node) { v.serialization(n, "header", true) }

// judgeName reports whether a name can stand where the parameter is sent.
func (v *validator) judgeName(name tree.Node, in string) bool {
	switch {
	case in == "path" && strings.ContainsAny(name.Text(), "{}"):
		v.invalidate("Write the braces only in the path.", name, "the name %q holds a brace", name.Text())
	case in == "header" && name.Text() != "" && !madeOf(name.Text(), tokenMarks):
		v.invalidate("Use letters, digits and hyphens.", name, "no HTTP header can be called %q", name.Text())
	default:
		return true
	}
	return false
}

func (v *validator) serialization(n tree.Node, in string, header bool) {
	fixes := map[string]string{
		"parameter-name-required":        "Give it the name under which it is sent.",
		"path-parameter-required":        `Add "required": true.`,
		"content-or-schema-exactly-one":  `Give it either "schema", such as {"type": "string"}, or "content".`,
		"parameter-content-single-entry": "Keep one media type.",
		"serialization-method-invalid":   "Use form in a query or cookie, and simple in a path or header. deepObject needs explode.",
	}
	for _, violation := range v.ValidateParameter(v.ctx, n, header) {
		v.invalidate(cmp.Or(fixes[violation.Code], ruleInvalid.Fix), n, "%s", violation.Message)
	}
	if v.version < v31 || in == "query" {
		return
	}
	if empty := n.Get("allowEmptyValue"); empty.IsSet() {
		v.invalidate("Remove it.", empty.Key(), "allowEmptyValue is only for a query parameter")
	}
	encoded := in == "cookie" && n.Get("style").Text() != "cookie" || in == "path" && v.version >= v32
	if reserved := n.Get("allowReserved"); reserved.IsSet() && !encoded && !n.Get("content").Exists() {
		v.invalidate("Remove it.", reserved.Key(), "allowReserved does not apply to this %s", in)
	}
}

func (v *validator) swaggerParameter(n tree.Node) {
	in := n.Get("in").Text()
	if in == "body" || !v.judgeName(n.Get("name"), in) {
		return
	}
	if in == "path" && !n.Get("required").Bool() {
		v.invalidate(`Add "required": true.`, n, "path parameter %q must be required", n.Get("name").Text())
	}
	if kind := n.Get("type"); kind.Text() == "object" || kind.Text() == "file" && in != "formData" {
		v.invalidate("Send an object in the body, and a file as formData.", kind, "a parameter in %s cannot have the type %s", in, kind.Text())
	}
	v.simple(n)
}

// simple judges a parameter or header of Swagger as the schema that it is.
func (v *validator) simple(n tree.Node) {
	v.lint(n, schema.Parameter)
	v.schema(n)
}

// A placed maps each place, such as "query", to the first parameter that is sent there.
type placed map[string]tree.Node

// parameterList judges the parameters of a path or an operation together, and
// those of an operation beside the ones that its path shares.
func (v *validator) parameterList(list tree.Node, shared placed) placed {
	if list.Len() == 0 || !v.spend(list.Len()) {
		return nil
	}
	own, names := placed{}, map[[2]string]bool{}
	for _, item := range list.Items() {
		n, _ := v.reader.Deref(item)
		name, in := prose.Name(n.Get("name").Text()), prose.Name(n.Get("in").Text())
		switch rival := rivalOf(in, name, own, shared); {
		case !v.spend(0):
			return nil
		case name == "" || in == "":
			continue
		case names[[2]string{in, name}]:
			v.invalidate("Remove one of the two.", item, "parameter %q is declared twice", name)
		case rival.Exists():
			v.invalidate("Keep one of the two, and describe the other's content in it.", item,
				"the %s parameter %q cannot be sent with the %s parameter %q", in, name, rival.Get("in").Text(), rival.Get("name").Text())
		}
		if names[[2]string{in, name}] = true; !own[in].Exists() {
			own[in] = n
		}
	}
	return own
}

// rivalOf returns a parameter that leaves no room for one in a place, as either
// of the two takes the whole query or the whole body.
func rivalOf(in, name string, own, shared placed) tree.Node {
	var rivals []string
	switch in {
	case "querystring", "body":
		rivals = []string{in, map[string]string{"querystring": "query", "body": "formData"}[in]}
	case "query":
		rivals = []string{"querystring"}
	case "formData":
		rivals = []string{"body"}
	}
	for _, place := range rivals {
		if own[place].Exists() {
			return own[place]
		}
		if other := shared[place]; other.Exists() && (place != in || other.Get("name").Text() != name) { // unless it is replaced
			return other
		}
	}
	return tree.Node{}
}
