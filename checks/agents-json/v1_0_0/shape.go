package agentsjson

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/formats/wildcard"
)

func (r *run) validateShape(ctx context.Context, target *check.Target, out *check.Outcome) error {
	root, err := r.doc.JSON(ctx)
	malformed, isMalformed := errors.AsType[*tree.SyntaxError](err)
	if err != nil && !isMalformed {
		return err
	}
	seen := &Structure{
		Parsed: err == nil, Encoding: r.doc.Encoding(), Shape: classify(root),
		Version: prose.Name(declaredVersion(root).Scalar()), Schema: prose.Name(root.Get("$schema").Text()),
	}
	out.Record(seen)
	if seen.Encoding != "" {
		out.Report(ruleEncoding, r.doc, "the file is in %s", seen.Encoding)
	}
	// Secrets are judged last, but must be known before anything can quote one.
	r.secrets = secretScan{kinds: map[string]bool{}, redact: target.Redact}
	r.secrets.value(ctx, root, "")

	switch {
	case isMalformed:
		seen.ParseError = malformed.Reason
		out.Report(ruleInvalidJSON, malformed, "the document is not JSON: %s", malformed.Reason)
	case !seen.Shape.isContract():
		judgeOtherFormat(out, root, seen, r.optional)
		r.secrets.report(out) // their own step will not run
	default:
		judgeContract(out, root, seen.Shape)
		r.schemas = schema.NewReader(ctx, target)
		r.schemas.Add(r.doc)
		r.contract, err = readContract(out, root, seen.Shape, target.Limits())
		return err
	}
	out.Stop()
	return nil
}

func classify(root tree.Node) Shape {
	switch {
	case root.Kind() != tree.Object:
		return ShapeUnusable
	case wildcard.Is(root):
		return ShapeWildcard
	case wildcard.Resembles(root):
		return ShapeWildcardLike
	case (root.Has("name") && root.Has("url") || root.Get("agents").Kind() >= tree.Array) && !root.Has("capabilities", "skills"):
		return ShapeDirectory
	}
	return ShapeForeign
}

// judgeOtherFormat says what stands in a contract's place. If nobody asked for
// a contract, that is no fault: several formats use the name agents.json.
func judgeOtherFormat(out *check.Outcome, root tree.Node, seen *Structure, optional bool) {
	format, home := "", ""
	if seen.Shape == ShapeForeign {
		format, home = formatOf(root)
		_, seen.Resembles, _ = strings.Cut(format, " ")
	}
	out.Absent()
	switch {
	case optional && seen.Shape == ShapeDirectory:
		out.Report(ruleOtherFormat, root, "this is a directory of agents, not a Wildcard contract, so it is not judged")
	case optional:
		format = cmp.Or(format, schema.Article(root.Kind())+" in an unknown format")
		out.Report(ruleOtherFormat, root, "this is %s, not a Wildcard contract, so it is not judged", format)
	case seen.Shape == ShapeUnusable:
		out.Report(ruleRootNotObject, root, "the document is %s, not an object", schema.Article(root.Kind()))
	case seen.Shape == ShapeDirectory:
		out.Report(ruleDirectoryShape, root, "this is a directory of names and URLs, not a contract that describes flows")
	case format != "":
		rule := ruleForeignDocument.WithFix("Move it to %s. Publish a Wildcard contract here, with agentsJson, info, sources and flows.", home)
		out.Report(rule, root, "this is %s, not a Wildcard agents.json", format)
	case root.Len() == 0:
		out.Report(ruleForeignDocument.WithFix("Add agentsJson, info, sources and flows. %s", draftHint), root, "the object is empty")
	default:
		out.Report(ruleForeignDocument, root, "the document has no agentsJson, sources or flows; its members are %s", prose.List(slices.Collect(root.Names())))
	}
}

// formatOf names a document's format and where it belongs, if it is a known one.
func formatOf(root tree.Node) (format, home string) {
	declares := func(words string) bool { return strings.Contains(root.Get("$schema").Text(), words) }
	switch {
	case root.Has("openapi", "swagger"):
		format, home = "an OpenAPI description", "/openapi.json, and name it in sources"
	case root.Has("skills") &&
		(root.Has("protocolVersion", "supportedInterfaces", "defaultInputModes") || root.Has("capabilities") && root.Has("url")):
		format, home = "an A2A Agent Card", "/.well-known/agent-card.json"
	case root.Has("name_for_model", "description_for_model"):
		format, home = "a plugin manifest", "/.well-known/ai-plugin.json"
	case root.Has("serverInfo", "remotes", "mcpServers"), declares("modelcontextprotocol"):
		format, home = "an MCP server card", "your MCP endpoint followed by /server-card"
	case declares("agentskills"):
		format, home = "an Agent Skills index", "/.well-known/agent-skills/index.json"
	case root.Has("execution_policy"):
		format, home = "an Agent Format definition", "a file named NAME.agf.yaml"
	}
	return format, home
}

func judgeContract(out *check.Outcome, root tree.Node, shape Shape) {
	if shape == ShapeWildcardLike {
		out.Report(ruleWildcardLike, root, "the document resembles a Wildcard contract, but has neither agentsJson nor both sources and flows")
	} else if !root.Get("info").IsSet() {
		out.Report(ruleInfoMissing, root, "the document has no info")
	}
	for repeat, first := range root.Repeats() {
		out.Report(ruleRepeatedKey, repeat, "the key %q is repeated; the last value is the one checked here", first.Text())
	}
	judgeVersion(out, root, shape)
}

// first returns the first of the named members that is there and is not null.
func first(n tree.Node, names ...string) tree.Node {
	var null tree.Node
	for _, name := range names {
		if member := n.Get(name); member.IsSet() {
			return member
		} else if member.Exists() {
			null = member
		}
	}
	return cmp.Or(null, n.Get(names[0]))
}

// versionNames are the members in which other contracts give the format's
// version. A bare "version" may as well be the API's.
var versionNames = []string{"agentsJson", "schemaVersion", "schema_version", "specVersion", "spec_version"}

func declaredVersion(root tree.Node) tree.Node {
	return first(root, slices.Concat(versionNames, []string{"version"})...)
}

func judgeVersion(out *check.Outcome, root tree.Node, shape Shape) {
	declaredSchema := root.Get("$schema")
	if declaredSchema.IsSet() && declaredSchema.Kind() != tree.String {
		out.Report(ruleVersionMalformed.WithFix("Give the URL of the schema, or remove $schema."), declaredSchema,
			"$schema is %s, not a URL", schema.Article(declaredSchema.Kind()))
	}
	version := root.Get("agentsJson")
	if !version.IsSet() && shape == ShapeWildcardLike {
		version = first(root, versionNames...)
	}
	name, v := version.Key().Text(), "v"+version.Scalar()
	strict := name == "agentsJson" // the others may be numbers, dates or names
	switch kind := version.Kind(); {
	case !version.IsSet():
		if shape == ShapeWildcard || !declaredVersion(root).IsSet() && !declaredSchema.IsSet() {
			out.Report(ruleVersionMissing, root, "agentsJson, the version of the format, is missing")
		}
	case kind != tree.String && (strict || kind != tree.Number):
		out.Report(ruleVersionMalformed, version, "%s is %s, not a version in quotes", name, schema.Article(kind))
	case strict && semver.Canonical(v)+semver.Build(v) != v:
		out.Report(ruleVersionMalformed, version, "agentsJson is %q, which is not a semantic version", version.Text())
	case semver.IsValid(v) && semver.MajorMinor(v) != "v0.1":
		age := "newer"
		if semver.Compare(v, "v0.1.0") < 0 {
			age = "older"
		}
		out.Report(ruleVersionUnsupported, version, "version %s is %s than 0.1.x, by which it was checked", version.Scalar(), age)
	}
}
