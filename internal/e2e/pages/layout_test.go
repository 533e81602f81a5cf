package report_test

import (
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"fmt"
	"os"
	"path/filepath"
)

// Emulate sets the width of the window and the preferred colours.
func (p *tab) Emulate(width int, dark bool) {
	p.t.Helper()
	scheme := "light"
	if dark {
		scheme = "dark"
	}
	p.do(chromedp.EmulateViewport(int64(width), 800))
	p.setMedia(emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
}

func (p *tab) setMedia(media emulation.SetEmulatedMediaParams) {
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media)
	p.must(err)
}

// CheckLayouts fails the test if the page scrolls sideways, wide or narrow, or
// has one background in both colour schemes. If the environment variable
// AGENTREADY_SCREENSHOTS names a folder, it saves the four pictures there.
func (p *tab) CheckLayouts(name string) {
	p.t.Helper()
	backgrounds := map[string]bool{}
	for _, width := range []int{375, 1200} {
		for _, scheme := range []string{"dark", "light"} {
			p.Emulate(width, scheme == "dark")
			var page struct {
				Width      int
				Background string
			}
			p.eval(`({width: document.documentElement.scrollWidth, background: getComputedStyle(document.body).backgroundColor})`, &page)
			if backgrounds[page.Background] = true; page.Width > width {
				p.t.Errorf("%s takes %d pixels in a window of %d", name, page.Width, width)
			}
			p.save(fmt.Sprintf("%s-%d-%s.png", name, width, scheme), chromedp.FullScreenshot(100))
		}
	}
	if len(backgrounds) != 2 {
		p.t.Errorf("%s has the backgrounds %v, want a light and a dark one", name, backgrounds)
	}
}

// save writes the picture that take makes, if pictures are asked for.
func (p *tab) save(name string, take chromedp.Action[[]byte]) {
	p.t.Helper()
	if dir := os.Getenv("AGENTREADY_SCREENSHOTS"); dir != "" {
		picture, err := chromedp.Run(p.ctx, take)
		p.must(err)
		p.must(os.WriteFile(filepath.Join(dir, name), picture, 0o644))
	}
}

// Print lays the page out for a sheet of A4, until the next Emulate. It saves a
// PDF where CheckLayouts saves its pictures.
func (p *tab) Print(name string) {
	p.t.Helper()
	p.save(name+".pdf", chromedp.PrintToPDF())
	p.Emulate(718, false)
	p.setMedia(emulation.SetEmulatedMediaParams{Media: "print"})
}

// Clipped returns the text of each visible element that is cut off at its side,
// or must be scrolled sideways.
func (p *tab) Clipped() (texts []string) {
	p.t.Helper()
	p.eval(`[...document.querySelectorAll("html, body *")].filter(e => e instanceof HTMLElement && e.checkVisibility() &&
		e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1).map(e => e.tagName + ": " + e.innerText.slice(0, 40))`, &texts)
	return texts
}

// Lines returns the number of lines that the text of an element takes.
func (p *tab) Lines(selector string) (n int) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`{
		const range = document.createRange();
		range.selectNodeContents(document.querySelector(%q));
		new Set([...range.getClientRects()].map(box => Math.round(box.bottom))).size;
	}`, selector), &n)
	return n
}

// InSight reports whether the top of the first element that matches selector is in the window.
func (p *tab) InSight(selector string) (seen bool) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`{
		const e = document.querySelector(%q), top = e.getBoundingClientRect().top;
		e.checkVisibility() && top >= 0 && top < innerHeight;
	}`, selector), &seen)
	return seen
}

// Style returns a computed property of the first element that matches selector.
func (p *tab) Style(selector, property string) (value string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("getComputedStyle(document.querySelector(%q)).getPropertyValue(%q)", selector, property), &value)
	return value
}
