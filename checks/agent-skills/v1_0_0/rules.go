package agentskills

import (
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks/internal/ruletable"
)

const (
	draft  = "Agent Skills discovery, draft 0.2.0."
	format = "Agent Skills specification, SKILL.md."
	client = "The skills client, 1.7."
)

var rules = ruletable.Table{searchRules.Absent, searchRules.Malformed}

var (
	searchRules = wellknown.NewRules(stepDiscover, "skills index", "If the site has skills for agents to install, list them at "+indexPath+".", draft)

	ruleNotAnIndex = rules.Fail(stepInstall, "not-an-index", draft,
		"The client cannot read a list of skills from the file.",
		`Write {"$schema": "`+schema+`", "skills": [...]}.`)
	ruleSchema = rules.Fail(stepInstall, "unknown-schema", draft,
		"The $schema is not exactly that of the index's version.",
		`Write "$schema": "`+schema+`".`)
	ruleEmpty = rules.Warn(stepInstall, "empty", client,
		"The index lists no skills.",
		"List a skill, or remove the index.")
	ruleSkipped = rules.Warn(stepInstall, "skipped-index", client,
		"The index gives the client nothing, and it installs from the one at the old path.",
		"Mend the index, or remove it.")
	ruleOldVersion = rules.Info(stepInstall, "old-version", draft,
		"The index is of version 0.1.",
		`Version 0.2 adds "$schema": "`+schema+`", and gives each skill a type, a url and a digest in place of files.`)
	ruleBadEntry = rules.Fail(stepInstall, "bad-entry", draft,
		"An entry lacks a member, or has one that the client refuses.",
		"Give each skill a name, a type, a description, a url and a digest.")
	ruleDuplicate = rules.Warn(stepInstall, "duplicate-name", client,
		"Two skills have one name.",
		"Rename or remove one of them.")
	ruleBadDigest = rules.Fail(stepInstall, "bad-digest", draft,
		"A digest is missing, misnamed or misspelt.",
		`Write "digest": "sha256:" and the 64 digits that sha256sum prints for the file.`)
	ruleDigest = rules.Fail(stepInstall, "digest-mismatch", draft,
		"A digest is not that of the bytes that are served.",
		"Compute the digests whenever the site is built.")
	ruleMissing = rules.Fail(stepInstall, "skill-missing", draft,
		"A listed skill cannot be downloaded.",
		"Publish the raw file at that URL, or correct or remove the entry.")
	ruleFrontMatter = rules.Fail(stepInstall, "front-matter", format,
		"A SKILL.md has no YAML front matter with a name and a description.",
		`Start the file with the lines ---, name: ..., description: "..." and ---. Quote a value that holds a colon.`)
	ruleArchive = rules.Fail(stepInstall, "bad-archive", draft,
		"An archive is damaged, unsafe or too large, or has no SKILL.md at its top.",
		`Pack it from inside the skill's folder, as "tar -czf ../skill.tar.gz *" does: no links, and at most 1,000 files and 50 MiB.`)
	ruleFileMissing = rules.Warn(stepInstall, "file-missing", client,
		"A further file of a 0.1 skill is not there.",
		"Publish the file in the skill's folder, or remove it from the list.")
	ruleUnverified = rules.Info(stepInstall, "unverified", "This check's own.",
		"This scan could not read a skill.", "")
	ruleMoving = rules.Info(stepInstall, "moving-target", "This check's own.",
		"A skill's URL names a branch of a repository.",
		"Name a commit or a tag, or serve a copy from the site.")
	ruleNameDiffers = rules.Info(stepInstall, "name-differs", format,
		"A skill's own name is not the one in the index, which names its folder.",
		"Use one name in both.")
	ruleInternal = rules.Info(stepInstall, "internal-skill", client,
		"A listed skill is hidden from the client's list.",
		"Remove metadata.internal, if the skill is for everyone.")
)
