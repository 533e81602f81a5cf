package robotstxt

import "github.com/agentready/agentready/evidence"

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
