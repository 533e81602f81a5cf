package mcp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
)

const (
	cardPath    = "/.well-known/mcp/server-card.json"
	catalogPath = "/.well-known/ai-catalog.json"
	schema      = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"

	opening   = `{"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "tides", "version": "1"}}`
	discovery = `{"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}}`
	ports     = `{"name": "ports", "inputSchema": {"type": "object"}}`
)

// card returns a sound card that names the URLs.
func card(urls ...string) fetchtest.Reply {
	var remotes []string
	for _, url := range urls {
		if strings.HasPrefix(url, "/") {
			url = "https://example.com" + url
		}
		remotes = append(remotes, fmt.Sprintf(`{"type": "streamable-http", "url": %q}`, url))
	}
	reply := fetchtest.JSON(fmt.Sprintf(`{"$schema": %q, "name": "com.example/tides", "version": "1", "description": "Tides.", "remotes": [%s]}`, schema, strings.Join(remotes, ",")))
	reply.Header = http.Header{"Access-Control-Allow-Origin": {"*"}}
	return reply
}

func edited(reply fetchtest.Reply, old, text string) fetchtest.Reply {
	reply.Body = strings.Replace(reply.Body, old, text, 1)
	return reply
}

func catalog(kind, url string) fetchtest.Reply {
	return fetchtest.JSON(fmt.Sprintf(`{"entries": [{"type": "application/%s+json", "url": %q}]}`, kind, url))
}

// site returns a listed card with a live endpoint at /mcp, and then the changes:
// a path and its reply, and so on.
func site(changes ...any) fetchtest.Routes {
	routes := fetchtest.Routes{catalogPath: catalog("mcp-server-card", cardPath), cardPath: card("/mcp"), "/mcp": sound().reply()}
	for i := 0; i < len(changes); i += 2 {
		routes[changes[i].(string)] = changes[i+1].(fetchtest.Reply)
	}
	return routes
}

func status(code int) fetchtest.Reply { return fetchtest.Reply{Status: code} }

func failing(cause fetch.Cause) fetchtest.Reply {
	return fetchtest.Reply{Err: &fetch.Error{Cause: cause, Err: errors.New(string(cause))}}
}

func stream(body string) fetchtest.Reply {
	return fetchtest.Reply{ContentType: "text/event-stream", Body: body}
}

// A server answers each method. In a reply, $ID stands for the request's id and
// $NEXT for the number after its cursor.
type server map[string]fetchtest.Reply

func result(text string) fetchtest.Reply {
	return fetchtest.JSON(`{"jsonrpc": "2.0", "id": $ID, "result": ` + text + `}`)
}

func sound() server {
	initialize := result(opening)
	initialize.Header = http.Header{"Mcp-Session-Id": {"s1"}}
	return server{"initialize": initialize, "notifications/initialized": status(202), "tools/list": result(`{"tools": [` + ports + `]}`)}
}

func (s server) with(method string, reply fetchtest.Reply) server {
	s[method] = reply
	return s
}

func listing(tools ...string) server {
	return sound().with("tools/list", result(`{"tools": [`+strings.Join(tools, ",")+`]}`))
}

func (s server) reply() fetchtest.Reply {
	return fetchtest.Reply{Answer: func(req fetch.Request) fetchtest.Reply {
		var call struct {
			ID     int
			Method string
			Params struct{ Cursor string }
		}
		if json.Unmarshal(req.Body, &call) != nil {
			return status(http.StatusMethodNotAllowed)
		}
		reply, ok := s[call.Method+call.Params.Cursor]
		if !ok {
			if reply, ok = s[call.Method]; !ok {
				reply = fetchtest.JSON(`{"jsonrpc": "2.0", "id": $ID, "error": {"code": -32601, "message": "No such method"}}`)
			}
		}
		page, _ := strconv.Atoi(call.Params.Cursor)
		reply.Body = strings.NewReplacer("$ID", strconv.Itoa(call.ID), "$NEXT", strconv.Itoa(page+1)).Replace(reply.Body)
		return reply
	}}
}
