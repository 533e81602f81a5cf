package candidate

import (
	"context"
	"fmt"
	"testing"

	"github.com/agentready/agentready/check"
)

func TestResult(t *testing.T) {
	for want, err := range map[string]error{
		"found":      nil,
		"web_page":   fmt.Errorf("the guide: %w", &check.AbsentError{Reason: check.AbsentWebPage}),
		"unreadable": context.DeadlineExceeded,
	} {
		if got := Result(err); got != want {
			t.Errorf("Result(%v) = %q, want %q", err, got, want)
		}
	}
}
