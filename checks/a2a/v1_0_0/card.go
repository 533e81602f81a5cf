package a2a

import (
	"bytes"
	"context"
	"strconv"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
)

// A card is an Agent Card, and what the SDKs make of it.
type card struct {
	doc        *check.Document
	root       tree.Node
	interfaces []iface
	// meantFor holds the SDKs of the versions that the card offers.
	meantFor sdks
	// usable is set when some SDK finds an interface.
	usable bool
	// reported holds the places of the flaws that have a finding.
	reported map[tree.Node]bool
	// refusals holds each SDK's first reason to build no client.
	refusals [len(sdkNames)]string
}

func (c *card) refuse(who sdks, reason string) {
	for i := range c.refusals {
		if who&(1<<i) != 0 && c.refusals[i] == "" {
			c.refusals[i] = reason
		}
	}
}

// A part is the members of a card that the same SDKs read.
type part struct {
	readers sdks
	shape   shape.Shape
}

func parts() []part {
	required, optional, object := shape.Required, shape.Optional, shape.Object
	text, flag := shape.String(), shape.Bool()
	texts := shape.List(text)
	scopes := shape.List(shape.Map(texts))
	return []part{
		{legacySDKs | currentSDKs, object(
			required("name", text), required("description", text), required("version", text),
			required("defaultInputModes", texts), required("defaultOutputModes", texts),
			required("capabilities", object(
				optional("streaming", flag), optional("pushNotifications", flag),
				optional("extensions", shape.List(object(required("uri", text), optional("description", text), optional("required", flag), optional("params", object())))),
			)),
			required("skills", shape.List(object(
				required("id", text), required("name", text), required("description", text), required("tags", texts),
				optional("examples", texts), optional("inputModes", texts), optional("outputModes", texts),
			))),
			optional("provider", object(required("organization", text).MistakenAs("name", "organizationName"), required("url", text))),
			optional("documentationUrl", text), optional("iconUrl", text),
			optional("securitySchemes", shape.Map(object())),
			optional("signatures", shape.List(object(required("protected", text), required("signature", text), optional("header", object())))),
		)},
		{legacySDKs, object(
			optional("url", text), optional("preferredTransport", text), optional("protocolVersion", text),
			optional("additionalInterfaces", shape.List(object(optional("url", text), optional("transport", text)))),
			optional("security", scopes), optional("supportsAuthenticatedExtendedCard", flag),
		)},
		{currentSDKs, object(
			optional("supportedInterfaces", shape.List(object(optional("url", text), optional("protocolBinding", text), optional("protocolVersion", text), optional("tenant", text)))),
			optional("securityRequirements", shape.List(object(optional("schemes", shape.Map(shape.Either(texts, object(optional("list", texts)))))))),
		)},
	}
}

func (c *card) judge(ctx context.Context, out *check.Outcome) error {
	c.interfaces, c.reported = interfaces(c.root), map[tree.Node]bool{}
	c.judgeInterfaces(out)
	raise := func(rule check.Rule, at check.Locator, who sdks, said string) {
		c.refuse(who, said)
		out.Report(rule, at, "%s%s", said, (who & c.meantFor).refusal())
	}
	for _, p := range parts() {
		for d := range p.shape.Raising(ruleMissing, shape.Missing).Raising(ruleWrongType, shape.WrongType).Defects(ctx, c.root) {
			if (p.readers&c.meantFor != 0 || c.meantFor == 0) && (d.Fault == shape.Missing || !c.reported[d.At]) {
				raise(d.Rule, d.At, p.readers&refusers(d), d.Message)
			} else {
				c.refuse(p.readers&refusers(d), d.Message)
			}
		}
	}
	for name, scheme := range c.root.Get("securitySchemes").Members() {
		who, fix := schemeRefusers(scheme, c.meantFor)
		if said := "the security scheme " + strconv.Quote(prose.Name(name)) + " is not in the form that every version offered needs"; who&c.meantFor != 0 {
			raise(ruleSecurityScheme.WithFix("%s", fix), scheme.Key(), who, said)
		} else {
			c.refuse(who, said)
		}
	}
	if bytes.HasPrefix(c.doc.Body, []byte("\ufeff")) {
		raise(ruleEncoding, c.doc, go03|go2, "the card starts with a byte-order mark")
	} else if c.doc.Encoding() == "UTF-16" {
		raise(ruleEncoding, c.doc, ^python03, "the card is UTF-16")
	}
	if c.usable && c.meantFor == currentSDKs {
		out.Report(ruleOneVersion.WithFix(`If the agent also speaks 0.3, add "url", "preferredTransport" and "protocolVersion": "0.3.0".`), c.doc, "the card is for A2A 1.0 only, which the 0.3 SDKs do not speak")
	} else if c.usable && c.meantFor == legacySDKs {
		out.Report(ruleOneVersion, c.doc, "the card has no supportedInterfaces, so the JavaScript and Go SDKs for A2A 1.0 use it only if their caller opts in")
	}
	return context.Cause(ctx)
}

// refusers returns the SDKs that cannot decode a card with a defect.
func refusers(d shape.Defect) sdks {
	if d.Fault == shape.Missing || d.At.Kind() == tree.Null {
		return python03
	}
	if root := d.At.Root(); d.At == root.Get("url") || d.At == root.Get("additionalInterfaces") {
		return typedSDKs | js03
	}
	if text := d.At.Text(); text == "true" || text == "false" {
		return typedSDKs &^ python03 // it converts them
	}
	return typedSDKs
}

// schemeWrappers gives the member that holds each type of security scheme in 1.0.
var schemeWrappers = map[string]string{
	"apiKey": "apiKeySecurityScheme", "http": "httpAuthSecurityScheme", "oauth2": "oauth2SecurityScheme",
	"openIdConnect": "openIdConnectSecurityScheme", "mutualTLS": "mtlsSecurityScheme",
}

// schemeRefusers returns the SDKs that cannot decode a security scheme, and what
// those that the card is meant for need.
func schemeRefusers(scheme tree.Node, meantFor sdks) (who sdks, fix string) {
	if scheme.Kind() != tree.Object {
		return 0, "" // a wrong type
	}
	kind := scheme.Get("type").Text()
	var wrapped []string
	for name, wrapper := range schemeWrappers {
		if scheme.Get(wrapper).IsSet() {
			wrapped = append(wrapped, name)
		}
	}
	fix = ruleSecurityScheme.Fix
	if schemeWrappers[kind] == "" {
		if who |= go03 | python03; len(wrapped) == 1 {
			fix = `For 0.3, add "type": "` + wrapped[0] + `" and the scheme's members beside ` + schemeWrappers[wrapped[0]] + "."
		}
	}
	if len(wrapped) != 1 {
		if who |= go2; schemeWrappers[kind] != "" && wrapped == nil {
			fix = `For 1.0, put the scheme's members in "` + schemeWrappers[kind] + `": {...}.`
			if kind == "apiKey" {
				fix += ` There, "in" is called "location".`
			}
			if meantFor&legacySDKs != 0 {
				fix += " Keep them where they are too, for 0.3."
			}
		}
	}
	if oauth := scheme.Get("oauth2SecurityScheme"); oauth.IsSet() && oauth.Get("flows").Len() != 1 {
		who, fix = who|go2, `For 1.0, give "flows" exactly one flow, and each further flow a scheme of its own.`
	}
	return who, fix
}
