// Package limit holds the default limits that both check.Limits and the
// parsers beneath it need.
package limit

// The defaults. check.Limits documents them.
const (
	Depth  = 200
	Values = 5_000_000
	Growth = 500_000

	LargeDocumentBytes = 52 << 20
)

// YAMLCost is how many values one YAML value counts as: the YAML parser holds a
// large node for each until the whole document is read.
const YAMLCost = 5
