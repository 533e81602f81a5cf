package robotstxt

import "github.com/agentready/agentready/checks/robots-txt/internal"

type (
	// Discovery is the evidence of the step discover-robots-txt: where the file
	// was sought, and what came of it.
	Discovery = internal.Discovery
	// Contents is the evidence of the step validate-lines: the counts of groups
	// and rules, and the sitemaps named.
	Contents = internal.Contents
	// Signals is the evidence of the step content-signals.
	Signals = internal.Signals
	// A Signal is one Content-Signal line.
	Signal = internal.Signal
	// Access is the evidence of the step agent-access. Its first agent is "*".
	Access = internal.Access
	// An Agent is what the file says to one agent, and the line that decides.
	Agent = internal.Agent
	// Files is the evidence of the step discovery-files: the paths that were held
	// against the rules, and those that are blocked.
	Files = internal.Files
	// A Purpose is what an agent reads a site for.
	Purpose = internal.Purpose
)

// The purposes.
const (
	PurposeTraining = internal.PurposeTraining
	PurposeSearch   = internal.PurposeSearch
	PurposeUser     = internal.PurposeUser // it fetches for a person
)
