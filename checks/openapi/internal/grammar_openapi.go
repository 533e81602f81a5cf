package internal

import (
	"maps"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/shape"
)

// openAPIGrammar has the objects of OpenAPI 3.
func openAPIGrammar(v version) grammar {
	g := commonGrammar()
	g[kindDocument] = &object{members: []member{
		text("openapi"), free("info"), one("paths", "paths"), one("components", "components"), list("servers", "server"),
		list("tags", "tag"), one("externalDocs", "external documentation"), security(),
		named("webhooks", kindPathItem).since(v31), text("jsonSchemaDialect").since(v31),
		value("$self", shape.Matching("a URI without a fragment", func(s string) bool { return !strings.Contains(s, "#") })).since(v32),
	}}
	name := shape.Matching("a name of letters, digits and . - _", func(s string) bool { return madeOf(s, ".-_") })
	component := func(member string, k kind) member { return named(member, k).keyed(name) }
	g["components"] = &object{members: []member{
		component("schemas", kindSchema), component("responses", "response"), component("parameters", kindParameter),
		component("examples", "example"), component("requestBodies", "request body"), component("headers", "header"),
		component("securitySchemes", kindScheme), component("links", "link"), component("callbacks", "callback"),
		component("pathItems", kindPathItem).since(v31), component("mediaTypes", "media type").since(v32),
	}}
	g["server"] = &object{judge: (*validator).server, members: []member{
		text("url").required(), text("description"), named("variables", "server variable"), text("name").since(v32),
	}}
	g["server variable"] = &object{judge: (*validator).variable, members: []member{
		text("default").required(), text("description"), texts("enum").until(v30), value("enum", shape.List(shape.String()).NonEmpty()).since(v31),
	}}
	g["callback"] = &object{referable: true, each: kindPathItem}
	maps.Copy(g, messageGrammar(v))
	maps.Copy(g, schemeGrammar(v))
	return g
}

// messageGrammar has the parts of requests and responses.
func messageGrammar(v version) grammar {
	places, styles := []string{"query", "header", "path", "cookie"}, []string{"form", "spaceDelimited", "pipeDelimited", "deepObject"}
	allStyles := slices.Concat(styles, []string{"simple", "matrix", "label"})
	if v >= v32 {
		places, allStyles = append(places, "querystring"), append(allStyles, "cookie")
	}
	content, headers := named("content", "media type"), named("headers", "header").keyed(token())
	examples := []member{free("example"), named("examples", "example")}
	header := slices.Concat(examples, []member{
		text("description"), flag("required"), flag("deprecated"), flag("allowEmptyValue"), one("schema", kindSchema), content,
		value("style", shape.Enum(allStyles...)), flag("explode"), flag("allowReserved"),
	})
	serialized := [][2]string{{"example", "examples"}, {"content", "style"}, {"content", "explode"}, {"content", "allowReserved"}}
	positional := []member{list("prefixEncoding", "encoding").since(v32), one("itemEncoding", "encoding").since(v32)}
	encodings := [][2]string{{"encoding", "prefixEncoding"}, {"encoding", "itemEncoding"}}
	return grammar{
		kindParameter: {
			referable: true, exclusive: serialized, judge: (*validator).parameter,
			members: slices.Concat(header, []member{text("name").required(), value("in", shape.Enum(places...)).required()}),
		},
		"header":       {referable: true, exclusive: serialized, judge: (*validator).header, members: header},
		"request body": {referable: true, members: []member{content.required(), text("description"), flag("required")}},
		"response": {referable: true, members: []member{
			text("description").required().until(v31), text("description").since(v32), text("summary").since(v32), content, headers, named("links", "link"),
		}},
		"media type": {
			referable: v >= v32, exclusive: append([][2]string{{"example", "examples"}}, encodings...),
			members: slices.Concat(examples, positional, []member{
				one("schema", kindSchema), named("encoding", "encoding"), one("itemSchema", kindSchema).since(v32), text("description").since(v32),
			}),
		},
		"encoding": {exclusive: encodings, members: slices.Concat(positional, []member{
			text("contentType"), headers, value("style", shape.Enum(styles...)), flag("explode"), flag("allowReserved"), named("encoding", "encoding").since(v32),
		})},
		"example": {
			referable: true,
			exclusive: [][2]string{{"value", "externalValue"}, {"value", "dataValue"}, {"value", "serializedValue"}, {"serializedValue", "externalValue"}},
			members: []member{
				text("summary"), text("description"), free("value"), text("externalValue"), free("dataValue").since(v32), text("serializedValue").since(v32),
			},
		},
		"link": {referable: true, judge: (*validator).link, exclusive: [][2]string{{"operationId", "operationRef"}}, members: []member{
			text("operationId"), text("operationRef"), value("parameters", shape.Map(shape.Any())), free("requestBody"), text("description"), one("server", "server"),
		}},
	}
}

func filled(name string) member { return value(name, shape.String().NonEmpty()).required() }

func scopes() member { return value("scopes", shape.Map(shape.String())) }

// schemeShape returns the shape of a security scheme, which its type decides.
func schemeShape(v version, types map[string][]member) *shape.Shape {
	common := []member{
		value("type", shape.Enum(slices.Sorted(maps.Keys(types))...)).required(), text("description"), flag("deprecated").since(v32),
	}
	untyped := slices.Clone(common) // which may have the members of any type
	for _, name := range slices.Sorted(maps.Keys(types)) {
		for _, m := range types[name] {
			untyped = append(untyped, free(m.name))
		}
	}
	s := shapeOf(v, untyped...)
	for name, own := range types {
		s = s.When("type", name, shapeOf(v, slices.Concat(common, own)...))
	}
	return &s
}

func schemeGrammar(v version) grammar {
	flows := one("flows", "flows").required()
	types := map[string][]member{
		"apiKey":        {filled("name"), value("in", shape.Enum("query", "header", "cookie")).required()},
		"http":          {filled("scheme"), text("bearerFormat")},
		"oauth2":        {flows, text("oauth2MetadataUrl").since(v32)},
		"openIdConnect": {filled("openIdConnectUrl")},
	}
	if v >= v31 {
		types["mutualTLS"] = nil
	}
	flow := func(urls ...member) *object {
		return &object{members: append(urls, text("refreshUrl"), scopes().required())}
	}
	authorization, token := filled("authorizationUrl"), filled("tokenUrl")
	return grammar{
		kindScheme: {referable: true, shape: schemeShape(v, types), members: []member{flows}},
		"flows": {judge: (*validator).flows, members: []member{
			one("implicit", "implicit flow"), one("password", "token flow"), one("clientCredentials", "token flow"),
			one("authorizationCode", "code flow"), one("deviceAuthorization", "device flow").since(v32),
		}},
		"implicit flow": flow(authorization),
		"token flow":    flow(token),
		"code flow":     flow(authorization, token),
		"device flow":   flow(filled("deviceAuthorizationUrl"), token),
	}
}
