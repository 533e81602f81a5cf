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

// Join is [Resolve] for the link of a page, as text. As browsers do, it drops tabs and
// line ends, and reads a backslash before the query as a slash.
func Join(base, ref string) (string, error) {
	ref, _, _ = strings.Cut(ref, "#")
	if _, _, path, ok := splitPlain(base); ok && path != "" && ref != "" {
		origin, folder, rest := base[:len(base)-len(path)], path[:strings.LastIndexByte(path, '/')+1], ref
		for ; strings.HasPrefix(rest, "../") && folder != "/"; rest = rest[len("../"):] {
			folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
		}
		if ref[0] == '/' {
			folder = ""
		}
		if joined := origin + folder + rest; plain.IsPath(joined[len(origin):]) {
			return joined, nil
		}
	}
	if strings.ContainsAny(ref, "\\\t\r\n") {
		end := strings.IndexByte(ref+"?", '?')
		ref = strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(strings.ReplaceAll(ref[:end], `\`, "/") + ref[end:])
	}
	u, err := Resolve(base, ref)
	if err != nil {
		return "", err
	}
	return u.String(), nil
}
