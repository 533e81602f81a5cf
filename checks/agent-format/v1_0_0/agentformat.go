// Package agentformat validates Agent Format 1.0 files (.agf.yaml), with the
// sub-agent files that they name. It is in no site suite.
//
// It holds each file to the standard's structure, and then to what a JSON Schema
// cannot say: that aliases are declared, paths read steps that have run, mappings fit
// both agents' interfaces, and the tree has no cycle and loosens no limit.
//
// What the standard requires fails. Our inferences warn, unless the agent cannot
// run. An unknown field, "x-" keys included, fails only in strict mode. A later 1.x
// version warns and is checked as 1.0. A vendor's policy passes unexamined. A schema
// that lists no properties, or allows others, accepts any name.
//
// The agent that sets max_delegation_depth is at depth 0. An omitted limit is
// inherited, and 0 is a true zero. Only relative files are read, each once: a shared
// sub-agent is judged in its first parent's report.
//
// The rules rest on the standard's whole schema, but on only part of its prose. Tool
// arguments, message variables and custom transforms exist only in a runtime, and
// are not checked. Governance policies can tighten limits beyond what the evidence shows.
package agentformat

import (
	"cmp"
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/formats/schema"
	"github.com/agentready/agentready/internal/xslices"
)

// ID is the check's id.
const ID = "agent-format"

// Options configures the check. The zero value is the default.
type Options struct {
	// Strict makes an unknown field a failure, not a warning.
	Strict bool
	// Governance resolves the references in constraints.governance_policies.
	// If it is nil, they are noted as unverified.
	Governance PolicyRegistry
}

// A PolicyRegistry knows an organisation's governance policies. It must be safe
// for concurrent use.
type PolicyRegistry interface {
	// HasPolicy reports whether the policy named by a policy_ref exists. An error
	// means that the registry could not tell, and leaves the check without a
	// score. One run of the check asks once for each name.
	HasPolicy(ctx context.Context, ref string) (bool, error)
}

// New returns the check.
func New(opts Options) check.Check { return validator{opts} }

type validator struct{ opts Options }

// Strictly returns the check with [Options.Strict] set, and its other options kept.
func (v validator) Strictly() check.Check {
	v.opts.Strict = true
	return v
}

const (
	stepRead       = "read-files"
	stepStructure  = "validate-structure"
	stepUnknown    = "find-unknown-fields"
	stepInterface  = "validate-interface"
	stepActions    = "validate-actions"
	stepPolicy     = "validate-policy"
	stepGovernance = "resolve-governance"
	stepTree       = "validate-tree"
)

func (v validator) Meta() check.Meta {
	own := slices.Clone(rules)
	own[slices.Index(own, ruleUnknownField)] = unknownFieldRule(v.opts)
	return check.Meta{
		ID: ID, Version: "1.1.0", Title: "Agent Format",
		Summary: "An .agf.yaml file and its sub-agents follow Agent Format 1.0, and their references, paths and limits hold together.",
		Spec:    "Agent Format 1.0, https://agentformat.org/docs/concepts/schema-overview",

		Category: "Agent definitions", Maturity: "Emerging",

		Scope: check.ScopeDocument, Files: []string{"*.agf.yaml", "*.agf.yml"}, Weight: 1,
		Rules: own, Recognize: recognize,
	}
}

func (v validator) Steps() []check.Step {
	r := &run{opts: v.opts}
	return []check.Step{
		{ID: stepRead, Title: "Read the files", Weight: 0.10, Run: r.readFiles},
		{ID: stepStructure, Title: "Validate the structure", Weight: 0.25, Run: r.validateStructure},
		{ID: stepUnknown, Title: "Find unknown fields", Weight: 0.10, Run: r.findUnknownFields},
		{ID: stepInterface, Title: "Validate the interface schemas", Weight: 0.10, Run: r.validateInterface},
		{ID: stepActions, Title: "Validate tools and approvals", Weight: 0.10, Run: r.validateActions},
		{ID: stepPolicy, Title: "Validate the execution policy", Weight: 0.20, Run: r.validatePolicy},
		// These two may be unable to look, which ends the check, so they come last.
		{ID: stepGovernance, Title: "Resolve governance policies", Weight: 0.05, Run: r.resolveGovernance},
		{ID: stepTree, Title: "Validate the tree of sub-agents", Weight: 0.10, Run: r.validateTree},
	}
}

// A run is the state that the steps of one run share.
type run struct {
	opts    Options
	agents  []*agent // the files that can be judged: the root, then breadth first
	files   []*file
	ledger  ledger
	schemas *schema.Reader
	names   prose.Speller
}

// A judge applies rules to one agent in one step.
type judge struct {
	*run
	*agent
	out *check.Outcome
}

// each calls apply for every agent that is to be judged, until ctx ends.
func (r *run) each(ctx context.Context, out *check.Outcome, apply func(judge)) error {
	for _, a := range r.agents {
		if !a.judged && ctx.Err() == nil {
			apply(judge{r, a, out})
		}
	}
	return context.Cause(ctx)
}

// recognize reports whether text is meant to be an Agent Format file, even if it
// does not parse.
func recognize(text []byte) bool {
	if root, err := (&check.Document{Body: text}).Tree(context.Background()); err == nil {
		return namesAgent(root.Names())
	}
	keys := regexp.MustCompile(`([\w-]+)["' ]*:`).FindAllSubmatch(text, 10_000)
	return namesAgent(slices.Values(xslices.Map(keys, func(match [][]byte) string { return string(match[1]) })))
}

// isAgent tells an agent, however incomplete, from an unrelated document.
func isAgent(root tree.Node) bool {
	hasOthers := root.Any(func(n tree.Node) bool { return !slices.Contains(sections, n.Key().Text()) })
	return root.Len() > 0 && !hasOthers || namesAgent(root.Names())
}

// namesAgent reports whether these top-level keys mark an agent. Other formats
// have a metadata or a schema_version too, so one of those is not enough.
func namesAgent(keys iter.Seq[string]) bool {
	first := ""
	for key := range keys {
		switch key {
		case "execution_policy", "action_space":
			return true
		case "schema_version", "metadata", "interface":
			if first != "" && first != key {
				return true
			}
			first = key
		}
	}
	return false
}

// maxListed is the most entries of one list in evidence. Counts cover them all.
const maxListed = 500

// Identity is the evidence of the step validate-structure: who the root agent
// says it is. A field that is missing or malformed is empty.
type Identity struct {
	// SchemaVersion is the version of the standard that the file declares.
	SchemaVersion string `json:"schema_version,omitempty"`
	// These are the fields of metadata with the same names.
	ID                 string `json:"id,omitempty"`
	Name               string `json:"name,omitempty"`
	Version            string `json:"version,omitempty"`
	Namespace          string `json:"namespace,omitempty"`
	DataClassification string `json:"data_classification,omitempty"`
}

// Kind returns "agent-format/identity".
func (Identity) Kind() string { return ID + "/identity" }

// UnknownFields is the evidence of the step find-unknown-fields, for all files.
type UnknownFields struct {
	// Strict says whether they failed the check.
	Strict bool `json:"strict"`
	// FieldCount is how many there are, and Fields lists the first 500.
	FieldCount int            `json:"field_count"`
	Fields     []UnknownField `json:"fields,omitempty"`
}

// Kind returns "agent-format/unknown-fields".
func (UnknownFields) Kind() string { return ID + "/unknown-fields" }

// An UnknownField is a key that Agent Format 1.0 does not define where it stands.
type UnknownField struct {
	// Name is the key, and Location its place.
	Name     string            `json:"name"`
	Location evidence.Location `json:"location"`
	// Nearest is the known field that it most resembles, if one is close.
	Nearest string `json:"nearest,omitempty"`
}

// Actions is the evidence of the step validate-actions: what the agents of the
// whole tree can call, and when a person is asked first.
type Actions struct {
	// ActionCount is how many there are, and Actions lists the first 500.
	ActionCount int      `json:"action_count"`
	Actions     []Action `json:"actions,omitempty"`
}

// Kind returns "agent-format/actions".
func (Actions) Kind() string { return ID + "/actions" }

// Tables returns the table of approvals, whose changes a diff tells.
func (Actions) Tables() []evidence.Table {
	return tableOf("Approvals", "actions", "Alias", "Name", "List", "File", "Approval")
}

// tableOf shows the members that are named as the headings are. The last is compared.
func tableOf(title, rows string, headings ...string) []evidence.Table {
	t := evidence.Table{Title: title, Rows: rows}
	for i, heading := range headings {
		t.Columns = append(t.Columns, evidence.Column{Heading: heading, Member: strings.ToLower(heading), Compared: i == len(headings)-1})
	}
	return []evidence.Table{t}
}

// An Action is an entry of action_space, or a tool or skill that one allows.
type Action struct {
	// File is the agent that declares it.
	File string `json:"file"`
	// List is local_tools, mcp_servers, local_agents or remote_agents, and Alias
	// names the entry in it.
	List  string `json:"list"`
	Alias string `json:"alias"`
	// Name is set for one of the entry's allowed_tools or allowed_skills.
	Name string `json:"name,omitempty"`
	// Approval is its own setting, or else that of the entry that allows it.
	Approval Approval `json:"approval"`
}

// Approval says when a person must approve an action. Governance policies, which
// no file shows, can demand approval as well.
type Approval string

// The kinds of approval.
const (
	ApprovalUnset       Approval = "unset" // the file does not say
	ApprovalNever       Approval = "never"
	ApprovalConditional Approval = "conditional"
	ApprovalAlways      Approval = "always"
)

// Policy is the evidence of the step validate-policy: how the root agent runs.
type Policy struct {
	// ID is the policy's id, and Standard says whether it is one of the six.
	ID       string `json:"id,omitempty"`
	Standard bool   `json:"standard"`
	// Provider and Model are those that an agf.react policy asks for.
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
	// Agents lists the first 500 aliases that it runs or routes to, in order.
	Agents []string `json:"agents,omitempty"`
}

// Kind returns "agent-format/policy".
func (Policy) Kind() string { return ID + "/policy" }

// Governance is the evidence of the step resolve-governance, for all files.
type Governance struct {
	// Verified says whether there was a registry to ask.
	Verified bool `json:"verified"`
	// PolicyCount is how many references there are, and Policies lists the first 500.
	PolicyCount int                `json:"policy_count"`
	Policies    []GovernancePolicy `json:"policies,omitempty"`
}

// Kind returns "agent-format/governance".
func (Governance) Kind() string { return ID + "/governance" }

// A GovernancePolicy is a reference to a policy in a registry.
type GovernancePolicy struct {
	// File is the agent that refers to it, and Ref is its policy_ref.
	File string `json:"file"`
	Ref  string `json:"ref"`
	// Required is false for an advisory policy.
	Required bool `json:"required"`
	// Found says whether the registry has it. It is false without a registry.
	Found bool `json:"found"`
}

// Tree is the evidence of the step validate-tree.
type Tree struct {
	// AgentCount is the number of agent files that were judged.
	AgentCount int `json:"agent_count"`
	// Depth is the longest chain of delegation, 0 for an agent on its own.
	Depth int `json:"depth"`
	// Agents lists the first 500 files, each once, breadth first from the root.
	Agents []Agent `json:"agents"`
	// Limits lists the limits that those set themselves, where they are in effect.
	Limits []Limit `json:"limits,omitempty"`
}

// Kind returns "agent-format/tree".
func (Tree) Kind() string { return ID + "/tree" }

// Tables returns the table of limits, whose changes a diff tells.
func (Tree) Tables() []evidence.Table {
	return tableOf("Limits", "limits", "Name", "File", "Value")
}

// An Agent is one file of a [Tree].
type Agent struct {
	// File is its path, ID its metadata.id and Policy its execution_policy.id.
	File   string `json:"file"`
	ID     string `json:"id,omitempty"`
	Policy string `json:"policy,omitempty"`
	// Limits are those in effect: for each, the lowest of its own and those that
	// its ancestors impose. Governance policies can lower them further.
	Limits []Limit `json:"limits,omitempty"`
	// SubAgentCount is the length of its local_agents. SubAgents lists them, up
	// to 2,000 in the whole tree.
	SubAgentCount int        `json:"sub_agent_count"`
	SubAgents     []SubAgent `json:"sub_agents,omitempty"`
}

// A Limit is a budget or limit that is in effect for an [Agent].
type Limit struct {
	// Name is the field, such as max_token_usage.
	Name string `json:"name"`
	// Value is its number, or 2^53 if it is larger.
	Value int64 `json:"value"`
	// File is the agent that sets it.
	File string `json:"file"`
}

// A SubAgent is an entry of local_agents.
type SubAgent struct {
	// These are the entry's fields, with their defaults filled in.
	Alias               string `json:"alias"`
	Source              string `json:"source"`
	SourceType          string `json:"source_type"`
	MemoryScopeStrategy string `json:"memory_scope_strategy"`
	// File is the [Agent] that it names. It is empty if none was judged.
	File string `json:"file,omitempty"`
}

func (a *agent) textAt(pointer string) string { return prose.Name(a.root.Find(pointer).Text()) }

func (a *agent) identity() Identity {
	return Identity{
		SchemaVersion: a.textAt("/schema_version"),
		ID:            a.textAt("/metadata/id"), Name: a.textAt("/metadata/name"), Version: a.textAt("/metadata/version"),
		Namespace: a.textAt("/metadata/namespace"), DataClassification: a.textAt("/metadata/data_classification"),
	}
}

func (a *Actions) add(action Action) {
	if a.ActionCount++; a.ActionCount <= maxListed {
		a.Actions = append(a.Actions, action)
	}
}

func describeTree(agents []*agent, depth int) Tree {
	t := Tree{AgentCount: len(agents), Depth: depth}
	room := 4 * maxListed
	for _, a := range agents[:min(len(agents), maxListed)] {
		entry := Agent{File: a.path, ID: a.textAt("/metadata/id"), Policy: prose.Name(a.policyID().Text()), SubAgentCount: len(a.subAgents)}
		for _, n := range a.effective {
			limit := Limit{Name: n.Key().Text(), Value: int64(min(numberOf(n), 1<<53)), File: n.Resource()}
			if n.Exists() {
				entry.Limits = append(entry.Limits, limit)
			}
			if n.Exists() && limit.File == a.path {
				t.Limits = append(t.Limits, limit)
			}
		}
		entry.SubAgents = xslices.Map(xslices.Take(a.subAgents, room), (*subAgent).describe)
		room -= len(entry.SubAgents)
		t.Agents = append(t.Agents, entry)
	}
	return t
}

func (s *subAgent) describe() SubAgent {
	entry := SubAgent{
		Alias: prose.Name(s.alias), Source: prose.Name(s.source().Text()), SourceType: prose.Name(s.sourceType()),
		MemoryScopeStrategy: prose.Name(cmp.Or(s.entry.Get("memory_scope_strategy").Text(), "inherit")),
	}
	if child := s.definition(); child != nil {
		entry.File = child.path
	}
	return entry
}
