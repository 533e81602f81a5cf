package statichost

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/agentready/agentready/fetch/weburl"
)

// A headerBlock changes the header of the responses that it selects.
type headerBlock struct {
	selector
	set    http.Header
	remove []string
}

func (b *headerBlock) add(name, value string) error {
	switch name = http.CanonicalHeaderKey(name); {
	case !httpguts.ValidHeaderFieldName(name):
		return errors.New("the header's name is empty, or has a character that a name cannot")
	case slices.Contains([]string{"Location", "Content-Length", "Content-Encoding", "Transfer-Encoding", "Server"}, name):
		return nil // these are the host's own
	case b.set == nil:
		b.set = http.Header{}
	}
	b.set.Add(name, strings.Join(strings.Fields(value), " "))
	return nil
}

func (s *Site) addHeaders(ctx context.Context, q request, header http.Header) {
	var given []string
	for _, i := range s.headerIndex.near(q.path) {
		b := &s.headers[i]
		values, v := b.selects(ctx, q)
		if v != yes {
			continue
		}
		for _, name := range b.remove {
			header.Del(name)
		}
		for name, all := range b.set {
			value := fill(strings.Join(all, ", "), values, escape)
			if old := header.Get(name); s.joinsHeaders && old != "" && slices.Contains(given, name) {
				value = old + ", " + value
			}
			header.Set(name, value)
			given = append(given, name)
		}
	}
}

// readHeaders reads _headers: a line that selects, and then a line for each field.
func (s *Site) readHeaders(selecting func(line string) (selector, error)) {
	var block *headerBlock
	for at, line := range s.read(headersFile, s.build).lines() {
		name, value, isField := strings.Cut(line, ":")
		var err error
		switch {
		case line[0] == '/' || weburl.IsAbsolute(line):
			if s.passes(len(s.headers), maxRules, at) {
				return
			}
			block = new(headerBlock) // the fields of a bad block are lost with it
			if block.selector, err = selecting(line); err == nil {
				s.headers = append(s.headers, *block)
				block = &s.headers[len(s.headers)-1]
			}
		case block == nil:
			err = errors.New("no path that starts with / comes before this line")
			block = new(headerBlock)
		case s.joinsHeaders && strings.HasPrefix(line, "! "):
			block.remove = append(block.remove, strings.TrimSpace(line[1:]))
		case !isField:
			err = errors.New(`the line is neither a path that starts with / nor "Name: value"`)
		case strings.TrimSpace(value) == "":
			err = errors.New("the header has no value")
		default:
			err = block.add(strings.TrimSpace(name), value)
		}
		if err != nil {
			s.report(KindBadRule, at, "%v", err)
		}
	}
}

// cutOrigin splits a rule's URL, whose host may be a pattern. A path has no origin.
func cutOrigin(text string) (origin, path string) {
	if !weburl.IsAbsolute(text) {
		return "", text
	}
	scheme, rest, _ := strings.Cut(text, "://")
	host, path, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme + "://" + host), "/" + path
}

// atOrigin returns the conditions for a rule that names an origin, if it does.
func (s *Site) atOrigin(origin string) []condition {
	if origin == "" {
		return nil
	}
	v := no
	if p, err := splatPattern(origin, `[^/.]+`, ""); err == nil {
		_, v = p.match(s.origin)
	}
	return []condition{func(request, map[string]string) verdict { return v }}
}
