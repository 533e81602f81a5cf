// Package weburl gives http and https URLs one spelling, so that they can be
// compared, cached and guarded.
package weburl

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/agentready/agentready/internal/plain"
)

// maxLength is far above what servers accept, and bounds the work on one URL.
const maxLength = 16 << 10

// IsHTTPS reports whether s starts as an https URL does.
func IsHTTPS(s string) bool { return hasPrefixFold(s, "https://") }

// IsAbsolute reports whether s starts as an http or https URL does.
func IsAbsolute(s string) bool { return IsHTTPS(s) || hasPrefixFold(s, "http://") }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// Parse reads an absolute http or https URL. The result has a lower-case ASCII
// host, a path, no default port and no fragment. Errors do not repeat the URL.
func Parse(s string) (*url.URL, error) {
	if scheme, host, path, ok := splitPlain(s); ok {
		return &url.URL{Scheme: scheme, Host: host, Path: cmp.Or(path, "/")}, nil
	}
	u, err := ParseReference(s)
	if err != nil {
		return nil, err
	}
	return canonical(u)
}

// ParseReference reads a relative reference or an http or https URL.
func ParseReference(s string) (*url.URL, error) {
	if len(s) > maxLength {
		return nil, fmt.Errorf("it is longer than %d bytes", maxLength)
	}
	u, err := url.Parse(escapeBarePercents(strings.TrimSpace(s)))
	if e, ok := errors.AsType[*url.Error](err); ok {
		return nil, errors.New(strings.TrimPrefix(e.Err.Error(), "net/url: "))
	}
	switch {
	case u.Scheme == "":
	case u.Scheme != "http" && u.Scheme != "https":
		return nil, fmt.Errorf("its scheme is %s, not http or https", u.Scheme)
	case u.Hostname() == "":
		return nil, errors.New("it has no host")
	}
	return u, nil
}

// escapeBarePercents mends a path such as /50%-off, which browsers follow. A query needs no mending.
func escapeBarePercents(s string) string {
	path, query, asks := strings.Cut(s, "?")
	if !strings.Contains(path, "%") {
		return s
	}
	parts := strings.Split(path, "%")
	for i, part := range parts[1:] {
		if _, err := hex.DecodeString((part + "--")[:2]); err != nil {
			parts[i+1] = "25" + part
		}
	}
	if path = strings.Join(parts, "%"); asks {
		return path + "?" + query
	}
	return path
}

// escapeQuery escapes the bytes that may not stand in a request's first line.
func escapeQuery(query string) string {
	var escaped []byte
	for _, c := range []byte(query) {
		if c == ' ' || c > '~' {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

// Resolve returns ref, resolved against base, as Parse would.
func Resolve(base, ref string) (*url.URL, error) {
	if scheme, host, _, ok := splitPlain(base); ok {
		if plain.IsPath(ref) {
			return &url.URL{Scheme: scheme, Host: host, Path: ref}, nil
		} else if _, _, _, ok := splitPlain(ref); ok {
			return Parse(ref)
		}
	}
	b, err := ParseReference(base)
	if err != nil {
		return nil, err
	}
	r, err := ParseReference(ref)
	if err != nil {
		return nil, err
	}
	return canonical(b.ResolveReference(r))
}

func canonical(u *url.URL) (*url.URL, error) {
	if u.Scheme == "" {
		return nil, errors.New("it is not an absolute URL")
	}
	host, err := Host(u.Hostname())
	if err != nil {
		return nil, err
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 {
			return nil, fmt.Errorf("%s is not a port number", u.Port())
		}
		if number := strconv.FormatUint(port, 10); number != defaultPort(u) {
			host += ":" + number
		}
	}
	u.Host, u.Fragment, u.RawFragment = host, "", ""
	u.RawQuery = escapeQuery(u.RawQuery)
	if u.Path == "" {
		u.Path = "/"
	}
	return u, nil
}

// Host returns a host name or IP address in lower-case ASCII.
func Host(host string) (string, error) {
	if isPlainHost(host) {
		return host, nil
	}
	if addr, err := netip.ParseAddr(host); err == nil && addr.Zone() == "" {
		return addr.String(), nil
	}
	// Underscores are not strictly allowed, but real hosts have them.
	ascii, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	if err != nil || ascii == "" || ascii[0] == '.' || strings.Contains(ascii, "..") || strings.ContainsFunc(ascii, unusualInHost) {
		return "", fmt.Errorf("%q is not a host name", host)
	}
	return ascii, nil
}

func unusualInHost(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '-' && r != '_'
}

func defaultPort(u *url.URL) string {
	if u.Scheme == "https" {
		return "443"
	}
	return "80"
}

// Origin returns "scheme://host[:port]" of an absolute URL, or "".
func Origin(s string) string {
	if _, _, path, ok := splitPlain(s); ok {
		return s[:len(s)-len(path)]
	}
	u, err := Parse(s)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// Path returns what follows the [Origin] in s, with any query: all of s if it has none.
func Path(s string) string { return strings.TrimPrefix(s, Origin(s)) }

// SameOrigin reports whether a and b are absolute URLs with one origin.
func SameOrigin(a, b string) bool {
	origin := Origin(a)
	return origin != "" && origin == Origin(b)
}

// IsLocal reports whether an absolute URL names localhost, or a loopback or
// private address.
func IsLocal(s string) bool {
	u, err := Parse(s)
	if err != nil {
		return false
	}
	host := u.Hostname()
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") ||
		err == nil && (addr.IsLoopback() || addr.IsPrivate() || addr.IsUnspecified())
}

// Site returns the registrable domain of an absolute URL. For an IP address or
// a name that has none, it returns the host with its port.
func Site(s string) string {
	var u url.URL
	if _, u.Host, _ = strings.Cut(Origin(s), "://"); u.Host == "" {
		return ""
	}
	if _, err := netip.ParseAddr(u.Hostname()); err == nil {
		return u.Host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(strings.TrimSuffix(u.Hostname(), ".")); err == nil {
		return domain
	}
	return u.Host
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
