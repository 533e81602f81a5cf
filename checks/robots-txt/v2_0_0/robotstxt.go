// Package robotstxt is the robots-txt check. It reads /robots.txt as RFC 9309 tells a
// crawler to: an agent obeys all the groups that name it, or else those for *; the
// longest rule decides, and Allow wins a tie. Rules beyond the first 500 KiB are not
// applied, and a file of any size is judged on its start. An empty file is fine, and so
// is none, unless the check is asked for by name.
//
// It records for each known AI agent whether it may read the site, and which line
// decides. To refuse a named agent is the owner's choice, and only evidence.
//
// A misspelt line warns because crawlers disagree on it: Google's obeys "Dissallow",
// and a strict one does not. Verdicts follow the strict reading, and no edit is given
// that could change who may crawl.
//
// A rule that blocks a file for agents warns only if the site publishes that file: a
// sitemap, llms.txt, or one that another check of the suite asks for.
package robotstxt

import (
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/formats/robots"
	"github.com/agentready/agentready/internal/formats/agents"
)

// ID is the check's id.
const ID = "robots-txt"

const (
	stepDiscover = "discover-robots-txt"
	stepSyntax   = "validate-lines"
	stepSignals  = "content-signals"
	stepAccess   = "agent-access"
	stepFiles    = "discovery-files"
)

// Options configures the check. The zero value is the default.
type Options struct {
	// Agents holds the product tokens of more agents to report on, such as
	// "ExampleBot".
	Agents []string
}

// New returns the check.
func New(opts Options) check.Check {
	all := agents.With(agents.Known(), opts.Agents...)
	return check.New(check.Meta{
		ID: ID, Version: "2.1.0", Title: "robots.txt",
		Summary:  "The site's robots.txt is usable, lets agents in, and does not block the files that the site publishes for them.",
		Spec:     "RFC 9309, https://www.rfc-editor.org/rfc/rfc9309",
		Category: "Access", Maturity: "Established",
		Paths: robots.Paths(), Files: []string{"robots.txt"}, Recognize: recognize,
		Rules: rules,
	}, func() []check.Step {
		r := &run{agents: all}
		return []check.Step{
			{ID: stepDiscover, Title: "Find robots.txt", Weight: 0.2, Run: r.discover},
			{ID: stepSyntax, Title: "Validate its lines", Weight: 0.3, Run: r.validateLines},
			{ID: stepSignals, Title: "Read its content signals", Weight: 0.1, Run: r.readSignals},
			{ID: stepAccess, Title: "Decide which agents may read the site", Weight: 0.2, Run: r.decideAccess},
			{ID: stepFiles, Title: "Check that discovery files are not blocked", Weight: 0.2, Run: r.checkFiles},
		}
	})
}

// A run is the state that the steps share.
type run struct {
	agents []agents.Agent
	file   *robots.File
}

// recognize takes a text whose first record opens a group that has rules.
func recognize(text []byte) bool {
	f := robots.Parse(text)
	return len(f.Groups) > 0 && len(f.Groups[0].Rules) > 0 &&
		(len(f.Others) == 0 || f.Others[0].Offset > f.Groups[0].Agents[0].Offset)
}

// maxListed is the most entries of a list in evidence that the site decides.
const maxListed = 50

// Discovery is the evidence of the step discover-robots-txt.
type Discovery struct {
	// URL is where the answer came from, after any redirects.
	URL    string          `json:"url"`
	Result evidence.Lookup `json:"result"`
	// ContentType and Bytes describe the file as it was served.
	ContentType string `json:"content_type,omitempty"`
	Bytes       int    `json:"bytes,omitempty"`
}

// Kind returns "robots-txt/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Contents is the evidence of the step validate-lines.
type Contents struct {
	// GroupCount and RuleCount count groups, and their Allow and Disallow lines.
	GroupCount int `json:"group_count"`
	RuleCount  int `json:"rule_count"`
	// Sitemaps holds the values of the first 50 Sitemap lines.
	Sitemaps []string `json:"sitemaps,omitempty"`
}

// Kind returns "robots-txt/contents".
func (Contents) Kind() string { return ID + "/contents" }

// Signals is the evidence of the step content-signals.
type Signals struct {
	// Lines holds the first 50 Content-Signal lines.
	Lines []Signal `json:"lines"`
}

// Kind returns "robots-txt/signals".
func (Signals) Kind() string { return ID + "/signals" }

// A Signal is one Content-Signal line.
type Signal struct {
	// Line is its number in the file.
	Line int `json:"line"`
	// Agents holds the first names in the group that it stands in, if any.
	Agents []string `json:"agents,omitempty"`
	// Path is the part of the site that it is limited to, if any.
	Path string `json:"path,omitempty"`
	// Search, AIInput and AITrain are "yes" or "no", or empty for no preference.
	Search  string `json:"search,omitempty"`
	AIInput string `json:"ai_input,omitempty"`
	AITrain string `json:"ai_train,omitempty"`
}

// Access is the evidence of the step agent-access.
type Access struct {
	// Agents starts with "*", which stands for every agent that no group names.
	Agents []Agent `json:"agents"`
}

// Kind returns "robots-txt/access".
func (Access) Kind() string { return ID + "/access" }

// An Agent is what the file says to one agent.
type Agent struct {
	// Name is its product token.
	Name string `json:"name"`
	// Purpose is empty if it is not known.
	Purpose evidence.Purpose `json:"purpose,omitempty"`
	// Named is set when a group names it, so that the group for * does not apply.
	Named bool `json:"named"`
	// Allowed says whether it may read the home page.
	Allowed bool `json:"allowed"`
	// ShutOut is set when it may read nothing at all.
	ShutOut bool `json:"shut_out"`
	// ControlOnly is set for a token that sends no request, and MayIgnore for an
	// agent that does not always heed the file.
	ControlOnly bool `json:"control_only,omitempty"`
	MayIgnore   bool `json:"may_ignore,omitempty"`
	// Line and Rule give the line that decides Allowed. They are zero when no
	// rule matches, which allows.
	Line int    `json:"line,omitempty"`
	Rule string `json:"rule,omitempty"`
}

// Files is the evidence of the step discovery-files.
type Files struct {
	// Checked holds the paths that were held against the group for *.
	Checked []string `json:"checked"`
	// Blocked holds those that it disallows and that the site publishes.
	Blocked []string `json:"blocked,omitempty"`
}

// Kind returns "robots-txt/files".
func (Files) Kind() string { return ID + "/files" }
