package agentformat

import (
	"strings"

	"golang.org/x/mod/semver"

	"github.com/agentready/agentready/check/tree"
)

// A version is a schema_version, without leading zeros. One that is missing or
// malformed is read as 1.0.
type version struct{ major, minor string }

func versionOf(root tree.Node) version {
	text := root.Get("schema_version").Text()
	if !isVersion(text) {
		return version{major: "1"}
	}
	parts := strings.Split(text, ".")
	return version{strings.TrimLeft(parts[0], "0"), strings.TrimLeft(parts[1], "0")}
}

func (v version) unsupported() bool { return v.major != "1" }

// newer reports whether v may have fields and policies that 1.0 lacks.
func (v version) newer() bool { return v.minor != "" }

// isSemver is stricter than package semver, which takes "1" and "1.0".
func isSemver(text string) bool {
	release, _, _ := strings.Cut(text, "+")
	return semver.Canonical("v"+text) == "v"+release
}

func (j judge) versions() {
	declared := j.root.Get("schema_version")
	switch text := declared.Text(); {
	case isVersion(text) && !isSemver(text):
		j.out.Report(ruleVersionNotSemver, declared, "schema_version %q has a leading zero", text)
	case versionOf(j.root).newer():
		j.out.Report(ruleNewerVersion, declared, "schema_version %s is newer than 1.0, so only what 1.0 defines is checked", text)
	}
	if own := j.root.Get("metadata").Get("version"); own.Text() != "" && !isSemver(own.Text()) {
		j.out.Report(ruleAgentVersion, own, "version %q is not a semantic version, which registries prefer", own.Text())
	}
}
