package agentready

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/plain"
	"github.com/agentready/agentready/internal/secret"
)

// A TargetError says that a target is no origin.
type TargetError struct {
	// Target is as it was given, less any credentials.
	Target string
	Reason string
}

// Error names the target and the reason.
func (e *TargetError) Error() string {
	return fmt.Sprintf("%q is not a site: %s", plain.Name(e.Target), e.Reason)
}

// Origin returns the origin that a scan of target examines and that its report
// names, such as "https://example.com". Use it to validate targets, and to
// recognise repeats. Its error is a [*TargetError].
//
// The target is a host or any URL on the site; its path, query and credentials
// are dropped. A bare host means https, except that localhost, loopback and
// private addresses, and port 80 mean http.
func Origin(target string) (string, error) {
	origin, err := parseOrigin(strings.TrimSpace(target))
	if err != nil {
		if at := strings.LastIndexByte(target, '@'); at >= 0 && strings.Contains(target[:at], ":") {
			target = secret.Mask + target[at:]
		}
		return "", &TargetError{Target: secret.Redact(target), Reason: plain.Line(secret.Redact(err.Error()))}
	}
	return origin, nil
}

func parseOrigin(target string) (string, error) {
	scheme, _, hasScheme := strings.Cut(target, "://")
	if hasScheme && !strings.ContainsAny(scheme, "/?.") {
		u, err := weburl.Parse(target)
		if err != nil {
			return "", err
		}
		return u.Scheme + "://" + u.Host, nil
	}
	target = strings.TrimPrefix(target, "//")
	if addr, err := netip.ParseAddr(target); err == nil && addr.Is6() {
		target = "[" + target + "]"
	}
	authority, _, _ := strings.Cut(target, "/")
	switch {
	case target == "":
		return "", errors.New("it is empty")
	case strings.Contains(authority, "@"):
		return "", errors.New("it holds an @, as an email address or a password would")
	case strings.HasSuffix(authority, ":"):
		return "", errors.New("it is neither a host nor an http or https URL")
	}
	u, err := weburl.Parse("http://" + target)
	if err != nil {
		return "", err
	}
	if strings.HasSuffix(authority, ":80") || weburl.IsLocal(u.String()) && u.Port() != "443" {
		return "http://" + u.Host, nil
	}
	return "https://" + strings.TrimSuffix(u.Host, ":443"), nil
}

// Site returns what a scan of target examines: its [Origin], followed by its
// path if it has one. Use it to recognise repeats.
func (*Scanner) Site(target string) (string, error) {
	origin, err := Origin(target)
	if err != nil {
		return origin, err
	}
	rest := strings.TrimSpace(target)
	if scheme, after, ok := strings.Cut(rest, "//"); ok && (scheme == "" || strings.HasSuffix(scheme, ":") && !strings.Contains(scheme, "/")) {
		rest = after
	}
	start := strings.IndexAny(rest, "/?#")
	if start < 0 {
		return origin, nil
	}
	u, err := weburl.Resolve(origin, origin+rest[start:])
	if err != nil {
		return "", &TargetError{Target: secret.Redact(origin + rest[start:]), Reason: plain.Line(secret.Redact(err.Error()))}
	}
	if u.Path == "/" {
		return origin, nil
	}
	return origin + u.EscapedPath(), nil
}
