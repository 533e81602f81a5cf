package agentskills

import (
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

// maxListed is the most skills in evidence.
const maxListed = 100

// Discovery is the evidence of the step discover-index.
type Discovery struct {
	Attempts []wellknown.Result `json:"attempts"`
}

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
