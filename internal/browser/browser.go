// Package browser drives headless Chromium for tests, through the DevTools
// protocol on a pipe. The browser can resolve no host but 127.0.0.1.
package browser

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// patience is how long the browser gets for one step, on a busy machine.
const patience = 90 * time.Second

// A Page is the one tab of a browser of its own. Any fault ends the test.
type Page struct {
	t        testing.TB
	commands *os.File
	replies  *os.File
	in       *bufio.Reader
	session  string
	lastID   int

	requests, problems []string
}

type params = map[string]any

// Open starts a browser that lasts as long as the test, or skips the test if
// none is on PATH.
func Open(t testing.TB) *Page {
	t.Helper()
	cmd := command(t)
	theirCommands, commands := pipe(t)
	replies, theirReplies := pipe(t)
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	if err := cmd.Start(); err != nil {
		t.Fatalf("starting the browser: %v", err)
	}
	_, _ = theirCommands.Close(), theirReplies.Close()
	t.Cleanup(func() {
		_ = commands.Close() // which asks it to quit
		timer := time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() })
		defer timer.Stop()
		_ = cmd.Wait()
	})

	p := &Page{t: t, commands: commands, replies: replies, in: bufio.NewReader(replies)}
	var ids struct{ TargetID, SessionID string }
	p.call("Target.createTarget", params{"url": "about:blank"}, &ids)
	p.call("Target.attachToTarget", params{"targetId": ids.TargetID, "flatten": true}, &ids)
	p.session = ids.SessionID
	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		p.call(domain+".enable", nil, nil)
	}
	p.Emulate(1200, false)
	return p
}

func command(t testing.TB) *exec.Cmd {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil || runtime.GOOS == "windows" { // which cannot pass on the pipes
			continue
		}
		// Not t.TempDir, which fails the test if a dying subprocess still writes there.
		profile, err := os.MkdirTemp("", "browser")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.RemoveAll(profile) })
		cmd := exec.Command(path, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile,
			"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
			"--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--hide-scrollbars",
			"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
		if os.Geteuid() == 0 {
			cmd.Args = append(cmd.Args, "--no-sandbox") // it will not start as root otherwise
		}
		return cmd
	}
	if os.Getenv("CI") != "" {
		t.Fatal("CI needs Chromium on PATH")
	}
	t.Skip("needs Chromium on PATH")
	return nil
}

func pipe(t testing.TB) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

func (p *Page) call(method string, args params, result any) {
	p.t.Helper()
	reply := p.try(method, args)
	if reply.Error != nil {
		p.t.Fatalf("%s: %s", method, reply.Error.Message)
	}
	if result != nil {
		p.must(json.Unmarshal(reply.Result, result))
	}
}

// try sends a command, and notes the events that come before its reply.
func (p *Page) try(method string, args params) message {
	p.t.Helper()
	for id := p.send(method, args); ; {
		data, err := p.in.ReadBytes(0)
		if err != nil {
			p.t.Fatalf("waiting for %s: %v", method, err)
		}
		var m message
		if p.must(json.Unmarshal(data[:len(data)-1], &m)); m.ID == id {
			return m
		}
		p.note(m)
	}
}

func (p *Page) send(method string, args params) (id int) {
	p.t.Helper()
	p.lastID++
	data, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
	}{p.lastID, p.session, method, args})
	p.must(err)
	p.must(p.replies.SetReadDeadline(time.Now().Add(patience)))
	_, err = p.commands.Write(append(data, 0))
	p.must(err)
	return p.lastID
}

func (p *Page) note(event message) {
	switch event.Method {
	case "Network.requestWillBeSent":
		var sent struct{ Request struct{ URL string } }
		p.must(json.Unmarshal(event.Params, &sent))
		p.requests = append(p.requests, sent.Request.URL)
	case "Page.javascriptDialogOpening":
		p.send("Page.handleJavaScriptDialog", params{"accept": false})
		fallthrough
	case "Runtime.exceptionThrown", "Log.entryAdded":
		p.problems = append(p.problems, event.Method+" "+string(event.Params))
	}
}

func (p *Page) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("talking to the browser: %v", err)
	}
}
