package weburl

import (
	"strconv"
	"strings"
)

// IsPlainPath reports whether ref is a path from the root that resolving would
// not change, so that it can simply follow an origin.
func IsPlainPath(ref string) bool {
	if ref == "" || ref[0] != '/' || len(ref) > maxLength/2 || strings.Contains(ref, "//") {
		return false
	}
	for i := range len(ref) {
		c := ref[i]
		dots := c == '.' && ref[i-1] == '/' && (i+1 == len(ref) || ref[i+1] == '/' || ref[i+1] == '.')
		if dots || c != '/' && (c < 'A' || c > 'Z') && unusualInHost(rune(c)) {
			return false
		}
	}
	return true
}

// splitPlain takes apart, without parsing, a URL that is in its usual spelling
// and has a plain path or none. Nearly all that a scan meets are.
func splitPlain(s string) (scheme, host, path string, ok bool) {
	scheme, host, _ = strings.Cut(s, "://")
	if at := strings.IndexByte(host, '/'); at >= 0 {
		host, path = host[:at], host[at:]
	}
	name, port, hasPort := strings.Cut(host, ":")
	if hasPort {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || port[0] == '0' || port == "80" || port == "443" {
			return "", "", "", false
		}
	}
	ok = (scheme == "https" || scheme == "http") && len(name) < 256 && isPlainHost(name) && (path == "" || IsPlainPath(path))
	return scheme, host, path, ok
}

func isPlainHost(host string) bool {
	return host != "" && host[0] != '.' && !strings.Contains(host, "..") && !strings.ContainsFunc(host, unusualInHost)
}
