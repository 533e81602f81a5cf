package a2a

import (
	"slices"

	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

// maxListed is the most skills or interfaces in evidence.
const maxListed = 50

// Discovery is the evidence of the step discover-card.
type Discovery struct {
	Attempts []wellknown.Result `json:"attempts"`
}

// Kind returns "a2a/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Card is the evidence of the step validate-card.
type Card struct {
	Name string `json:"name,omitempty"`
	// Signed is set when the card has signatures. They are not verified.
	Signed bool `json:"signed,omitempty"`
	// SkillCount counts the skills, and Skills holds the first 50.
	SkillCount int     `json:"skill_count"`
	Skills     []Skill `json:"skills,omitempty"`
	SDKs       []SDK   `json:"sdks"`
}

// A Skill is something that the agent says it can do.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// An SDK is an official client library, with its default settings.
type SDK struct {
	// Name is the language and the library's version, such as "Go 2".
	Name string `json:"name"`
	// Offered is set when the card offers the version of A2A that it speaks.
	Offered bool `json:"offered"`
	// Accepts is set when it builds a client from the card. Otherwise Reason says why not.
	Accepts bool   `json:"accepts"`
	Reason  string `json:"reason,omitempty"`
}

// Kind returns "a2a/card".
func (Card) Kind() string { return ID + "/card" }

// Tables shows the skills, and the SDKs if one refuses a card that is meant for it.
func (c Card) Tables() []evidence.Table {
	tables := []evidence.Table{{Title: "The agent's skills", Rows: "skills", Columns: []evidence.Column{
		{Heading: "Skill", Member: "name"}, {Heading: "Description", Member: "description"},
	}}}
	if slices.ContainsFunc(c.SDKs, func(s SDK) bool { return s.Offered && !s.Accepts }) {
		tables = slices.Insert(tables, 0, evidence.Table{Title: "Official SDKs", Rows: "sdks", Columns: []evidence.Column{
			{Heading: "SDK", Member: "name"},
			{Heading: "Card", Member: "accepts", Marks: map[string]evidence.Mark{
				"true": {Text: "accepted", Status: evidence.StatusPass}, "false": {Text: "refused", Status: evidence.StatusWarn},
			}},
			{Heading: "Reason", Member: "reason"},
		}})
	}
	return tables
}

// Endpoints is the evidence of the step reach-endpoints.
type Endpoints struct {
	// Probed is set when the agent was asked for a task, and not only sent a GET.
	Probed bool `json:"probed"`
	// Interfaces holds the first 50 that some SDK can use.
	Interfaces []Interface `json:"interfaces"`
}

// An Interface is an address that a card offers, and what was seen of it.
type Interface struct {
	URL string `json:"url"`
	// Binding is "JSONRPC", "HTTP+JSON" or "GRPC".
	Binding string `json:"binding"`
	// Version is the version of A2A that the card gives for it, if any.
	Version string `json:"version,omitempty"`
	State   State  `json:"state"`
}

// A State is what is known of an endpoint.
type State string

// The states.
const (
	StateLive     State = "live"      // it answered a task look-up as A2A prescribes
	StateLikely   State = "likely"    // it answers as an agent would, short of proof
	StateUnproved State = "unproved"  // it could not be seen, or its answer says nothing
	StateNotAsked State = "not_asked" // gRPC, or past the number that are tried
	StateSuspect  State = "suspect"   // it looks like something else
	StatePrivate  State = "private"   // the address is not public, and was not requested
	StateDead     State = "dead"      // no client of the version that is offered gets through
)

// Kind returns "a2a/endpoints".
func (Endpoints) Kind() string { return ID + "/endpoints" }

// Tables shows the interfaces.
func (e Endpoints) Tables() []evidence.Table {
	return []evidence.Table{{Title: "A2A interfaces", Rows: "interfaces", Columns: []evidence.Column{
		{Heading: "Address", Member: "url"}, {Heading: "Binding", Member: "binding"}, {Heading: "A2A", Member: "version"},
		{Heading: "State", Member: "state", Marks: map[string]evidence.Mark{
			string(StateLive):     {Text: "live", Status: evidence.StatusPass},
			string(StateLikely):   {Text: "probably live", Status: evidence.StatusPass},
			string(StateNotAsked): {Text: "not asked"},
			string(StateSuspect):  {Text: "suspect", Status: evidence.StatusWarn},
			string(StatePrivate):  {Text: "private", Status: evidence.StatusWarn},
			string(StateDead):     {Text: "dead", Status: evidence.StatusFail},
		}},
	}}}
}
