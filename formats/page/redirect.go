package page

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/agentready/agentready/internal/lazy"
)

const (
	// maxRedirector is the most bytes of a script that only redirects.
	maxRedirector = 2 << 10
	// maxDelay is the most seconds after which a refresh is a redirect.
	maxDelay = 10
)

// Refresh is the relation of a [Page.Redirect] that a meta element makes, and no script.
const Refresh = "refresh"

// refreshTarget reads a value such as "0; url='/next'". Without a URL it only
// reloads, and after a long delay it ends a visit.
func refreshTarget(refresh Meta) *Link {
	target := strings.TrimLeft(refresh.Content, "0123456789")
	if delay, _ := strconv.Atoi(strings.TrimSuffix(refresh.Content, target)); delay > maxDelay { // none is 0
		return nil
	}
	target = strings.TrimLeft(target, "0123456789.;, \t\n")
	if name, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(name), "url") {
		target = value
	}
	if target = strings.Trim(target, ` '"`); target == "" {
		return nil
	}
	return &Link{Href: target, Rel: Refresh, Offset: refresh.Offset}
}

// navigation matches a change of location, and its target if that is a plain string.
var navigation = lazy.Regexp(`\blocation(?:(?:\.href|\.pathname)?\s*=|\.(?:replace|assign)\s*\()\s*(?:["']([^"'\\\n]+)["']\s*(?:[;)}\n]|$)|[^=\s])`)

func scriptTarget(source []byte, programs []Span) *Link {
	for _, program := range programs {
		code := source[program.Start:program.End]
		if len(code) > maxRedirector || bytes.Contains(code, []byte("click")) || bytes.Contains(code, []byte("submit")) {
			continue
		}
		if match := navigation().FindSubmatchIndex(code); match != nil {
			return &Link{Href: string(navigation().Expand(nil, []byte("$1"), code, match)), Offset: program.Start + match[0]}
		}
	}
	return nil
}
