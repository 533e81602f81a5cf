package openapi

import (
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/openapi"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/lazy"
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
			v.invalidate("Start it with a slash, and put the host in servers.", item.Key(), "the path %q does not start with /", path)
		}
		if !strings.Contains(path, "{") || v.version == swagger || !v.spend(1) {
			continue
		}
		form := pathParameter().ReplaceAllLiteralString(path, "{}")
		twin, met := first[form]
		if !met {
			first[form] = item
		} else if other := twin.Key().Text(); other != path {
			// Clients manage as long as the method tells the two apart.
			rule := ruleTechnicality
			if slices.ContainsFunc(openapi.Methods, func(m string) bool { return item.Get(m).Exists() && twin.Get(m).Exists() }) {
				rule = ruleInvalid
			}
			v.report(rule.WithFix("Merge the two under one name."), item.Key(), "the path %q differs from %q only in the names of its parameters", path, other)
		}
	}
}

var pathParameter = lazy.Regexp(`\{[^}]*\}?`)

func (v *validator) pathItem(n tree.Node) {
	shared := v.parameterList(n.Get("parameters"), nil)
	for _, method := range openapi.Methods {
		v.parameterList(n.Get(method).Get("parameters"), shared)
	}
	for method, operation := range n.Get("additionalOperations").Members() {
		if !v.spend(0) {
			return
		}
		if own := strings.ToLower(method); slices.Contains(openapi.Methods, own) && method == strings.ToUpper(method) {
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
	for _, written := range pathParameter().FindAllString(prose.Clip(n.Get("url").Text(), longest), -1) {
		if name, closed := strings.CutSuffix(written[1:], "}"); closed && !n.Get("variables").Has(name) {
			v.invalidate("Give it a default under the server's variables.", n.Get("url"), "the server's variable {%s} has no value", name)
			return
		}
	}
}

func (v *validator) variable(n tree.Node) {
	choices, chosen := n.Get("enum").Texts(), n.Get("default")
	if choices != nil && v.version >= v31 && !slices.Contains(choices, chosen.Text()) {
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

// parameter has kin-openapi judge how a parameter is written into a request, and
// adds what that does not know.
func (v *validator) parameter(n tree.Node) {
	switch name, in := n.Get("name"), n.Get("in").Text(); {
	case in == "querystring" && (n.Get("schema").Exists() || n.Get("content").Len() != 1):
		v.invalidate("Describe the whole query by one media type under content, not by schema.", n, "a querystring parameter needs content")
	case v.judgeName(name, in):
		v.serialization(n, name.Text(), in)
	}
}

func (v *validator) header(n tree.Node) { v.serialization(n, n.Key().Text(), "header") }

// judgeName reports whether a name can stand where the parameter is sent.
func (v *validator) judgeName(name tree.Node, in string) bool {
	switch {
	case in == "path" && strings.ContainsAny(name.Text(), "{}"):
		v.invalidate("Write the braces only in the path.", name, "the name %q holds a brace", name.Text())
	case in == "header" && name.Text() != "" && !httpguts.ValidHeaderFieldName(name.Text()):
		v.invalidate("Use letters, digits and hyphens.", name, "no HTTP header can be called %q", name.Text())
	default:
		return true
	}
	return false
}

func (v *validator) serialization(n tree.Node, name, in string) {
	for _, problem := range v.ValidateParameter(v.ctx, n, prose.Name(name), in) {
		problem.Report(v.out, ruleInvalid)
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

var rivals = map[string][]string{
	"querystring": {"querystring", "query"}, "query": {"querystring"}, "body": {"body", "formData"}, "formData": {"body"},
}

// rivalOf returns a parameter that leaves no room for one in a place, as either
// of the two takes the whole query or the whole body.
func rivalOf(in, name string, own, shared placed) tree.Node {
	for _, place := range rivals[in] {
		if own[place].Exists() {
			return own[place]
		}
		if other := shared[place]; other.Exists() && (place != in || other.Get("name").Text() != name) { // unless it is replaced
			return other
		}
	}
	return tree.Node{}
}

// isOwnSchema reports whether n is a schema in the dialect of the description's
// version, and not one in another draft or a parameter of Swagger.
func (v *validator) isOwnSchema(n tree.Node) bool {
	if v.version < v31 {
		return v.version == v30 || !n.Get("in").Exists() && !v.visited[visit{"header", n}]
	}
	namesOldDraft := func(n tree.Node) bool { return schema.IsOldDraft(n.Get("$schema")) }
	depth := 0
	for outer := range n.Ancestors() {
		if depth++; namesOldDraft(outer) || depth > 24 && !v.spend(1) {
			return false
		}
	}
	return !namesOldDraft(n) && !v.reader.Legacy(n)
}

// schema judges the keywords whose form differs between versions.
func (v *validator) schema(n tree.Node) {
	bad := func(fix string, at tree.Node, format string, args ...any) {
		v.report(ruleBadSchema.WithFix("%s", fix), at, format, args...)
	}
	types, items := n.Get("type"), n.Get("items")
	for _, keyword := range [...]string{"exclusiveMinimum", "exclusiveMaximum"} {
		if bound := n.Get(keyword); bound.Kind() == tree.Bool && v.version >= v31 {
			bad("Write the bound itself here.", bound, "%s is true or false, but from OpenAPI 3.1 it is a number", keyword)
		} else if bound.Kind() == tree.Number && v.version < v31 {
			bad("Write true here, and the number in minimum or maximum.", bound, "%s is a number, but before OpenAPI 3.1 it is true or false", keyword)
		}
	}
	switch {
	case items.Kind() == tree.Array && v.version >= v30:
		bad("Give one schema for all items. OpenAPI 3.1 has prefixItems for a tuple.", items, "items is a list, not a schema")
	case v.version == v30 && (types.Kind() == tree.Array || types.Text() == "null"):
		bad(`Give one type, with "nullable": true if it may be null; or declare OpenAPI 3.1.`, types, `a list of types, and the type "null", came with OpenAPI 3.1`)
	case v.version < v31 && types.Text() == "array" && !items.IsSet():
		bad(`Add "items" with their schema, such as {"type": "string"}.`, n, "an array does not say what its items are")
	case v.version == v30 && n.Get("readOnly").Bool() && n.Get("writeOnly").Bool():
		bad("Remove one of the two.", n.Get("writeOnly").Key(), "readOnly and writeOnly exclude each other")
	}
	v.judgeDefault(n)
}

// judgeDefault warns only of what the specification forbids: the wrong type, before 3.1.
func (v *validator) judgeDefault(n tree.Node) {
	const fix = "Make the default a value that the schema allows, or remove it."
	switch value := n.Get("default"); {
	case !value.IsSet():
	case !schema.FitsType(n, value) && v.version < v31:
		v.report(ruleBadSchema.WithFix(fix), value, "the default is %s, not of type %s", schema.Article(value.Kind()), n.Get("type").Text())
	case !schema.FitsType(n, value):
		v.report(ruleTechnicality.WithFix(fix), value, "the default is %s, which the schema's type does not allow", schema.Article(value.Kind()))
	case value.Kind() < tree.Array && n.Get("enum").Len() > 0 && v.spend(n.Get("enum").Len()/64) && !isChoice(value, n.Get("enum")):
		v.report(ruleTechnicality.WithFix(fix), value, "the default %q is not in the schema's enum", value.Scalar())
	}
}

func isChoice(value, choices tree.Node) bool {
	return choices.Kind() == tree.Array && choices.Any(func(choice tree.Node) bool {
		return choice.Scalar() == value.Scalar() || value.Kind() == tree.Number && schema.SameScalar(choice, value)
	})
}
