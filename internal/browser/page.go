package browser

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Visit loads url.
func (p *Page) Visit(url string) {
	p.t.Helper()
	p.Await(func() {
		var result struct{ ErrorText string }
		if p.call("Page.navigate", params{"url": url}, &result); result.ErrorText != "" {
			p.t.Fatalf("loading %s: %s", url, result.ErrorText)
		}
	})
}

// Await calls act, and waits for the new document that it leads to.
func (p *Page) Await(act func()) {
	p.t.Helper()
	p.eval("window.stale = true", nil)
	act()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// This fails while one document gives way to the next.
		reply := p.try("Runtime.evaluate", params{"expression": `!window.stale && document.readyState === "complete"`})
		if strings.Contains(string(reply.Result), `"value":true`) {
			return
		}
	}
	p.t.Fatal("no new page was loaded")
}

// Reload loads the page again.
func (p *Page) Reload() {
	p.t.Helper()
	p.Await(func() { p.call("Page.reload", nil, nil) })
}

// Back goes back to an earlier place in the same document. Use it inside Await
// to go back to another.
func (p *Page) Back() {
	p.t.Helper()
	p.try("Runtime.evaluate", params{"awaitPromise": true, "expression": `new Promise(done => {
		addEventListener("popstate", () => setTimeout(done, 50));
		addEventListener("pagehide", done);
		history.back();
	})`})
}

func (p *Page) eval(expression string, result any) {
	p.t.Helper()
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails json.RawMessage
	}
	p.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true}, &reply)
	if reply.ExceptionDetails != nil {
		p.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	if result != nil {
		p.must(json.Unmarshal(reply.Result.Value, result))
	}
}

// Count returns the number of elements that match selector, visible or not.
func (p *Page) Count(selector string) (n int) {
	p.t.Helper()
	p.eval(fmt.Sprintf("document.querySelectorAll(%q).length", selector), &n)
	return n
}

// Texts returns the text of each visible element that matches selector.
func (p *Page) Texts(selector string) (texts []string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText.trim())", selector), &texts)
	return texts
}

// Click presses the mouse on the first element that matches selector.
func (p *Page) Click(selector string) {
	p.t.Helper()
	var at struct{ X, Y float64 }
	p.eval(fmt.Sprintf(`{
		const e = document.querySelector(%q);
		e.scrollIntoView({block: "center", inline: "center"});
		const box = e.getClientRects()[0];
		({x: box.x + box.width/2, y: box.y + box.height/2});
	}`, selector), &at)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.call("Input.dispatchMouseEvent", params{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
	}
}

// Type replaces the text of an input.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Click(selector)
	p.eval("document.activeElement.select()", nil)
	p.call("Input.insertText", params{"text": text}, nil)
}

// Choose picks an option of a select element.
func (p *Page) Choose(selector, value string) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`{
		const e = document.querySelector(%q);
		e.value = %q;
		for (const kind of ["input", "change"]) e.dispatchEvent(new Event(kind, {bubbles: true}));
	}`, selector, value), nil)
}

// Value returns what a form control holds.
func (p *Page) Value(selector string) (value string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("document.querySelector(%q).value", selector), &value)
	return value
}

// CheckQuiet fails the test if any page so far has asked for a URL outside
// origin, opened a dialog, thrown an exception or broken its security policy.
func (p *Page) CheckQuiet(origin string) {
	p.t.Helper()
	p.eval("0", nil) // collects the events that are waiting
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
