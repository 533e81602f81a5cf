package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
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

// Emulate sets the width of the window and the preferred colours.
func (p *Page) Emulate(width int, dark bool) {
	p.t.Helper()
	scheme := "light"
	if dark {
		scheme = "dark"
	}
	p.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}, nil)
	p.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
}

// CheckLayouts fails the test if the page scrolls sideways, wide or narrow, or
// has one background in both colour schemes. If the environment variable
// AGENTREADY_SCREENSHOTS names a folder, it saves the four pictures there.
func (p *Page) CheckLayouts(name string) {
	p.t.Helper()
	backgrounds := map[string]bool{}
	for _, width := range []int{375, 1200} {
		for _, scheme := range []string{"dark", "light"} {
			p.Emulate(width, scheme == "dark")
			var page struct {
				Width, Height int
				Background    string
			}
			p.eval(`({width: document.documentElement.scrollWidth, height: document.documentElement.scrollHeight,
				background: getComputedStyle(document.body).backgroundColor})`, &page)
			if backgrounds[page.Background] = true; page.Width > width {
				p.t.Errorf("%s takes %d pixels in a window of %d", name, page.Width, width)
			}
			if dir := os.Getenv("AGENTREADY_SCREENSHOTS"); dir != "" {
				var shot struct{ Data []byte }
				clip := params{"x": 0, "y": 0, "width": width, "height": min(page.Height, 4000), "scale": 1}
				p.call("Page.captureScreenshot", params{"captureBeyondViewport": true, "clip": clip}, &shot)
				p.must(os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d-%s.png", name, width, scheme)), shot.Data, 0o644))
			}
		}
	}
	if len(backgrounds) != 2 {
		p.t.Errorf("%s has the backgrounds %v, want a light and a dark one", name, backgrounds)
	}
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
