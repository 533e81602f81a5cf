package a2a

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	server03 "github.com/a2aproject/a2a-go/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"github.com/agentready/agentready"
	check "github.com/agentready/agentready/checks/a2a/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/internal/e2e/node"
)

// The Go agents have no executor, so a scan that sent one a message would crash it.
func TestGoServers(t *testing.T) {
	handler := a2asrv.NewHandler(nil)
	for _, c := range []struct {
		name, version, binding string
		server                 http.Handler
	}{
		{"0.3 JSON-RPC", "0.3", "JSONRPC", server03.NewJSONRPCHandler(server03.NewHandler(nil))},
		{"1.0 JSON-RPC", "1.0", "JSONRPC", a2asrv.NewJSONRPCHandler(handler)},
		{"1.0 REST", "1.0", "HTTP+JSON", a2asrv.NewRESTHandler(handler)},
		{"compatible JSON-RPC", "0.3", "JSONRPC", a2av0.NewJSONRPCHandler(handler)},
		{"compatible REST", "0.3", "HTTP+JSON", a2av0.NewRESTHandler(handler)},
	} {
		t.Run(c.name, func(t *testing.T) { hold(t, c.server, c.version, c.binding) })
	}
}

func TestJavaScriptServers(t *testing.T) {
	node.Modules(t, "@a2a-js/sdk", "a2a-js-sdk-0.3", "express")
	cmd := node.Command(t, "testdata/server.mjs")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	origin, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	for _, version := range []string{"0.3", "1.0"} {
		for path, binding := range map[string]string{"rpc": "JSONRPC", "rest": "HTTP+JSON"} {
			base, err := url.Parse(strings.TrimSpace(origin) + "/" + version + "/" + path)
			if err != nil {
				t.Fatal(err)
			}
			t.Run(version+" "+path, func(t *testing.T) { hold(t, httputil.NewSingleHostReverseProxy(base), version, binding) })
		}
	}
}

// hold wants a true card to pass, with or without probing, and a probe to fail a
// card that gives the other version.
func hold(t *testing.T, server http.Handler, version, binding string) {
	if status, state := scan(t, server, version, binding); status != evidence.StatusPass {
		t.Errorf("by GET: %s, %s", status, state)
	}
	if status, state := scan(t, server, version, binding, agentready.WithProbe()); status != evidence.StatusPass || state != check.StateLive {
		t.Errorf("probed: %s, %s", status, state)
	}
	other := map[string]string{"0.3": "1.0", "1.0": "0.3"}[version]
	if status, state := scan(t, server, other, binding, agentready.WithProbe()); status != evidence.StatusFail {
		t.Errorf("offered as %s: %s, %s", other, status, state)
	}
}

func scan(t *testing.T, server http.Handler, version, binding string, opts ...agentready.Option) (evidence.Status, check.State) {
	t.Helper()
	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	defer site.Close()
	offer := strings.NewReplacer("https://example.com", site.URL, "JSONRPC", binding).Replace(map[string]string{"0.3": legacy, "1.0": current}[version])
	mux.HandleFunc("/.well-known/agent-card.json", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, object(agent, offer)) })
	mux.Handle("/a2a", http.StripPrefix("/a2a", rooted(server)))
	mux.Handle("/a2a/", http.StripPrefix("/a2a", server))

	web, err := fetch.NewHTTP(fetch.HTTPOptions{Allow: []string{site.Listener.Addr().String()}})
	if err != nil {
		t.Fatal(err)
	}
	report, err := agentready.Scan(t.Context(), site.URL, append(opts, agentready.WithOnly(check.ID), agentready.WithFetcher(web))...)
	if err != nil {
		t.Fatal(err)
	}
	result := report.Check(check.ID)
	for _, finding := range result.Step("reach-endpoints").Findings {
		t.Log(finding.Message)
	}
	endpoints, _ := evidence.As[check.Endpoints](result.Step("reach-endpoints").Evidence)
	if len(endpoints.Interfaces) != 1 {
		t.Fatalf("interfaces: %+v", endpoints)
	}
	return result.Status, endpoints.Interfaces[0].State
}

// rooted gives a server the path "/", where stripping its prefix left none.
func rooted(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = "/"
		server.ServeHTTP(w, r)
	})
}
