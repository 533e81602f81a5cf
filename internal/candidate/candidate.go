// Package candidate gives the evidence of every check the same words for what
// came of trying a URL.
package candidate

import (
	"errors"

	"github.com/agentready/agentready/check"
)

// The results other than a [check.Absence].
const (
	Found      = "found"
	Unreadable = "unreadable"
)

// Result names the outcome of a call to [check.Target.Get] that returned err.
func Result(err error) string {
	if err == nil {
		return Found
	}
	if absent, ok := errors.AsType[*check.AbsentError](err); ok {
		return string(absent.Reason)
	}
	return Unreadable
}
