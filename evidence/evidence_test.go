package evidence_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/agentready/agentready/evidence"
)

type contact struct {
	Email string `json:"email,omitempty"`
}

func (contact) Kind() string { return "security-txt/contact" }

type other struct{}

func (other) Kind() string { return "other" }

type clashing struct {
	Sort string `json:"kind"`
}

func (clashing) Kind() string { return "clashing" }

type notObject []int

func (notObject) Kind() string { return "list" }

func ExampleAs() {
	var step evidence.Step // as in a stored report
	_ = json.Unmarshal([]byte(`{"evidence": {"kind": "security-txt/contact", "email": "sec@example.com"}}`), &step)

	found, ok := evidence.As[contact](step.Evidence)
	fmt.Println(found.Email, ok)
	// Output: sec@example.com true
}

func TestAsChecksTheKind(t *testing.T) {
	e, err := evidence.New(contact{})
	if err != nil || e.String() != `{"kind":"security-txt/contact"}` {
		t.Fatalf("New = %s, %v", e, err)
	}
	if _, ok := evidence.As[other](e); ok {
		t.Error("As gave a value of another kind")
	}
	if _, ok := evidence.As[contact](evidence.Evidence{}); ok {
		t.Error("As gave a value of no evidence")
	}
	if got, ok := evidence.As[*contact](e); !ok || got == nil {
		t.Error("As gave no pointer")
	}
}

func TestUnknownKindSurvives(t *testing.T) {
	const stored = `{"z":[1e400,{"kind":"inner"}],"kind":"from/the-future","big":12345678901234567890}`
	var e evidence.Evidence
	if err := json.Unmarshal([]byte(stored), &e); err != nil {
		t.Fatal(err)
	}
	if again, err := json.Marshal(e); err != nil || string(again) != stored || e.Kind() != "from/the-future" {
		t.Errorf("wrote %s (%v) of kind %q", again, err, e.Kind())
	}
}

func TestRefusals(t *testing.T) {
	for _, v := range []evidence.Value{clashing{}, notObject{1}} {
		if _, err := evidence.New(v); err == nil {
			t.Errorf("New(%T) succeeded", v)
		}
	}
	for _, stored := range []string{`{}`, `{"kind": 1}`, `[]`} {
		if err := json.Unmarshal([]byte(stored), new(evidence.Evidence)); err == nil {
			t.Errorf("%s was accepted", stored)
		}
	}
}
