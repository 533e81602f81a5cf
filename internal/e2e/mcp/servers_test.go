package mcp

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentready/agentready/check/checktest"
	mcp "github.com/agentready/agentready/checks/mcp/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/e2e/node"
)

// serve starts a site whose card names endpoint, and returns its origin.
func serve(t *testing.T, endpoint http.Handler) string {
	mux := http.NewServeMux()
	mux.Handle("/mcp", endpoint)
	mux.HandleFunc("/.well-known/mcp.json", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"name": "tides", "endpoint": "/mcp"}`)
	})
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	return site.URL
}

func scan(t *testing.T, origin string, opts ...checktest.Option) *checktest.Result {
	t.Helper()
	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{origin}})
	if err != nil {
		t.Fatal(err)
	}
	return checktest.Run(t, mcp.New(mcp.Options{}), web, append(opts, checktest.WithOrigin(origin))...)
}

// problems returns the rules of the warnings and failures.
func problems(r *checktest.Result) (rules []string) {
	for _, f := range r.Findings() {
		if f.Severity != evidence.SeverityInfo {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

// An outcome is what the check must make of a server.
type outcome struct {
	byGET, probed mcp.State
	tools         int
	stateless     bool
	// problem is the one warning that a probe gives, if any.
	problem string
}

func (want outcome) hold(t *testing.T, origin string) {
	endpoint := func(r *checktest.Result) mcp.Endpoint {
		seen, ok := evidence.As[mcp.Endpoints](r.Step("reach-endpoints").Evidence)
		if !ok {
			t.Fatalf("no endpoint was tried: %v", r.Findings())
		}
		return seen.Endpoints[0]
	}
	if got := scan(t, origin); got.Status != evidence.StatusPass || endpoint(got).State != want.byGET {
		t.Errorf("by GET: %s, %+v; want pass and %s", got.Status, endpoint(got), want.byGET)
	}
	got := scan(t, origin, checktest.WithProbe())
	tools, _ := evidence.As[mcp.Tools](got.Step("validate-tools").Evidence)
	e := endpoint(got)
	if seen := (outcome{want.byGET, e.State, tools.ToolCount, slices.Contains(e.Revisions, "2026-07-28"), strings.Join(problems(got), " ")}); seen != want {
		t.Errorf("probed: %+v, want %+v\n%v", seen, want, got.Findings())
	}
}

func TestGoServers(t *testing.T) {
	type port struct {
		Name string `json:"name"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "tides", Version: "1.0.0"}, &sdk.ServerOptions{PageSize: 2})
	for _, name := range []string{"high_water", "low_water", "ports"} {
		sdk.AddTool(server, &sdk.Tool{Name: name}, func(context.Context, *sdk.CallToolRequest, port) (*sdk.CallToolResult, port, error) {
			t.Errorf("the tool %s was called", name)
			return nil, port{}, nil
		})
	}
	get := func(*http.Request) *sdk.Server { return server }
	streamable := func(opts sdk.StreamableHTTPOptions) http.Handler { return sdk.NewStreamableHTTPHandler(get, &opts) }
	guard := auth.RequireBearerToken(func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		t.Error("a token was sent")
		return nil, auth.ErrInvalidToken
	}, nil)
	for name, c := range map[string]struct {
		handler http.Handler
		want    outcome
	}{
		"stateful":       {streamable(sdk.StreamableHTTPOptions{}), outcome{mcp.StateLive, mcp.StateConnected, 3, false, ""}},
		"stateful, JSON": {streamable(sdk.StreamableHTTPOptions{JSONResponse: true}), outcome{mcp.StateLive, mcp.StateConnected, 3, false, ""}},
		"stateless":      {streamable(sdk.StreamableHTTPOptions{Stateless: true}), outcome{mcp.StateLive, mcp.StateConnected, 3, true, ""}},
		"old SSE":        {sdk.NewSSEHandler(get, nil), outcome{mcp.StateLive, mcp.StateLive, 0, false, "one-era"}},
		"bearer token":   {guard(streamable(sdk.StreamableHTTPOptions{})), outcome{mcp.StateSignIn, mcp.StateSignIn, 0, false, ""}},
	} {
		t.Run(name, func(t *testing.T) { c.want.hold(t, serve(t, c.handler)) })
	}
}

func TestProbeEndsItsSession(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "tides", Version: "1.0.0"}, nil)
	got := scan(t, serve(t, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)), checktest.WithProbe())
	if !slices.ContainsFunc(got.Requests, func(r evidence.Request) bool {
		return r.Method == http.MethodDelete && r.Status == http.StatusNoContent
	}) {
		t.Errorf("the server ended no session: %+v", got.Requests)
	}
	// The SDK forgets a session a moment after it has answered.
	for tries := 0; tries < 1000 && len(slices.Collect(server.Sessions())) > 0; tries++ {
		time.Sleep(10 * time.Millisecond)
	}
	for session := range server.Sessions() {
		t.Errorf("the session %q is still open", session.ID())
	}
}

func TestTypeScriptServers(t *testing.T) {
	node.Modules(t, "@modelcontextprotocol/sdk", "@modelcontextprotocol/server")
	cmd := node.Command(t, "testdata/servers.mjs")
	cmd.Stderr = t.Output()
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	var origins map[string]string
	if err := json.NewDecoder(stdout).Decode(&origins); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]outcome{
		"1 stateful":       {mcp.StateLive, mcp.StateConnected, 3, false, ""},
		"1 stateless":      {mcp.StateLive, mcp.StateConnected, 3, false, ""},
		"1 old SSE":        {mcp.StateLive, mcp.StateLive, 0, false, "one-era"},
		"2 both eras":      {mcp.StateLive, mcp.StateConnected, 3, true, ""},
		"2 stateless only": {mcp.StateLive, mcp.StateConnected, 3, true, "one-era"},
	} {
		t.Run(name, func(t *testing.T) { want.hold(t, origins[name]) })
	}
}
