// Package lazy puts off work until it is needed, so that importing the library does none.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that gives the compiled expression, which must be valid.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
