package evidence

// A Tabular is a [Value] that says how a report shows it to people.
type Tabular interface {
	Value
	// Tables describes them. One that would have no rows is left out of the report.
	Tables() []Table
}

// A Table shows one list in a step's evidence. It names JSON members and holds
// no data, so a stored report can be drawn without the check that made it.
type Table struct {
	Title string `json:"title"`
	// Rows is the member of the evidence that holds an array of objects.
	Rows    string   `json:"rows"`
	Columns []Column `json:"columns"`
}

// A Column shows one member of each row: a string, a number, a boolean or an
// array of those.
type Column struct {
	Heading string `json:"heading"`
	Member  string `json:"member"`
	// Marks gives words and a status to some values, spelt as in JSON but
	// without quotes, such as "true" or "not_found".
	Marks map[string]Mark `json:"marks,omitempty"`
	// Compared makes a diff say where the value changed. The other columns name the row.
	Compared bool `json:"compared,omitempty"`
}

// A Mark is how one value of a [Column] is shown.
type Mark struct {
	Text   string `json:"text"`
	Status Status `json:"status,omitempty"`
}
