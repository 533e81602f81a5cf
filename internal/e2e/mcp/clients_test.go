// Package mcp runs the mcp check against servers of the official Go and TypeScript
// SDKs, and holds its verdicts to those of the TypeScript clients.
package mcp

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/internal/e2e/node"
)

const (
	opening = `{"protocolVersion": "2025-11-25", "instructions": "Ask.",
		"capabilities": {"tools": {"listChanged": true}, "resources": {"subscribe": true}, "prompts": {}, "logging": {}, "completions": {}, "experimental": {}},
		"serverInfo": {"name": "tides", "version": "1", "title": "Tides", "description": "Tides.", "websiteUrl": "w", "icons": [{"src": "s"}]}}`
	discovery = `{"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}, "resultType": "complete"}`
	listing   = `{"ttlMs": 0, "cacheScope": "public", "resultType": "complete", "tools": [{"name": "ports", "title": "Ports", "description": "Lists ports.",
		"inputSchema": {"type": "object", "properties": {"coast": {"type": "string", "x-mcp-header": "Coast"}}, "required": ["coast"]},
		"outputSchema": {"type": "object", "properties": {"port": {"$ref": "#/$defs/port"}}, "required": ["port"], "$defs": {"port": {"type": "string"}}},
		"annotations": {"title": "Ports", "readOnlyHint": true}, "execution": {"taskSupport": "optional"}, "_meta": {},
		"icons": [{"src": "s", "mimeType": "image/png", "sizes": ["any"], "theme": "dark"}]}]}`
)

// mutants yields v with each value inside it left out, and replaced by one of each JSON type.
func mutants(v any) iter.Seq2[string, any] {
	inner := func(child any, yield func(string, any) bool) {
		for _, other := range []any{nil, true, 7, "x", []any{}, map[string]any{}} {
			text, _ := json.Marshal(other)
			yield("="+string(text), other)
		}
		mutants(child)(yield)
	}
	return func(yield func(string, any) bool) {
		switch v := v.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(v)) {
				without := maps.Clone(v)
				delete(without, name)
				yield("/"+name+" left out", without)
				inner(v[name], func(path string, child any) bool {
					changed := maps.Clone(v)
					changed[name] = child
					return yield("/"+name+path, changed)
				})
			}
		case []any:
			if len(v) > 0 {
				inner(v[0], func(path string, child any) bool { return yield("/0"+path, []any{child}) })
			}
		}
	}
}

// answering returns an endpoint that gives each method its result.
func answering(results map[string]any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			ID     any
			Method string
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		if request.ID == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		reply := map[string]any{"jsonrpc": "2.0", "id": request.ID, "error": map[string]any{"code": -32601, "message": "No such method"}}
		if result, ok := results[request.Method]; ok {
			delete(reply, "error")
			reply["result"] = result
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func decode(t *testing.T, text string) (v any) {
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// The check must fail what every TypeScript client rejects, warn of what some
// reject or drop, and pass the rest.
func TestVerdictsAreTheClients(t *testing.T) {
	node.Modules(t, "@modelcontextprotocol/sdk", "@modelcontextprotocol/client")
	type server struct {
		name      string
		URL       string
		Stateless bool
	}
	var servers []server
	for _, kind := range []struct {
		mutated string
		results map[string]any
	}{
		{"initialize", map[string]any{"initialize": decode(t, opening), "tools/list": decode(t, listing)}},
		{"tools/list", map[string]any{"initialize": decode(t, opening), "tools/list": decode(t, listing)}},
		{"tools/list", map[string]any{"server/discover": decode(t, discovery), "tools/list": decode(t, listing)}},
	} {
		_, stateless := kind.results["server/discover"]
		for change, result := range mutants(kind.results[kind.mutated]) {
			results := maps.Clone(kind.results)
			results[kind.mutated] = result
			servers = append(servers, server{fmt.Sprintf("%s %s (stateless: %t)", kind.mutated, change, stateless), serve(t, answering(results)) + "/mcp", stateless})
		}
	}
	var counts [][]int
	node.Ask(t, "testdata/clients.mjs", servers, &counts)
	tally := map[evidence.Status]int{}
	for i, s := range servers {
		want := evidence.StatusPass
		switch offered := !strings.Contains(s.name, "/tools=[]"); {
		case slices.Max(counts[i]) < 0:
			want = evidence.StatusFail
		case slices.Min(counts[i]) < 0, s.Stateless && offered && counts[i][0] == 0:
			want = evidence.StatusWarn
		}
		result := scan(t, strings.TrimSuffix(s.URL, "/mcp"), checktest.WithProbe())
		got := result.Status
		if s.Stateless { // speaking only that era is a warning of its own
			got = result.Step("validate-tools").Status
		}
		// The members that the stateless revision adds to a page carry no tool, so they only warn.
		if s.Stateless && want == evidence.StatusFail && got == evidence.StatusWarn && !strings.Contains(s.name, " /tools") {
			continue
		}
		// These clients pass an inputSchema on unread. Those built on them drop the tool.
		if want == evidence.StatusPass && got == evidence.StatusWarn && strings.Contains(s.name, "/inputSchema/") &&
			!slices.ContainsFunc(problems(result), func(rule string) bool { return rule != "tool-invalid-schema" && rule != "one-era" }) {
			continue
		}
		if got != want {
			t.Errorf("%s: %s %v, but the clients get %v tools", s.name, got, problems(result), counts[i])
			continue
		}
		tally[want]++
	}
	t.Logf("of %d servers, agreed on %v", len(servers), tally)
}
