package internal

import (
	"strings"
	"sync"

	"github.com/agentready/agentready/check/shape"
)

// The kinds that the validator itself names.
const (
	kindDocument  kind = "document"
	kindInfo      kind = "info"
	kindSchema    kind = "schema"
	kindScheme    kind = "security scheme"
	kindPathItem  kind = "path item"
	kindParameter kind = "parameter"
)

var grammars = map[version]func() grammar{
	swagger: sync.OnceValue(func() grammar { return swaggerGrammar().finish(swagger) }),
	v30:     sync.OnceValue(func() grammar { return openAPIGrammar(v30).finish(v30) }),
	v31:     sync.OnceValue(func() grammar { return openAPIGrammar(v31).finish(v31) }),
	v32:     sync.OnceValue(func() grammar { return openAPIGrammar(v32).finish(v32) }),
}

func methods() []string {
	return []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}
}

func security() member {
	return value("security", shape.List(shape.Map(shape.List(shape.String()))))
}

// commonGrammar has the objects that Swagger and OpenAPI 3 share.
func commonGrammar() grammar {
	words := shape.Matching("a text", func(s string) bool { return strings.TrimSpace(s) != "" }).NonEmpty()
	docs := one("externalDocs", "external documentation")
	return grammar{
		kindInfo: {members: []member{
			value("title", words).required(), value("version", words).required(), text("summary").since(v31),
			text("description"), text("termsOfService"), one("contact", "contact"), one("license", "license"),
		}},
		"contact": {members: []member{text("name"), text("url"), text("email")}},
		"license": {
			members:   []member{text("name").required(), text("url"), text("identifier").since(v31)},
			exclusive: [][2]string{{"url", "identifier"}},
		},
		"external documentation": {members: []member{text("url").required(), text("description")}},
		"tag": {members: []member{
			text("name").required(), text("description"), docs, text("summary").since(v32), text("parent").since(v32), text("kind").since(v32),
		}},
		"paths": {each: kindPathItem, judge: (*validator).paths},
		kindPathItem: {judge: (*validator).pathItem, members: []member{
			free("$ref"), list("parameters", kindParameter),
			one("get", "operation"), one("put", "operation"), one("post", "operation"), one("delete", "operation"),
			one("options", "operation"), one("head", "operation"), one("patch", "operation"),
			one("trace", "operation").since(v30), text("summary").since(v30), text("description").since(v30), list("servers", "server").since(v30),
			one("query", "operation").since(v32), named("additionalOperations", "operation").keyed(token()).since(v32),
		}},
		"operation": {members: []member{
			text("operationId"), text("summary"), text("description"), texts("tags"), docs, flag("deprecated"), security(),
			list("parameters", kindParameter), one("responses", "responses").required().until(v30), one("responses", "responses").since(v31),
			texts("consumes").until(swagger), texts("produces").until(swagger), transports().until(swagger),
			one("requestBody", "request body").since(v30), named("callbacks", "callback").since(v30), list("servers", "server").since(v30),
		}},
		"responses": {each: "response", judge: (*validator).responses},
		kindSchema:  schemaGrammar(),
		"discriminator": {members: []member{
			text("propertyName").required(), value("mapping", shape.Map(shape.String())), text("defaultMapping").since(v32),
		}},
		"xml": {
			members: []member{
				text("name"), text("namespace"), text("prefix"), flag("attribute"), flag("wrapped"),
				value("nodeType", shape.Enum("element", "attribute", "text", "cdata", "none")).since(v32),
			},
			exclusive: [][2]string{{"nodeType", "attribute"}, {"nodeType", "wrapped"}},
		},
	}
}

// schemaGrammar says which keywords a version has. Package schema judges their
// values, and finds the schemas inside them.
func schemaGrammar() *object {
	members := []member{
		one("xml", "xml"), one("externalDocs", "external documentation"),
		text("discriminator").until(swagger), one("discriminator", "discriminator").since(v30),
	}
	for _, group := range []struct {
		since    version
		keywords string
	}{
		{swagger, `$ref type format title description default example enum readOnly required items properties additionalProperties allOf pattern
			multipleOf maximum minimum exclusiveMaximum exclusiveMinimum maxLength minLength maxItems minItems uniqueItems maxProperties minProperties`},
		{v30, "oneOf anyOf not nullable writeOnly deprecated"},
		{v31, `$id $schema $defs $anchor $comment $dynamicRef $dynamicAnchor const examples if then else prefixItems contains minContains maxContains
			patternProperties propertyNames dependentRequired dependentSchemas unevaluatedItems unevaluatedProperties contentEncoding contentMediaType contentSchema`},
	} {
		for keyword := range strings.FieldsSeq(group.keywords) {
			members = append(members, free(keyword).since(group.since))
		}
	}
	return &object{members: members, judge: (*validator).schema}
}
