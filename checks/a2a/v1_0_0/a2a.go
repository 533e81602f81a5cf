// Package a2a is the a2a check. It reads the site's Agent Card, of A2A 0.2, 0.3 or 1.0,
// names the official SDKs that would refuse it, and sees whether an agent answers.
//
// A card is held to the versions that it offers: url offers 0.3, and supportedInterfaces
// 1.0. It fails only if no SDK finds an address with a binding that it knows, and warns if
// an SDK of an offered version refuses it. SDKs are taken with their default settings;
// Python's verdict follows its model of a card. Signatures are not verified. Other JSON
// at /.well-known/agent.json is a note, as many formats use that name.
//
// Up to four addresses are asked, but no gRPC or private one. A GET proves little, since a
// working JavaScript server answers it with 404. A scan that probes asks each for a task
// that does not exist, and once more in the other version if that is not understood.
// Nothing ever sends an agent a message. The look-up follows no redirect to another
// origin, and is not made for a card that another site serves.
package a2a

import (
	"context"
	"errors"
	"slices"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

// ID is the check's id.
const ID = "a2a"

const (
	stepDiscover  = "discover-card"
	stepCard      = "validate-card"
	stepEndpoints = "reach-endpoints"

	cardPath = "/.well-known/agent-card.json"
	oldPath  = "/.well-known/agent.json"
)

// Options configures the check. There is nothing to set yet.
type Options struct{}

// New returns the check.
func New(Options) check.Check {
	return check.New(check.Meta{
		ID: ID, Version: "1.0.0", Title: "A2A agent",
		Summary:  "The official SDKs can build a client from the site's Agent Card, and an agent answers at its address.",
		Spec:     "Agent2Agent Protocol 0.2, 0.3 and 1.0, https://a2a-protocol.org",
		Category: "Actions", Maturity: "Emerging",
		Paths: []string{cardPath, oldPath}, Files: []string{"agent-card.json"},
		Rules: rules, Recognize: wellknown.Recognizer(`"skills"`, isCard),
	}, func() []check.Step {
		c := &card{}
		return []check.Step{
			{ID: stepDiscover, Title: "Find the Agent Card", Weight: 0.1, Run: c.discover},
			{ID: stepCard, Title: "Validate the card", Weight: 0.45, Run: c.validate},
			{ID: stepEndpoints, Title: "Reach its endpoints", Weight: 0.45, Run: c.reach},
		}
	})
}

// isCard is strict, as many formats use the name agent.json.
func isCard(root tree.Node) bool {
	return root.Has("supportedInterfaces", "preferredTransport", "defaultInputModes") ||
		root.Has("url") && root.Get("skills").Kind() == tree.Array && (root.Has("protocolVersion") || root.Get("capabilities").Kind() == tree.Object)
}

func (c *card) discover(ctx context.Context, target *check.Target, out *check.Outcome) error {
	attempts := wellknown.Search{
		Paths: []string{cardPath, oldPath}, Is: isCard,
		Foreign: "another kind of agent description", IsForeign: func(path string, _ tree.Node) bool { return path == oldPath },
	}.Find(ctx, target)
	out.Record(Discovery{wellknown.Results(attempts)})
	if attempts[0].Found() {
		attempts = attempts[:1] // no client looks further
	}
	found, err := searchRules.Judge(out, attempts)
	if len(found) == 0 {
		return err
	}
	c.doc, c.root = found[0].Doc, found[0].Root
	if first := attempts[0]; errors.Is(first.Err, check.ErrAbsent) {
		out.Report(ruleOldPath, c.doc, "the card is only at %s, and current SDKs ask for %s", oldPath, cardPath)
	} else {
		out.Incomplete(first.Err)
	}
	if !isCard(c.root) && !c.root.Has("skills", "capabilities", "protocolVersion") {
		out.Report(ruleNotACard, c.root, "the file is JSON, but has no skills, capabilities, protocol version or transport")
		out.Stop()
	}
	return nil
}

func (c *card) validate(ctx context.Context, _ *check.Target, out *check.Outcome) error {
	if err := c.judge(ctx, out); err != nil {
		return err
	}
	skills := c.root.Get("skills")
	record := Card{Name: prose.Name(c.root.Get("name").Text()), Signed: c.root.Get("signatures").Index(0).Exists()}
	for _, skill := range skills.Items() {
		if record.SkillCount++; record.SkillCount <= maxListed {
			record.Skills = append(record.Skills, Skill{prose.Name(skill.Get("name").Text()), prose.Clip(skill.Get("description").Text(), 200)})
		}
	}
	accepted := 0
	for i, reason := range c.refusals {
		if record.SDKs = append(record.SDKs, SDK{sdkNames[i], c.meantFor&(1<<i) != 0, reason == "", reason}); reason == "" {
			accepted++
		}
	}
	out.Record(record)
	if !c.usable {
		out.Stop()
		return nil
	}
	out.Conclude("a card with %s, read by %d of %d SDKs", prose.Count(record.SkillCount, "skill"), accepted, len(sdkNames))
	return nil
}

// maxListed is the most skills or interfaces in evidence.
const maxListed = 50

// Discovery is the evidence of the step discover-card.
type Discovery wellknown.Discovery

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
