package internal

import (
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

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
	number, isNumber := value.Float()
	for _, choice := range choices.Items() {
		if other, ok := choice.Float(); isNumber && ok && other == number || choice.Scalar() == value.Scalar() {
			return true
		}
	}
	return false
}
