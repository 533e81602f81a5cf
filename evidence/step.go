package evidence

import (
	"slices"

	"github.com/agentready/agentready/fetch"
)

// Status is the verdict on a step, a check or a whole report.
type Status string

// The statuses. Only a step can be skipped.
const (
	StatusPass          Status = "pass"
	StatusWarn          Status = "warn"
	StatusFail          Status = "fail"
	StatusSkipped       Status = "skipped"        // an earlier step left nothing to examine
	StatusNotApplicable Status = "not_applicable" // does not concern this target
	StatusError         Status = "error"          // could not look
)

// Worse reports whether s is worse than other, in the order not applicable,
// skipped, pass, warn, fail, error.
func (s Status) Worse(other Status) bool { return s.rank() > other.rank() }

func (s Status) rank() int {
	return slices.Index([]Status{StatusSkipped, StatusPass, StatusWarn, StatusFail, StatusError}, s)
}

// A Step is the result of one step of a check.
type Step struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// Weight is relative to the other steps of the check.
	Weight float64 `json:"weight"`
	Status Status  `json:"status"`
	// Cause says why a step has [StatusError], or is Incomplete.
	Cause fetch.Cause `json:"cause,omitempty"`
	// Incomplete is set when the step reached a verdict without a document that
	// a later scan may get, so the verdict may be too kind.
	Incomplete bool `json:"incomplete,omitempty"`
	// Absent is set when the step found that its check's subject is not published.
	Absent bool `json:"absent,omitempty"`
	// CannotTell is set when the step could see none of what it judges.
	CannotTell bool `json:"cannot_tell,omitempty"`
	// Share is the part, from 0 to 1, that is sound of the many things that the step judged.
	Share *float64 `json:"share,omitempty"`
	// Conclusion says in a few words what the step established, if it says.
	Conclusion string `json:"conclusion,omitempty"`
	// Stopped is set when the step ended its check.
	Stopped bool `json:"stopped,omitempty"`
	// Findings are sorted by place.
	Findings []Finding `json:"findings"`
	// Omitted counts, by rule, the findings beyond the number that is kept.
	Omitted map[string]int `json:"omitted,omitempty"`
	// Marks has, by rule, 8 hex digits for each of the first 2,000 omitted findings,
	// by which a comparison tells them apart.
	Marks    map[string]string `json:"marks,omitempty"`
	Evidence Evidence          `json:"evidence,omitzero"`
	// Tables say how Evidence is shown.
	Tables []Table `json:"tables,omitempty"`
}

// A Request records one exchange with a site, or one read of a local file.
// Each hop of a redirect is a Request of its own.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Accept is the Accept header, when a check chose one.
	Accept string `json:"accept,omitempty"`
	// UserAgent is the name that a probe gave before the scan's own.
	UserAgent string `json:"user_agent,omitempty"`
	// Status is the HTTP status, or 0 when there was no whole answer.
	Status      int    `json:"status"`
	ContentType string `json:"content_type,omitempty"`
	// Location is the target of a redirect, as the server gave it.
	Location string `json:"location,omitempty"`
	// Bytes is the size of the body after decompression.
	Bytes int `json:"bytes,omitempty"`
	// Partial is set when only the start of the body was read.
	Partial bool `json:"partial,omitempty"`
	// Retries counts the tries before the one that is described.
	Retries int `json:"retries,omitempty"`
	// Error says why there was no whole answer.
	Error string `json:"error,omitempty"`
}

// A Lookup is what came of asking a site for a document.
type Lookup string

// The results. The middle three are the ways in which a document is absent.
const (
	LookupFound      Lookup = "found"
	LookupNotFound   Lookup = "not_found"  // 404 or 410, or no such local file
	LookupWebPage    Lookup = "web_page"   // HTML in its place, whatever the label
	LookupCatchAll   Lookup = "catch_all"  // the answer that any path gets
	LookupUnreadable Lookup = "unreadable" // could not look
)
