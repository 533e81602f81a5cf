package browser

import (
	"fmt"
	"os"
	"path/filepath"
)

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
			clip := params{"x": 0, "y": 0, "width": width, "height": min(page.Height, 4000), "scale": 1}
			p.save(fmt.Sprintf("%s-%d-%s.png", name, width, scheme), "Page.captureScreenshot", params{"captureBeyondViewport": true, "clip": clip})
		}
	}
	if len(backgrounds) != 2 {
		p.t.Errorf("%s has the backgrounds %v, want a light and a dark one", name, backgrounds)
	}
}

// save writes the picture that method returns, if pictures are asked for.
func (p *Page) save(name, method string, args params) {
	p.t.Helper()
	if dir := os.Getenv("AGENTREADY_SCREENSHOTS"); dir != "" {
		var picture struct{ Data []byte }
		p.call(method, args, &picture)
		p.must(os.WriteFile(filepath.Join(dir, name), picture.Data, 0o644))
	}
}

// Print lays the page out for a sheet of A4, until the next Emulate. It saves a
// PDF where CheckLayouts saves its pictures.
func (p *Page) Print(name string) {
	p.t.Helper()
	p.save(name+".pdf", "Page.printToPDF", nil)
	p.Emulate(718, false)
	p.call("Emulation.setEmulatedMedia", params{"media": "print"}, nil)
}

// Clipped returns the text of each visible element that is cut off at its side,
// or must be scrolled sideways.
func (p *Page) Clipped() (texts []string) {
	p.t.Helper()
	p.eval(`[...document.querySelectorAll("html, body *")].filter(e => e instanceof HTMLElement && e.checkVisibility() &&
		e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1).map(e => e.tagName + ": " + e.innerText.slice(0, 40))`, &texts)
	return texts
}

// Lines returns the number of lines that the text of an element takes.
func (p *Page) Lines(selector string) (n int) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`{
		const range = document.createRange();
		range.selectNodeContents(document.querySelector(%q));
		new Set([...range.getClientRects()].map(box => Math.round(box.bottom))).size;
	}`, selector), &n)
	return n
}

// InSight reports whether the top of the first element that matches selector is in the window.
func (p *Page) InSight(selector string) (seen bool) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`{
		const e = document.querySelector(%q), top = e.getBoundingClientRect().top;
		e.checkVisibility() && top >= 0 && top < innerHeight;
	}`, selector), &seen)
	return seen
}

// Style returns a computed property of the first element that matches selector.
func (p *Page) Style(selector, property string) (value string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("getComputedStyle(document.querySelector(%q)).getPropertyValue(%q)", selector, property), &value)
	return value
}
