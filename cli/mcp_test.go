package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type arguments = map[string]any

// connect starts the server, and returns a call through the official client. That gives
// the text, and the structured content as JSON, which is "" for a tool error.
func connect(t *testing.T, flags ...string) func(tool string, with arguments) (text, structured string) {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan int)
	go func() {
		status := Command{Stdin: serverIn, Stdout: serverOut, Stderr: t.Output()}.Run(t.Context(), append([]string{"mcp"}, flags...))
		_, _ = serverOut.Close(), serverIn.Close()
		ended <- status
	}()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = session.Close(), <-ended })
	return func(tool string, with arguments) (text, structured string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: with})
		if err != nil {
			t.Fatal(err)
		}
		var b strings.Builder
		if out := json.NewEncoder(&b); !result.IsError {
			out.SetEscapeHTML(false)
			_ = out.Encode(result.StructuredContent)
		}
		text, structured = result.Content[0].(*mcp.TextContent).Text, b.String()
		if size := max(len([]rune(text)), len([]rune(structured))); size >= 20_000 {
			t.Errorf("%s gave %d characters", tool, size)
		}
		return text, structured
	}
}

// bakery writes a site of so many pages and no list, and returns the arguments that name it.
func bakery(t *testing.T, pages int) arguments {
	t.Helper()
	t.Chdir(t.TempDir())
	var menu strings.Builder
	page := func(title, body string) string {
		return "<!doctype html><title>" + title + "</title><main><h1>" + title + "</h1><p>" + strings.Repeat("We bake bread daily. ", 30) + body + "</main>"
	}
	for i := range pages {
		write(t, fmt.Sprintf("web/loaf%d.html", i), page(fmt.Sprint("Loaf ", i), ""))
		fmt.Fprintf(&menu, `<a href="/loaf%d.html">Loaf %[1]d</a>`, i)
	}
	write(t, "web/index.html", page("Bakery", menu.String()))
	return arguments{"site": "bakery.example", "dir": "web"}
}

func TestFromRedToGreenThroughTheTools(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	build := bakery(t, 200) // whose lists do not fit in one result
	if got := execute(t, "scan --offline --dir web bakery.example"); !strings.Contains(got.out, "agentready fix") {
		t.Errorf("the scan does not mention fix:\n%s", got.out)
	}
	call := connect(t)
	var before verdictResult
	if text, _ := call("scan", build); json.Unmarshal([]byte(text), &before) != nil || len(before.Answers) != 4 || len(before.Tasks) < 2 || !before.Tasks[0].ByFix {
		t.Fatalf("got %s", text)
	}
	for round := 1; ; round++ {
		text, _ := call("fix", build)
		apply := exec.CommandContext(t.Context(), "git", "apply")
		apply.Stdin = strings.NewReader(text)
		if out, err := apply.CombinedOutput(); err != nil || round > 3 {
			t.Fatalf("round %d: %v: %s\n%.1000s", round, err, out, text)
		}
		if !strings.Contains(text, "Left out of this result") {
			break
		} else if _, err := os.Stat("web/robots.txt"); err == nil {
			t.Error("robots.txt came before a file that it may name")
		}
	}
	if text, _ := call("scan", build); !strings.Contains(text, `"status":"pass"`) || !strings.Contains(text, `"tasks":[]`) {
		t.Errorf("got %s", text)
	}
}

func TestResultsAreWholeInBothFormsAndCountTheRest(t *testing.T) {
	build := bakery(t, 1)
	var list strings.Builder
	for i := range 300 {
		fmt.Fprintf(&list, "- [Pie](https://bakery.example/%s/%d)\n", strings.Repeat("pie", 100), i)
	}
	write(t, "web/llms.txt", "#Bakery\n\n> Bread.\n\n## Pages\n\n- [Home](https://bakery.example/)\n"+list.String())
	write(t, "web/long.html", "<title>Long</title><p>"+strings.Repeat(`"é😀" `, 10_000))
	call := connect(t)
	for _, c := range []struct {
		tool  string
		with  arguments
		words []string
	}{
		{"scan", build, []string{"untrusted", "llms-txt/dead-link", `"by_fix":false`, `"by_fix":true`, `"count":300`, "places_left_out"}},
		{"validate", arguments{"path": "web/llms.txt"}, []string{"untrusted", `"file":"web/llms.txt"`, `"line":1`}},
		{"view", arguments{"url": "bakery.example/long.html", "dir": "web"}, []string{"untrusted", "é😀", "characters"}},
		{"explain", arguments{"rule": "llms-txt/dead-link"}, []string{"Fix:"}},
	} {
		text, structured := call(c.tool, c.with)
		for _, word := range c.words {
			if !strings.Contains(text, word) || !strings.Contains(structured, word) {
				t.Errorf("%s lacks %q:\n%.600s\n%.600s", c.tool, word, text, structured)
			}
		}
	}
}

func TestToolsStayInsideTheRootAndShowNoDotFile(t *testing.T) {
	bakery(t, 1)
	const secret = "saffron"
	write(t, "llms.txt", secret)
	for _, name := range []string{"web/.env", "web/.hidden/index.html", "web/.well-known/.key"} {
		write(t, name, secret+" "+secret+"\n")
	}
	write(t, "web/.vitepress/dist/index.html", "<p>Rye")
	write(t, "web/.well-known/note.txt", "Rye")
	write(t, "web/_redirects", "/moved /.env 200\n")
	for link, to := range map[string]string{"web/up": "..", "web/nowhere": "../gone", "web/robots.txt": ".env", "web/_headers": ".env", "web/open": ".hidden"} {
		if err := os.Symlink(to, link); err != nil {
			t.Skip(err)
		}
	}
	call := connect(t, "--root", "web")
	page := func(path, dir string) arguments { return arguments{"url": "bakery.example" + path, "dir": dir} }
	for _, c := range []struct {
		tool string
		with arguments
		want string
	}{
		{"validate", arguments{"path": "../llms.txt"}, "--root"}, {"validate", arguments{"path": "../gone/x"}, "--root"},
		{"validate", arguments{"path": "up/llms.txt"}, "--root"}, {"validate", arguments{"path": "up/gone"}, "--root"},
		{"validate", arguments{"path": "nowhere"}, "--root"}, {"fix", arguments{"site": "bakery.example", "dir": "up"}, "--root"},
		{"validate", arguments{"path": "gone.txt"}, "there is no"}, {"validate", arguments{"path": "."}, "not a file"},
		{"validate", arguments{"path": ".env"}, "dot file"}, {"validate", arguments{"path": "robots.txt"}, "dot file"},
		{"view", page("/", ".hidden"), "dot file"}, {"view", page("/", "open"), "dot file"}, {"view", page("/robots.txt", "."), "dot file"},
		{"view", page("/open/", "."), "dot file"}, {"view", page("/.env", "."), ""}, {"view", page("/moved", "."), ""},
		{"view", page("/.well-known/.key", "."), ""}, {"view", page("/.well-known/note.txt", "."), "Rye"}, {"view", page("/", ".vitepress/dist"), "Rye"},
		{"scan", arguments{"site": "bakery.example", "dir": "."}, "Content"}, {"scan", arguments{"site": "--allow-private", "dir": "."}, ""},
	} {
		if text, structured := call(c.tool, c.with); !strings.Contains(text, c.want) || strings.Contains(text+structured, secret) {
			t.Errorf("%s %v: want %q, got %.400s", c.tool, c.with, c.want, text)
		}
	}
}

func TestToolsAskOnlyThePrivateAddressesThatWereAllowed(t *testing.T) {
	t.Chdir(t.TempDir())
	var asked atomic.Int64
	allowed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html><p>Rye") }))
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	defer allowed.Close()
	defer other.Close()
	call := connect(t, "--allow", strings.TrimPrefix(allowed.URL, "http://"))
	for tool, key := range map[string]string{"scan": "site", "view": "url"} {
		if text, structured := call(tool, arguments{key: other.URL}); structured != "" || !strings.Contains(text, "--allow") || asked.Load() > 0 {
			t.Errorf("%s made %d requests, and gave %s", tool, asked.Load(), text)
		}
		if text, structured := call(tool, arguments{key: allowed.URL}); structured == "" {
			t.Errorf("%s: %s", tool, text)
		}
	}
}

func TestTheServerRefusesBadFlagsAndEndsWithItsInput(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]int{"mcp": exitHeld, "mcp --allow localhost:port": exitUsage, "mcp --root gone": exitUsage, "mcp site": exitUsage} {
		if got := execute(t, line); got.status != want || got.out != "" {
			t.Errorf("%s: exit %d: %s%s", line, got.status, got.out, got.err)
		}
	}
}

func TestAFolderIsViewedUnderThePathThatItWasScannedAs(t *testing.T) {
	bakery(t, 1)
	call := connect(t)
	call("scan", arguments{"site": "bakery.example/shop/", "dir": "web"})
	if text, _ := call("view", arguments{"url": "bakery.example/shop/loaf0.html", "dir": "./web/"}); !strings.Contains(text, "Loaf 0") {
		t.Errorf("got %s", text)
	}
}
