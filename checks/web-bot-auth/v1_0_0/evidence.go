package webbotauth

import (
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/evidence"
)

// Discovery is the evidence of the step discover-directory.
type Discovery struct {
	Attempts []wellknown.Result `json:"attempts"`
}

// Kind returns "web-bot-auth/discovery".
func (Discovery) Kind() string { return ID + "/discovery" }

// Keys is the evidence of the step validate-keys.
type Keys struct {
	// Keys holds the first 100.
	Keys []Key `json:"keys,omitempty"`
}

// A Key is one entry of the directory. That of a malformed key is empty.
type Key struct {
	// Thumbprint is that of RFC 7638, which signatures give as their keyid.
	Thumbprint string `json:"thumbprint,omitempty"`
	Type       string `json:"type,omitempty"`
	Curve      string `json:"curve,omitempty"`
	// Valid is set when the key is well-formed and within its dates.
	Valid bool `json:"valid"`
}

// Kind returns "web-bot-auth/keys".
func (Keys) Kind() string { return ID + "/keys" }

// Tables shows the keys.
func (k Keys) Tables() []evidence.Table {
	return []evidence.Table{{Title: "Bot keys", Rows: "keys", Columns: []evidence.Column{
		{Heading: "Thumbprint", Member: "thumbprint"}, {Heading: "Type", Member: "type"}, {Heading: "Curve", Member: "curve"},
		{Heading: "Valid", Member: "valid", Marks: map[string]evidence.Mark{"true": {Text: "yes", Status: evidence.StatusPass}, "false": {Text: "no"}}},
	}}}
}

// Signatures is the evidence of the step verify-signatures.
type Signatures struct {
	// SignatureCount is the number of signatures on the response.
	SignatureCount int `json:"signature_count"`
	// Bound holds the thumbprints of the keys whose signature verifies.
	Bound []string `json:"bound,omitempty"`
}

// Kind returns "web-bot-auth/signatures".
func (Signatures) Kind() string { return ID + "/signatures" }
