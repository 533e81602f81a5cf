package prose

import "testing"

func TestListCountsTheRest(t *testing.T) {
	if got, want := List([]string{"a", "b", "c", "d", "e", "f", "g"}), `"a", "b", "c", "d", "e", "f" and 1 more`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
