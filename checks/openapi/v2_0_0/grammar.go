package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/lazy"
)

// A version of the specification is ten times its major number, plus its minor.
type version int

const swagger, v30, v31, v32 version = 20, 30, 31, 32

// A kind names one of the specification's objects.
type kind string

// A grammar has the objects of one version. A shape cannot hold itself or follow a
// reference, so each object has a shallow one, and names the kinds inside it.
type grammar map[kind]*object

type object struct {
	members []member
	// each is the kind of every member but the extensions, if authors choose the names.
	each kind
	// referable says that a $ref may stand in its place.
	referable bool
	// exclusive holds the pairs of members of which only one may be set.
	exclusive [][2]string
	// judge, if set, has the rules that a table cannot hold.
	judge func(*validator, tree.Node)
	// shape is made from members, unless it is given.
	shape *shape.Shape
}

type member struct {
	name     string
	shape    shape.Shape
	holds    kind      // of its value, or of each entry of its value
	within   tree.Kind // of the value, if it has entries
	needed   bool
	from, to version // the first and last that have it, or zero
}

func value(name string, s shape.Shape) member { return member{name: name, shape: s} }
func text(name string) member                 { return value(name, shape.String()) }
func flag(name string) member                 { return value(name, shape.Bool()) }
func free(name string) member                 { return value(name, shape.Any()) }
func texts(name string) member                { return value(name, shape.List(shape.String())) }
func one(name string, k kind) member          { return member{name: name, holds: k} }

func list(name string, k kind) member {
	return member{name: name, shape: shape.List(shape.Any()), holds: k, within: tree.Array}
}

func named(name string, k kind) member {
	return member{name: name, shape: shape.Map(shape.Any()), holds: k, within: tree.Object}
}

func (m member) required() member { m.needed = true; return m }

func (m member) since(v version) member { m.from = v; return m }

func (m member) until(v version) member { m.to = v; return m }

func (m member) keyed(names shape.Shape) member { m.shape = m.shape.Keyed(names); return m }

func (m member) in(v version) bool { return v >= m.from && (m.to == 0 || v <= m.to) }

// shapeOf returns the shape of an object with those of the members that v has.
func shapeOf(v version, members ...member) shape.Shape {
	var rows []shape.Member
	for _, m := range members {
		switch {
		case !m.in(v):
		case m.needed:
			rows = append(rows, shape.Required(m.name, m.shape))
		default:
			rows = append(rows, shape.Optional(m.name, m.shape))
		}
	}
	return shape.Object(rows...).Advising(func(d shape.Defect) string {
		name := d.At.Text()
		if i := slices.IndexFunc(members, func(m member) bool { return m.name == name && m.from > v }); i >= 0 && d.Fault >= shape.Misspelt {
			return "It belongs to OpenAPI " + members[i].from.String() + ": declare that version, or remove it."
		}
		if d.Fault == shape.Unknown && d.Nearest == "" {
			return `Remove it, or start its name with "x-" if it is your own.`
		}
		return ""
	})
}

// String returns "3.1".
func (v version) String() string { return fmt.Sprintf("%d.%d", v/10, v%10) }

// finish gives each object its shape and rules, and drops the members that v lacks.
func (g grammar) finish(v version) grammar {
	for k, o := range g {
		s := shapeOf(v, o.members...)
		if o.shape != nil {
			s = *o.shape
		} else if o.each != "" {
			s = shape.Map(shape.Any())
		}
		switch {
		case k != kindKeywords:
			s = s.Raising(ruleInvalid).Raising(ruleInvalid, shape.Misspelt, shape.Unknown)
		case v >= v31: // where any keyword is allowed
			s = s.Raising(ruleBadSchema).Raising(ruleTechnicality, shape.Misspelt)
		default:
			s = s.Raising(ruleBadSchema).Raising(ruleBadSchema, shape.Misspelt, shape.Unknown)
		}
		o.shape = new(s.Raising(ruleTechnicality, shape.Null))
		o.members = slices.DeleteFunc(slices.Clone(o.members), func(m member) bool { return !m.in(v) })
	}
	return g
}

func (o *object) has(name string) bool {
	return slices.ContainsFunc(o.members, func(m member) bool { return m.name == name })
}

func isExtension(name string) bool { return strings.HasPrefix(name, "x-") }

var (
	// token allows the name of a header or a method (RFC 9110, 5.6.2).
	token         = shape.Matching("a name that HTTP allows: letters, digits and !#$%&'*+-.^_`|~", httpguts.ValidHeaderFieldName)
	componentName = lazy.Regexp(`^[\w.-]+$`)

	security   = value("security", shape.List(shape.Map(shape.List(shape.String()))))
	scopes     = value("scopes", shape.Map(shape.String()))
	transports = value("schemes", shape.List(shape.Enum("http", "https", "ws", "wss")))
)

// The kinds that the validator itself names.
const (
	kindDocument  kind = "document"
	kindInfo      kind = "info"
	kindSchema    kind = "schema"
	kindKeywords  kind = "keywords" // of one schema object, once it is linted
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
			one("query", "operation").since(v32), named("additionalOperations", "operation").keyed(token).since(v32),
		}},
		"operation": {members: []member{
			text("operationId"), text("summary"), text("description"), texts("tags"), docs, flag("deprecated"), security,
			list("parameters", kindParameter), one("responses", "responses").required().until(v30), one("responses", "responses").since(v31),
			texts("consumes").until(swagger), texts("produces").until(swagger), transports.until(swagger),
			one("requestBody", "request body").since(v30), named("callbacks", "callback").since(v30), list("servers", "server").since(v30),
		}},
		"responses":  {each: "response", judge: (*validator).responses},
		kindKeywords: schemaGrammar(),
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
	own := []member{
		one("xml", "xml"), one("externalDocs", "external documentation"),
		text("discriminator").until(swagger), one("discriminator", "discriminator").since(v30),
	}
	return &object{judge: (*validator).schema, members: slices.Concat(own,
		keywords(swagger, `$ref type format title description default example enum readOnly required items properties additionalProperties
			allOf pattern multipleOf maximum minimum exclusiveMaximum exclusiveMinimum maxLength minLength maxItems minItems uniqueItems
			maxProperties minProperties`),
		keywords(v30, "oneOf anyOf not nullable writeOnly deprecated"),
		keywords(v31, `$id $schema $defs $anchor $comment $dynamicRef $dynamicAnchor const examples if then else prefixItems
			contains minContains maxContains patternProperties propertyNames dependentRequired dependentSchemas
			unevaluatedItems unevaluatedProperties contentEncoding contentMediaType contentSchema`),
	)}
}

// keywords returns a member that may hold anything for each of the names.
func keywords(since version, names string) (members []member) {
	for name := range strings.FieldsSeq(names) {
		members = append(members, free(name).since(since))
	}
	return members
}

// openAPIGrammar has the objects of OpenAPI 3.
func openAPIGrammar(v version) grammar {
	g := commonGrammar()
	g[kindDocument] = &object{members: []member{
		text("openapi"), free("info"), one("paths", "paths"), one("components", "components"), list("servers", "server"),
		list("tags", "tag"), one("externalDocs", "external documentation"), security,
		named("webhooks", kindPathItem).since(v31), text("jsonSchemaDialect").since(v31),
		value("$self", shape.Matching("a URI without a fragment", func(s string) bool { return !strings.Contains(s, "#") })).since(v32),
	}}
	name := shape.Matching("a name of letters, digits and . - _", componentName().MatchString)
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
	content, headers := named("content", "media type"), named("headers", "header").keyed(token)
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
		return &object{members: append(urls, text("refreshUrl"), scopes.required())}
	}
	authorizationURL, tokenURL := filled("authorizationUrl"), filled("tokenUrl")
	return grammar{
		kindScheme: {referable: true, shape: schemeShape(v, types), members: []member{flows}},
		"flows": {judge: (*validator).flows, members: []member{
			one("implicit", "implicit flow"), one("password", "token flow"), one("clientCredentials", "token flow"),
			one("authorizationCode", "code flow"), one("deviceAuthorization", "device flow").since(v32),
		}},
		"implicit flow": flow(authorizationURL),
		"token flow":    flow(tokenURL),
		"code flow":     flow(authorizationURL, tokenURL),
		"device flow":   flow(filled("deviceAuthorizationUrl"), tokenURL),
	}
}

// swaggerGrammar has the objects of Swagger 2.0.
func swaggerGrammar() grammar {
	g := commonGrammar()
	host := shape.Matching("a host without a scheme or a path", func(s string) bool { return !strings.ContainsAny(s, `/\{} `) })
	base := shape.Matching("a path that starts with /", func(s string) bool { return strings.HasPrefix(s, "/") })
	g[kindDocument] = &object{members: []member{
		text("swagger"), free("info"), one("paths", "paths"), value("host", host), value("basePath", base), transports,
		texts("consumes"), texts("produces"), named("definitions", kindSchema), named("parameters", kindParameter), named("responses", "response"),
		named("securityDefinitions", kindScheme), security, list("tags", "tag"), one("externalDocs", "external documentation"),
	}}
	g["response"] = &object{referable: true, members: []member{
		text("description").required(), one("schema", kindSchema), named("headers", "header").keyed(token), value("examples", shape.Map(shape.Any())),
	}}

	// What is not in a body is its own schema, whose keywords package schema judges.
	simple := []member{free("type").required(), value("collectionFormat", shape.Enum("csv", "ssv", "tsv", "pipes", "multi"))}
	simple = append(simple, keywords(swagger, `description format items default enum pattern multipleOf maximum minimum
		exclusiveMaximum exclusiveMinimum maxLength minLength maxItems minItems uniqueItems`)...)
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
			text("authorizationUrl"), text("tokenUrl"), scopes,
		},
	})}
	return g
}
