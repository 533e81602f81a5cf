package oauth

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/formats/mcp"
)

// maxEndpoints is the most MCP endpoints that are tried.
const maxEndpoints = 5

// traceEndpoints finds the metadata of the site's MCP endpoints, and reports
// whether any asks for OAuth.
func (t tracer) traceEndpoints(ctx context.Context) (promised bool) {
	endpoints := mcp.Find(ctx, t.target).Endpoints
	for _, e := range endpoints[:min(len(endpoints), maxEndpoints)] {
		if e.Obstacle != "" || !e.Own {
			continue
		}
		reply, err := e.Knock(ctx, t.target)
		if err == nil && t.target.Probing() && reply.Status != http.StatusUnauthorized && !reply.Static {
			reply, err = e.Session(t.target).Discover(ctx) // many guard only POST
		}
		if err == nil && reply.Status == http.StatusUnauthorized && check.Challenger(reply.Response) == "" {
			promised = t.traceGate(ctx, &gate{endpoint: e, reply: reply}) || promised
		} else if err == nil || fetch.Unseen(err) {
			if a := t.first(ctx, resourceURLs(e.URL)[0]); a.Found() {
				t.addResource(a, e.URL)
			}
		}
		t.out.Incomplete(err)
	}
	return promised
}

// traceGate finds g's resource or, without one, its server. It reports whether
// the endpoint is to be taken to use OAuth.
func (t tracer) traceGate(ctx context.Context, g *gate) bool {
	e, urls := g.endpoint, resourceURLs(g.reply.URL)
	named := challengeParameter(g.reply.Header, "resource_metadata")
	if _, err := weburl.Parse(named); err == nil {
		urls, g.pointed = []string{named}, true
	} else if named != "" {
		t.out.Report(ruleBadChallenge.WithFix("Send resource_metadata=%q.", urls[0]), e.At, "the 401 of %s gives %q as its resource_metadata, which is no absolute URL", e.URL, named)
	}
	a := t.first(ctx, urls...)
	switch {
	case a.Found():
		g.resource = t.addResource(a, e.URL)
	case g.pointed || !isMissing(a.Err):
		t.reportMiss(a, e.At, found.BrokenLink.WithFix("Serve the metadata at %s, to clients without a token, or correct the WWW-Authenticate header.", a.URL),
			"the resource that the 401 of "+e.URL+" points to")
	default:
		return t.traceBareGate(ctx, g, named != "")
	}
	t.gates = append(t.gates, g)
	return true
}

// traceBareGate does as clients do when there is no resource metadata: they take
// the endpoint's origin for the issuer, as revision 2025-03-26 had it.
func (t tracer) traceBareGate(ctx context.Context, g *gate, reported bool) bool {
	e, origin := g.endpoint, weburl.Origin(g.endpoint.URL)
	publish := fmt.Sprintf(`Serve {"resource": %q, "authorization_servers": […]} at %s.`, e.URL, resourceURLs(e.URL)[0])
	switch a := t.first(ctx, serverURLs(origin)...); {
	case a.Found():
		g.server = t.addServer(a)
		g.server.mentions = append(g.server.mentions, mention{identifier: origin})
		t.gates = append(t.gates, g)
		t.out.Report(ruleForm.WithFix("%s", publish), e.At, "%s has no resource metadata, so clients must guess that its origin is the issuer", e.URL)
	case !isMissing(a.Err):
		t.reportMiss(a, e.At, found.BrokenLink, origin)
	case reported:
	case e.Keyed:
		t.out.Report(ruleKeyOnly, e.At, "%s takes a key that a person must supply, and offers no OAuth", e.URL)
		return false
	default:
		t.out.Report(ruleUndiscoverable.WithFix("%s If it takes an API key, declare the header in the card.", publish), e.At,
			"%s answers 401, and no metadata says how to sign in", e.URL)
	}
	return true
}

// challengeParameter returns the first value that WWW-Authenticate gives a
// parameter (RFC 9110, section 11.2). Like the clients, it takes an unquoted URL.
func challengeParameter(header http.Header, name string) string {
	rest := strings.Join(header.Values("WWW-Authenticate"), ",")
	for {
		before, after, more := strings.Cut(rest, "=")
		if !more {
			return ""
		}
		before = strings.TrimRight(before, " \t")
		var value string
		value, rest = cutValue(strings.TrimLeft(after, " \t"))
		if strings.EqualFold(before[strings.LastIndexAny(before, " \t,")+1:], name) {
			return value
		}
	}
}

func cutValue(s string) (value, rest string) {
	s, quoted := strings.CutPrefix(s, `"`)
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quoted && c == '"', !quoted && (c == ',' || c == ' '):
			return b.String(), s[i+1:]
		case quoted && c == '\\' && i+1 < len(s):
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String(), ""
}
