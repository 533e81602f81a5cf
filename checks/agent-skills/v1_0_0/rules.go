package agentskills

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

const (
	draft  = "Agent Skills discovery, draft 0.2.0."
	format = "Agent Skills specification, SKILL.md."
	client = "The skills client, 1.7."
)

var (
	searchRules = wellknown.NewRules(stepDiscover, "skills index", "If the site has skills for agents to install, list them at "+indexPath+".", draft)

	ruleNotAnIndex = check.Rule{
		ID: "not-an-index", Step: stepInstall, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "The client cannot read a list of skills from the file.",
		Fix:     `Write {"$schema": "` + schema + `", "skills": [...]}.`,
	}
	ruleSchema = check.Rule{
		ID: "unknown-schema", Step: stepInstall, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "The $schema is not exactly that of the index's version.",
		Fix:     `Write "$schema": "` + schema + `".`,
	}
	ruleEmpty = check.Rule{
		ID: "empty", Step: stepInstall, Severity: evidence.SeverityWarn, Clause: client,
		Summary: "The index lists no skills.",
		Fix:     "List a skill, or remove the index.",
	}
	ruleSkipped = check.Rule{
		ID: "skipped-index", Step: stepInstall, Severity: evidence.SeverityWarn, Clause: client,
		Summary: "The index gives the client nothing, and it installs from the one at the old path.",
		Fix:     "Mend the index, or remove it.",
	}
	ruleOldVersion = check.Rule{
		ID: "old-version", Step: stepInstall, Severity: evidence.SeverityInfo, Clause: draft,
		Summary: "The index is of version 0.1.",
		Fix:     `Version 0.2 adds "$schema": "` + schema + `", and gives each skill a type, a url and a digest in place of files.`,
	}
	ruleBadEntry = check.Rule{
		ID: "bad-entry", Step: stepInstall, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "An entry lacks a member, or has one that the client refuses.",
		Fix:     "Give each skill a name, a type, a description, a url and a digest.",
	}
	ruleDuplicate = check.Rule{
		ID: "duplicate-name", Step: stepInstall, Severity: evidence.SeverityWarn, Clause: client,
		Summary: "Two skills have one name.",
		Fix:     "Rename or remove one of them.",
	}
	ruleBadDigest = check.Rule{
		ID: "bad-digest", Step: stepInstall, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "A digest is missing, misnamed or misspelt.",
		Fix:     `Write "digest": "sha256:" and the 64 digits that sha256sum prints for the file.`,
	}
	ruleDigest = check.Rule{
		ID: "digest-mismatch", Step: stepInstall, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "A digest is not that of the bytes that are served.",
		Fix:     "Compute the digests whenever the site is built.",
	}
	ruleMissing = check.Rule{
		ID: "skill-missing", Step: stepInstall, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "A listed skill cannot be downloaded.",
		Fix:     "Publish the raw file at that URL, or correct or remove the entry.",
	}
	ruleFrontMatter = check.Rule{
		ID: "front-matter", Step: stepInstall, Severity: evidence.SeverityFail, Clause: format,
		Summary: "A SKILL.md has no YAML front matter with a name and a description.",
		Fix:     `Start the file with the lines ---, name: ..., description: "..." and ---. Quote a value that holds a colon.`,
	}
	ruleArchive = check.Rule{
		ID: "bad-archive", Step: stepInstall, Severity: evidence.SeverityFail, Clause: draft,
		Summary: "An archive is damaged, unsafe or too large, or has no SKILL.md at its top.",
		Fix:     `Pack it from inside the skill's folder, as "tar -czf ../skill.tar.gz *" does: no links, and at most 1,000 files and 50 MiB.`,
	}
	ruleFileMissing = check.Rule{
		ID: "file-missing", Step: stepInstall, Severity: evidence.SeverityWarn, Clause: client,
		Summary: "A further file of a 0.1 skill is not there.",
		Fix:     "Publish the file in the skill's folder, or remove it from the list.",
	}
	ruleUnverified = check.Rule{
		ID: "unverified", Step: stepInstall, Severity: evidence.SeverityInfo, Clause: "This check's own.",
		Summary: "This scan could not read a skill.",
	}
	ruleMoving = check.Rule{
		ID: "moving-target", Step: stepInstall, Severity: evidence.SeverityInfo, Clause: "This check's own.",
		Summary: "A skill's URL names a branch of a repository.",
		Fix:     "Name a commit or a tag, or serve a copy from the site.",
	}
	ruleNameDiffers = check.Rule{
		ID: "name-differs", Step: stepInstall, Severity: evidence.SeverityInfo, Clause: format,
		Summary: "A skill's own name is not the one in the index, which names its folder.",
		Fix:     "Use one name in both.",
	}
	ruleInternal = check.Rule{
		ID: "internal-skill", Step: stepInstall, Severity: evidence.SeverityInfo, Clause: client,
		Summary: "A listed skill is hidden from the client's list.",
		Fix:     "Remove metadata.internal, if the skill is for everyone.",
	}
)

func rules() []check.Rule {
	return []check.Rule{
		searchRules.Absent, searchRules.Malformed,
		ruleNotAnIndex, ruleSchema, ruleEmpty, ruleSkipped, ruleOldVersion, ruleBadEntry, ruleDuplicate, ruleBadDigest, ruleDigest,
		ruleMissing, ruleFrontMatter, ruleArchive, ruleFileMissing, ruleUnverified, ruleMoving, ruleNameDiffers, ruleInternal,
	}
}
