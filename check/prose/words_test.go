package prose

import (
	"slices"
	"testing"
)

func TestAffirmed(t *testing.T) {
	if got := Affirmed("safeRead, no-writes; never_deleted"); !slices.Equal(got, []string{"safe", "read", "no", "never"}) {
		t.Errorf("%q", got)
	}
}
