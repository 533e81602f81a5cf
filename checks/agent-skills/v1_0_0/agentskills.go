// Package agentskills is the agent-skills check. Its verdict is that of "npx skills add",
// which drops what it dislikes and never says why. An index of version 0.1 or 0.2 may be at
// either path. What makes the client drop the index or a skill fails; but if the first index
// gives it nothing and the one at the old path works, that only warns.
//
// Every entry is judged, up to 10,000. A sample of the skills is opened, on any public
// host, and as many further files of 0.1 skills. A finding gives the true digest, and says
// if line endings explain the difference. A skill that cannot be read is a note.
//
// An archive is read in memory, and refused as soon as it declares or passes the client's
// limits of 1,000 files and 50 MiB. Nothing in a skill is run. A local file may be an
// index, with the skills beside it, or one SKILL.md.
package agentskills

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

// ID is the check's id.
const ID = "agent-skills"

const (
	stepDiscover = "discover-index"
	stepInstall  = "validate-skills"

	indexPath = "/.well-known/agent-skills/index.json"
	oldPath   = "/.well-known/skills/index.json"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "Agent Skills",
		Summary:  "The skills that the site lists can be installed: the index is valid, and each skill has its digest and front matter.",
		Spec:     "Agent Skills discovery, drafts 0.1 and 0.2.0, https://github.com/cloudflare/agent-skills-discovery-rfc",
		Category: "Actions", Maturity: "Emerging",
		Paths: []string{indexPath, oldPath}, Files: []string{skillFile}, Lists: 2,
		Rules: rules, Recognize: wellknown.Recognizer(`"skills"`, isIndex),
	}, func() []check.Step {
		r := &run{}
		return []check.Step{
			{ID: stepDiscover, Title: "Find the index", Weight: 0.1, Run: r.discover},
			{ID: stepInstall, Title: "Validate the index and its skills", Weight: 0.9, Run: r.validate},
		}
	})
}

// isIndex is strict, as agent cards and plugin manifests list skills too.
func isIndex(root tree.Node) bool {
	first := root.Get("skills").Index(0)
	return root.Get("skills").Exists() && strings.Contains(root.Get("$schema").Text(), "agentskills.io") ||
		first.Get("name").Exists() && (first.Get("files").Exists() || first.Get("url").Exists() && digestOf(first).Exists())
}

// A run is the state that the steps share.
type run struct {
	// attempts are in the order in which the client makes them.
	attempts []wellknown.Attempt
}

// isSkill reports whether the target is a lone SKILL.md.
func isSkill(target *check.Target) bool {
	return target.Local() && strings.EqualFold(path.Ext(target.URL()), ".md")
}

func (r *run) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if isSkill(target) {
		out.NotApplicable()
		return nil
	}
	attempts := wellknown.Search{Paths: []string{indexPath, oldPath}, Is: isIndex}.Find(ctx, target)
	out.Record(Discovery{wellknown.Results(attempts)})
	if !slices.ContainsFunc(attempts, wellknown.Attempt.Found) {
		_, err := searchRules.Judge(out, attempts)
		return err
	}
	r.attempts = attempts
	return nil
}

func (r *run) validate(ctx context.Context, target *check.Target, out *check.Outcome) error {
	if isSkill(target) {
		return validateLoneSkill(ctx, target, out)
	}
	var first, used *index
	for _, a := range r.attempts {
		if a.Lookup() != evidence.LookupFound {
			out.Incomplete(a.Err)
			continue
		}
		x := readIndex(ctx, a)
		if err := x.open(ctx, target); err != nil {
			return err
		}
		if first == nil {
			first, used = x, x
		}
		if x.count(StateDropped) < len(x.skills) {
			used = x
			break
		}
	}
	for _, f := range first.faults {
		if used != first && f.rule.Severity != evidence.SeverityInfo {
			f.rule.ID, f.rule.Severity = ruleSkipped.ID, ruleSkipped.Severity // the fix and the edit stand
			out.Report(f.rule, f.at, "%s; the client falls back on %s", f.said, oldPath)
		}
	}
	used.report(out)
	out.Record(used.evidence())
	switch good := used.count(StateInstalls); {
	case good == 0:
	case good == len(used.skills):
		out.Conclude("%s that can be installed", prose.Count(good, "skill"))
	default:
		out.Conclude("%d of %s shown to install", good, prose.Count(len(used.skills), "skill"))
	}
	return nil
}

func validateLoneSkill(ctx context.Context, target *check.Target, out *check.Outcome) error {
	doc, err := target.Get(ctx, check.Resource{URL: target.URL(), HTML: true})
	if err != nil {
		return err
	}
	var x index
	err = x.judgeSkillFile(ctx, target, &skill{}, doc.URL, doc.Body, nil)
	x.report(out)
	return err
}

// maxListed is the most skills in evidence.
const maxListed = 100

// Discovery is the evidence of the step discover-index.
type Discovery wellknown.Discovery

// Kind returns "agent-skills/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Index is the evidence of the step validate-skills.
type Index struct {
	// URL is that of the index which the client installs from, or else of the first.
	URL string `json:"url"`
	// Version is "0.1" or "0.2". It is empty when no skills are listed.
	Version string `json:"version,omitempty"`
	// SkillCount counts the entries. Of these, InstallCount were opened and found
	// sound, and the client leaves out DropCount. The rest were not verified.
	SkillCount   int `json:"skill_count"`
	InstallCount int `json:"install_count"`
	DropCount    int `json:"drop_count"`
	// Skills holds the first 100.
	Skills []Skill `json:"skills,omitempty"`
}

// A Skill is one entry of the index.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	State       State  `json:"state"`
}

// A State is what the client does with a skill.
type State string

// The states.
const (
	StateInstalls   State = "installs"
	StateDropped    State = "dropped"
	StateUnverified State = "unverified" // its entry is sound, and its file could not be read
	StateNotOpened  State = "not_opened" // its entry is sound, and it is not in the sample
)

// Kind returns "agent-skills/index".
func (Index) Kind() string { return ID + "/index" }

// Tables shows the skills.
func (x Index) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Skills", Rows: "skills", Columns: []evidence.Column{
		{Heading: "Skill", Member: "name"},
		{Heading: "Client", Member: "state", Marks: map[string]evidence.Mark{
			string(StateInstalls):   {Text: "installs it", Status: evidence.StatusPass},
			string(StateDropped):    {Text: "drops it", Status: evidence.StatusFail},
			string(StateUnverified): {Text: "not verified"},
			string(StateNotOpened):  {Text: "not opened"},
		}},
		{Heading: "Description", Member: "description"},
	}}}
}

func (x *index) evidence() Index {
	record := Index{URL: x.Doc.URL, SkillCount: len(x.skills), InstallCount: x.count(StateInstalls), DropCount: x.count(StateDropped)}
	if x.legacy {
		record.Version = "0.1"
	} else if len(x.skills) > 0 {
		record.Version = "0.2"
	}
	for _, s := range x.skills[:min(len(x.skills), maxListed)] {
		record.Skills = append(record.Skills, Skill{s.name, prose.Clip(s.entry.Get("description").Text(), 200), s.state})
	}
	return record
}
