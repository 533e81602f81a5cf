package sitelist

import (
	"errors"
	"net/netip"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch/weburl"
)

// parseSite returns the site that a cell names, with its path.
func parseSite(cell string) (string, error) {
	cell = clean(cell)
	// A byte of another encoding stands in as a letter, to tell a host from a name.
	letters := strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar {
			return 'ä'
		}
		return r
	}, cell)
	origin, err := agentready.Origin(letters)
	if err != nil {
		return "", err
	}
	if !namesHost(cell, origin) {
		return "", errNoSite
	}
	// "a.example." is "a.example".
	origin = strings.TrimSuffix(strings.Replace(origin, ".:", ":", 1), ".")
	if letters != cell && strings.Contains(origin, "xn--") {
		return "", errNotUTF8
	}
	u, err := weburl.Parse(cell)
	if err != nil {
		if u, err = weburl.Parse("https://" + strings.TrimPrefix(cell, "//")); err != nil {
			return origin, nil //nolint:nilerr // a bare IPv6 address, which has no path
		}
	}
	if u.Path == "/" {
		return origin, nil
	}
	return origin + u.EscapedPath(), nil
}

var errNotUTF8 = errors.New(`it is not in UTF-8; save the list as UTF-8, which a spreadsheet calls "CSV UTF-8"`)

// isRegistrable tells a site from a name such as "Node.js", by its last label.
func isRegistrable(site string) bool {
	u, err := weburl.Parse(site)
	if err != nil {
		return false
	}
	last := u.Hostname()[strings.LastIndexByte(u.Hostname(), '.')+1:]
	_, delegated := publicsuffix.PublicSuffix("a." + last)
	return delegated || last == "example" || last == "test" || site != "https://"+u.Hostname()
}

// namesHost tells a host from a word or a number, which Origin would also take.
func namesHost(cell, origin string) bool {
	_, host, _ := strings.Cut(origin, "://")
	if strings.Contains(cell, "://") || host == "localhost" || host[0] == '[' {
		return true
	}
	name, _, hasPort := strings.Cut(host, ":")
	name = strings.TrimSuffix(name, ".")
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	dot := strings.LastIndexByte(name, '.')
	last := name[dot+1:]
	return len(last) > 1 && last[0] >= 'a' && (dot > 0 || hasPort)
}

// clean strips a cell of a trailing comment, and of the marks around its text.
func clean(cell string) string {
	return trim(strings.Trim(strings.TrimPrefix(trim(uncomment(trim(cell))), "="), `"'<>“”‘’`))
}

func uncomment(s string) string {
	s, _, _ = strings.Cut(s, " #")
	s, _, _ = strings.Cut(s, "\t#")
	return s
}

// trim drops spaces and invisible characters from both ends.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
	})
}
