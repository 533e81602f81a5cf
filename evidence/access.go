package evidence

// Access says which agents may read a site. Any check may record it; reports
// show it, count it in summaries and compare it in diffs.
type Access struct {
	Agents []AgentAccess `json:"agents"`
}

// Kind returns "access".
func (Access) Kind() string { return "access" }

// AgentAccess is what a site says to one agent.
type AgentAccess struct {
	// Name is its product token, such as "GPTBot".
	Name     string  `json:"name"`
	Operator string  `json:"operator,omitempty"`
	Purpose  Purpose `json:"purpose,omitempty"`
	// Verdict is empty in the evidence of a check that reads only robots.txt.
	Verdict Verdict `json:"verdict,omitempty"`
	// Allowed says that it may read the home page, and more than that.
	Allowed bool `json:"allowed"`
	// Rule is the text of the line that decides, and Line its number. Both are
	// zero when no line does.
	Rule string `json:"rule,omitempty"`
	Line int    `json:"line,omitempty"`
	// Note qualifies the verdict, as for an agent that may not heed it.
	Note string `json:"note,omitempty"`
}

// A Purpose is why an agent reads a site.
type Purpose string

// The purposes.
const (
	PurposeUser     Purpose = "user"     // it fetches a page that a person asked about
	PurposeSearch   Purpose = "search"   // it builds the index that answers draw on
	PurposeTraining Purpose = "training" // it gathers text to train models
)

// A Verdict is how much of a site's pages an agent gets.
type Verdict string

// The verdicts.
const (
	VerdictAllowed Verdict = "allowed"
	VerdictPartly  Verdict = "partly"
	VerdictRefused Verdict = "refused"
	VerdictUnknown Verdict = "cannot tell"
)
