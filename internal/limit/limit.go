// Package limit holds the default limits that both check.Limits and the
// parsers beneath it need.
package limit

// The defaults. check.Limits documents them.
const (
	Depth  = 200
	Values = 5_000_000
	Growth = 500_000
)
