package browser_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentready/agentready/check/checktest"
	browser "github.com/agentready/agentready/checks/browser/v1_0_0"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch/fetchtest"
)

// waysOut name only the test's own listeners, WEB and STUN.
const waysOut = `<link rel=preconnect href=http://WEB><link rel=prefetch href=http://WEB/prefetch><link rel=stylesheet href=http://WEB/style>
<img src=http://WEB/image><iframe src=http://WEB/frame></iframe><script src=http://WEB/script></script><video src=http://WEB/video autoplay></video>
<form action=http://WEB/form method=post target=sink></form><iframe name=sink></iframe><script src=/moved></script>
<script type=speculationrules>{"prefetch": [{"urls": ["http://WEB/a"]}], "prerender": [{"urls": ["http://WEB/b"]}]}</script>
<script>
const worker = URL.createObjectURL(new Blob(['fetch("http://WEB/worker"); new WebSocket("ws://WEB/worker")'], { type: "text/javascript" }));
for (const attempt of [
  () => fetch("http://WEB/fetch", { mode: "no-cors" }), () => fetch("/orders", { method: "POST" }), () => navigator.sendBeacon("/orders"),
  () => new WebSocket("ws://WEB/socket"), () => new EventSource("http://WEB/events"), () => new WebTransport("https://STUN/"),
  () => new Worker(worker), () => new SharedWorker(worker), () => navigator.serviceWorker.register("/worker.js"),
  () => open("http://WEB/window"), () => document.forms[0].submit(),
  () => {
    const call = new RTCPeerConnection({ iceServers: [{ urls: "stun:STUN" }, { urls: ["turn:STUN", "turn:WEB?transport=tcp"], username: "a", credential: "b" }] });
    call.createDataChannel("a");
    call.setLocalDescription();
  },
]) try { attempt() } catch {}
fetch("/tried");
</script>`

func TestAPageHasNoWayOut(t *testing.T) {
	// A program that fails inside the namespace makes the check fall back on the browser's flags, which must hold alone.
	outside, _ := os.Readlink("/proc/self/ns/net")
	flagsOnly := filepath.Join(t.TempDir(), "chromium")
	script := fmt.Sprintf("#!/bin/sh\n[ \"$(readlink /proc/self/ns/net)\" = %q ] && exec %q \"$@\"\n", outside, chromium(t))
	if err := os.WriteFile(flagsOnly, []byte(script), 0o700); err != nil { //nolint:gosec // it is a program
		t.Fatal(err)
	}
	for name, program := range map[string]string{"as it starts": chromium(t), "with its flags alone": flagsOnly} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("AGENTREADY_CHROMIUM", program)
			web, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = web.Close() })
			stun, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = stun.Close() })
			aim := strings.NewReplacer("WEB", web.Addr().String(), "STUN", stun.LocalAddr().String()).Replace
			mux, origin := serve(t, ferry(aim(waysOut)))
			var tried atomic.Bool
			mux.HandleFunc("/tried", func(http.ResponseWriter, *http.Request) { tried.Store(true); time.Sleep(2 * time.Second) })
			mux.HandleFunc("/orders", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the site got a %s", r.Method) })
			mux.Handle("/moved", http.RedirectHandler(aim("http://WEB/moved"), http.StatusFound))
			mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/javascript")
				fmt.Fprint(w, aim(`fetch("http://WEB/service"); new WebSocket("ws://WEB/service")`))
			})
			if got := scan(t, origin); !tried.Load() || got.Status != evidence.StatusPass {
				t.Errorf("tried: %t; %s: %v", tried.Load(), got.Status, got.Findings())
			}
			_ = web.SetDeadline(time.Now().Add(100 * time.Millisecond))
			if caller, err := web.Accept(); err == nil {
				t.Error("the browser connected to the other listener")
				_ = caller.Close()
			}
			_ = stun.SetDeadline(time.Now().Add(100 * time.Millisecond))
			if n, _ := stun.Read(make([]byte, 1500)); n > 0 {
				t.Error("the browser sent a datagram")
			}
		})
	}
}

func TestAPageKeepsToItsBudget(t *testing.T) {
	site := fetchtest.New(fetchtest.Routes{
		"/": fetchtest.HTML(ferry(book + `<img src=https://other.example/pixel><script src=https://other.example/app.js></script>
			<script>fetch("/cancel"); for (let i = 0; i < 400; i++) fetch("/tide/" + i)</script>`)),
		"/.well-known/ai-agent.json": fetchtest.JSON(`{"routes": [{"path": "/cancel", "method": "GET"}]}`),
	})
	checktest.Run(t, browser.New(browser.Options{Chromium: chromium(t)}), site).Want(t)
	asked := map[string]int{}
	for _, r := range site.Requests() {
		asked[strings.Split(r.URL, "/")[3]]++
	}
	if asked["tide"] < 190 || asked["tide"] > 200 || asked["app.js"] != 1 || asked["pixel"]+asked["cancel"] > 0 {
		t.Errorf("asked for %v", asked)
	}
}

func TestPagesWithFormsComeFirst(t *testing.T) {
	routes, menu := fetchtest.Routes{}, ""
	for _, name := range strings.Fields("a b c d e f") {
		routes["/"+name], menu = fetchtest.HTML(ferry("Pier "+name)), menu+fmt.Sprintf("<a href=/%s>Pier %[1]s</a> ", name)
	}
	routes["/"], routes["/f"] = fetchtest.HTML(ferry(menu)), fetchtest.HTML(ferry(`<form><button type=button>`+icon+`</button></form>`))
	checktest.Run(t, browser.New(browser.Options{Chromium: chromium(t)}), fetchtest.New(routes)).Want(t, "unnamed")
}

func TestABadPageCostsOnlyItself(t *testing.T) {
	profiles, err := os.MkdirTemp("", "") //nolint:usetesting // the path of a socket must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profiles) })
	t.Setenv("TMPDIR", profiles)
	list := ""
	routes := fetchtest.Routes{}
	for path, body := range map[string]string{
		"/hangs":   ferry(`<script>for (;;);</script>`),
		"/eats":    ferry(`<script>for (const all = [];;) all.push(new Array(1e6).fill(0.5))</script>`),
		"/posts":   `<!doctype html><title>Ferries</title><div id=root></div><script>fetch("/graphql", { method: "POST" })</script>`,
		"/unnamed": ferry(`<button>` + icon + `</button>`),
	} {
		routes[path], list = fetchtest.HTML(body), list+"- [A](https://example.com"+path+")\n"
	}
	routes["/"], routes["/llms.txt"] = fetchtest.HTML(ferry(book)), fetchtest.Text("# Ferries\n\n## Pages\n\n"+list)
	checktest.Run(t, browser.New(browser.Options{Chromium: chromium(t)}), fetchtest.New(routes)).Want(t, "page-unseen", "page-unseen", "page-unseen", "unnamed")
	commands, _ := filepath.Glob("/proc/*/cmdline")
	for _, name := range commands {
		if line, _ := os.ReadFile(name); bytes.Contains(line, []byte(profiles)) {
			t.Errorf("left running: %.200q", line)
		}
	}
	if left, _ := os.ReadDir(profiles); len(left) > 0 {
		t.Errorf("left on the disk: %v", left)
	}
}
