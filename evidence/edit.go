package evidence

import (
	"encoding/json"
	"fmt"
)

// An Edit replaces a stretch of a document's text.
type Edit struct {
	// At has a start and an end, which are equal for an insertion.
	At   Location `json:"at"`
	Text string   `json:"text"`
}

// Edits is a list of edits that are to be made together. Unlike a slice it is
// comparable, and so a [Finding] is. The zero Edits is empty.
type Edits struct {
	items string // JSON objects with commas between them
}

// With returns e and then edits.
func (e Edits) With(edits ...Edit) Edits {
	if len(edits) == 0 {
		return e
	}
	array, _ := json.Marshal(edits) // strings and numbers always encode
	items := string(array[1 : len(array)-1])
	if e.IsZero() {
		return Edits{items}
	}
	return Edits{e.items + "," + items}
}

// All returns the edits in order.
func (e Edits) All() []Edit {
	var all []Edit
	_ = json.Unmarshal([]byte("["+e.items+"]"), &all) // it was encoded from the same type
	return all
}

// IsZero reports whether there are no edits.
func (e Edits) IsZero() bool { return e.items == "" }

// Equal reports whether e and other are the same edits.
func (e Edits) Equal(other Edits) bool { return e == other }

// MarshalJSON returns an array.
func (e Edits) MarshalJSON() ([]byte, error) { return []byte("[" + e.items + "]"), nil }

// UnmarshalJSON accepts null or an array of edits.
func (e *Edits) UnmarshalJSON(data []byte) error {
	var all []Edit
	if err := json.Unmarshal(data, &all); err != nil {
		return fmt.Errorf("evidence: edits: %w", err)
	}
	*e = Edits{}.With(all...)
	return nil
}
