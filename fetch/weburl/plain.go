package weburl

import (
	"strconv"
	"strings"

	"github.com/agentready/agentready/internal/plain"
)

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
	ok = (scheme == "https" || scheme == "http") && len(name) < 256 && isPlainHost(name) && (path == "" || plain.IsPath(path))
	return scheme, host, path, ok
}

func isPlainHost(host string) bool {
	return host != "" && host[0] != '.' && !strings.Contains(host, "..") && !strings.ContainsFunc(host, unusualInHost)
}
