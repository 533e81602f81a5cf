package prose

import (
	"strings"
	"unicode"
)

// Fold drops a name's case and separators, so that onError equals on_error.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
