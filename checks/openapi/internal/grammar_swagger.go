package internal

import (
	"slices"
	"strings"

	"github.com/agentready/agentready/check/shape"
)

func transports() member {
	return value("schemes", shape.List(shape.Enum("http", "https", "ws", "wss")))
}

// swaggerGrammar has the objects of Swagger 2.0.
func swaggerGrammar() grammar {
	g := commonGrammar()
	host := shape.Matching("a host without a scheme or a path", func(s string) bool { return !strings.ContainsAny(s, `/\{} `) })
	base := shape.Matching("a path that starts with /", func(s string) bool { return strings.HasPrefix(s, "/") })
	g[kindDocument] = &object{members: []member{
		text("swagger"), free("info"), one("paths", "paths"), value("host", host), value("basePath", base), transports(),
		texts("consumes"), texts("produces"), named("definitions", kindSchema), named("parameters", kindParameter), named("responses", "response"),
		named("securityDefinitions", kindScheme), security(), list("tags", "tag"), one("externalDocs", "external documentation"),
	}}
	g["response"] = &object{referable: true, members: []member{
		text("description").required(), one("schema", kindSchema), named("headers", "header").keyed(token()), value("examples", shape.Map(shape.Any())),
	}}

	// What is not in a body is its own schema, whose keywords package schema judges.
	simple := []member{free("type").required(), value("collectionFormat", shape.Enum("csv", "ssv", "tsv", "pipes", "multi"))}
	for keyword := range strings.FieldsSeq(`description format items default enum pattern multipleOf maximum minimum exclusiveMaximum exclusiveMinimum
		maxLength minLength maxItems minItems uniqueItems`) {
		simple = append(simple, free(keyword))
	}
	g["header"] = &object{members: simple, judge: (*validator).simple}
	identity := []member{text("name").required(), value("in", shape.Enum("query", "header", "path", "formData", "body")).required()}
	body := one("schema", kindSchema).required()
	parameter := shapeOf(swagger, slices.Concat(identity, simple, []member{free("required"), flag("allowEmptyValue")})...).
		When("in", "body", shapeOf(swagger, slices.Concat(identity, []member{body, text("description"), flag("required")})...))
	g[kindParameter] = &object{referable: true, shape: &parameter, members: []member{body}, judge: (*validator).swaggerParameter}

	g[kindScheme] = &object{judge: (*validator).swaggerFlow, shape: schemeShape(swagger, map[string][]member{
		"basic":  nil,
		"apiKey": {filled("name"), value("in", shape.Enum("query", "header")).required()},
		"oauth2": {
			value("flow", shape.Enum("implicit", "password", "application", "accessCode")).required(),
			text("authorizationUrl"), text("tokenUrl"), scopes(),
		},
	})}
	return g
}
