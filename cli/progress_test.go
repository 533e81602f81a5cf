package cli

import (
	"testing"
	"time"
)

func TestProgressLine(t *testing.T) {
	if got := progressLine(100, 50, 1150, 10*time.Second); got != "150 of 1150 sites, 5.0 a second, 3m20s left" {
		t.Error(got)
	}
	if got := progressLine(0, 50, 0, 10*time.Second); got != "50 sites, 5.0 a second" {
		t.Error(got)
	}
}
