package agentformat

import (
	"net/url"
	"strings"
)

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// madeOf reports whether s is one character of first, then any of first or later.
func madeOf(s, first, later string) bool {
	for i, r := range s {
		if !strings.ContainsRune(first, r) && (i == 0 || !strings.ContainsRune(later, r)) {
			return false
		}
	}
	return s != ""
}

func isIdentifier(s string) bool { return madeOf(s, lower+upper+"_", digits) }
func isAgentID(s string) bool    { return madeOf(s, lower+digits, "_-") }
func isDottedName(s string) bool { return madeOf(s, lower+digits, "_-.") }
func isDigits(s string) bool     { return madeOf(s, digits, "") }

func isVersion(s string) bool {
	parts := strings.SplitN(s, ".", 3)
	return len(parts) == 3 && isDigits(parts[0]) && isDigits(parts[1]) && isDigits(parts[2])
}

func isURI(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.Scheme != "" && !strings.Contains(s, `\`)
}
