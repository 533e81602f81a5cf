package plain

import "strings"

// IsPath reports whether ref is a URL's path from the root that neither resolving
// nor escaping would change, so that it can simply follow an origin.
func IsPath(ref string) bool {
	if ref == "" || ref[0] != '/' || len(ref) > 8<<10 || strings.Contains(ref, "//") {
		return false
	}
	for i := range len(ref) {
		switch c := ref[i]; {
		case c == '.' && ref[i-1] == '/' && (i+1 == len(ref) || ref[i+1] == '/' || ref[i+1] == '.'):
			return false
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c == '/', c == '.', c == '-', c == '_':
		default:
			return false
		}
	}
	return true
}
