package executability

import "testing"

func TestDenialsDoNotMeetL4(t *testing.T) {
	for _, tt := range []struct {
		without string // the member of credentials that is replaced
		name    string
		value   any
		met     bool
	}{
		{"idempotency", "note", "There is no idempotency or audit log.", false},
		{"audit", "note", "There is no idempotency or audit log.", false},
		{"expiry", "note", "Tokens never expire and are not secret.", false},
		{"secrets", "note", "Tokens never expire and are not secret.", false},
		{"expiry", "note", "Keys don't expire", false},
		{"idempotency", "note", "Idempotency keys are not supported", false},
		{"audit", "audit", "n/a", false},
		{"audit", "audit", false, false},
		{"audit", "audit", true, false},
		{"audit", "audit", "yes", false},
		{"expiry", "expiry", 1, false},
		{"audit", "audit", "We keep no audit trail.", false},
		{"expiry", "expiry", "Never", false},
		{"expiry", "neverExpires", true, false},

		{"audit", "note", "Reads are not audited; writes are audited.", true},
		{"audit", "note", "Logged or not. Audit entries last a year.", true},
		{"idempotency", "note", "Do not retry without an idempotency key. Idempotency keys last a day.", true},
		{"idempotency", "note", "Never retry without an idempotency key.", true},
		{"secrets", "note", "No secrets in URLs.", true},
		{"secrets", "note", "Do not expose the secret.", true},
		{"secrets", "secretsInUrls", "Never put one there.", true},
		{"expiry", "expiry", "Not later than a week after the repair.", true},
	} {
		ladder := ladderOf(t, scan(t, L4, drop("/credentials/"+tt.without), set("/credentials/"+tt.name, tt.value)))
		if met := ladder.Rungs[4].State == StateMet; met != tt.met {
			t.Errorf("%s as %q: %v gives met = %v", tt.without, tt.name, tt.value, met)
		}
	}
}
