package agentsjson

import (
	"slices"

	"golang.org/x/mod/semver"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/checks/internal/schema"
)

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
