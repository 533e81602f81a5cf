// These tests look at the HTML report and the dashboard in headless Chromium, which
// can resolve no host but 127.0.0.1.
package report_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// A tab is the one tab of a browser of its own. Any fault ends the test.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu                 sync.Mutex
	requests, problems []string
}

// openTab starts a browser that lasts as long as the test.
func openTab(t *testing.T) *tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs Chromium on PATH")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.Flag("no-proxy-server", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	p := &tab{t: t, ctx: ctx}
	p.must(cmp.Or(err, chromedp.Listen(ctx, p.note)))
	p.Emulate(1200, false)
	return p
}

func (p *tab) note(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		p.requests = append(p.requests, e.Request.URL)
	case *page.EventJavascriptDialogOpening:
		p.problems = append(p.problems, "a dialog: "+e.Message)
		go chromedp.Call(p.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{}) //nolint:errcheck // the test has failed
	case *runtime.EventExceptionThrown:
		p.problems = append(p.problems, e.ExceptionDetails.Text)
	case *log.EventEntryAdded:
		p.problems = append(p.problems, e.Entry.Text)
	}
}

func (p *tab) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("in the browser: %v", err)
	}
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.must(chromedp.Do(p.ctx, steps...))
}

func (p *tab) eval(expression string, result any) {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[[]byte](expression, chromedp.EvalAwaitPromise))
	if p.must(err); result != nil {
		p.must(json.Unmarshal(value, result))
	}
}

// Visit loads url.
func (p *tab) Visit(url string) { p.do(chromedp.Navigate(url)) }

// Reload loads the page again.
func (p *tab) Reload() { p.do(chromedp.Reload()) }

// Await calls act, and waits for the new document that it leads to.
func (p *tab) Await(act func()) {
	p.t.Helper()
	p.eval("window.stale = true", nil)
	for act(); ; time.Sleep(20 * time.Millisecond) {
		// This fails while one document gives way to the next.
		if loaded, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool](`!window.stale && document.readyState === "complete"`)); loaded {
			return
		}
		p.must(p.ctx.Err())
	}
}

// Back goes back to an earlier place in the same document.
func (p *tab) Back() {
	p.eval(`new Promise(done => {
		addEventListener("popstate", () => setTimeout(done, 50));
		history.back();
	})`, nil)
}

// Count returns the number of elements that match selector, visible or not.
func (p *tab) Count(selector string) (n int) {
	p.t.Helper()
	p.eval(fmt.Sprintf("document.querySelectorAll(%q).length", selector), &n)
	return n
}

// Texts returns the text of each visible element that matches selector.
func (p *tab) Texts(selector string) (texts []string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText.trim())", selector), &texts)
	return texts
}

// Click presses the mouse on the first element that matches selector.
func (p *tab) Click(selector string) {
	p.t.Helper()
	var at struct{ X, Y float64 }
	p.eval(fmt.Sprintf(`{
		const e = document.querySelector(%q);
		e.scrollIntoView({block: "center", inline: "center"});
		const box = e.getClientRects()[0];
		({x: box.x + box.width/2, y: box.y + box.height/2});
	}`, selector), &at)
	p.do(chromedp.MouseClickXY(at.X, at.Y))
	time.Sleep(100 * time.Millisecond) // hashchange, which unfolds and scrolls, comes after the click
}

// Type replaces the text of an input.
func (p *tab) Type(selector, text string) {
	p.t.Helper()
	p.Click(selector)
	p.eval("document.activeElement.select()", nil)
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text})
	p.must(err)
}

// Choose picks an option of a select element.
func (p *tab) Choose(selector, value string) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`{
		const e = document.querySelector(%q);
		e.value = %q;
		for (const kind of ["input", "change"]) e.dispatchEvent(new Event(kind, {bubbles: true}));
	}`, selector, value), nil)
}

// Value returns what a form control holds.
func (p *tab) Value(selector string) (value string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("document.querySelector(%q).value", selector), &value)
	return value
}

// CheckQuiet fails the test if any page so far has asked for a URL outside
// origin, opened a dialog, thrown an exception or broken its security policy.
func (p *tab) CheckQuiet(origin string) {
	p.t.Helper()
	p.eval("0", nil) // collects the events that are waiting
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.requests) == 0 {
		p.t.Error("no request was recorded, not even for the page")
	}
	for _, url := range p.requests {
		if !strings.HasPrefix(url, origin+"/") && !strings.HasPrefix(url, "data:") {
			p.t.Errorf("the page asked for %s", url)
		}
	}
	for _, problem := range p.problems {
		p.t.Errorf("the browser reported %s", problem)
	}
}
